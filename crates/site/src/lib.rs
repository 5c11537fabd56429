//! The browser app with no server: `lasca_study` for the scripts in `pages/`, which add the storage
//! and the Workers. Values cross as JSON, and a refusal is thrown as its text.

#![cfg(target_family = "wasm")]

mod searcher;
mod table;

use anyhow::Result;
use lasca_players::{Asset, Trained};
use lasca_rules::{GameTree, Position, Rules, Variant};
use lasca_store::from_versioned_json;
use lasca_study::Progress;
use lasca_study::app::{self, FILE_PREFIX, NewGame, Opponents, PositionView, PuzzleList};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

pub use searcher::Searcher;
pub use table::Table;

fn answer<T>(work: impl FnOnce() -> Result<T>) -> Result<T, JsError> {
    work().map_err(|cause| JsError::new(&format!("{cause:#}")))
}

fn answer_in_json<T: Serialize>(work: impl FnOnce() -> Result<T>) -> Result<String, JsError> {
    answer(|| Ok(json!(work()?).to_string()))
}

fn read_game(record: &str) -> Result<GameTree> {
    Ok(GameTree::read_all(record, Rules::default())?.swap_remove(0))
}

fn read_progress(stored: Option<String>) -> Result<Progress> {
    let read = |text: String| {
        from_versioned_json(&text, Progress::FORMAT, |cause| {
            format!("the progress with puzzles: {cause}")
        })
    };
    Ok(stored.map(read).transpose()?.unwrap_or_default())
}

/// Hands over one of the [`Asset`]s, by its name.
#[wasm_bindgen]
pub fn supply(name: &str, bytes: Vec<u8>) {
    if let Some((_, asset)) = Asset::NAMED.into_iter().find(|&(own, _)| own == name) {
        asset.supply(bytes);
    }
}

/// The position that a text gives.
#[wasm_bindgen]
pub fn position(text: &str) -> Result<String, JsError> {
    answer_in_json(|| Ok(PositionView::from(text.parse::<Position>()?)))
}

/// A file's text, in whatever encoding it was saved.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<String, JsError> {
    answer(|| Ok(lasca_store::decode(bytes)?))
}

/// The records of a [`NewGame`].
#[wasm_bindgen]
pub fn records(new_game: &str) -> Result<Vec<String>, JsError> {
    answer(|| serde_json::from_str::<NewGame>(new_game)?.into_records())
}

/// A stored record's rows in the list of games.
#[wasm_bindgen]
pub fn listed(file: &str, changed: f64, record: String) -> String {
    json!(app::list_games(file, changed, Ok(record), 1)).to_string()
}

/// A record under another name.
#[wasm_bindgen]
pub fn renamed(record: &str, name: &str) -> Result<String, JsError> {
    answer(|| Ok(app::renamed(read_game(record)?, name).to_string()))
}

/// The puzzles, with the stored progress.
#[wasm_bindgen]
pub fn puzzles(progress: Option<String>) -> Result<String, JsError> {
    answer_in_json(|| Ok(PuzzleList::new(&read_progress(progress)?)))
}

/// The opponents, with networks that are given as pairs of a file's name and its rules.
#[wasm_bindgen]
pub fn opponents(networks: &str) -> Result<String, JsError> {
    answer_in_json(|| {
        let mut all = Opponents::fixed();
        for (name, rules) in serde_json::from_str::<Vec<(String, Variant)>>(networks)? {
            all.add(format!("{FILE_PREFIX}{name}"), rules, Vec::new());
        }
        Ok(all)
    })
}

/// The rules of a checkpoint that can be played with.
#[wasm_bindgen]
pub fn rules_of(checkpoint: &[u8]) -> Result<String, JsError> {
    answer(|| Ok(Trained::from_bytes(checkpoint)?.checkpoint.rules.variant.to_string()))
}
