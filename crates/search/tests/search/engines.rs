//! The engines and the solver, held to a brute-force one.

use lasca_rules::{Colour, Game, Outcome, Position, Rules, Variant};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Limits, Proving, Score, Scorer, Seed,
    ShortSighted, TreeEngine, TreeKind, TreeSettings, solve,
};
use rand::seq::IndexedRandom;

use crate::{Plain, position};

fn engines(rules: Rules) -> [Box<dyn Engine>; 3] {
    [
        Box::new(AlphaBeta::new(rules, Classical, AlphaBetaSettings::default())),
        Box::new(TreeEngine::new(rules, Plain, TreeSettings::new(TreeKind::BestFirst))),
        Box::new(TreeEngine::new(rules, Plain, TreeSettings::new(TreeKind::Puct))),
    ]
}

/// The winner and the plies to the end with best play, if that is within `depth`.
fn brute_force(position: &Position, depth: u32) -> Option<(Colour, u32)> {
    let (mover, moves) = (position.mover(), position.legal_moves(Variant::Classic));
    match Rules::default().outcome(position) {
        Some(Outcome::Win(winner)) => return Some((winner, 0)),
        None if depth > 0 => {}
        _ => return None,
    }
    let results: Vec<_> =
        moves.iter().map(|&legal| brute_force(&position.after(legal), depth - 1)).collect();
    let quickest_win = results
        .iter()
        .flatten()
        .filter(|(winner, _)| *winner == mover)
        .min_by_key(|(_, plies)| plies)
        .copied();
    let longest_loss = || {
        results
            .iter()
            .copied()
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max_by_key(|&(_, plies)| plies)
    };
    quickest_win.or_else(longest_loss).map(|(winner, plies)| (winner, plies + 1))
}

/// Positions from near the end of random games, each with its winner and the plies that takes.
fn decided_positions() -> Vec<(Position, Colour, u32)> {
    let (mut rng, mut found) = (Seed(1).rng(), Vec::new());
    for _ in 0..60 {
        let mut game = Game::new(Rules::default(), Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            game.play(played);
        }
        for (position, _) in game.plies().skip(game.moves().len().saturating_sub(8)) {
            found
                .extend(brute_force(&position, 5).map(|(winner, plies)| (position, winner, plies)));
        }
    }
    assert!(
        Colour::ALL.iter().all(|colour| found
            .iter()
            .filter(|(_, winner, _)| winner == colour)
            .count()
            > 30)
    );
    found
}

#[test]
fn both_searches_prove_wins_and_losses_for_both_colours() {
    for mut engine in engines(Rules::default()) {
        for (position, winner, plies) in decided_positions() {
            let score =
                engine.think(&position, &Limits::nodes(200_000), &mut |_| {}).lines[0].score;
            assert_eq!(score > Score::DRAW, winner == position.mover(), "{position}");
            assert!(
                score.plies_to_end().is_some_and(|found| found >= plies),
                "{position}: {score:?}"
            );
        }
    }
}

#[test]
fn the_solver_finds_the_quickest_win_and_its_line_ends_the_game() {
    for (position, winner, plies) in decided_positions() {
        let solution = solve(Rules::default(), &position, &Limits::default()).unwrap();
        assert_eq!(
            (solution.outcome, solution.line.len() as u32),
            (Outcome::Win(winner), plies),
            "{position}"
        );
        let end = solution.line.iter().fold(position, |at, &played| at.after(played));
        assert_eq!(Rules::default().outcome(&end), Some(Outcome::Win(winner)));
    }
}

#[test]
fn a_proof_leads_an_analysis_that_could_not_have_found_it() {
    let rules = Rules::default();
    let endings = decided_positions().into_iter().filter(|(at, ..)| at.occupied().len() <= 8);
    let mut limits = Limits::nodes(1);
    limits.lines = 3;
    let search = || AlphaBeta::new(rules, Classical, AlphaBetaSettings::for_limits(&limits));
    let mut gained = 0;
    for (position, winner, plies) in endings {
        let alone = search().think(&position, &limits, &mut |_| {}).lines;
        let lines =
            Proving::new(rules, Box::new(search())).think(&position, &limits, &mut |_| {}).lines;
        assert_eq!(lines.len(), alone.len());
        assert!(lines.is_sorted_by(|a, b| a.score >= b.score && a.moves[0] != b.moves[0]));
        if lines[0].score != alone[0].score {
            assert_eq!(lines[0].score.plies_to_end(), Some(plies), "{position}");
            assert_eq!(lines[0].score > Score::DRAW, winner == position.mover(), "{position}");
            gained += 1;
        }
    }
    assert!(gained > 10, "{gained}");
}

