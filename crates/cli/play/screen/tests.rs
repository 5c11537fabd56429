//! Whole screens, compared with the files in `snapshots/`. After a change that is meant, write them
//! again with `UPDATE_SNAPSHOTS=1 cargo test --release`.

use std::time::Instant;
use std::{env, fs};

use lasca_host::{Host, Storage};
use lasca_players::{EngineSpec, PlayerSpec};
use lasca_rules::{Colour, GameTree, Rules, Square};
use lasca_study::{Engines, Session, Setup};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::style::Color;

use super::state::{HOP_TIME, Screen};
use super::view;

const RING: &str = "c1W b2b d2B b4b d4b g7B";
const TOWER: &str = "a1w c3WwWwwbBbbBb b6bww f6B g7b";

fn host(position: &str, engine_side: Option<Colour>) -> Host {
    let (tree, mut setup) =
        (GameTree::new(Rules::default(), position.parse().unwrap()), Setup::default());
    setup.engine_side = engine_side;
    let opponent = PlayerSpec::load("alphabeta,level=medium").unwrap();
    let storage = Storage { file: None, owns_file: false, folder: Default::default() };
    Host::new(
        Session::new(tree, setup),
        Engines::new(Rules::default(), opponent, EngineSpec::default()),
        storage,
    )
}

fn draw(screen: &mut Screen<'_>, width: u16, height: u16) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(screen, frame)).unwrap().buffer.clone()
}

#[track_caller]
fn assert_snapshot(name: &str, buffer: &Buffer) {
    let line = |row: &[ratatui::buffer::Cell]| {
        row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
    };
    let text: String = buffer.content.chunks(buffer.area.width.into()).map(line).collect();
    let path =
        format!("{}/crates/cli/play/screen/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap().lines().eq(text.lines()), "{name} is now:\n{text}");
}

fn press(screen: &mut Screen<'_>, keys: impl IntoIterator<Item = KeyCode>) {
    keys.into_iter().for_each(|key| screen.handle(&Event::Key(key.into())));
}

fn type_line(screen: &mut Screen<'_>, line: &str) {
    press(screen, line.chars().map(KeyCode::Char).chain([KeyCode::Enter]));
}

fn click(screen: &mut Screen<'_>, name: &str) {
    draw(screen, 80, 24);
    let square = Square::from_name(name).unwrap();
    let cell = screen.geometry.cell(square.file(), square.rank());
    for kind in [MouseEventKind::Down(MouseButton::Left), MouseEventKind::Up(MouseButton::Left)] {
        screen.handle(&Event::Mouse(MouseEvent {
            kind,
            column: cell.x + 1,
            row: cell.y + 1,
            modifiers: KeyModifiers::NONE,
        }));
    }
}

fn moves(screen: &Screen<'_>) -> String {
    format!("[{}]", Vec::from_iter(screen.view.line.iter().map(|ply| ply.text.as_str())).join(", "))
}

#[test]
fn a_game_in_progress_marks_the_last_move_and_the_columns_that_must_capture() {
    let mut host = host("startpos", None);
    let mut screen = Screen::new(&mut host, false);
    for line in "c3-d4 e5xc3 b2xd4 c5-b4 a3xc5 d6xb4 g3-f4 f6-e5".split(' ') {
        type_line(&mut screen, line);
    }
    screen.point_at(Square::from_name("b4").unwrap());
    assert_snapshot("game", &draw(&mut screen, 80, 24));
}

#[test]
fn an_eleven_high_column_can_be_read_whole_at_any_size() {
    let mut host = host(TOWER, None);
    let mut screen = Screen::new(&mut host, true);
    assert_snapshot("tower", &draw(&mut screen, 80, 24));
    screen.enter("flip");
    screen.enter("numbers");
    assert_snapshot("tower_large_turned", &draw(&mut screen, 120, 40));
}

#[test]
fn a_capture_is_clicked_landing_by_landing_and_played_when_complete() {
    let mut host = host(RING, None);
    let mut screen = Screen::new(&mut host, true);
    ["c1", "e3", "g7", "c5"].into_iter().for_each(|square| click(&mut screen, square));
    assert_snapshot("capture", &draw(&mut screen, 80, 24));
    click(&mut screen, "a3");
    assert_eq!(moves(&screen), "[]");
    click(&mut screen, "c1");
    assert_eq!(moves(&screen), "[c1xe3xc5xa3xc1]");
}

#[test]
fn the_arrow_keys_follow_the_screen_from_either_side() {
    use KeyCode::{Enter, Right, Up};
    let mut host = host("startpos", None);
    let mut screen = Screen::new(&mut host, true);
    press(&mut screen, [Right, Enter, Up, Enter]);
    screen.enter("flip");
    screen.point_at(Square::from_name("g5").unwrap());
    press(&mut screen, [Enter, KeyCode::Tab, Enter, Right, Up]);
    assert_eq!(
        (moves(&screen), screen.cursor.to_string()),
        ("[e3-f4, g5xe3]".to_owned(), "b2".to_owned())
    );
}

#[test]
fn the_opponents_jumps_are_shown_one_at_a_time() {
    let mut host = host("g7b f6w d4w g1w b", Some(Colour::Black));
    let (mut screen, start) = (Screen::new(&mut host, true), Instant::now());
    while screen.replay.is_none() {
        screen.tick(start);
    }
    let shown = [0, 1, 2].map(|hops| {
        screen.tick(start + hops * HOP_TIME);
        screen.shown_position().to_string()
    });
    assert_eq!(shown, ["g1w d4w f6w g7b b 0", "g1w d4w e5bw b 0", "g1w c3bww w 0"]);
}

#[test]
fn the_help_fits_the_smallest_window() {
    let mut host = host("startpos", None);
    let mut screen = Screen::new(&mut host, true);
    press(&mut screen, [KeyCode::Char('?')]);
    assert!(screen.page.as_ref().unwrap().0.lines().all(|line| line.len() <= 80));
    assert_snapshot("help", &draw(&mut screen, 80, 24));
}

#[test]
fn colour_is_all_or_nothing_and_no_window_size_panics() {
    for has_colour in [false, true] {
        let mut host = host(TOWER, None);
        let mut screen = Screen::new(&mut host, has_colour);
        screen.view.message = Some("a long message ".repeat(200));
        for (width, height) in
            [(0, 0), (1, 1), (79, 24), (80, 23), (80, 24), (81, 200), (400, 24), (300, 100)]
        {
            let cells = draw(&mut screen, width, height).content;
            // An ink on the terminal's own ground could be unreadable in a light or a dark theme.
            assert!(
                cells.iter().all(|cell| (cell.fg == Color::Reset) == (cell.bg == Color::Reset))
            );
            assert_eq!(
                cells.iter().any(|cell| cell.bg != Color::Reset),
                has_colour && width >= 80 && height >= 24
            );
        }
    }
}
