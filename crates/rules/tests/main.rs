//! The rules crate, tested through its public interface.

mod movement;
mod notation;
mod records;
mod trees;

use lasca_rules::{Game, Position, Rules, Variant};
use rand::{SeedableRng, seq::IndexedRandom};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

/// Seeded random games, under each variant in turn.
fn random_games(count: usize) -> impl Iterator<Item = Game> {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    [Variant::Classic, Variant::Rejump].into_iter().cycle().take(count).map(move |variant| {
        let mut game = Game::new(Rules { variant, ..Rules::default() }, Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            game.play(played);
        }
        game
    })
}
