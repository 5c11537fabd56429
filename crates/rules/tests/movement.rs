use std::collections::HashMap;

use lasca_rules::{Colour, Outcome, PackedPosition, Position, Rules, Variant};

use crate::{position, random_games};

fn after(start: &str, played: &str) -> String {
    let start = position(start);
    start.after(start.read_move(Variant::Classic, played).unwrap()).to_string()
}

#[test]
fn move_counts_match_the_published_table() {
    for row in include_str!("data/perft.tsv").lines().skip(1) {
        let [case, variant, start, counts] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("malformed row {row:?}");
        };
        for (depth, count) in (1..=14).zip(counts.split(' ')) {
            let counted = position(start).perft(variant.parse().unwrap(), depth);
            assert_eq!(counted.to_string(), count, "{case}, {variant}, depth {depth}");
        }
    }
}

#[test]
fn a_prisoner_goes_to_the_bottom_and_keeps_its_rank() {
    assert_eq!(after("c3wb d4Bw w 9", "c3xe5"), "d4w e5wbB b 0");
}

#[test]
fn promotion_ends_a_capture_and_raises_only_the_commander() {
    assert_eq!(after("c5ww d6b f6b", "c5xe7"), "f6b e7Wwb b 0");
}

#[test]
fn only_captures_and_promotions_reset_the_quiet_count() {
    assert_eq!(after("b6w a3b w 7", "b6-a7"), "a3b a7W b 0");
    assert_eq!(after("b6W a3b w 7", "b6-a7"), "a3b a7W b 8");
}

#[test]
fn the_side_with_no_move_loses_even_when_the_draw_is_due() {
    let outcome = |text: &str| Rules::default().outcome(&position(text));
    assert_eq!(outcome("a1w b2b c3b w 60"), Some(Outcome::Win(Colour::Black)));
    assert_eq!(outcome("c3wb b 0"), Some(Outcome::Win(Colour::White)));
}

#[test]
fn the_draw_rule_is_a_setting() {
    let outcome = |draw_plies: u16| {
        Rules { draw_plies, ..Rules::default() }.outcome(&position("a1W g7B w 60"))
    };
    assert_eq!([60, 61, 0].map(outcome), [Some(Outcome::Draw), None, None]);
}

#[test]
fn the_order_of_legal_moves_is_the_one_that_shards_rely_on() {
    let order = |text: &str| format!("{:?}", &*position(text).legal_moves(Variant::Classic));
    assert_eq!(order("c3W e3w"), "[c3-b4, e3-d4, c3-d4, e3-f4, c3-b2, c3-d2]");
    assert_eq!(order("c3W e3w b2b b4b d4b f6b"), "[c3xa5, c3xe5xg7, c3xa1, e3xc5]");
}

#[test]
fn play_keeps_positions_sound_and_every_form_of_them_equal() {
    let mut boards_by_key = HashMap::new();
    for game in random_games(200) {
        for (at, _) in game.plies() {
            assert_eq!(at.columns().map(|(_, column)| column.height()).sum::<u32>(), 22);
            assert_eq!(at.to_string().parse::<Position>(), Ok(at));
            assert_eq!(PackedPosition::new(&at).unpack(), at);
            assert_eq!(PackedPosition::new(&at).unpack_mirrored_if(true), at.mirrored());
            let first = *boards_by_key.entry(at.key()).or_insert(at);
            assert!(first.differences(&at).is_empty() && first.mover() == at.mover());
        }
    }
    let long_quiet = position("a1W g7B b 65535");
    assert_eq!(PackedPosition::new(&long_quiet).unpack(), long_quiet);
}

#[test]
fn mirroring_commutes_with_moving() {
    for game in random_games(50) {
        for (at, played) in game.plies() {
            assert!(at.mirrored().legal_moves(game.rules().variant).contains(&played.mirrored()));
            assert_eq!(at.mirrored().after(played.mirrored()), at.after(played).mirrored());
        }
    }
}
