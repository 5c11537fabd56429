use crate::Glyph;

/// What a record says about one move, or at the root about the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// The move's marks.
    pub glyphs: Vec<Glyph>,
    comment: String,
    pub(crate) introduction: String,
}

impl Annotation {
    /// The comment after the move, or nothing.
    pub fn comment(&self) -> &str {
        &self.comment
    }

    /// The comment before a move that begins a variation or follows one, or nothing.
    pub fn introduction(&self) -> &str {
        &self.introduction
    }

    /// Replaces the comment. A control code in it is replaced.
    pub fn set_comment(&mut self, text: &str) {
        self.comment = writable(text);
    }

    /// Adds to the end of the comment.
    pub fn add_comment(&mut self, text: &str) {
        append(&mut self.comment, text);
    }
}

pub(crate) fn append(comment: &mut String, text: &str) {
    let text = writable(text);
    if !comment.is_empty() && !text.is_empty() {
        comment.push(' ');
    }
    comment.push_str(&text);
}

/// Text with nothing in it that a terminal would obey.
pub(super) fn writable(text: &str) -> String {
    let safe = |letter: char| match letter {
        '\r' => '\n',
        '\n' | '\t' => letter,
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    text.trim().replace("\r\n", "\n").chars().map(safe).collect()
}
