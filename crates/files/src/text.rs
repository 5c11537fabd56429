use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The largest text file that is read.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// Reads a file that a user wrote: UTF-8, or whatever its byte order mark says.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_TEXT_BYTES {
        let cause = format!("over the limit of {} MiB for a text file", MAX_TEXT_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\0') {
        let cause =
            "not plain text; if it is compressed (gzip, zip), unpack it, or save it as UTF-8";
        return Err(io::Error::new(ErrorKind::InvalidData, cause));
    }
    Ok(text.into_owned())
}
