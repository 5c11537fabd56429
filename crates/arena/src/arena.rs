use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use lasca_rules::{Colour, Game, Move, Outcome, Position, Rules};
use lasca_search::{Seed, Stop};
use rayon::prelude::*;

use crate::{Clock, Forfeit, MakePlayer, Openings, Player, Tally, TimeControl, TimedThought};

/// Captures can recur without end, so a match game this long is drawn.
pub const MAX_PLIES: usize = 600;

/// The conditions of a match: each opening is played twice, with the colours swapped.
pub struct Arena<'a> {
    pub(crate) rules: Rules,
    pub(crate) openings: &'a Openings,
    seed: Seed,
    pub(crate) stop: Stop,
    clock: Option<TimeControl>,
}

/// A finished game of a match.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    /// The opening and the moves.
    pub game: Game,
    /// The result, whether by the rules, by [`MAX_PLIES`] or by forfeit.
    pub outcome: Outcome,
    /// What the loser did, if it forfeited.
    pub forfeit: Option<Forfeit>,
    /// For each ply, what its player said, unless the move was forced. A move that lost on time is last.
    pub thoughts: Vec<Option<TimedThought>>,
    /// The time that it took.
    pub duration: Duration,
}

impl PlayedGame {
    /// The times of the moves that a side was asked for.
    pub(crate) fn times_of(&self, side: Colour) -> impl Iterator<Item = Duration> {
        let own =
            self.thoughts.iter().skip(usize::from(self.game.start().mover() != side)).step_by(2);
        own.flatten().map(|thought| thought.time)
    }
}

/// The two games from one opening. The first player has White in the first and Black in the second.
pub type Pair = [PlayedGame; 2];

impl<'a> Arena<'a> {
    /// A match with a pair of games for each opening.
    pub fn new(rules: Rules, openings: &'a Openings, seed: Seed) -> Self {
        Self { rules, openings, seed, stop: Stop::default(), clock: None }
    }

    /// Gives each side a clock, which gains its increment with each move that the side is asked to
    /// choose. A side whose time runs out forfeits.
    #[must_use]
    pub fn on_clock(self, clock: Option<TimeControl>) -> Self {
        Self { clock, ..self }
    }

    /// Abandons the games in progress when `stop` is requested.
    #[must_use]
    pub fn until(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Plays the match on the current `rayon` pool, and returns the first player's tally.
    ///
    /// `on_pair` sees each pair in the order of the openings, with the tally so far, and can end
    /// the match. So the result does not depend on the number of threads.
    pub fn play(
        &self,
        makers: [&MakePlayer<'_>; 2],
        on_pair: impl FnMut(&Pair, &Tally) -> ControlFlow<()> + Send,
    ) -> Tally {
        self.play_on(makers, 0..usize::MAX, Tally::default(), on_pair)
    }

    /// The same on some of the openings, going on after the first of them, whose result was `so_far`.
    pub(crate) fn play_on(
        &self,
        makers: [&MakePlayer<'_>; 2],
        openings: Range<usize>,
        so_far: Tally,
        on_pair: impl FnMut(&Pair, &Tally) -> ControlFlow<()> + Send,
    ) -> Tally {
        // Each game is a task of its own, so that a short match keeps more threads at work.
        let next = AtomicUsize::new(2 * so_far.pairs() as usize);
        let scorer = Mutex::new(InOrder {
            waiting: BTreeMap::new(),
            tally: so_far,
            is_over: false,
            on_pair,
        });
        (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
            let mut players = None;
            while !scorer.lock().expect("no holder panics").is_over {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let index = number / 2;
                let Some(opening) =
                    openings.clone().nth(index).and_then(|it| self.openings.get(it))
                else {
                    break;
                };
                let [first, second] = players.get_or_insert_with(|| makers.map(|make| make()));
                let (white, black) =
                    if number.is_multiple_of(2) { (first, second) } else { (second, first) };
                let game = self.play_game(
                    [&mut **white, &mut **black],
                    &opening,
                    self.seed.nth(index as u64),
                )?;
                scorer.lock().expect("no holder panics").add(number, game);
            }
            Some(())
        });
        scorer.into_inner().expect("no holder panics").tally
    }

    /// `players` has White first.
    fn play_game(
        &self,
        players: [&mut dyn Player; 2],
        opening: &Position,
        seed: Seed,
    ) -> Option<PlayedGame> {
        let (started, mut game) = (Instant::now(), Game::new(self.rules, *opening));
        let mut clock =
            self.clock.map(|it| Clock { remaining: [it.initial; 2], increment: it.increment });
        let mut thoughts = Vec::new();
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
                    [forced] => {
                        thoughts.push(None);
                        forced
                    }
                    _ => ask(players[mover.index()], &game, &mut clock, &mut thoughts)
                        .map_err(|cause| (mover, cause))?,
                };
                if !legal.contains(&played) {
                    return Err((mover, Forfeit::IllegalMove(played.to_string())));
                }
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
            thoughts,
            duration: started.elapsed(),
        })
    }
}

fn ask(
    player: &mut dyn Player,
    game: &Game,
    clock: &mut Option<Clock>,
    thoughts: &mut Vec<Option<TimedThought>>,
) -> Result<Move, Forfeit> {
    let (longest, asked) = (player.longest_move(), Instant::now());
    let (played, time) = (player.choose(game, *clock)?, asked.elapsed());
    thoughts.push(Some(TimedThought { thought: player.thought(), time }));
    if let Some(longest) = longest.filter(|&longest| time > longest) {
        return Err(Forfeit::Overran(time, longest));
    }
    if let Some(Clock { remaining, increment }) = clock {
        let own = &mut remaining[game.position().mover().index()];
        *own = own.checked_sub(time).ok_or(Forfeit::OutOfTime)? + *increment;
    }
    Ok(played)
}

/// Counts pairs in the order of their openings, however their games arrive.
struct InOrder<F> {
    /// By the game's number in the match.
    waiting: BTreeMap<usize, PlayedGame>,
    tally: Tally,
    is_over: bool,
    on_pair: F,
}

impl<F: FnMut(&Pair, &Tally) -> ControlFlow<()>> InOrder<F> {
    fn add(&mut self, number: usize, game: PlayedGame) {
        self.waiting.insert(number, game);
        while !self.is_over
            && let Some(pair) = self.take_next_pair()
        {
            self.tally.add(pair[0].outcome, pair[1].outcome);
            self.is_over = (self.on_pair)(&pair, &self.tally).is_break();
        }
    }

    fn take_next_pair(&mut self) -> Option<Pair> {
        let numbers = [0, 1].map(|game| 2 * self.tally.pairs() as usize + game);
        let is_whole = numbers.iter().all(|number| self.waiting.contains_key(number));
        is_whole.then(|| numbers.map(|number| self.waiting.remove(&number).expect("it is there")))
    }
}
