//! Holds the fast paths to `burn`'s plain one, and checks that a step learns what it should.

use lasca_net::{Inference, Layer, Network, Shape, Stored, Weights, policy};
use lasca_rules::{Game, Position, Rules, Variant};
use lasca_search::{Evaluator, Seed, Value};
use rand::seq::IndexedRandom;

use crate::loss::LossTensors;
use crate::model::floats;
use crate::{Batch, Learner, LearnerState, Model, StepSettings, Target, sparse};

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

fn lesson(positions: &[Position]) -> Batch {
    let mut batch = Batch::default();
    for position in positions {
        let moves = position.legal_moves(Variant::Classic);
        let policy: Vec<f32> = (0..moves.len()).map(|index| f32::from(index == 0)).collect();
        batch.push(
            Rules::default(),
            position,
            &moves,
            Target { value: lesson_value(position), draw: 0.0, policy: &policy },
        );
    }
    batch
}

fn trained(batch: &Batch, steps: usize) -> Learner {
    let mut learner = Learner::new(&Weights::random(Shape::new(256, 32).unwrap(), Seed(2)));
    for _ in 0..steps {
        learner.step(batch, SETTINGS);
    }
    learner
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn integer_inference_is_within_a_tenth_of_a_logit_of_burn() {
    let positions = positions(600);
    let weights = trained(&lesson(&positions[..300]), 40).candidate().unwrap();
    let (model, mut inference) =
        (Model::new(&weights), Inference::new(Network::new(&weights), Rules::default()));
    let mut largest_logit = 0.0_f32;
    for position in &positions {
        let (expected, moves) =
            (model.forward(&lesson(&[*position])), position.legal_moves(Variant::Classic));
        let mut logits = vec![0.0; moves.len()];
        let results = inference.forward(position, &moves, &mut logits);
        let gap = largest_gap(&results, &expected.result_logits())
            .max(largest_gap(&logits, &expected.move_logits()));
        assert!(gap < 0.1, "{position}: {gap}");
        largest_logit = results.into_iter().chain(logits).fold(largest_logit, f32::max);
    }
    assert!(largest_logit > 3.0, "the tolerance means little if the outputs are small");
}

#[test]
fn the_sparse_gradient_is_the_dense_one() {
    let batch = lesson(&positions(100));
    let model = Model::new(&trained(&batch, 8).candidate().unwrap());
    let tracked = model.tracked();
    let dense = LossTensors::new(tracked.forward(&batch), &batch).total(0.5).backward();
    for (layer, sparse) in Layer::ALL.into_iter().zip(sparse::gradients(&model, &batch, 0.5).1) {
        let dense = floats(tracked.layer(layer).grad(&dense).unwrap());
        let size = largest_gap(&dense, &vec![0.0; dense.len()]);
        assert!(largest_gap(&floats(sparse), &dense) < 1e-3 * size, "{layer:?}");
    }
}

#[test]
fn only_legal_moves_take_part_in_the_policy_loss() {
    // The second position has fewer moves, so its row is padded.
    let positions = [Position::start(), "c3w g7b".parse().unwrap()];
    let batch = lesson(&positions);
    let (losses, gradients) =
        sparse::gradients(&Model::new(&trained(&batch, 0).candidate().unwrap()), &batch, 1.0);
    assert!((losses.policy - (6.0_f32.ln() + 2.0_f32.ln()) / 2.0).abs() < 0.1, "{losses:?}");
    let legal = Position::start().legal_moves(Variant::Classic);
    for (slot, gradient) in
        floats(gradients[Layer::PolicyBias as usize].clone()).into_iter().enumerate()
    {
        let is_legal = legal.iter().any(|&step| {
            policy::terms(Position::start().mover(), step).any(|(own, _)| own == slot)
        });
        assert_eq!(gradient != 0.0, is_legal, "slot {slot}");
    }
}

#[test]
fn what_is_learnt_has_the_right_sign_for_both_colours() {
    let positions = positions(500);
    let weights = trained(&lesson(&positions), 60).candidate().unwrap();
    let mut inference = Inference::new(Network::new(&weights), Rules::default());
    let mut checked = [0; 2];
    for position in positions
        .iter()
        .filter(|position| !position.must_capture() && lesson_value(position).get().abs() > 0.5)
    {
        assert!(
            inference.evaluate(position, &[], &mut []).get() * lesson_value(position).get() > 0.0,
            "{position}"
        );
        checked[position.mover().index()] += 1;
    }
    assert!(checked[0] > 20 && checked[1] > 20);
}

#[test]
fn a_restored_learner_goes_on_exactly_as_it_would_have() {
    let batch = lesson(&positions(50));
    let saved = trained(&batch, 5).state().unwrap().to_bytes();
    let mut restored = Learner::restore(&LearnerState::from_bytes(&saved).unwrap());
    for _ in 0..4 {
        restored.step(&batch, SETTINGS);
    }
    assert!(restored.state() == trained(&batch, 9).state());
}

#[test]
fn a_diverged_learner_gives_no_candidate() {
    let batch = lesson(&positions(50));
    let mut learner = trained(&batch, 3);
    learner.step(&batch, StepSettings { learning_rate: f64::INFINITY, ..SETTINGS });
    assert!(learner.candidate().is_err() && learner.state().is_err());
}
