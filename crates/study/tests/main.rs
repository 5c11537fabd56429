//! Whole games and studies, with no screen.

mod atlas;
mod keeping_text;
mod playing;
mod puzzles;
mod reviewing;
mod true_games;
mod variations;

use std::collections::VecDeque;

use lasca_players::{EngineSpec, Level};
use lasca_rules::{Colour, GameTree, Position, Rules};
use lasca_search::{Seed, Stop};
use lasca_study::view::View;
use lasca_study::{Action, Command, Effect, Engines, Opponent, RequestId, Session, Setup, Task};

/// A session whose tasks wait until a test runs them.
struct Table {
    session: Session,
    engines: Engines,
    tasks: VecDeque<(RequestId, Task)>,
    stopped: Vec<RequestId>,
}

impl Table {
    fn new(tree: GameTree, setup: Setup) -> Self {
        Self::on(Session::new(tree, setup))
    }

    fn on(session: Session) -> Self {
        let rules = session.tree().rules();
        let engines = Engines::new(
            rules,
            lasca_players::PlayerSpec::load("alphabeta,level=medium").unwrap(),
            EngineSpec::default(),
        );
        let mut table = Self { session, engines, tasks: VecDeque::new(), stopped: Vec::new() };
        table.apply(Action::Tick(Default::default()));
        table
    }

    fn against(level: u8, engine_side: Colour) -> Self {
        Self::new(
            GameTree::new(Rules::default(), Position::start()),
            engine_setup(level, engine_side),
        )
    }

    fn studying(record: &str) -> Self {
        let mut setup = Setup::default();
        (setup.is_study, setup.analysis_nodes) = (true, Some(5000));
        Self::new(read(record), setup)
    }

    fn apply(&mut self, action: Action) {
        for effect in self.session.apply(action) {
            match effect {
                Effect::Start(id, task) => self.tasks.push_back((id, *task)),
                Effect::Stop(id) => self.stopped.push(id),
                _ => {}
            }
        }
    }

    /// Types each of the commands between commas, and runs no task.
    fn enter(&mut self, lines: &str) -> View {
        lines
            .split(',')
            .for_each(|line| self.apply(Action::Command(Command::Type(line.to_owned()))));
        self.session.view()
    }

    /// Runs the oldest task, even if the session has lost interest in it.
    fn run_task(&mut self) {
        let ((id, task), stop, mut answers) =
            (self.tasks.pop_front().unwrap(), Stop::default(), Vec::new());
        if self.stopped.contains(&id) {
            stop.request();
        }
        self.engines
            .run(&task, Seed(self.session.revision()), &stop, &mut |answer| answers.push(answer));
        answers.into_iter().for_each(|answer| self.apply(Action::Answer(id, answer)));
    }

    fn settle(&mut self) -> View {
        while !self.tasks.is_empty() {
            self.run_task();
        }
        assert!(!self.session.is_busy());
        self.session.view()
    }

    fn movetext(&self) -> String {
        self.session.tree().to_string().split_once("\n\n").unwrap().1.trim_end().replace('\n', " ")
    }
}

fn engine_setup(level: u8, engine_side: Colour) -> Setup {
    let opponent =
        Opponent { name: "test".to_owned(), level: Level::try_from(level).ok(), has_levels: true };
    Setup { opponent, engine_side: Some(engine_side), ..Setup::default() }
}

fn read(record: &str) -> GameTree {
    GameTree::read_all(record, Rules::default()).unwrap().remove(0)
}
