//! What the screen knows beyond the game: the cursor, a move being entered, and one being shown.

use std::time::{Duration, Instant};

use lasca_rules::{Move, Position, Square};
use ratatui::layout::Rect;

use super::geometry::Geometry;
use crate::play::help;
use crate::play::session::{Event, Session};

/// How long each stage of the opponent's move stays on the board.
pub(super) const HOP_TIME: Duration = Duration::from_millis(400);

pub(super) struct Screen<'a> {
    pub session: &'a mut Session,
    pub has_colour: bool,
    pub cursor: Square,
    /// The file that the cursor keeps near as it goes up and down.
    pub cursor_file: u8,
    /// The chosen column's square, then the landings chosen so far.
    pub route: Vec<Square>,
    pub hint: Option<Move>,
    pub prompt: String,
    pub message: Option<String>,
    /// A text that covers the board, and how far it is scrolled.
    pub page: Option<(String, u16)>,
    /// The opponent's move: how many of its hops are shown, and since when.
    pub replay: Option<(usize, Instant)>,
    /// Where things were last drawn, for the mouse.
    pub geometry: Geometry,
    pub buttons: Vec<(Rect, &'static str)>,
    pub is_done: bool,
}

impl<'a> Screen<'a> {
    pub(super) fn new(session: &'a mut Session, has_colour: bool) -> Self {
        let cursor = Square::at(2, 2).expect("c3 is a playing square").seen_by(session.viewer);
        Self {
            session,
            has_colour,
            cursor,
            cursor_file: cursor.file(),
            route: Vec::new(),
            hint: None,
            prompt: String::new(),
            message: Some(
                "Click, use the arrow keys and Enter, or type a move. ? shows the rules."
                    .to_owned(),
            ),
            page: None,
            replay: None,
            geometry: Geometry::default(),
            buttons: Vec::new(),
            is_done: false,
        }
    }

    /// Moves the replay on, or takes in the session's news.
    pub(super) fn tick(&mut self, now: Instant) {
        match (self.replay, self.last_move()) {
            (Some((hops, since)), Some((_, played))) if now >= since + HOP_TIME => {
                self.replay = (hops + 1 < played.hops().count()).then_some((hops + 1, now));
            }
            (Some(_), _) => {}
            (None, _) => {
                let event = self.session.poll();
                self.take(event, now);
            }
        }
    }

    /// Acts on a line of text, whether it was typed or is a button's.
    pub(super) fn enter(&mut self, text: &str) {
        let before = self.session.game().clone();
        let event = self.session.enter(text);
        self.message = None;
        if *self.session.game() != before || self.session.playable().is_empty() {
            self.forget_position();
        }
        self.take(event, Instant::now());
    }

    /// Takes a square as the column to move, or as its next landing.
    pub(super) fn choose(&mut self, square: Square) {
        self.point_at(square);
        let (playable, naming) = (self.session.playable(), self.session.naming);
        if self.replay.take().is_some() || playable.is_empty() {
            return;
        }
        self.message = None;
        let position = self.session.game().position();
        if !self.route.is_empty() && self.targets().contains(&square) {
            self.route.push(square);
            if let Some(&complete) =
                playable.iter().find(|legal| legal.squares().eq(self.route.iter().copied()))
            {
                self.session.play(complete);
                self.forget_position();
            }
        } else if self.route.len() > 1 {
            self.message =
                Some("The capture must go on to a square marked +. Esc takes it back.".to_owned());
        } else if self.route == [square] {
            self.route.clear();
        } else if playable.iter().any(|legal| legal.from() == square) {
            self.route = vec![square];
        } else {
            self.message = Some(match position.column(square) {
                _ if position.must_capture() => {
                    format!("A capture is compulsory: {}", naming.choices(position, &playable))
                }
                Some(column) if column.owner() == position.mover() => {
                    format!("The column on {} is blocked.", naming.square(square))
                }
                _ if self.route.is_empty() => {
                    format!("Choose one of {}'s columns.", position.mover())
                }
                _ => "Choose a square marked +, or another column.".to_owned(),
            });
        }
    }

    pub(super) fn point_at(&mut self, square: Square) {
        (self.cursor, self.cursor_file) = (square, square.file());
    }

    /// The squares that can be chosen next: columns that can move, or the chosen one's landings.
    pub(super) fn targets(&self) -> Vec<Square> {
        let next = |legal: &Move| {
            let squares: Vec<Square> = legal.squares().collect();
            squares.strip_prefix(&self.route[..])?.first().copied()
        };
        let mut targets: Vec<Square> = self.session.playable().iter().filter_map(next).collect();
        targets.sort();
        targets.dedup();
        targets
    }

    pub(super) fn last_move(&self) -> Option<(Position, Move)> {
        self.session.game().plies().last()
    }

    /// The board as it is drawn, which can be part of the way through a move.
    pub(super) fn shown_position(&self) -> Position {
        let position = *self.session.game().position();
        if let (Some((hops, _)), Some((before, played))) = (self.replay, self.last_move()) {
            return before.during(played, hops);
        }
        let begun =
            self.session.playable().iter().copied().find(|legal| {
                legal.squares().take(self.route.len()).eq(self.route.iter().copied())
            });
        begun.map_or(position, |legal| position.during(legal, self.route.len().saturating_sub(1)))
    }

    fn forget_position(&mut self) {
        (self.hint, self.replay) = (None, None);
        self.route.clear();
    }

    fn take(&mut self, event: Option<Event>, now: Instant) {
        match event {
            Some(Event::Message(text)) => self.message = Some(text),
            Some(Event::Help(text)) => {
                (self.page, self.message) =
                    (Some((format!("{text}\n\n{}", help::SCREEN), 0)), None);
            }
            Some(Event::Review(text)) => (self.page, self.message) = (Some((text, 0)), None),
            Some(Event::EngineMoved) => self.replay = Some((0, now)),
            Some(Event::Hint(hint)) => {
                self.hint = Some(hint);
                self.message = Some(format!(
                    "Hint: {}",
                    self.session.naming.write(self.session.game().position(), hint)
                ));
            }
            Some(Event::Quit) => self.is_done = true,
            None => {}
        }
    }
}
