use lasca_players::{Atlas, EngineSpec};
use lasca_rules::{Position, Rules, Variant};
use lasca_search::{Limits, Line};
use lasca_store::Stored;

use crate::Table;

fn grown(mut atlas: Atlas, positions: usize) -> Atlas {
    let (rules, mut limits) = (atlas.rules(), Limits::nodes(300));
    limits.lines = usize::MAX;
    let search = |at: &Position| {
        EngineSpec::default().engine(rules, &limits).think(at, &limits, &mut |_| {})
    };
    while atlas.positions() < positions {
        assert!(atlas.grow(|round| Some(round.iter().map(search).collect())) > 0);
    }
    atlas
}

fn empty() -> Atlas {
    Atlas::new(Rules::default(), "a test".to_owned())
}

fn after(moves: &str) -> Position {
    let play = |at: Position, text: &str| at.after(at.read_move(Variant::Classic, text).unwrap());
    moves.split_whitespace().fold(Position::start(), play)
}

/// Checks every position within `plies` of this one, and returns how many the atlas has.
fn check(atlas: &Atlas, position: &Position, plies: usize) -> usize {
    let (lines, legal) = (atlas.lines(position), position.legal_moves(Variant::Classic));
    if lines.is_empty() || plies == 0 {
        return 0;
    }
    assert_eq!(lines.len(), legal.len());
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
    let mirrored = atlas.lines(&position.mirrored());
    let within = |line: &Line| {
        line.moves.iter().fold(*position, |at, played| {
            assert!(at.legal_moves(Variant::Classic).contains(played), "{position}: {line:?}");
            at.after(*played)
        });
        let image = mirrored.iter().find(|it| it.moves[0] == line.moves[0].mirrored()).unwrap();
        // The two halves of a symmetrical position are searched apart.
        assert!(image.score == line.score || position.mirrored() == *position);
        let next = position.after(line.moves[0]);
        if let Some(reply) = atlas.lines(&next).first() {
            assert_eq!((-reply.score, reply.moves[0]), (line.score, line.moves[1]), "{position}");
        }
        check(atlas, &next, plies - 1)
    };
    1 + lines.iter().map(within).sum::<usize>()
}

#[test]
fn scores_are_backed_up_and_lines_are_legal_in_either_mirror_image() {
    assert!(check(&grown(empty(), 150), &Position::start(), 12) > 150);
    assert!(check(Atlas::builtin(), &Position::start(), 9) > 500);
}

#[test]
fn good_lines_go_deeper_than_poor_ones() {
    let atlas = grown(empty(), 400);
    let lines = atlas.lines(&after("c3-d4 e5xc3"));
    let depth = |line: &Line| {
        let positions = line.moves.iter().scan(after("c3-d4 e5xc3"), |at, &played| {
            at.play(played);
            Some(*at)
        });
        positions.take_while(|at| !atlas.lines(at).is_empty()).count()
    };
    assert!(depth(&lines[0]) > depth(&lines[1]) + 4, "{lines:?}");
}

#[test]
fn an_atlas_that_is_saved_and_read_grows_as_an_unbroken_one_does() {
    let mut half = Atlas::from_bytes(&grown(empty(), 70).to_bytes()).unwrap();
    assert_eq!(half.grow(|_| None), 0);
    assert_eq!(grown(half, 150).to_bytes(), grown(empty(), 150).to_bytes());
}

#[test]
fn the_built_in_atlas_has_twenty_thousand_positions_in_a_megabyte() {
    assert!(Atlas::builtin().positions() >= 20_000);
    assert!(Atlas::builtin().to_bytes().len() <= 1_000_000);
}

#[test]
fn the_book_is_used_only_when_it_is_asked_for_and_under_its_own_rules() {
    let nodes = |uses_book: bool, variant: Variant, position: &str| {
        let (mut engine_spec, limits) = (EngineSpec::default(), Limits::nodes(100));
        engine_spec.uses_book = uses_book;
        let mut engine = engine_spec.engine(Rules { variant, ..Rules::default() }, &limits);
        engine.think(&position.parse().unwrap(), &limits, &mut |_| {}).nodes
    };
    assert_eq!(nodes(true, Variant::Classic, "startpos"), 0);
    assert!(nodes(false, Variant::Classic, "startpos") > 0);
    assert!(nodes(true, Variant::Rejump, "startpos") > 0);
    assert!(nodes(true, Variant::Classic, "c3W e7b") > 0);
}

#[test]
fn an_opening_keeps_its_name_in_the_mirror_and_after_its_last_move() {
    let mut table = Table::studying("e3-d4 c5xe3 f2xd4 e5-f4 g3xe5");
    let view = table.enter("next,next,next");
    assert_eq!(view.opening, None);
    let named =
        Vec::from_iter(view.atlas.iter().filter_map(|it| Some((&*it.line.moves[0], it.name?))));
    assert_eq!(named, [("e5-f4", "Berlin")]);
    assert_eq!(table.enter("last").opening, Some("Berlin"));
}

#[test]
fn a_game_in_play_is_not_shown_the_atlas() {
    assert_eq!(Table::against(1, lasca_rules::Colour::Black).settle().atlas, []);
}
