//! TypeScript declarations for the JSON that the pages are sent.

use std::any::TypeId;
use std::collections::BTreeMap;

use lasca_report::Dashboard;
use lasca_study::app::{
    About, GameRecord, ListedGame, Opponents, PositionView, PuzzleList, State, Topic,
};
use ts_rs::{Config, TS, TypeVisitor};

use crate::runs::{RunList, SelfPlayGame};

/// The declarations of every answer, and of all that it holds.
pub fn typescript() -> String {
    let mut found = Declarations(BTreeMap::new());
    <(About, Opponents, PositionView, PuzzleList, ListedGame, Topic, State, GameRecord)>::visit_generics(&mut found);
    <(RunList, Dashboard, SelfPlayGame)>::visit_generics(&mut found);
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