#[test]
fn threads_that_divide_a_search_prove_what_one_does() {
    let settings = AlphaBetaSettings { threads: 3, ..AlphaBetaSettings::default() };
    let mut engine = AlphaBeta::new(Rules::default(), Classical, settings);
    for (position, winner, _) in decided_positions() {
        let score = engine.think(&position, &Limits::nodes(200_000), &mut |_| {}).lines[0].score;
        assert!(score.plies_to_end().is_some(), "{position}");
        assert_eq!(score > Score::DRAW, winner == position.mover(), "{position}");
    }
}

#[test]
fn the_solver_proves_a_draw_and_otherwise_does_not_guess() {
    let solved = |position: Position| {
        solve(Rules::default(), &position, &Limits::nodes(50_000)).map(|solution| solution.outcome)
    };
    assert_eq!(
        [position("a1W g7B w 56"), Position::start()].map(solved),
        [Some(Outcome::Draw), None]
    );
}

#[test]
fn an_advantage_has_the_right_sign_for_both_colours() {
    for (text, is_ahead) in [
        ("a1WWW c1WWW g7b w", true),
        ("a1WWW c1WWW g7b b", false),
        ("g7BBB e7BBB a1w b", true),
        ("g7BBB e7BBB a1w w", false),
    ] {
        for mut engine in engines(Rules::default()) {
            let score =
                engine.think(&position(text), &Limits::nodes(30), &mut |_| {}).lines[0].score;
            assert_eq!(score > Score::DRAW, is_ahead, "{text}");
        }
    }
}

#[test]
fn a_search_ends_where_positions_repeat_for_ever() {
    for start in [position("a1W g7B"), position("a1WW g1W a7BB g7B")] {
        for mut engine in engines(Rules { draw_plies: 0, ..Rules::default() }) {
            assert!(
                engine.think(&start, &Limits::nodes(100_000), &mut |_| {}).best_move().is_some()
            );
        }
    }
}

#[test]
fn a_draw_is_not_scored_as_a_win() {
    for mut engine in engines(Rules::default()) {
        assert_eq!(
            engine
                .think(&position("a1WWW c1WWW g7B w 59"), &Limits::nodes(1000), &mut |_| {})
                .lines[0]
                .score,
            Score::DRAW
        );
    }
}

#[test]
fn after_forgetting_an_engine_searches_like_a_new_one() {
    for mut engine in engines(Rules::default()) {
        let first = engine.think(&Position::start(), &Limits::nodes(3000), &mut |_| {});
        assert_ne!(
            engine.think(&Position::start(), &Limits::nodes(3000), &mut |_| {}),
            first,
            "work is kept between searches"
        );
        engine.forget();
        assert_eq!(engine.think(&Position::start(), &Limits::nodes(3000), &mut |_| {}), first);
    }
}

#[test]
fn several_lines_start_differently_and_are_legal() {
    let mut limits = Limits::nodes(20_000);
    limits.lines = 4;
    for mut engine in engines(Rules::default()) {
        let lines = engine.think(&Position::start(), &limits, &mut |_| {}).lines;
        assert_eq!(
            lines.iter().map(|line| line.moves[0]).collect::<std::collections::HashSet<_>>().len(),
            4
        );
        for line in lines {
            line.moves.iter().fold(Position::start(), |at, played| {
                assert!(at.legal_moves(Variant::Classic).contains(played));
                at.after(*played)
            });
        }
    }
}

/// Panics on the thread that made it, or on every other.
#[derive(Clone)]
struct Faulty(std::thread::ThreadId, bool);

impl Scorer for Faulty {
    fn score(&mut self, position: &Position) -> Score {
        assert!((std::thread::current().id() == self.0) != self.1, "faulty");
        Classical.score(position)
    }
}

#[test]
fn a_panic_on_any_thread_ends_an_unlimited_search_and_is_passed_on() {
    for is_on_main in [false, true] {
        let settings = AlphaBetaSettings { threads: 2, ..AlphaBetaSettings::default() };
        let search = move || {
            let scorer = Faulty(std::thread::current().id(), is_on_main);
            let mut engine = AlphaBeta::new(Rules::default(), scorer, settings);
            engine.think(&Position::start(), &Limits::default(), &mut |_| {})
        };
        assert!(std::panic::catch_unwind(search).is_err());
    }
}

#[test]
fn a_short_sighted_search_takes_bait_whose_cost_lies_past_its_horizon() {
    let trap = position("c3w g1w c5b b6b e7b");
    let score_of_bait = |plies: u8| {
        let limits = Limits { lines: usize::MAX, ..Limits::depth(plies) };
        let lines =
            ShortSighted::new(Rules::default(), Classical).think(&trap, &limits, &mut |_| {}).lines;
        lines.iter().find(|line| line.moves[0].to_string() == "c3-d4").unwrap().score.hundredths()
    };
    assert!(score_of_bait(2) < score_of_bait(1) - 30);
}
