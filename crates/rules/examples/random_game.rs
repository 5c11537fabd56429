//! Plays a game of random moves and prints its record.

use lasca_rules::{Game, Position, Record, Rules};
use rand::seq::IndexedRandom;

fn main() {
    let mut game = Game::new(Rules::default(), Position::start());
    while let Some(&played) = game.legal_moves().choose(&mut rand::rng()) {
        game.play(played);
    }
    print!("{}", Record::new(game));
}
