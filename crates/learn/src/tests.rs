//! Holds the fast paths to `burn`'s plain one, and checks that a step learns what it should.

use std::slice::from_ref;

use burn::tensor::Tensor;
use lasca_net::{Family, Inference, Layer, Network, Shape, Weights, policy};
use lasca_rules::{Game, Position, Rules, Variant};
use lasca_search::{Evaluator, Leaf, Seed, Value};
use lasca_store::Stored;
use rand::seq::IndexedRandom;

use crate::{Agreement, Batch, Device, Learner, LearnerState, Leaves, Model, StepSettings, Target};

const SETTINGS: StepSettings = StepSettings {
    learning_rate: 0.004,
    weight_decay: 0.01,
    policy_weight: 0.5,
    average_steps: 1.0,
};

fn positions(count: usize) -> Vec<Position> {
    let (mut rng, mut positions) = (Seed(1).rng(), Vec::new());
    while positions.len() < count {
        let mut game = Game::new(Rules::default(), Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            positions.extend((game.legal_moves().len() > 1).then_some(*game.position()));
            game.play(played);
        }
    }
    positions.truncate(count);
    positions
}

/// A made-up lesson: the side with more columns wins, and the first legal move is right.
fn lesson_value(position: &Position) -> Value {
    let [own, other] =
        [position.mover(), !position.mover()].map(|colour| position.owned_by(colour).len() as f32);
    Value::of_mover(((own - other) / 3.0).tanh())
}

/// Two positions in three have a policy, starting with the first two. It suits a network of any family.
fn batch_of(positions: &[Position]) -> Batch {
    let mut batch = Batch::new(Rules::default(), families()[2]);
    for (index, position) in positions.iter().enumerate() {
        let legal = position.legal_moves(Variant::Classic);
        let moves = if index % 3 < 2 { &legal[..] } else { &[] };
        let policy: Vec<f32> = (0..moves.len()).map(|index| f32::from(index == 0)).collect();
        batch.push(position, Target { value: lesson_value(position), moves, policy: &policy });
    }
    batch
}

/// A small shape of every family.
fn families() -> Vec<Shape> {
    let shape = |&family: &Family| {
        let hidden = if family == Family::Sparse { 32 } else { 16 };
        [16, 256].into_iter().find_map(|width| Shape::new(family, width, hidden, 2).ok()).unwrap()
    };
    Family::ALL.iter().map(shape).collect()
}

fn trained(shape: Shape, batch: &Batch, steps: usize) -> Learner {
    let mut learner = Learner::new(&Weights::random(shape, Seed(2)), &Device::default());
    for _ in 0..steps {
        learner.step(from_ref(batch), SETTINGS);
    }
    learner
}

