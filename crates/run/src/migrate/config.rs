//! Format 1 of a run's settings.

/// The keys that format 2 does not have, each with what has taken its place.
pub(crate) const GONE: [(&str, &str); 3] = [
    ("selfplay.max_effort", "every move gets `selfplay.simulations`"),
    ("selfplay.label_nodes", "value targets come from the tree search alone"),
    ("gate.max_interval", "a gate is held whenever the games have grown by a quarter"),
];

/// The values of format 2's new keys under which a run searches and learns as it did.
pub(crate) const PUCT_SETTINGS: [&str; 5] = [
    "search.kind=puct",
    "selfplay.tree_samples=0",
    "selfplay.forks=0",
    "learner.policy_share=1",
    "learner.ramp_generations=0",
];

/// What a key of format 1 is called now, unless it has gone.
pub(crate) fn key_in_format_2(key: String) -> Option<String> {
    match key.as_str() {
        "learner.lookahead" => Some("learner.td_lambda".to_owned()),
        _ => Some(key).filter(|key| key != "format" && GONE.iter().all(|gone| gone.0 != key)),
    }
}

/// What to tell the user about a stored config, if it is in format 1.
pub(crate) fn notes_on(stored: &str) -> Vec<String> {
    let table: toml::Table = stored.parse().unwrap_or_default();
    if table.get("format").and_then(toml::Value::as_integer) != Some(1) {
        return Vec::new();
    }
    let has = |key: &str| {
        key.split_once('.').and_then(|(section, name)| table.get(section)?.get(name)).is_some()
    };
    let gone = GONE.iter().filter(|(key, _)| has(key));
    let kept = format!(
        "this run is from an earlier release, and keeps its search: {}; a new run learns faster, and --init starts one on this network",
        PUCT_SETTINGS.join(", ")
    );
    let changed = "self-play now uses the newest candidate, and `gate.budget` and `ladder.budget` limit the length of each match";
    let notes = [kept, changed.to_owned()].into_iter();
    notes.chain(gone.map(|(key, instead)| format!("`{key}` has gone: {instead}"))).collect()
}
