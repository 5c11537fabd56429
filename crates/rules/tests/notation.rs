use lasca_rules::{GameTree, Position, Rules, Variant};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};

use crate::{position, random_games};

fn read(start: &str, text: &str) -> String {
    match position(start).read_move(Variant::Classic, text) {
        Ok(played) => played.to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_spelling_of_a_move_is_read() {
    for text in [
        "c3xe5xg7",
        "C3XE5XG7*",
        "c3:g7 *",
        "c3×g7!?",
        "c3–d4–e5–f6–g7#",
        "9-13-17-21-25",
        "c3 x g7",
        "c3e5g7",
    ] {
        assert_eq!(read("c3w d4b f6b", text), "c3xe5xg7", "{text}");
    }
}

#[test]
fn every_written_move_reads_back() {
    for game in random_games(50) {
        for (at, played) in game.plies() {
            assert_eq!(at.read_move(game.rules().variant, &at.write_move(played)), Ok(played));
        }
    }
}

#[test]
fn a_refused_move_says_why() {
    for (start, text, reason) in [
        ("c1W b2b d2B b4b d4b g7B", "c1xc1", "c1xa3xc5xe3xc1, c1xe3xc5xa3xc1"),
        ("c3w d4b f6b", "c3xe5", "must go on: c3xe5xg7"),
        ("c3w d4b", "c3-b4", "a capture is compulsory; legal: c3xe5"),
        ("c3w g7b", "g7-f6", "g7 is Black's column"),
        ("c3w g7b", "a1-b2", "no column on a1"),
        ("c3w g7b", "c3-b2", "only forward"),
        ("c3w d4w", "c3-d4", "d4 is occupied"),
        ("c3w g7b", "c3-c4", "c4 is not a playing square"),
        ("c3W d4bb", "c3xe5xc3", "only under --rules rejump"),
        ("a1w b2b c3b", "a1-b2", "has lost"),
        ("c3w g7b", "hello", "cannot read"),
    ] {
        assert!(read(start, text).contains(reason), "{}", read(start, text));
    }
}

#[test]
fn every_form_of_a_position_is_read() {
    assert_eq!(position("b,b,b,b/b,b,b/b,b,b,b/,,/w,w,w,w/w,w,w/w,w,w,w w"), Position::start());
    assert_eq!(position("g7b,C1Wbb, a3w").to_string(), "c1Wbb a3w g7b w 0");
    assert_eq!(position("a1w g7b B 12\r\n").to_string(), "a1w g7b b 12");
}

#[test]
fn an_unsound_position_is_refused_by_square() {
    for (text, reason) in [
        ("a1wwwwww c3wwwwww", "White has more than 11 counters by c3"),
        ("c3wbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "Black has more than 11 counters by c3"),
        ("c3wbw", "alternate on c3"),
        ("c3w c3b", "c3 is given twice"),
        ("c4w", "c4 is not a playing square"),
        ("c7w", "c7 is on its far rank"),
        ("C3W G7B W 0", "ambiguous"),
        ("w,w/b w", "7 ranks"),
        ("", "no columns"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn mangled_text_never_panics_a_reader() {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(2);
    let alphabet: Vec<char> = "ac137wWbBx-–×½é*/,.;()[]{}\"\\ \n\u{feff}".chars().collect();
    let mut refused = 0;
    for game in random_games(400) {
        let record = GameTree::from(&game).to_string();
        for text in [record, game.position().to_string(), game.moves()[0].to_string()] {
            let mut letters: Vec<char> = text.chars().collect();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..letters.len());
                letters[at] = *alphabet.choose(&mut rng).unwrap();
            }
            let text = String::from_iter(letters);
            refused += usize::from(GameTree::read_all(&text, Rules::default()).is_err());
            refused += usize::from(Position::start().read_move(Variant::Classic, &text).is_err());
            if let Ok(read) = text.parse::<Position>() {
                assert_eq!(read.to_string().parse(), Ok(read));
            }
        }
    }
    assert!(refused > 1000);
}
