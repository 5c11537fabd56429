//! Whatever can be read keeps all of its text through editing and saving.

use lasca_rules::{Game, GameTree, Position, Rules};
use lasca_search::{Rng, Seed};
use rand::{RngExt, seq::IndexedRandom};

use crate::Table;

/// The ways to write text above, among and below moves. Each `W` becomes a word of its own.
const ABOVE: [&str; 14] = [
    "W W\n",
    "W, 1911\n\n",
    "[Event \"W\"]\n",
    "[Site \"The \"W\" cup\"]\n",
    "[Result \"W W\"]\n",
    "[Review \"W\"]\n",
    "[Termination \"W\"]\n",
    "{W}\n",
    "% W\n",
    "; W\n",
    "(W)\n",
    "\n",
    "\u{feff}",
    "W: ",
];
const AMONG: [&str; 9] = [
    " {W}",
    " ; W } W\n",
    "\n% W\n% W\n",
    " (W W)",
    "(?)",
    " $3 {W\nW}",
    " (a1-a7 W)",
    " ({W})",
    ",",
];
const BELOW: [&str; 8] =
    [" 1-0 {W}", " 0-0", " * W W", " ½-½\n\nW\n\nW", " 0-2\n% W", " *\n\n{W}\n", " 1-0 ; W", "\n"];
const EDITS: [&str; 9] =
    ["redo", "redo", "last", "undo", "mark !", "variation", "promote", "review 50", "main"];

/// A game as a person might type it.
fn untidy_game(rng: &mut Rng) -> String {
    let count = rng.random_range(0..5);
    let mut text = String::from_iter(ABOVE.sample(rng, count).copied());
    let mut game = Game::new(Rules::default(), Position::start());
    for _ in 0..rng.random_range(1..8) {
        let moves = game.legal_moves();
        let [played, other] = [(); 2].map(|()| *moves.choose(rng).unwrap());
        text += &format!(" {played}{}", AMONG.choose(rng).unwrap());
        if rng.random_bool(0.3) {
            text += &format!(" ({{W}} {other} {{W}})");
        }
        game.play(played);
    }
    text + BELOW.choose(rng).unwrap() + "\n"
}

#[test]
fn opening_editing_and_saving_a_record_keeps_all_of_its_text() {
    let (mut rng, mut read) = (Seed(1).rng(), 0);
    for _ in 0..400 {
        let pattern = String::from_iter((0..rng.random_range(1..4)).map(|_| untidy_game(&mut rng)));
        let words =
            Vec::from_iter((0..pattern.matches('W').count()).map(|it| format!("wörd{it}é")));
        let text = words.iter().fold(pattern, |text, word| text.replacen('W', word, 1));
        let text = text.replace('\n', ["\n", "\r\n"].choose(&mut rng).unwrap());
        let Ok(games) = GameTree::read_all(&text, Rules::default()) else { continue };
        let edited = games.iter().map(|tree| {
            let mut table = Table::studying(&tree.to_string());
            assert_eq!(table.session.tree(), tree, "{text}");
            for edit in EDITS.sample(&mut rng, 6) {
                // Only a review changes the record, so the analysis of each position can wait.
                table.tasks.clear();
                table.enter(edit);
                while edit.starts_with("review") && !table.tasks.is_empty() {
                    table.run_task();
                }
            }
            table.session.tree().to_string() + "\n"
        });
        let saved = String::from_iter(edited);
        let again = GameTree::read_all(&saved, Rules::default()).unwrap();
        assert_eq!(again.len(), games.len(), "{saved}");
        let saved = String::from_iter(again.iter().map(GameTree::to_string));
        assert_eq!(words.iter().find(|word| !saved.contains(*word)), None, "{text}\n{saved}");
        read += 1;
    }
    assert!(read > 250, "{read}");
}
