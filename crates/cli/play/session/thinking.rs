//! The opponent's moves and the teacher's advice, worked out in the background.

use std::time::Duration;

use lasca_arena::Forfeit;
use lasca_rules::Move;
use lasca_search::{Analysis, Engine, Limits, Seed, Stop};

use super::{Event, Session};
use crate::play::job::Job;
use crate::review::Review;

/// Far more than the `hard` level searches.
const ADVICE_NODES: u64 = 600_000;
const REVIEW_NODES: u64 = 100_000;
const LINES_SHOWN: usize = 3;
/// For an opponent that has no limit of its own and no search that a level could limit.
const OUTSIDE_MOVETIME: Duration = Duration::from_secs(1);

/// Work on the position on the board. Replacing it abandons that work.
#[derive(Default)]
pub(super) struct Jobs {
    reply: Option<Job<Result<Move, Forfeit>>>,
    hint: Option<Job<Analysis>>,
    analysis: Option<Job<Analysis>>,
    review: Option<Job<Review>>,
}

impl Session {
    /// Starts whatever the position calls for, and takes in one thing that is ready.
    pub(in crate::play) fn poll(&mut self) -> Option<Event> {
        if self.is_engines_turn() && self.jobs.reply.is_none() {
            self.start_reply();
        }
        let wants_analysis =
            (self.shows_evaluation || self.shows_lines) && !self.playable().is_empty();
        if wants_analysis && self.analysis.is_none() && self.jobs.analysis.is_none() {
            self.jobs.analysis = Some(self.advise(LINES_SHOWN, true));
        }
        self.analysis = Job::poll(&mut self.jobs.analysis).or(self.analysis.take());
        match Job::poll(&mut self.jobs.reply) {
            Some(Ok(played)) => {
                self.play(played);
                return Some(Event::EngineMoved);
            }
            Some(Err(forfeit)) => {
                let loser = self.game().position().mover();
                self.concede(loser, format!("{} wins by forfeit ({forfeit}).", !loser));
            }
            None => {}
        }
        let hint = Job::poll(&mut self.jobs.hint).and_then(|analysis| analysis.best_move());
        hint.map(Event::Hint).or_else(|| {
            Job::poll(&mut self.jobs.review).map(|review| Event::Review(review.to_string()))
        })
    }

    /// Whether [`Self::poll`] has more to come.
    pub(in crate::play) fn is_busy(&self) -> bool {
        let Jobs { hint, analysis, review, .. } = &self.jobs;
        self.is_engines_turn() || hint.is_some() || analysis.is_some() || review.is_some()
    }

    pub(super) fn start_hint(&mut self) {
        self.jobs.hint = Some(self.advise(1, false));
    }

    pub(super) fn start_review(&mut self) {
        let (game, naming, (mut engine, limits)) =
            (self.history.whole_game(), self.naming, self.teach(REVIEW_NODES));
        self.jobs.review = Some(Job::start(move |stop, send| {
            send(Review::new(&game, &mut *engine, &until(limits, stop), naming, || {}))
        }));
    }

    fn start_reply(&mut self) {
        let (opponent, game) = (self.opponent.clone(), self.game().clone());
        self.jobs.reply = Some(Job::start(move |stop, send| match game.legal_moves()[..] {
            [forced] => send(Ok(forced)),
            _ => {
                let mut player = opponent
                    .entrant(game.rules(), &until(Limits::time(OUTSIDE_MOVETIME), stop))
                    .player();
                send(player.new_game(Seed(rand::random())).and_then(|()| player.choose(&game)));
            }
        }));
    }

    /// The teacher's best lines, also while they deepen if `is_live`.
    fn advise(&self, lines: usize, is_live: bool) -> Job<Analysis> {
        let (position, (mut engine, mut limits)) =
            (*self.game().position(), self.teach(ADVICE_NODES));
        limits.lines = lines;
        Job::start(move |stop, send| {
            let mut show = |analysis: &Analysis| {
                if is_live {
                    send(analysis.clone());
                }
            };
            send(engine.think(&position, &until(limits, stop), &mut show));
        })
    }

    fn teach(&self, nodes: u64) -> (Box<dyn Engine>, Limits) {
        let limits = Limits::nodes(nodes);
        (
            self.teacher.engine(self.game().rules(), &limits).expect("the teacher is a network"),
            limits,
        )
    }
}

fn until(mut limits: Limits, stop: Stop) -> Limits {
    limits.stop = stop;
    limits
}
