//! The JSON that the pages are sent, from which their TypeScript declarations are made.

use std::any::TypeId;
use std::collections::BTreeMap;

use lasca_rules::Square;
use lasca_study::Lesson;
use lasca_study::view::{RecordView, View};
use serde::{Deserialize, Serialize};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Serialize, TS)]
pub(crate) struct About {
    /// In the order of Lasker's numbers.
    pub squares: Vec<Square>,
    pub levels: Vec<LevelName>,
    pub lessons: Vec<Lesson>,
    pub games_folder: String,
    pub runs_folder: String,
    pub max_upload_bytes: usize,
}

#[derive(Serialize, TS)]
pub(crate) struct LevelName {
    pub number: u8,
    pub name: Option<&'static str>,
}

#[derive(Serialize, TS)]
pub(crate) struct Player {
    pub id: String,
    pub name: String,
    pub generations: Vec<u32>,
}

/// A game in the folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub(crate) struct GameId {
    pub file: String,
    /// From 1.
    pub number: usize,
}

#[derive(Serialize, TS)]
pub(crate) struct GameSummary {
    pub title: String,
    pub plies: usize,
    pub result: &'static str,
    pub is_in_play: bool,
}

#[derive(Serialize, TS)]
pub(crate) struct State {
    pub id: Option<GameId>,
    pub view: View,
    pub is_solved: Option<bool>,
    pub save_error: Option<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct GameRecord {
    pub tree: RecordView,
    pub text: String,
}

/// The declarations of the types above, and of all that they hold.
pub fn typescript() -> String {
    let mut found = Declarations(BTreeMap::new());
    <(About, Player, GameSummary, State, GameRecord)>::visit_generics(&mut found);
    found.0.into_values().collect()
}

struct Declarations(BTreeMap<TypeId, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        // Only a named type has a path, and a declaration.
        if T::output_path().is_some() && !self.0.contains_key(&TypeId::of::<T>()) {
            self.0.insert(TypeId::of::<T>(), format!("export {}\n", T::decl(&Config::default())));
            T::visit_dependencies(self);
        }
    }
}
