//! Reading back the self-play games that a run still keeps.

use std::path::PathBuf;
use std::sync::Arc;

use lasca_rules::{GameTree, Position};

use super::Run;
use super::shards::read_shard;
use crate::replay::Replay;
use crate::shard::Shard;
use crate::{Config, Error, Sample};

/// A self-play game in its compact stored form. It keeps its whole shard in memory.
#[derive(Clone, Debug)]
pub struct KeptGame {
    /// A shard that has been checked, and the position that its games start from.
    shard: Arc<(Shard, Position)>,
    index: usize,
}

impl Run {
    /// The self-play games that the run still keeps, newest first. A damaged shard gives one error.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<KeptGame, Error>> + use<>, Error> {
        let read = |path: PathBuf| {
            let check =
                |shard: &Shard| shard.replay(|(): &mut (), _| {}).and_then(|_| shard.start());
            let shard = Arc::new(read_shard(&path, check)?);
            let count = shard.0.games.len();
            Ok((0..count).rev().map(|index| Ok(KeptGame { shard: shard.clone(), index })).collect())
        };
        let games_in = move |path: PathBuf| read(path).unwrap_or_else(|damage| vec![Err(damage)]);
        Ok(self.shards_newest_first()?.into_iter().flat_map(games_in))
    }
}

impl KeptGame {
    /// Its moves and its result.
    pub fn record(&self) -> GameTree {
        let (shard, game) = (&self.shard.0, self.replay());
        let player = format!("generation {}", shard.network);
        let mut record = GameTree::from(&game.game())
            .with_tag(
                "Event",
                &format!("self-play, producer {}, game {}", shard.producer, game.number),
            )
            .with_tag("White", &player)
            .with_tag("Black", &player);
        record.result = Some(game.outcome);
        if game.is_played_out() { record } else { record.with_tag("Termination", "adjudicated") }
    }

    /// What the learner is given of it. `config` gives the value target's λ.
    pub fn samples(&self, config: &Config) -> Vec<Sample> {
        let game = self.replay();
        Sample::all_in(&game, self.shard.0.producer, config.td_lambda(game.network))
    }

    fn replay(&self) -> Replay<'_> {
        let (shard, start) = &*self.shard;
        shard.replay_game(self.index, *start).expect("the shard has been checked")
    }
}
