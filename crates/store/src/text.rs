use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// A game of 600 plies takes about 5 kB.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// The largest file of some kind that is read, and so the largest that may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeLimit(u64);

impl SizeLimit {
    /// For settings, and other text that is written by hand.
    pub const SETTINGS: Self = Self(16 << 20);
    /// For games, positions and binary files.
    pub const DATA: Self = Self(1 << 30);

    /// Refuses a size that is over the limit.
    pub fn check(self, bytes: u64) -> io::Result<()> {
        let refusal =
            || io::Error::new(ErrorKind::FileTooLarge, format!("over the limit of {self}"));
        if bytes <= self.0 { Ok(()) } else { Err(refusal()) }
    }

    /// Reads a stream to its end, or refuses it once it passes the limit.
    pub fn read_stream(self, stream: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        stream.take(self.0 + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64).map(|()| bytes)
    }

    /// The same for a file, which is refused before it is read.
    pub fn read_file(self, file: &File) -> io::Result<Vec<u8>> {
        self.check(file.metadata()?.len())?;
        self.read_stream(file)
    }
}

impl fmt::Display for SizeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB", self.0 >> 20)
    }
}

/// A record has too few letters beyond ASCII to tell encodings apart, so that `e5×c3` could pass for
/// Chinese. This hint makes Windows-1252 the expected one.
const WESTERN_DOMAIN: &[u8] = b"de";

/// Reads a file that a user wrote.
pub fn read_text(path: &Path, limit: SizeLimit) -> io::Result<String> {
    decode(&limit.read_file(&File::open(path)?)?)
}

/// Turns a user's bytes into text as a browser would. No letter is ever replaced, since the text may
/// be saved over the file that it came from.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_damaged) =
        detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    let cause = if text.contains('\0') {
        "not plain text; if it is compressed (gzip, zip), unpack it, or save it as UTF-8".to_owned()
    } else if is_damaged {
        format!("some of it is not {}, as the rest is; save it again as UTF-8", encoding.name())
    } else {
        return Ok(text.into_owned());
    };
    Err(io::Error::new(ErrorKind::InvalidData, cause))
}

/// The lines of a stream, each with its end. One that is too long is an error.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        match (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_LINE_BYTES => {
                Some(Err(io::Error::other("a line is over the limit of 1 MiB")))
            }
            read => Some(read.and_then(|_| decode(&line))),
        }
    })
}

/// Someone else's text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(['\n', '\t'], " ").replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_older_windows_programs_keeps_its_letters() {
        for (bytes, text) in [
            (&b"[Site \"K\xf6ln\"] c3-d4 {sch\xf6n}"[..], "[Site \"Köln\"] c3-d4 {schön}"),
            (b"1. c3\x96d4 e5\xd7c3 \xbd-\xbd", "1. c3–d4 e5×c3 ½-½"),
            (b"1. c3-d4 e5xc3 \xbd-\xbd", "1. c3-d4 e5xc3 ½-½"),
            (b"1. c3-d4 e5\xd7c3 2. b2\xd7d4", "1. c3-d4 e5×c3 2. b2×d4"),
            (b"[White \"Ren\xe9\"] {\x93best\x94}", "[White \"René\"] {“best”}"),
            (b"{\xf5\xee\xf0\xee\xf8\xe8\xe9 \xf5\xee\xe4}", "{хороший ход}"),
            (b"\xff\xfeK\x00\xf6\x00", "Kö"),
            ("\u{feff}Köln ½".as_bytes(), "Köln ½"),
        ] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
    }

    #[test]
    fn text_that_would_lose_a_letter_is_refused() {
        assert!(decode(b"\xef\xbb\xbfK\xf6ln").unwrap_err().to_string().contains("not UTF-8"));
    }
}
