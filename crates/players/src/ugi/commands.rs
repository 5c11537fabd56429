//! The arguments of `position` and `go`.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use lasca_rules::{Colour, Game, Position, Rules};
use lasca_search::Limits;

/// Reads `startpos` or `fen P`, and then any `moves`.
pub fn read_position(words: &[&str], rules: Rules) -> Result<Game> {
    let (setup, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let start = match setup {
        ["startpos"] => Position::start(),
        ["fen", text @ ..] => text.join(" ").parse()?,
        _ => bail!("position takes `startpos` or `fen P`, and then `moves ...`"),
    };
    let mut game = Game::new(rules, start);
    for text in moves.iter().skip(1) {
        // Not `Game::read_move`: it is for the runner to say when a game is drawn.
        game.play(game.position().read_move(rules.variant, text)?);
    }
    Ok(game)
}

/// Reads the limits of `go`. With none, or with `infinite`, the search goes on until `stop`.
pub fn read_go(words: &[&str], mover: Colour) -> Result<Limits> {
    let (mut limits, mut remaining, mut increment) = (Limits::default(), None, Duration::ZERO);
    let own =
        [["p1time", "wtime", "p1inc", "winc"], ["p2time", "btime", "p2inc", "binc"]][mover.index()];
    let mut words = words.iter().filter(|&&word| word != "infinite");
    while let Some(&key) = words.next() {
        let number: i64 = words
            .next()
            .and_then(|word| word.parse().ok())
            .with_context(|| format!("go: {key} needs a whole number"))?;
        // A runner can report a clock that has just run out.
        let number = number.max(0) as u64;
        match key {
            "movetime" => limits.time = Some(Duration::from_millis(number)),
            "nodes" => limits.nodes = Some(number),
            "depth" => limits.depth = Some(number.try_into().unwrap_or(u8::MAX)),
            _ if own[..2].contains(&key) => remaining = Some(Duration::from_millis(number)),
            _ if own[2..].contains(&key) => increment = Duration::from_millis(number),
            "p1time" | "wtime" | "p1inc" | "winc" | "p2time" | "btime" | "p2inc" | "binc"
            | "movestogo" => {}
            _ => bail!("go: unknown limit {key:?}"),
        }
    }
    Ok(remaining.map_or(limits.clone(), |remaining| limits.on_clock(remaining, increment)))
}

#[cfg(test)]
mod tests {
    use lasca_search::Seed;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn any_jumble_of_words_is_read_or_refused() {
        let vocabulary: Vec<&str> = "startpos fen moves c3-d4 e5xc3 9-13 c3w d4bW a1B w b 0 1 -1 65535 \
            9223372036854775807 99999999999999999999 movetime nodes depth infinite p1time p1inc btime é x"
            .split(' ')
            .collect();
        let (mut rng, mut read) = (Seed(1).rng(), [0; 2]);
        for length in (0..8).cycle().take(40_000) {
            let words: Vec<&str> =
                vocabulary.choose_iter(&mut rng).unwrap().take(length).copied().collect();
            if let Ok(game) = read_position(&[&["fen"], &words[..]].concat(), Rules::default()) {
                let moves: String =
                    game.moves().iter().map(|played| format!(" {played}")).collect();
                let written = format!("position fen {} moves{moves}", game.start());
                let words: Vec<&str> = written.split(' ').skip(1).collect();
                assert_eq!(read_position(&words, Rules::default()).unwrap(), game);
                read[0] += 1;
            }
            read[1] += usize::from(
                read_go(&words, Colour::White).is_ok_and(|limits| limits.time.is_some()),
            );
        }
        assert!(read.iter().all(|&count| count > 20), "{read:?}");
    }

    #[test]
    fn each_side_spends_from_its_own_clock() {
        let words = ["p1time", "100000", "p2time", "100", "p1inc", "0", "p2inc", "0"];
        let [white, black] = Colour::ALL.map(|mover| read_go(&words, mover).unwrap().time.unwrap());
        assert!(white > Duration::from_secs(1) && black < Duration::from_millis(50));
    }
}
