use std::fmt;

/// A mark on a move, as one of PGN's numeric annotation glyphs.
///
/// ```
/// use lasca_rules::Glyph;
///
/// assert_eq!([Glyph(6), Glyph(14)].map(|glyph| glyph.to_string()), ["?!", "$14"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub u8);

/// The glyphs from `$1` on that have a text.
const TEXTS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

impl Glyph {
    /// The glyph for `!`, `?`, `!!`, `??`, `!?` or `?!`.
    pub fn from_text(text: &str) -> Option<Self> {
        (1..).zip(TEXTS).find(|&(_, known)| known == text).map(|(number, _)| Self(number))
    }

    /// Its text, if it is one of the six that judge a move.
    pub fn text(self) -> Option<&'static str> {
        TEXTS.get(usize::from(self.0).checked_sub(1)?).copied()
    }

    /// The glyphs that the `!` and `?` in a word denote.
    pub(crate) fn all_in(word: &str) -> Vec<Self> {
        let marks: Vec<char> = word.chars().filter(|c| matches!(c, '!' | '?')).collect();
        marks.chunks(2).filter_map(|pair| Self::from_text(&String::from_iter(pair))).collect()
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Some(text) => f.pad(text),
            None => write!(f, "${}", self.0),
        }
    }
}
