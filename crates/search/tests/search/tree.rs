//! The two kinds of Monte Carlo tree search.

use lasca_rules::{Game, Move, Position, Rules, Variant};
use lasca_search::{
    Classical, Engine, Evaluator, Limits, Scorer, Seed, Tree, TreeEngine, TreeKind, TreeSettings,
    Value,
};
use rand::seq::IndexedRandom;

use crate::{Plain, position};

const KINDS: [TreeKind; 2] = [TreeKind::BestFirst, TreeKind::Puct];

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
