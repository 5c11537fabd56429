//! Beginning a session, and keeping in the record's tags what is needed to take it up again.

use std::collections::HashMap;

use lasca_arena::TimeControl;
use lasca_players::Level;
use lasca_rules::{Colour, GameTree, Naming, NodeId};

use super::{Advice, Clocks, Requests, Session};

/// What a record calls the engine's opponent.
pub(crate) const PERSON: &str = "you";
const SIDE_TAG: &str = "EngineSide";
const LEVEL_TAG: &str = "EngineLevel";
const PLAYER_TAG: &str = "Engine";
pub(super) const CLOCK_TAG: &str = "TimeControl";

/// The engine that can take a side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opponent {
    /// What records and screens call it.
    pub name: String,
    /// Its level, unless it plays within limits of its own.
    pub level: Option<Level>,
    /// Whether it can be given a level.
    pub has_levels: bool,
}

/// How a session begins. The default is two people at the end of the game so far, with no clock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The engine.
    pub opponent: Opponent,
    /// The side that it plays, if any.
    pub engine_side: Option<Colour>,
    /// The clock, if any.
    pub clock: Option<TimeControl>,
    /// Begins at the start, with the best lines shown.
    pub is_study: bool,
    /// The nodes of each analysis, if not the usual number.
    pub analysis_nodes: Option<u64>,
    /// How squares are named.
    pub naming: Naming,
}

impl Setup {
    /// The setup of a game that was played in a session, or else one for study.
    /// The opponent's name comes from the record, so the caller must check it.
    pub fn resuming(tree: &GameTree) -> Self {
        let level = tree.tag(LEVEL_TAG).and_then(|level| level.parse().ok());
        let name = tree.tag(PLAYER_TAG).unwrap_or_default().to_owned();
        let is_side = |colour: &Colour| tree.tag(SIDE_TAG) == Some(&colour.to_string());
        Self {
            opponent: Opponent { name, level, has_levels: true },
            engine_side: Colour::ALL.into_iter().find(is_side),
            clock: tree.tag(CLOCK_TAG).filter(|_| is_own_game(tree)).and_then(|it| it.parse().ok()),
            is_study: !is_own_game(tree),
            ..Self::default()
        }
    }

    /// Whether more moves can be played into a record: it is unfinished, and not other people's game.
    pub fn can_continue(tree: &GameTree) -> bool {
        let is_named = Colour::ALL.iter().any(|colour| tree.tag(&colour.to_string()).is_some());
        tree.result.is_none() && (is_own_game(tree) || !is_named)
    }

    fn player_name(&self, colour: Colour) -> String {
        let Opponent { name, level, .. } = &self.opponent;
        match (self.engine_side, level) {
            (Some(side), Some(level)) if side == colour => format!("{name} ({level})"),
            (Some(side), None) if side == colour => name.clone(),
            (Some(_), _) => PERSON.to_owned(),
            (None, _) => nameless(colour),
        }
    }
}

/// What one of two people is called.
pub(crate) fn nameless(colour: Colour) -> String {
    format!("player {}", colour.index() + 1)
}

/// Whether a game was played in a session, and is not a record from elsewhere.
fn is_own_game(tree: &GameTree) -> bool {
    tree.tag(SIDE_TAG).is_some()
}

impl Session {
    /// A session on a record, which may have no moves yet. One that was not played in a session is
    /// studied, unless the setup is for play and it [can be continued](Setup::can_continue).
    pub fn new(tree: GameTree, mut setup: Setup) -> Self {
        setup.is_study |= !is_own_game(&tree) && !Setup::can_continue(&tree);
        let mut session = Self {
            at: if setup.is_study { NodeId::ROOT } else { tree.end() },
            clocks: setup.clock.map(|control| Clocks::new(control, &tree)),
            advice: Advice::new(setup.is_study),
            viewer: setup.engine_side.map_or(Colour::White, |side| !side),
            requests: Requests::default(),
            revision: 0,
            taken_back: Vec::new(),
            route: Vec::new(),
            proofs: HashMap::new(),
            reviewing: None,
            retrying: None,
            deleted: None,
            attempt: None,
            message: None,
            effects: Vec::new(),
            tree,
            setup,
        };
        if session.is_in_play() {
            session.write_setup();
            session.tree.result = session.tree.rules().outcome(session.game_position());
        }
        session.revision = 0;
        session
    }

    /// The same session, with a side at the bottom of the board.
    #[must_use]
    pub fn seen_by(self, viewer: Colour) -> Self {
        Self { viewer, ..self }
    }

    /// Names the players and notes the setup. If they change in the middle of the game, a comment
    /// says so, or each would be credited with another's moves.
    pub(super) fn write_setup(&mut self) {
        let (setup, old_names) = (self.setup.clone(), Colour::ALL.map(|it| self.player_name(it)));
        let Setup { opponent, engine_side, clock, .. } = &setup;
        let players = [
            (SIDE_TAG, Some(engine_side.map_or("none".to_owned(), |side| side.to_string()))),
            (PLAYER_TAG, engine_side.map(|_| opponent.name.clone())),
            (LEVEL_TAG, engine_side.and(opponent.level).map(|level| level.number().to_string())),
        ];
        if players.iter().any(|(tag, value)| self.tree.tag(tag) != value.as_deref()) {
            let (names, end) = (Colour::ALL.map(|it| setup.player_name(it)), self.tree.end());
            let tree = self.edit();
            if end != NodeId::ROOT && names != old_names {
                let [white, black] = old_names;
                tree.annotation_mut(end)
                    .add_comment(&format!("Until here, White: {white}; Black: {black}."));
            }
            for (colour, name) in Colour::ALL.iter().zip(&names) {
                tree.set_tag(&colour.to_string(), Some(name));
            }
            players.iter().for_each(|(tag, value)| tree.set_tag(tag, value.as_deref()));
        }
        if let Some(clock) = clock {
            self.tree.set_tag(CLOCK_TAG, Some(&clock.to_string()));
            self.write_clocks();
        }
    }

    pub(super) fn is_own_game(&self) -> bool {
        is_own_game(&self.tree)
    }

    pub(super) fn player_name(&self, colour: Colour) -> String {
        self.tree.tag(&colour.to_string()).map_or_else(|| nameless(colour), str::to_owned)
    }
}
