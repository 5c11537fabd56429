//! Beginning a session, and keeping in the record's tags what is needed to take it up again.

use lasca_arena::TimeControl;
use lasca_players::Level;
use lasca_rules::{Colour, GameTree, Naming, NodeId};

use super::{Advice, Clocks, Requests, Session};

pub(super) const TERMINATION_TAG: &str = "Termination";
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
    /// The setup of a game that was saved in the middle of play, or else one for study.
    /// The opponent's name comes from the record, so the caller must check it.
    pub fn resuming(tree: &GameTree) -> Self {
        let side = tree.tag(SIDE_TAG);
        let level = tree.tag(LEVEL_TAG).and_then(|level| level.parse().ok());
        let name = tree.tag(PLAYER_TAG).unwrap_or_default().to_owned();
        let playing =
            Self { opponent: Opponent { name, level, has_levels: true }, ..Self::default() };
        if side.is_none() || tree.result.is_some() {
            return Self { is_study: true, ..playing };
        }
        Self {
            engine_side: recorded_engine_side(tree),
            clock: tree.tag(CLOCK_TAG).and_then(|clock| clock.parse().ok()),
            ..playing
        }
    }
}

/// The side that the engine had, in a game that was begun in a session.
pub(super) fn recorded_engine_side(tree: &GameTree) -> Option<Colour> {
    Colour::ALL.into_iter().find(|colour| tree.tag(SIDE_TAG) == Some(&colour.to_string()))
}

impl Session {
    /// A session on a record, which may have no moves yet.
    pub fn new(tree: GameTree, setup: Setup) -> Self {
        let mut session = Self {
            at: if setup.is_study { NodeId::ROOT } else { tree.end_of_line(NodeId::ROOT) },
            clocks: setup.clock.map(|control| Clocks::new(control, &tree)),
            advice: Advice::new(setup.is_study),
            viewer: setup
                .engine_side
                .or(recorded_engine_side(&tree))
                .map_or(Colour::White, |side| !side),
            requests: Requests::default(),
            revision: 0,
            conceded: None,
            is_reply_due: false,
            route: Vec::new(),
            reviewing: None,
            retrying: None,
            deleted: None,
            suspended: None,
            attempt: None,
            message: None,
            effects: Vec::new(),
            tree,
            setup,
        };
        if !session.setup.is_study && session.tree.result.is_none() {
            session.write_setup();
        }
        session.revision = 0;
        session
    }

    /// A new game from the same start, with the same opponent and clock, or else the next puzzle.
    pub fn rematch(&self) -> Self {
        let next = self.next_puzzle().unwrap_or_else(|| {
            let tree = GameTree::new(self.tree.rules(), *self.tree.position(NodeId::ROOT));
            let engine_side = self.suspended.map_or(self.setup.engine_side, |(side, _)| side);
            let setup = Setup { is_study: false, engine_side, ..self.setup.clone() };
            Self { viewer: self.viewer, ..Self::new(tree, setup) }
        });
        Self { requests: self.requests.successor(), ..next }
    }

    /// Names the players and notes the setup. Names that a record came with stay.
    pub(super) fn write_setup(&mut self) {
        let Setup { opponent, engine_side, clock, .. } = self.setup.clone();
        let is_named =
            Colour::ALL.iter().any(|colour| self.tree.tag(&colour.to_string()).is_some());
        if is_named && !self.is_own_game() {
            return;
        }
        // After a change of sides, new names would credit each player with the other's moves.
        let has_same_sides = engine_side == recorded_engine_side(&self.tree)
            || self.tree.children(NodeId::ROOT).is_empty();
        for colour in Colour::ALL
            .into_iter()
            .filter(|_| !is_named || (engine_side.is_some() && has_same_sides))
        {
            let name = self.player_name(colour);
            self.edit().set_tag(&colour.to_string(), Some(&name));
        }
        let level = opponent.level.map(|level| level.number().to_string());
        let tree = self.edit();
        tree.set_tag(
            SIDE_TAG,
            Some(&engine_side.map_or("none".to_owned(), |side| side.to_string())),
        );
        tree.set_tag(PLAYER_TAG, engine_side.map(|_| opponent.name.as_str()));
        tree.set_tag(LEVEL_TAG, engine_side.and(level.as_deref()));
        tree.set_tag(CLOCK_TAG, clock.map(|clock| clock.to_string()).as_deref());
    }

    /// Whether the game was begun in a session, and is not a record from elsewhere.
    pub(super) fn is_own_game(&self) -> bool {
        self.tree.tag(SIDE_TAG).is_some()
    }

    /// Who plays a side now.
    pub(super) fn player_name(&self, colour: Colour) -> String {
        let Opponent { name, level, .. } = &self.setup.opponent;
        match (self.setup.engine_side, level) {
            (Some(side), Some(level)) if side == colour => format!("{name} ({level})"),
            (Some(side), None) if side == colour => name.clone(),
            (Some(_), _) => "you".to_owned(),
            (None, _) => {
                let tagged = self.tree.tag(&colour.to_string()).map(str::to_owned);
                tagged.unwrap_or_else(|| format!("player {}", colour.index() + 1))
            }
        }
    }
}
