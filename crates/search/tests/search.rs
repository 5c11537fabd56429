//! The searches, held to a brute-force one.

use lasca_rules::{Colour, Game, Move, Outcome, Position, Rules, Variant};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Classical, Engine, Evaluator, Limits, Proving, Score, Scorer,
    Seed, ShortSighted, Tree, TreeEngine, TreeKind, TreeSettings, Value, solve,
};
use rand::seq::IndexedRandom;

/// The classical value with an even policy. It checks that it is not asked for the policy of a forced move.
struct Plain;

impl Evaluator for Plain {
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        assert!(moves.len() != 1, "asked about a forced move in {position}");
        logits.fill(0.0);
        Classical.score(position).into()
    }
}

const KINDS: [TreeKind; 2] = [TreeKind::BestFirst, TreeKind::Puct];

fn engines(rules: Rules) -> [Box<dyn Engine>; 3] {
    [
        Box::new(AlphaBeta::new(rules, Classical, AlphaBetaSettings::default())),
        Box::new(TreeEngine::new(rules, Plain, TreeSettings::new(TreeKind::BestFirst))),
        Box::new(TreeEngine::new(rules, Plain, TreeSettings::new(TreeKind::Puct))),
    ]
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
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

fn tree(kind: TreeKind, root: Position) -> Tree {
    Tree::new(Rules::default(), TreeSettings::new(kind), root)
}

/// Every position of some random games, but for the last of each.
fn random_positions(games: usize) -> Vec<Position> {
    let (mut rng, mut positions) = (Seed(1).rng(), Vec::new());
    for _ in 0..games {
        let mut game = Game::new(Rules::default(), Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            positions.push(*game.position());
            game.play(played);
        }
    }
    positions
}

/// The best move's value when all captures after it are played out, and the positions that takes.
fn one_ply_value(position: &Position) -> (f32, usize) {
    let after = |&played: &Move| match position.after(played) {
        next if let Some(outcome) = Rules::default().outcome(&next) => {
            (2.0 * outcome.score_for(next.mover()) - 1.0, 1)
        }
        next if next.must_capture() => one_ply_value(&next),
        next => (Value::from(Classical.score(&next)).get(), 1),
    };
    let all = position.legal_moves(Variant::Classic);
    all.iter().map(after).fold((-1.0, 1), |(best, count), next| (best.max(-next.0), count + next.1))
}

#[test]
fn one_best_first_simulation_is_a_one_ply_search_that_plays_captures_out() {
    for position in random_positions(20) {
        let (mut tree, (expected, size)) =
            (tree(TreeKind::BestFirst, position), one_ply_value(&position));
        tree.search(&mut Plain, 1);
        let found = tree.best_move().unwrap().value.unwrap().get();
        assert!(found == expected || size > 150, "{position}: {found} is not {expected}");
    }
}

#[test]
fn side_nodes_are_the_searched_quiet_positions_below_the_other_moves() {
    for kind in KINDS {
        let (mut tree, mut seen) = (tree(kind, position("a1W e1w g3w a5b c7B g7b")), 0);
        tree.search(&mut Plain, 300);
        let kept = tree.best_move().unwrap().index;
        tree.for_each_side_node(kept, |node| {
            let follow = |at: Position, &index: &u16| {
                at.after(at.legal_moves(Variant::Classic)[usize::from(index)])
            };
            assert_eq!(node.path.iter().fold(*tree.position(), follow), *node.position);
            assert!(usize::from(node.path[0]) != kept && !node.position.must_capture());
            assert!(usize::from(node.best) < node.position.legal_moves(Variant::Classic).len());
            seen += 1;
        });
        assert!((10..300).contains(&seen), "{kind:?}: {seen}");
    }
}

#[test]
fn a_move_is_drawn_by_the_softmax_of_its_value() {
    let (mut tree, mut rng) =
        (tree(TreeKind::BestFirst, position("a1w c3w e5b a7b")), Seed(1).rng());
    tree.search(&mut Plain, 1);
    let weights = Vec::from_iter(tree.root_moves().map(|it| (it.value.unwrap().get() / 0.2).exp()));
    let mut counts = vec![0.0; weights.len()];
    (0..10_000).for_each(|_| counts[tree.sample_move(0.2, &mut rng).unwrap().index] += 1e-4);
    let total: f32 = weights.iter().sum();
    assert!(
        counts.iter().zip(&weights).all(|(share, weight)| (share - weight / total).abs() < 0.02)
    );
    assert_eq!(tree.sample_move(0.0, &mut rng).unwrap().value, tree.best_move().unwrap().value);
}

#[test]
fn a_full_tree_stops_searching_and_is_freed_when_it_moves_on() {
    for kind in KINDS {
        let mut settings = TreeSettings::new(kind);
        settings.tree_bytes = 50_000;
        let mut tree = Tree::new(Rules::default(), settings, Position::start());
        for _ in 0..10 {
            tree.search(&mut Plain, u64::MAX);
            assert!((3..1000).contains(&tree.simulations()), "{kind:?}: {}", tree.simulations());
            tree.advance(tree.best_move().unwrap().played);
        }
    }
}

#[test]
fn noise_differs_from_search_to_search() {
    let mut rng = Seed(1).rng();
    let [first, second] = [(); 2].map(|()| {
        let mut tree = tree(TreeKind::Puct, Position::start());
        tree.search(&mut Plain, 1);
        tree.add_noise(0.5, &mut rng);
        tree.search(&mut Plain, 100);
        Vec::from_iter(tree.root_visits())
    });
    assert_ne!(first, second);
}

#[test]
fn a_thicket_of_captures_does_not_carry_a_search_far_past_its_budget() {
    let (mut simulations, mut leaves) = (0, 0);
    for position in random_positions(200) {
        let [mut best_first, mut puct] = KINDS.map(|kind| tree(kind, position));
        best_first.find_leaves(1);
        puct.search(&mut Plain, 4);
        assert!(puct.best_move().is_some());
        (simulations, leaves) =
            (simulations.max(puct.simulations()), leaves.max(best_first.leaves().len()));
    }
    assert!(
        (20..50).contains(&simulations) && (40..200).contains(&leaves),
        "{simulations}, {leaves}"
    );
}

#[test]
fn leaves_that_are_asked_for_twice_are_the_same_leaves() {
    for kind in KINDS {
        let mut tree = tree(kind, Position::start());
        for _ in 0..50 {
            let [first, second] = [(); 2].map(|()| {
                assert!(tree.find_leaves(1000));
                Vec::from_iter(tree.leaves().map(|leaf| *leaf.position))
            });
            assert_eq!(first, second);
            tree.expand(|leaf, logits| Plain.evaluate(leaf.position, leaf.moves, logits));
        }
    }
}

#[test]
fn tree_search_goes_on_when_its_tree_is_full() {
    for kind in KINDS {
        let mut settings = TreeSettings::new(kind);
        settings.tree_bytes = 100_000;
        let mut engine = TreeEngine::new(Rules::default(), Plain, settings);
        let analysis = engine.think(&Position::start(), &Limits::nodes(30_000), &mut |_| {});
        assert!(analysis.nodes >= 30_000 && analysis.depth > 4, "{kind:?}: {analysis:?}");
    }
}

#[test]
fn a_move_that_puct_never_visited_has_no_line() {
    let mut limits = Limits::nodes(3);
    limits.lines = 10;
    let mut engine = TreeEngine::new(Rules::default(), Plain, TreeSettings::new(TreeKind::Puct));
    let lines = engine.think(&position("c3W e3W g7b"), &limits, &mut |_| {}).lines;
    assert!((1..=2).contains(&lines.len()), "{lines:?}");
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
