//! The value targets of the positions that a game passed through.

use lasca_rules::Outcome;
use lasca_search::Value;

use crate::replay::Replay;
use crate::shard::Search;

/// The value target at each ply, for the side to move there.
pub fn value_targets(game: &Replay<'_>, td_lambda: f32) -> Vec<Value> {
    let is_resigned = !game.is_played_out() && game.outcome != Outcome::Draw;
    let result = match game.plies.last().and_then(|ply| ply.search) {
        // A resignation rests on the last search, so the game shows no more than that search did.
        Some(last) if is_resigned => last.value.get().for_opponent(),
        _ => Value::of_mover(2.0 * game.outcome.score_for(game.end.mover()) - 1.0),
    };
    td_lambda_returns(game.plies.iter().map(|ply| ply.search), result, td_lambda)
}

/// TD(λ) over the search values, going back from the `result` for the side to move at the end.
///
/// A move that is slightly worse than the best keeps the trace, and its regret is added back to what
/// followed, as in Q*(λ) (Harutyunyan et al., 2016). A mistake cuts the trace, as in Watkins's Q(λ).
fn td_lambda_returns(
    searches: impl DoubleEndedIterator<Item = Option<Search>>,
    result: Value,
    td_lambda: f32,
) -> Vec<Value> {
    let step_back = |target: &mut Value, search: Option<Search>| {
        *target = target.for_opponent();
        if let Some(Search { value, regret, .. }) = search {
            let value = value.get().get();
            let error = regret.if_tolerable().map_or(0.0, |regret| target.get() + regret - value);
            *target = Value::of_mover((value + td_lambda * error).clamp(-1.0, 1.0));
        }
        Some(*target)
    };
    let mut targets: Vec<Value> = searches.rev().scan(result, step_back).collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shard::{Regret, StoredValue};

    /// Targets for a level choice, the opponent's choice with this value and regret, and a forced move.
    fn targets(result: Value, td_lambda: f32, value: Value, regret: f32) -> Vec<f32> {
        let search = |value: Value, regret: f32| Search {
            best: 0,
            value: StoredValue::new(value),
            regret: Regret::between(Value::of_mover(regret), Value::DRAW),
        };
        let searches = [Some(search(Value::DRAW, 0.0)), Some(search(value, regret)), None];
        td_lambda_returns(searches.into_iter(), result, td_lambda)
            .into_iter()
            .map(Value::get)
            .collect()
    }

    #[test]
    fn the_result_is_seen_from_each_movers_side() {
        assert_eq!(targets(Value::LOSS, 1.0, Value::WIN, 0.0), [1.0, -1.0, 1.0]);
        assert_eq!(targets(Value::WIN, 1.0, Value::WIN, 0.0), [-1.0, 1.0, -1.0]);
        assert_eq!(targets(Value::DRAW, 1.0, Value::WIN, 0.0), [0.0; 3]);
    }

    #[test]
    fn search_values_are_mixed_in_going_back() {
        assert_eq!(targets(Value::LOSS, 0.75, Value::WIN, 0.0), [0.375, -0.5, 1.0]);
    }

    #[test]
    fn a_slightly_worse_move_keeps_the_trace_and_is_given_its_regret_back() {
        assert_eq!(targets(Value::LOSS, 0.5, Value::DRAW, 0.1), [0.225, -0.45, 1.0]);
    }

    #[test]
    fn a_mistake_cuts_off_what_followed() {
        assert_eq!(targets(Value::LOSS, 0.75, Value::WIN, 0.11), [-0.75, 1.0, 1.0]);
    }
}
