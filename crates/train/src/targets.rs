use lasca_rules::Colour;
use lasca_search::Value;

use crate::shard::StoredGame;

/// The value target at each ply, for the side to move there: TD(λ) over the search values.
///
/// Going back from the result, each searched ply keeps `td_lambda` of the later target and takes
/// the rest from its own search. Where the move played was not that search's choice, what followed
/// says nothing about the position, and the search value stands alone, as in Watkins's Q(λ).
pub(crate) fn value_targets(game: &StoredGame, last_mover: Colour, td_lambda: f32) -> Vec<Value> {
    let mut target = Value::of_mover(2.0 * game.outcome.score_for(last_mover) - 1.0);
    let mut targets = vec![Value::DRAW; game.plies.len()];
    for (ply, slot) in targets.iter_mut().enumerate().rev() {
        target = target.for_opponent();
        if let Some(label) = game.label(ply) {
            let kept = if label.agrees { td_lambda } else { 0.0 };
            target = Value::of_mover(kept * target.get() + (1.0 - kept) * label.value().get());
        }
        *slot = target;
    }
    targets
}

#[cfg(test)]
mod tests {
    use lasca_rules::Outcome;

    use super::*;
    use crate::shard::{Label, SearchResult, StoredPly};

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
        value_targets(&StoredGame::new(plies, outcome), Colour::Black, td_lambda)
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
    fn a_label_replaces_the_search_value_and_cuts_off_a_move_that_it_would_not_play() {
        let target = |agrees: bool| {
            let search = Some(SearchResult::new(0, Value::LOSS, &[1.0, 0.0]));
            let plies = vec![StoredPly { played: 0, search }];
            let mut game = StoredGame::new(plies, Outcome::Win(Colour::White));
            game.labels = vec![Some(Label::new(Value::DRAW, agrees))];
            value_targets(&game, Colour::Black, 0.75)[0].get()
        };
        assert_eq!([true, false].map(target), [0.75, 0.0]);
    }

    #[test]
    fn a_random_move_cuts_off_what_followed() {
        assert_eq!(targets(Outcome::Win(Colour::White), 0.75, 1), [-0.75, 1.0, 1.0]);
    }
}