fn on_cpu(learner: &Learner) -> Model {
    Model::new(&learner.candidate().unwrap(), &Device::default())
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    crate::failure::read(tensor).unwrap()
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn total_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

#[track_caller]
fn assert_same_gradients(shape: Shape, learners: [&Learner; 2], parts: &[Batch], tolerance: f32) {
    let [one, other] = learners.map(|learner| learner.gradients(shape, parts, 0.5).unwrap());
    for ((layer, one), other) in shape.layers().zip(one).zip(other) {
        let size = largest_gap(&other, &vec![0.0; other.len()]);
        assert!(largest_gap(&one, &other) < tolerance * size, "{layer:?} of {shape:?}");
    }
}

#[test]
fn integer_inference_is_within_a_tenth_of_a_logit_of_burn() {
    let positions = positions(400);
    for shape in families() {
        let learner = trained(shape, &batch_of(&positions[..200]), 40);
        let (model, network) =
            (on_cpu(&learner), Network::new(&learner.candidate().unwrap()).unwrap());
        let (mut inference, mut largest_logit) = (Inference::new(network, Rules::default()), 0.0);
        for position in &positions {
            let expected = model.forward(batch_of(&[*position]).inputs());
            let moves = position.legal_moves(Variant::Classic);
            let mut logits = vec![0.0; moves.len()];
            let log_odds = inference.forward(position, &moves, &mut logits);
            let gap = largest_gap(&[log_odds], &floats(expected.log_odds))
                .max(largest_gap(&logits, &floats(expected.moves.unwrap())));
            assert!(gap < 0.1, "{shape:?}, {position}: {gap}");
            largest_logit = logits.into_iter().fold(largest_logit, f32::max);
        }
        assert!(largest_logit > 3.0, "the tolerance means little if the outputs are small");
    }
}

#[test]
fn each_leaf_of_each_part_gets_its_own_answer_on_either_kind_of_device() {
    let (rules, positions) = (Rules::default(), positions(30));
    let moves = Vec::from_iter(positions.iter().map(|at| at.legal_moves(Variant::Classic)));
    let leaves = positions.iter().zip(&moves).map(|(position, moves)| Leaf { position, moves });
    let leaves = Vec::from_iter(leaves);
    let groups = [&leaves[..7], &[], &leaves[7..]];
    for shape in families() {
        let weights = trained(shape, &batch_of(&positions), 10).candidate().unwrap();
        let parts = groups.map(|group| {
            let mut part = Leaves::new(rules, shape);
            group.iter().for_each(|&leaf| part.push(leaf));
            part
        });
        let plain = Model::new(&weights, &Device::default());
        for device in [Device::default(), Device::simulated_gpu().in_full_precision()] {
            let answers = Model::new(&weights, &device).answer(&parts).unwrap();
            for (group, mut answers) in groups.into_iter().zip(answers) {
                for &leaf in group {
                    let expected = plain.forward(batch_of(&[*leaf.position]).inputs());
                    let mut logits = vec![0.0; leaf.moves.len()];
                    let value = answers.take(leaf, &mut logits).get();
                    let wanted = Value::from_log_odds(floats(expected.log_odds)[0]).get();
                    assert!((value - wanted).abs() < 1e-4, "{shape:?}");
                    assert!(largest_gap(&logits, &floats(expected.moves.unwrap())) < 1e-4);
                }
            }
        }
    }
}

#[test]
fn a_batch_without_moves_trains_the_value_alone_on_either_path() {
    let (shape, mut batch) = (families()[0], Batch::new(Rules::default(), families()[0]));
    for position in positions(20) {
        batch.push(&position, Target { value: Value::WIN, moves: &[], policy: &[] });
    }
    let start = trained(shape, &batch, 0).state().unwrap();
    for restore in [Learner::restore, Learner::dense] {
        let mut learner = restore(&start, &Device::default());
        let before = learner.losses(&batch).unwrap();
        (0..4).for_each(|_| learner.step(from_ref(&batch), SETTINGS));
        assert!(before.policy.is_nan() && learner.losses(&batch).unwrap().value < before.value);
        assert!(learner.candidate().unwrap()[Layer::PolicyBias].iter().all(|&bias| bias == 0.0));
    }
}

fn in_parts(positions: &[Position]) -> Vec<Batch> {
    positions.chunks(30).map(batch_of).collect()
}

#[test]
fn the_sparse_gradient_and_losses_are_the_dense_ones() {
    let (parts, batch) = (in_parts(&positions(100)), batch_of(&positions(100)));
    for shape in [families()[0], families()[2], Shape::new(Family::Patterns, 128, 16, 0).unwrap()] {
        let sparse = trained(shape, &batch, 8);
        let dense = Learner::dense(&sparse.state().unwrap(), &Device::default());
        assert_same_gradients(shape, [&sparse, &dense], &parts, 1e-3);
        let [one, other] = [sparse, dense].map(|learner| learner.losses(&batch).unwrap());
        assert!(largest_gap(&[one.value, one.policy], &[other.value, other.policy]) < 1e-5);
    }
}

#[test]
fn sparse_steps_move_the_weights_and_their_average_as_dense_ones_do() {
    let (parts, shape) = (in_parts(&positions(100)), families()[2]);
    let start = trained(shape, &parts[0], 14).state().unwrap();
    let settings = StepSettings { weight_decay: 1.0, average_steps: 32.0, ..SETTINGS };
    // Step 16 decays and averages every layer.
    let [sparse, dense] = [Learner::restore, Learner::dense].map(|restore| {
        let mut learner = restore(&start, &Device::default());
        (0..3).for_each(|_| learner.step(&parts, settings));
        learner.state().unwrap()
    });
    for layer in shape.layers() {
        for copy in 0..2 {
            let [start, sparse, dense] =
                [&start, &sparse, &dense].map(|state| &state.weights()[copy][layer]);
            // Rounding can put a sum on the other side of a clip, which moves a few weights apart.
            assert!(total_gap(sparse, dense) < 0.002 * total_gap(start, dense), "{layer:?}");
        }
    }
}

#[test]
fn steps_give_the_same_bytes_on_any_number_of_threads() {
    let (parts, shape) = (in_parts(&positions(200)), families()[2]);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut learner = trained(shape, &parts[0], 0);
        pool.install(|| (0..20).for_each(|_| learner.step(&parts, SETTINGS)));
        learner.state().unwrap().to_bytes()
    });
    assert!(one == three);
}

