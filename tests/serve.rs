//! The server's guards, over plain HTTP. `crates/web/tests` drives the pages in a browser.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use crate::scratch::{Running, Scratch, assert_has};

struct Server {
    scratch: Scratch,
    host: String,
    token: String,
    process: Running,
}

impl Server {
    fn start() -> Self {
        Self::start_with(Scratch::new(), "--no-open")
    }

    /// Its standard error goes to `said.txt`, and any browser that it opens is found in `bin`.
    fn start_with(scratch: Scratch, flags: &str) -> Self {
        let mut command = scratch.command(&format!("serve --port 0 --games games {flags}"));
        command
            .env("PATH", scratch.path("bin"))
            .stderr(fs::File::create(scratch.path("said.txt")).unwrap());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (output, process) = (child.stdout.take().unwrap(), Running::adopt(child));
        let address = BufReader::new(output).lines().next().unwrap().unwrap();
        let (host, token) =
            address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { scratch, host: host.to_owned(), token: token.to_owned(), process }
    }

    /// `request` is a method and a path, and `headers` end in CRLF.
    fn send(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let kind = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        // The server may refuse a large body before it has all been sent.
        let _ = write!(stream, "{request} HTTP/1.1\r\n{headers}{kind}\r\n\r\n{body}");
        stream
    }

    fn ask_with(&self, request: &str, headers: &str, body: &str) -> String {
        let mut reply = Vec::new();
        let _ = self
            .send(request, &format!("{headers}Connection: close\r\n"), body)
            .read_to_end(&mut reply);
        String::from_utf8(reply).unwrap()
    }

    fn credentials(&self) -> String {
        format!("Host: {}\r\nAuthorization: Bearer {}\r\n", self.host, self.token)
    }

    fn ask(&self, request: &str, body: &str) -> String {
        self.ask_with(request, &self.credentials(), body)
    }

    /// Opens the WebSocket of a file's first game.
    fn tab(&self, path: &str) -> Tab {
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
        let mut tab =
            Tab(BufReader::new(self.send("GET /api/table", &(self.credentials() + upgrade), "")));
        let mut lines = tab.0.by_ref().lines();
        while !lines.next().unwrap().unwrap().is_empty() {}
        tab.send(&format!(
            r#"{{"kind":"game","id":{{"file":"{}","number":1}}}}"#,
            path.replace("%2F", "/")
        ));
        tab
    }

    /// The start of what a game's WebSocket sends: a state or an error.
    fn join(&self, path: &str) -> String {
        self.tab(path).await_text("")
    }

    /// A server whose folder has `own.txt`.
    fn with_game(record: &str) -> Self {
        let server = Self::start();
        fs::create_dir(server.scratch.path("games")).unwrap();
        server.scratch.write("games/own.txt", record);
        server
    }
}

struct Tab(BufReader<TcpStream>);

impl Tab {
    /// Sends one text frame, with a mask of zeros (RFC 6455). Spaces pad it to a length that takes two bytes.
    fn send(&mut self, json: &str) {
        let frame =
            [&[0x81, 0x80 | 126, 2, 0, 0, 0, 0, 0], format!("{json:512}").as_bytes()].concat();
        self.0.get_mut().write_all(&frame).unwrap();
    }

