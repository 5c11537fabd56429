//! Keys and the mouse.

use lasca_rules::{Colour, Square};
use lasca_study::Command;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position as Point;

use super::state::Screen;

const MAX_PROMPT_BYTES: usize = 1000;
const PAGE_LINES: i16 = 20;

impl Screen<'_> {
    pub(super) fn handle(&mut self, event: &Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            _ => {}
        }
    }

    fn press(&mut self, key: &KeyEvent) {
        // Windows reports AltGr, which types ordinary characters, as Control with Alt.
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL)
            && !key.modifiers.contains(KeyModifiers::ALT);
        match key.code {
            KeyCode::Char('c' | 'd') if has_control => self.is_done = true,
            KeyCode::Up if self.page.is_some() => self.scroll(-1),
            KeyCode::Down if self.page.is_some() => self.scroll(1),
            KeyCode::PageUp if self.page.is_some() => self.scroll(-PAGE_LINES),
            KeyCode::PageDown if self.page.is_some() => self.scroll(PAGE_LINES),
            // A page can suggest a command, so a letter goes on to the prompt.
            KeyCode::Char(letter) if self.page.is_some() && letter.is_alphanumeric() => {
                self.page = None;
                self.press(key);
            }
            _ if self.page.is_some() => self.page = None,
            KeyCode::Char(_) if has_control => {}
            KeyCode::Char('?') | KeyCode::F(1) if self.prompt.is_empty() => self.enter("help"),
            KeyCode::Char(' ') | KeyCode::Enter if self.prompt.is_empty() => {
                self.choose(self.cursor)
            }
            KeyCode::Char(letter) if self.prompt.len() < MAX_PROMPT_BYTES => {
                self.prompt.push(letter)
            }
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.prompt);
                self.enter(&line);
            }
            KeyCode::Backspace if self.prompt.is_empty() => self.obey(Command::Unchoose),
            KeyCode::Backspace => drop(self.prompt.pop()),
            KeyCode::Esc => {
                self.prompt.clear();
                self.obey(Command::LetGo);
            }
            KeyCode::Tab => self.cycle(self.view.targets.clone()),
            KeyCode::BackTab => self.cycle(self.view.targets.iter().copied().rev().collect()),
            KeyCode::Left => self.move_cursor(-2, 0),
            KeyCode::Right => self.move_cursor(2, 0),
            KeyCode::Up => self.move_cursor(0, 1),
            KeyCode::Down => self.move_cursor(0, -1),
            KeyCode::PageUp => self.obey(Command::Back),
            KeyCode::PageDown => self.obey(Command::Forward),
            KeyCode::Home => self.enter("first"),
            KeyCode::End => self.enter("last"),
            _ => {}
        }
    }

    fn mouse(&mut self, mouse: &MouseEvent) {
        let point = Point::new(mouse.column, mouse.row);
        let square = self.geometry.square_at(point);
        let button =
            self.buttons.iter().find(|(area, _)| area.contains(point)).map(|&(_, word)| word);
        match (mouse.kind, square, button) {
            (MouseEventKind::ScrollUp, ..) => self.scroll(-3),
            (MouseEventKind::ScrollDown, ..) => self.scroll(3),
            (MouseEventKind::Down(_), ..) if self.page.is_some() => self.page = None,
            _ if self.page.is_some() => {}
            (MouseEventKind::Down(MouseButton::Left), Some(square), _) => self.choose(square),
            (MouseEventKind::Down(MouseButton::Left), _, Some(word)) => self.enter(word),
            (MouseEventKind::Down(MouseButton::Right), ..) => self.obey(Command::LetGo),
            // A column that was dragged is let go on its landing.
            (MouseEventKind::Up(MouseButton::Left), Some(square), _)
                if !self.view.route.is_empty() && self.view.targets.contains(&square) =>
            {
                self.choose(square);
            }
            (MouseEventKind::Moved | MouseEventKind::Drag(_), Some(square), _) => {
                self.point_at(square)
            }
            _ => {}
        }
    }

    fn scroll(&mut self, lines: i16) {
        self.page.iter_mut().for_each(|(_, offset)| *offset = offset.saturating_add_signed(lines));
    }

    fn cycle(&mut self, squares: Vec<Square>) {
        let after_cursor = squares.iter().skip_while(|&&square| square != self.cursor).nth(1);
        if let Some(&next) = after_cursor.or(squares.first()) {
            self.point_at(next);
        }
    }

    /// Moves so far right and up on the screen. Playing squares are staggered, so going up or down
    /// zigzags along the file that the cursor started on.
    fn move_cursor(&mut self, right: i8, up: i8) {
        let sign = if self.view.viewer == Colour::White { 1 } else { -1 };
        let rank = self.cursor.rank().wrapping_add_signed(up * sign);
        if up == 0 {
            self.point_at(
                Square::at(self.cursor.file().wrapping_add_signed(right * sign), rank)
                    .unwrap_or(self.cursor),
            );
        } else {
            let nearest = [0, sign, -sign]
                .into_iter()
                .find_map(|shift| Square::at(self.cursor_file.wrapping_add_signed(shift), rank));
            self.cursor = nearest.unwrap_or(self.cursor);
        }
    }
}
