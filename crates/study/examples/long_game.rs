//! Times reading and writing long games, and going to their first and last moves.

use std::time::Instant;

use lasca_rules::{GameTree, RecordError, Rules};
use lasca_study::{Action, Command, Session, Setup};

fn main() -> Result<(), RecordError> {
    for plies in [20_000, 200_000] {
        let moves = "a1-b2 g7-f6 b2-a1 f6-g7 ".repeat(plies / 4);
        let text = format!("[DrawPlies \"0\"] [Position \"a1W g7B\"] {moves}");
        let tree = timed(plies, "read", || GameTree::read_all(&text, Rules::default()))?.remove(0);
        timed(plies, "write", || tree.to_string());
        let mut session = Session::new(tree, Setup::default());
        for command in [Command::First, Command::Last] {
            timed(plies, &format!("{command:?}, with its view"), || {
                session.apply(Action::Command(command));
                session.view()
            });
        }
    }
    Ok(())
}

fn timed<T>(plies: usize, name: &str, work: impl FnOnce() -> T) -> T {
    let (started, result) = (Instant::now(), work());
    println!("{plies} plies, {name}: {:.1?}", started.elapsed());
    result
}
