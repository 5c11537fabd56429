use lasca_rules::Colour;
use lasca_search::Value;

use crate::shard::StoredGame;

/// The value target at each ply, for the side to move there: TD(λ) over the search values.
///
/// Going back from the result, each searched ply keeps `td_lambda` of the later target and takes
/// the rest from its own search. Where a random move was played, what followed says nothing
/// about the position, and its search value stands alone.
pub(crate) fn value_targets(game: &StoredGame, last_mover: Colour, td_lambda: f32) -> Vec<Value> {
    let mut target = Value::of_mover(2.0 * game.outcome.score_for(last_mover) - 1.0);
    let mut targets = vec![Value::DRAW; game.plies.len()];
    for (ply, slot) in game.plies.iter().zip(&mut targets).rev() {
        target = target.for_opponent();
        if let Some(search) = &ply.search {
            let kept = if ply.played == search.chosen { td_lambda } else { 0.0 };
            target = Value::of_mover(kept * target.get() + (1.0 - kept) * search.value().get());
        }
        *slot = target;
    }
    targets
}

#[cfg(test)]
mod tests {
    use lasca_rules::Outcome;

    use super::*;
    use crate::shard::{SearchResult, StoredPly};

    /// Targets for White, Black and White again, after which Black is to move.
    fn targets(outcome: Outcome, td_lambda: f32, black_played: u16) -> Vec<f32> {
        let ply = |played: u16, value: Value| StoredPly {
            played,
            search: Some(SearchResult::new(0, value, &[1.0, 0.0])),
        };
        let plies = vec![
            ply(0, Value::DRAW),
            ply(black_played, Value::WIN),
            StoredPly { played: 0, search: None },
        ];
        value_targets(&StoredGame { plies, outcome }, Colour::Black, td_lambda)
            .into_iter()
            .map(Value::get)
            .collect()
    }

    #[test]
    fn the_result_is_seen_from_each_movers_side() {
        assert_eq!(targets(Outcome::Win(Colour::White), 1.0, 0), [1.0, -1.0, 1.0]);
        assert_eq!(targets(Outcome::Win(Colour::Black), 1.0, 0), [-1.0, 1.0, -1.0]);
    }

    #[test]
    fn a_draw_is_not_labelled_as_a_win() {
        assert_eq!(targets(Outcome::Draw, 1.0, 0), [0.0; 3]);
    }

    #[test]
    fn search_values_are_mixed_in_going_back() {
        assert_eq!(targets(Outcome::Win(Colour::White), 0.75, 0), [0.375, -0.5, 1.0]);
    }

    #[test]
    fn a_random_move_cuts_off_what_followed() {
        assert_eq!(targets(Outcome::Win(Colour::White), 0.75, 1), [-0.75, 1.0, 1.0]);
    }
}