    fn enter(&mut self, text: &str) {
        self.send(&format!(r#"{{"command":"type","with":"{text}"}}"#));
    }

    /// Reads up to the `}` that follows some text, and returns the last piece.
    fn await_text(&mut self, text: &str) -> String {
        loop {
            let mut piece = Vec::new();
            assert!(self.0.read_until(b'}', &mut piece).unwrap() > 0, "it never sent {text}");
            let piece = String::from_utf8_lossy(&piece);
            if piece.contains(text) {
                return piece.into_owned();
            }
        }
    }
}

#[test]
fn the_api_needs_the_token_which_the_address_turns_into_a_strict_cookie() {
    let server = Server::start();
    assert!(server.host.starts_with("127.0.0.1:"));
    // As through a tunnel, whose port is not the server's.
    let host = "Host: localhost:9000\r\n";
    for (path, extra) in [
        ("players", ""),
        ("players?token=", ""),
        ("nothing", ""),
        ("games", "Cookie: lasca-9000=0\r\n"),
    ] {
        assert_has(
            &server.ask_with(&format!("GET /api/{path}"), &format!("{host}{extra}"), ""),
            "401 Unauthorized",
        );
    }
    let welcome = server.ask_with(&format!("GET /?token={}", server.token), host, "");
    let cookie = format!("lasca-9000={}", server.token);
    assert_has(&welcome, &format!("{cookie}; HttpOnly; SameSite=Strict; Path=/"));
    let players = server.ask_with(
        "GET /api/players",
        &format!(
            "{host}Origin: http://localhost:9000\r\nCookie: a=b\r\nCookie: city=Köln; {cookie}\r\n"
        ),
        "",
    );
    assert_has(&players, r#""id":"builtin""#);
    assert_has(&players, "content-security-policy: default-src 'none'");
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let server = Server::start();
    let own = format!("Host: {}\r\n", server.host);
    for headers in [
        "Host: example.test\r\n".to_owned(),
        "Host: localhost.example.test\r\n".to_owned(),
        format!("{own}Origin: http://example.test\r\n"),
        format!("{own}Origin: http://127.0.0.1:1\r\n"),
        format!("{own}Origin: null\r\n"),
    ] {
        for path in ["/", "/api/players"] {
            assert_has(
                &server.ask_with(&format!("GET {path}?token={}", server.token), &headers, ""),
                "403 Forbidden",
            );
        }
    }
}

#[test]
fn a_path_outside_the_two_folders_is_refused() {
    let server = Server::start();
    server.scratch.train("elsewhere", 0, "");
    server.scratch.train("runs/inside", 0, "");
    fs::create_dir(server.scratch.path("games")).unwrap();
    ["private.txt", "games/own.txt"].iter().for_each(|name| server.scratch.write(name, "c3-d4"));
    let mut outside = vec![("..%2Felsewhere".to_owned(), "..%2Fprivate.txt".to_owned())];
    let absolute = |name: &str| server.scratch.path(name).to_string_lossy().replace('/', "%2F");
    outside.push((absolute("elsewhere"), absolute("private.txt")));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../elsewhere", server.scratch.path("runs/link")).unwrap();
        std::os::unix::fs::symlink("../private.txt", server.scratch.path("games/link.txt"))
            .unwrap();
        outside.push(("link".to_owned(), "link.txt".to_owned()));
    }
    assert_has(&server.ask("GET /api/runs/inside/games", ""), "200 OK");
    assert_has(&server.join("own.txt"), r#"{"state""#);
    for (run, game) in outside {
        assert_has(&server.ask(&format!("GET /api/runs/{run}/games"), ""), "there is no");
        assert_has(&server.join(&game), r#"{"error":"there is no"#);
    }
}

#[test]
fn a_player_that_names_a_program_or_a_path_is_refused() {
    let server = Server::start();
    server.scratch.train("elsewhere", 0, "");
    let game = |player: &str| {
        format!(
            r#"{{"kind":"play","engine_side":"white","player":"{player}","level":1,"rules":"classic"}}"#
        )
    };
    for player in [
        "ugi:touch ran",
        "elsewhere",
        "run:../elsewhere",
        "run:../elsewhere@0",
        "builtin,hash=4096",
    ] {
        assert_has(&server.ask("POST /api/games", &game(player)), "400 Bad Request");
    }
    assert_has(&server.ask("POST /api/games", &game("builtin")), "lasca-game-1.txt");

    server.scratch.write("games/trap.txt", "[EngineSide \"White\"] [Engine \"ugi:touch ran\"]");
    assert_has(&server.join("trap.txt"), r#"{"state""#);
    assert!(!server.scratch.path("ran").exists());
}

#[test]
fn a_bad_or_oversized_upload_is_refused_and_leaves_no_file() {
    let server = Server::start();
    let upload = |text: &str| {
        server.ask("POST /api/games", &format!(r#"{{"kind":"study","text":"{text}"}}"#))
    };
    assert_has(&upload("c3-d4 c5-b4"), "a capture is compulsory");
    assert_has(&upload(&" ".repeat(2 << 20)), "413 Payload Too Large");
    assert!(!server.scratch.path("games").exists());
}

#[test]
fn an_uploaded_file_is_decoded_as_one_on_the_disk_is() {
    let server = Server::start();
    let (file, mut stream) = (b"c3-d4 {sch\xf6n}", TcpStream::connect(&server.host).unwrap());
    let headers =
        format!("{}Connection: close\r\nContent-Length: {}", server.credentials(), file.len());
    write!(stream, "POST /api/uploads/classic HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    stream.write_all(file).and_then(|()| stream.read_to_end(&mut Vec::new())).unwrap();
    assert_has(&server.scratch.read("games/lasca-game-1.txt"), "{schön}");
}

#[test]
fn games_that_are_begun_at_once_each_get_a_file() {
    let server = Server::start();
    std::thread::scope(|scope| {
        for _ in 0..24 {
            scope.spawn(|| {
                assert_has(
                    &server.ask("POST /api/games", r#"{"kind":"study","text":"c3-d4"}"#),
                    "200 OK",
                )
            });
        }
    });
    assert_eq!(server.scratch.list("games").len(), 24);
}

#[cfg(unix)]
#[test]
fn a_large_file_a_pipe_and_a_half_written_file_do_not_get_in_the_way_of_the_list() {
    let server = Server::with_game("[Event \"mine\"] c3-d4");
    server.scratch.write("games/z-export.txt", "c3-b4 *\n".repeat(1000));
    server.scratch.write("games/.lasca-partial-a1b2c3", "half");
    crate::scratch::finish(
        std::process::Command::new("mkfifo").arg(server.scratch.path("games/pipe.txt")),
        0,
    );
    let list = server.ask("GET /api/games", "");
    assert!(list.contains(r#""name":"mine""#) && list.contains(r#""has_more":true"#), "{list}");
    assert_has(&server.ask("GET /api/games/z-export.txt", ""), r#""number":1000"#);
    assert_has(&server.join("pipe.txt"), "is not a file");
    assert_eq!(server.scratch.list("games"), ["own.txt", "pipe.txt", "z-export.txt"]);
}

/// Comments on `own.txt` while its folder has gone, and returns once saving has failed.
fn comment_without_a_disk(server: &Server) -> Tab {
    let mut tab = server.tab("own.txt");
    tab.await_text("state");
    fs::rename(server.scratch.path("games"), server.scratch.path("away")).unwrap();
    server.scratch.write("games", "a file is in the way");
    tab.enter("comment precious");
    tab.await_text(r#""save_error":""#);
    tab
}

#[cfg(unix)]
#[test]
fn a_save_that_failed_is_tried_again() {
    let server = Server::with_game("c3-d4");
    let mut tab = comment_without_a_disk(&server);
    fs::remove_file(server.scratch.path("games")).unwrap();
    tab.await_text(r#""save_error":null"#);
    let saved = crate::scratch::files_below(&server.scratch.path("games"));
    assert!(saved.iter().any(|(_, text)| String::from_utf8_lossy(text).contains("{precious}")));
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_prints_a_game_that_it_cannot_save_and_fails() {
    let server = Server::with_game("c3-d4");
    let _tab = comment_without_a_disk(&server);
    server.process.send("INT");
    assert_eq!(server.process.code(), Some(1));
    assert_has(&server.scratch.read("said.txt"), "{precious} 1. c3-d4");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_saves_a_review_as_far_as_it_got() {
    let server = Server::with_game("c3-d4 e5xc3 b2xd4");
    let mut tab = server.tab("own.txt");
    tab.await_text("state");
    tab.enter("review 1000000000");
    tab.await_text("Reviewing");
    server.process.stop("INT");
    assert_has(&server.scratch.read("games/own.txt"), "[Review ");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_given_a_private_file_and_not_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bin")).unwrap();
    scratch.write("bin/xdg-open", "#!/bin/sh\necho \"$@\" >opened.txt\n");
    fs::set_permissions(scratch.path("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch.write("opened.txt", "");
    let server = Server::start_with(scratch, "");
    while !server.scratch.read("opened.txt").ends_with('\n') {
        assert!(!server.scratch.read("said.txt").contains("No browser"));
        std::thread::yield_now();
    }
    let page = std::path::PathBuf::from(server.scratch.read("opened.txt").trim_end());
    assert_has(&fs::read_to_string(&page).unwrap(), &format!("?token={}", server.token));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o077, 0);
    server.process.stop("TERM");
    assert!(!page.exists());
}

#[test]
fn an_open_game_can_be_renamed_deleted_and_restored_without_leaving_a_copy() {
    let server = Server::with_game("[EngineSide \"none\"] [TimeControl \"600+0\"] c3-d4");
    for (request, body) in
        [("rename", r#"[{"file":"own.txt","number":1},"Final"]"#), ("delete", r#""own.txt""#)]
    {
        let mut tab = server.tab("own.txt");
        tab.await_text("state");
        assert_has(&server.ask(&format!("POST /api/{request}"), body), "200 OK");
    }
    assert_eq!(server.scratch.list("games"), ["deleted"]);
    server.scratch.write("games/own.txt", "a3-b4");
    assert_has(&server.ask("POST /api/restore", r#""own.txt""#), "own (2).txt");
    assert_has(&server.scratch.read("games/own (2).txt"), "[Event \"Final\"]");
    assert_eq!(server.scratch.read("games/own.txt"), "a3-b4");
}

#[cfg(unix)]
#[test]
fn runs_are_listed_as_running_stopped_finished_or_damaged() {
    let server = Server::start();
    let activity =
        |word: &str| server.ask("GET /api/runs", "").contains(&format!(r#""activity":"{word}""#));
    let trainer = server
        .scratch
        .start(&format!("train --run runs/a {} --for 1h", crate::scratch::TINY), "generation");
    while !activity("running") || server.ask("GET /api/runs", "").contains(r#""seconds_left":null"#)
    {
        std::thread::yield_now();
    }
    trainer.stop("INT");
    assert!(activity("stopped"));
    server.scratch.output("train --run runs/a --generations 1");
    assert!(activity("finished"));
    server.scratch.write("runs/a/metrics.jsonl", "nonsense\n");
    assert_has(&server.ask("GET /api/runs", ""), "metrics.jsonl");
}