#[test]
fn the_average_moves_its_share_of_the_way_to_the_latest_weights() {
    let batch = batch_of(&positions(50));
    let mut learner = trained(families()[0], &batch, 0);
    let start = learner.candidate().unwrap();
    (0..4).for_each(|_| {
        learner.step(from_ref(&batch), StepSettings { average_steps: 16.0, ..SETTINGS })
    });
    let state = learner.state().unwrap();
    for layer in start.shape().layers() {
        let [latest, average] = state.weights().map(|weights| &weights[layer]);
        let expected: Vec<f32> =
            start[layer].iter().zip(latest).map(|(old, new)| 0.75 * old + 0.25 * new).collect();
        assert!(largest_gap(average, &expected) < 1e-6 && largest_gap(average, latest) > 1e-3);
    }
}

#[test]
fn a_device_gives_the_outputs_and_gradients_of_the_cpu_in_either_precision() {
    let (batch, half) = (batch_of(&positions(60)), Device::simulated_gpu());
    for shape in families() {
        let weights = trained(shape, &batch, 20).candidate().unwrap();
        let [half, full] = [half.clone(), half.clone().in_full_precision()]
            .map(|device| Agreement::measure(&weights, &device, &batch).unwrap());
        assert!(half.is_tolerable(), "{shape:?}: {half:?}");
        assert!(full.logit_gap < 1e-4 && full.gradient_gap < 1e-3, "{shape:?}: {full:?}");
        assert_eq!(half.logit_gap > 1e-4, shape.family() == Family::Tower);
    }
}

#[test]
fn half_precision_keeps_weights_that_are_finer_than_it_and_survives_an_overflow() {
    let (batch, shape) = (batch_of(&positions(20)), families()[1]);
    let start = Weights::random(shape, Seed(2));
    let mut learner = Learner::new(&start, &Device::simulated_gpu());
    learner.step(from_ref(&batch), StepSettings { learning_rate: 1e-6, ..SETTINGS });
    let state = learner.state().unwrap();
    let gap = largest_gap(&state.weights()[0][Layer::Input], &start[Layer::Input]);
    assert!((5e-7..2e-6).contains(&gap), "{gap}");

    learner.step(from_ref(&batch), StepSettings { policy_weight: 1e6, ..SETTINGS });
    assert!(learner.state().is_ok());
}

#[test]
fn only_legal_moves_take_part_in_the_policy_loss() {
    // The second position has fewer moves, so its row is padded.
    let batch = batch_of(&[Position::start(), "c3w g7b".parse().unwrap()]);
    let learner = trained(families()[0], &batch, 0);
    let loss = learner.losses(&batch).unwrap().policy;
    assert!((loss - (6.0_f32.ln() + 2.0_f32.ln()) / 2.0).abs() < 0.1, "{loss}");
    let legal = Position::start().legal_moves(Variant::Classic);
    let by_slot = learner
        .gradients(families()[0], &[batch], 1.0)
        .unwrap()
        .swap_remove(Layer::PolicyBias.index());
    for (slot, gradient) in by_slot.into_iter().enumerate() {
        let is_legal = legal.iter().any(|&step| {
            policy::terms(Position::start().mover(), step).any(|(own, _)| own == slot)
        });
        assert_eq!(gradient != 0.0, is_legal, "slot {slot}");
    }
}

#[test]
fn what_is_learnt_has_the_right_sign_for_both_colours() {
    let positions = positions(500);
    let is_clear = |at: &&Position| !at.must_capture() && lesson_value(at).get().abs() > 0.5;
    for shape in families() {
        let weights = trained(shape, &batch_of(&positions), 60).candidate().unwrap();
        let mut inference = Inference::new(Network::new(&weights).unwrap(), Rules::default());
        let mut checked = [0; 2];
        for position in positions.iter().filter(is_clear) {
            let value = inference.evaluate(position, &[], &mut []);
            assert!(value.get() * lesson_value(position).get() > 0.0, "{shape:?}, {position}");
            checked[position.mover().index()] += 1;
        }
        assert!(checked[0] > 20 && checked[1] > 20);
    }
}

#[test]
fn a_restored_learner_goes_on_exactly_as_it_would_have() {
    let batch = batch_of(&positions(50));
    for shape in families() {
        let saved = trained(shape, &batch, 5).state().unwrap().to_bytes();
        let state = LearnerState::from_bytes(&saved).unwrap();
        let mut restored = Learner::restore(&state, &Device::default());
        for _ in 0..4 {
            restored.step(from_ref(&batch), SETTINGS);
        }
        assert!(restored.state() == trained(shape, &batch, 9).state());
    }
}

#[test]
fn a_diverged_learner_gives_no_candidate() {
    let batch = batch_of(&positions(50));
    let mut learner = trained(families()[0], &batch, 3);
    learner.step(from_ref(&batch), StepSettings { learning_rate: f64::INFINITY, ..SETTINGS });
    assert!(learner.candidate().is_err() && learner.state().is_err());
}
