use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use lasca_rules::{Colour, Game, Move, Outcome, Position, Rules};
use lasca_search::{Seed, Stop};
use rayon::prelude::*;

use crate::{Entrant, Forfeit, Openings, Player, Tally};

/// Captures can recur without end, so a match game this long is drawn.
pub const MAX_PLIES: usize = 600;

/// The conditions of a match: each opening is played twice, with the colours swapped.
#[derive(Clone, Debug)]
pub struct Arena<'a> {
    rules: Rules,
    openings: Source<'a>,
    seed: Seed,
    stop: Stop,
    /// Each side's time for a game, and what it gains with each choice.
    clock: Option<(Duration, Duration)>,
    /// The pairs that have been played already.
    so_far: Tally,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Listed(&'a [Position]),
    Lazy(&'a Openings),
}

/// A finished game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayedGame {
    /// The opening and the moves.
    pub game: Game,
    /// The result, whether by the rules, by [`MAX_PLIES`] or by forfeit.
    pub outcome: Outcome,
    /// What the loser did, if it forfeited.
    pub forfeit: Option<Forfeit>,
    /// The plies at which a player was asked to choose.
    pub choices: u64,
    /// The time that it took.
    pub duration: Duration,
}

/// The two games from one opening. The first entrant has White in the first and Black in the second.
pub type Pair = [PlayedGame; 2];

impl<'a> Arena<'a> {
    /// A match with a pair of games for each opening.
    pub fn new(rules: Rules, openings: &'a [Position], seed: Seed) -> Self {
        Self {
            rules,
            openings: Source::Listed(openings),
            seed,
            stop: Stop::default(),
            clock: None,
            so_far: Tally::default(),
        }
    }

    /// The same, with openings that are found as the match goes.
    pub fn lazy(rules: Rules, openings: &'a Openings, seed: Seed) -> Self {
        Self { openings: Source::Lazy(openings), ..Self::new(rules, &[], seed) }
    }

    /// Gives each side so much time for a game, and an increment for each move that it is asked to
    /// choose. A side whose time runs out forfeits.
    #[must_use]
    pub fn on_clock(self, initial: Duration, increment: Duration) -> Self {
        Self { clock: Some((initial, increment)), ..self }
    }

    /// Goes on from the first pairs of the same match, which had this result.
    #[must_use]
    pub fn after(self, so_far: Tally) -> Self {
        Self { so_far, ..self }
    }

    /// Abandons the games in progress when `stop` is requested.
    #[must_use]
    pub fn until(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Plays the match on the current `rayon` pool, and returns the first entrant's tally.
    ///
    /// `on_pair` sees each pair in the order of the openings, with the tally so far, and can end
    /// the match. So the result does not depend on the number of threads.
    pub fn play(
        &self,
        entrants: [&Entrant; 2],
        on_pair: impl FnMut(&Pair, &Tally) -> ControlFlow<()> + Send,
    ) -> Tally {
        let next = AtomicUsize::new(self.so_far.pairs() as usize);
        let scorer = Mutex::new(InOrder {
            waiting: BTreeMap::new(),
            tally: self.so_far,
            is_over: false,
            on_pair,
        });
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
            while !scorer.lock().expect("no holder panics").is_over {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(pair) = self.play_pair(entrants, index) else { break };
                scorer.lock().expect("no holder panics").add(index, pair);
            }
        });
        scorer.into_inner().expect("no holder panics").tally
    }

    fn play_pair(&self, entrants: [&Entrant; 2], index: usize) -> Option<Pair> {
        let opening = &match self.openings {
            Source::Listed(openings) => *openings.get(index)?,
            Source::Lazy(openings) => openings.get(index)?,
        };
        let seed = self.seed.nth(index as u64);
        let [mut first, mut second] = entrants.map(Entrant::player);
        let as_white = self.play_game([&mut *first, &mut *second], opening, seed)?;
        let as_black = self.play_game([&mut *second, &mut *first], opening, seed)?;
        entrants[0].put_back(first);
        entrants[1].put_back(second);
        Some([as_white, as_black])
    }

    fn ask(
        &self,
        player: &mut dyn Player,
        game: &Game,
        remaining: &mut [Duration; 2],
    ) -> Result<Move, Forfeit> {
        let Some((_, increment)) = self.clock else { return player.choose(game) };
        let asked = Instant::now();
        let played = player.choose_on_clock(game, *remaining, increment)?;
        let own = &mut remaining[game.position().mover().index()];
        *own = own.checked_sub(asked.elapsed()).ok_or(Forfeit::OutOfTime)? + increment;
        Ok(played)
    }

    /// `players` has White first.
    fn play_game(
        &self,
        players: [&mut dyn Player; 2],
        opening: &Position,
        seed: Seed,
    ) -> Option<PlayedGame> {
        let (started, mut game, mut choices) = (Instant::now(), Game::new(self.rules, *opening), 0);
        let mut remaining = [self.clock.unwrap_or_default().0; 2];
        let mut play_out = || {
            for colour in Colour::ALL {
                players[colour.index()]
                    .new_game(seed.nth(colour.index() as u64))
                    .map_err(|cause| (colour, cause))?;
            }
            while game.moves().len() < MAX_PLIES && !self.stop.is_requested() {
                let (mover, legal) = (game.position().mover(), game.legal_moves());
                let played = match legal[..] {
                    [] => break,
                    [forced] => forced,
                    _ => self
                        .ask(players[mover.index()], &game, &mut remaining)
                        .map_err(|cause| (mover, cause))?,
                };
                if !legal.contains(&played) {
                    return Err((mover, Forfeit::IllegalMove(played.to_string())));
                }
                choices += u64::from(legal.len() > 1);
                game.play(played);
            }
            Ok(())
        };
        let (outcome, forfeit) = match play_out() {
            Ok(()) => (game.outcome().unwrap_or(Outcome::Draw), None),
            Err((loser, cause)) => (Outcome::Win(!loser), Some(cause)),
        };
        (!self.stop.is_requested()).then(|| PlayedGame {
            game,
            outcome,
            forfeit,
            choices,
            duration: started.elapsed(),
        })
    }
}

/// Counts pairs in the order of their openings, however they arrive.
struct InOrder<F> {
    waiting: BTreeMap<usize, Pair>,
    tally: Tally,
    is_over: bool,
    on_pair: F,
}

impl<F: FnMut(&Pair, &Tally) -> ControlFlow<()>> InOrder<F> {
    fn add(&mut self, index: usize, pair: Pair) {
        self.waiting.insert(index, pair);
        while !self.is_over
            && let Some(pair) = self.waiting.remove(&(self.tally.pairs() as usize))
        {
            self.tally.add(pair[0].outcome, pair[1].outcome);
            self.is_over = (self.on_pair)(&pair, &self.tally).is_break();
        }
    }
}
