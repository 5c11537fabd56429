//! What the screen knows beyond the view: the cursor, the prompt, and a move being shown.

use std::time::{Duration, Instant};

use lasca_host::Host;
use lasca_rules::{Position, Square};
use lasca_study::view::View;
use lasca_study::{Command, News};
use ratatui::layout::Rect;

use super::geometry::Geometry;
use crate::play::{help, terminal};

/// How long each stage of the opponent's move stays on the board.
pub(super) const HOP_TIME: Duration = Duration::from_millis(400);

pub(super) struct Screen<'a> {
    pub host: &'a mut Host,
    pub view: View,
    pub has_colour: bool,
    pub cursor: Square,
    /// The file that the cursor keeps near as it goes up and down.
    pub cursor_file: u8,
    pub prompt: String,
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
    pub(super) fn new(host: &'a mut Host, has_colour: bool) -> Self {
        host.say(
            "Click, use the arrow keys and Enter, or type a move. ? shows the rules.".to_owned(),
        );
        let view = host.session().view();
        let cursor = Square::at(2, 2).expect("c3 is a playing square").seen_by(view.viewer);
        Self {
            host,
            view,
            has_colour,
            cursor,
            cursor_file: cursor.file(),
            prompt: String::new(),
            page: None,
            replay: None,
            geometry: Geometry::default(),
            buttons: Vec::new(),
            is_done: false,
        }
    }

    /// Moves the replay on, and takes in the host's news.
    pub(super) fn tick(&mut self, now: Instant) {
        if let (Some((hops, since)), Some(last)) = (self.replay, &self.view.last_move)
            && now >= since + HOP_TIME
        {
            self.replay = (hops + 2 < last.frames.len()).then_some((hops + 1, now));
        }
        while let Some(news) = terminal::poll(self.host) {
            match news {
                News::Message(_) => {}
                News::Help => {
                    self.page = Some((format!("{}\n\n{}", help::text(&self.view), help::SCREEN), 0))
                }
                News::Reviewed => {
                    self.page = terminal::review_summary(self.host).map(|text| (text, 0))
                }
                News::EngineMoved => self.replay = Some((0, now)),
                News::Quit => self.is_done = true,
            }
        }
        self.view = self.host.session().view();
    }

    /// Any command ends the replay.
    pub(super) fn obey(&mut self, command: Command) {
        self.replay = None;
        self.host.obey(command);
        self.tick(Instant::now());
    }

    /// Acts on a line of text, whether it was typed or is a button's.
    pub(super) fn enter(&mut self, text: &str) {
        self.obey(Command::Type(text.to_owned()));
    }

    /// Takes a square as the column to move, or as its next landing.
    pub(super) fn choose(&mut self, square: Square) {
        self.point_at(square);
        if self.replay.take().is_none() {
            self.obey(Command::Choose(square));
        }
    }

    pub(super) fn point_at(&mut self, square: Square) {
        (self.cursor, self.cursor_file) = (square, square.file());
    }

    /// The board as it is drawn, which can be part of the way through a move.
    pub(super) fn shown_position(&self) -> Position {
        let replayed = self.replay.zip(self.view.last_move.as_ref());
        replayed.and_then(|((hops, _), last)| last.frames.get(hops)).unwrap_or(&self.view.board).0
    }
}
