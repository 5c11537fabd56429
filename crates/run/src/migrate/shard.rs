//! Versions 1 and 2 of a shard, whose games were all played by PUCT.

use lasca_rules::Outcome;
use lasca_search::Value;
use lasca_store::{Envelope, FormatError};
use serde::Deserialize;

use crate::shard::{MoveIndex, Regret, Search, Shard, StoredGame, StoredValue};

#[derive(Deserialize)]
struct OldPly {
    played: MoveIndex,
    search: Option<OldSearch>,
}

#[derive(Deserialize)]
struct OldSearch {
    chosen: MoveIndex,
    /// In 32,767ths.
    value: i16,
    visits: Vec<u8>,
}

/// A deeper search's value, and whether that search would have played the same move.
type Label = (i16, bool);

pub(super) fn upgrade(old: Envelope<'_>) -> Result<Shard, FormatError> {
    Ok(if old.version < 2 {
        with_games(old.decode()?, |(plies, outcome)| game(plies, outcome, Vec::new()))
    } else {
        with_games(old.decode()?, |(plies, outcome, labels)| game(plies, outcome, labels))
    })
}

fn with_games<G>(old: Shard<G>, convert: impl Fn(G) -> StoredGame) -> Shard {
    let Shard { rules, start, producer, stamp, network, first_game, games } = old;
    let games = games.into_iter().map(convert).collect();
    Shard { rules, start, producer, stamp, network, first_game, games }
}

/// A ply's label takes the place of its search value. The regret of a move that was not chosen is
/// not known, so it cuts the trace, as it did.
fn game(plies: Vec<OldPly>, outcome: Outcome, labels: Vec<Option<Label>>) -> StoredGame {
    let mut game = StoredGame {
        outcome,
        opening_plies: plies.iter().take_while(|ply| ply.search.is_none()).count(),
        ..StoredGame::opening_with(plies.iter().map(|ply| ply.played).collect())
    };
    for (index, OldPly { played, search }) in plies.into_iter().enumerate() {
        let Some(OldSearch { chosen, value, visits }) = search else { continue };
        let (value, agrees) =
            labels.get(index).copied().flatten().unwrap_or((value, chosen == played));
        game.visits.extend(visits);
        game.searches.push(Search {
            best: chosen,
            value: StoredValue::new(Value::of_mover(f32::from(value) / f32::from(i16::MAX))),
            regret: if agrees { Regret::NONE } else { Regret::LARGE },
        });
    }
    game
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_replaces_the_search_value_and_cuts_off_a_move_that_it_would_not_play() {
        let search = Some(OldSearch { chosen: 0, value: i16::MAX, visits: vec![255, 0] });
        let found = game(vec![OldPly { played: 0, search }], Outcome::Draw, vec![Some((0, false))]);
        let expected =
            Search { best: 0, value: StoredValue::new(Value::DRAW), regret: Regret::LARGE };
        assert_eq!((found.searches, found.visits), (vec![expected], vec![255, 0]));
    }

    #[test]
    fn a_stored_shard_with_labels_is_read_and_follows_the_rules() {
        let stored = include_bytes!("../../../../tests/data/format-2/labelled.shard");
        let searches = crate::migrate::decode::<Shard>(stored).unwrap().replay(
            |searches: &mut usize, game| {
                *searches += game.plies.iter().filter(|ply| !ply.visits.is_empty()).count();
            },
        );
        assert!(searches.unwrap()[0] > 10);
    }
}
