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
    _process: Running,
}

impl Server {
    fn start() -> Self {
        let scratch = Scratch::new();
        let mut command = scratch.command("serve --port 0 --no-open --games games");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, _process) = (child.stdout.take().unwrap(), Running::adopt(child));
        let address = BufReader::new(output).lines().next().unwrap().unwrap();
        let (host, token) =
            address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { scratch, host: host.to_owned(), token: token.to_owned(), _process }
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

    /// The start of what a game's WebSocket sends: a state or an error.
    fn join(&self, path: &str) -> String {
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
        let stream =
            self.send(&format!("GET /api/games/{path}/1"), &(self.credentials() + upgrade), "");
        let mut start = Vec::new();
        BufReader::new(stream).read_until(b'}', &mut start).unwrap();
        String::from_utf8_lossy(&start).into_owned()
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
    assert_has(&welcome, &format!("{cookie}; Path=/; HttpOnly; SameSite=Strict"));
    let players = server.ask_with(
        "GET /api/players",
        &format!("{host}Origin: http://localhost:9000\r\nCookie: a=b; {cookie}\r\n"),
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
    assert_has(&server.ask("GET /api/runs/inside", ""), "200 OK");
    assert_has(&server.join("own.txt"), r#"{"state""#);
    for (run, game) in outside {
        assert_has(&server.ask(&format!("GET /api/runs/{run}"), ""), "there is no");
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
