//! Stored files and their format versions.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// The decoder allocates no more than this for one file.
const MAX_DECODED_BYTES: usize = 1 << 30;
const HEADER_BYTES: usize = 16;

/// Why bytes are not the file that was expected. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// The magic is missing or another's.
    #[error("not a lasca {0}")]
    Foreign(&'static str),
    /// The format version is above the one that this release writes.
    #[error("written in format {0} by a newer release; upgrade lasca to read it")]
    Newer(u32),
    /// The checksum does not match.
    #[error("truncated or altered: its checksum does not match")]
    Damaged,
    /// The checksum matches, but the contents make no sense.
    #[error("malformed: {0}")]
    Malformed(String),
    /// The file is sound, but does not belong where it is.
    #[error("{0}")]
    Unwanted(&'static str),
}

/// A value that is kept as a binary file: 8 bytes of magic, a format version, a CRC-32C of the
/// version and the payload, then the payload in `bincode`.
pub trait Stored: Serialize + DeserializeOwned {
    /// The first bytes of the file.
    const MAGIC: [u8; 8];
    /// The format that this release writes.
    const VERSION: u32;
    /// What messages call the file.
    const NOUN: &'static str;

    /// The contents of the file.
    fn to_bytes(&self) -> Vec<u8> {
        Envelope { magic: Self::MAGIC, version: Self::VERSION, payload: &self.to_payload() }.seal()
    }

    /// Checks and decodes the contents of a file. One in an earlier format must be migrated first.
    fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        match Envelope::open::<Self>(bytes)? {
            current if current.version == Self::VERSION => Self::from_payload(current),
            old => Err(FormatError::Malformed(format!("format {} is unknown", old.version))),
        }
    }

    /// The payload. The default is the value itself.
    fn to_payload(&self) -> Vec<u8> {
        encode(self)
    }

    /// The inverse of [`Self::to_payload`].
    fn from_payload(envelope: Envelope<'_>) -> Result<Self, FormatError> {
        envelope.decode()
    }
}

/// The parts of a [`Stored`] file.
#[derive(Clone, Copy, Debug)]
pub struct Envelope<'a> {
    /// What kind of file it is.
    pub magic: [u8; 8],
    /// The format that it is in.
    pub version: u32,
    /// What follows the header.
    pub payload: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// Checks that a file is a whole `T`, and not from a newer release.
    pub fn open<T: Stored>(bytes: &'a [u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(&T::MAGIC) {
            return Err(FormatError::Foreign(T::NOUN));
        }
        if bytes.len() < HEADER_BYTES || bytes[12..HEADER_BYTES] != checksum(bytes) {
            return Err(FormatError::Damaged);
        }
        match u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]) {
            version if version > T::VERSION => Err(FormatError::Newer(version)),
            version => Ok(Self { magic: T::MAGIC, version, payload: &bytes[HEADER_BYTES..] }),
        }
    }

    /// The contents of the file.
    pub fn seal(self) -> Vec<u8> {
        let mut file =
            [&self.magic, &self.version.to_le_bytes()[..], &[0; 4], self.payload].concat();
        let sum = checksum(&file);
        file[12..HEADER_BYTES].copy_from_slice(&sum);
        file
    }

    /// Decodes the payload as a `T`. A tuple has the same layout as a struct of the same fields.
    pub fn decode<T: DeserializeOwned>(self) -> Result<T, FormatError> {
        let limited = bincode::config::standard().with_limit::<MAX_DECODED_BYTES>();
        let decoded = bincode::serde::borrow_decode_from_slice(self.payload, limited);
        decoded.map(|(value, _)| value).map_err(|cause| FormatError::Malformed(cause.to_string()))
    }
}

/// A value as a payload.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("plain data always encodes")
}

/// Reads JSON whose `format` is at most `newest`. A newer one is refused as such, whatever its keys.
pub fn from_versioned_json<T: DeserializeOwned>(
    text: &str,
    newest: u32,
    explain: impl FnOnce(serde_json::Error) -> String,
) -> Result<T, FormatError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match serde_json::from_str(text) {
        Ok(Versioned { format }) if format > newest => Err(FormatError::Newer(format)),
        _ => serde_json::from_str(text).map_err(|cause| FormatError::Malformed(explain(cause))),
    }
}

fn checksum(file: &[u8]) -> [u8; 4] {
    crc32c::crc32c_append(crc32c::crc32c(&file[8..12]), &file[HEADER_BYTES..]).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note<const VERSION: u32>(String);

    impl<const VERSION: u32> Stored for Note<VERSION> {
        const MAGIC: [u8; 8] = *b"LASCAtst";
        const VERSION: u32 = VERSION;
        const NOUN: &'static str = "note";
    }

    #[test]
    fn any_truncation_or_changed_byte_is_refused() {
        let bytes = Note::<1>("text".into()).to_bytes();
        assert_eq!(Note::<1>::from_bytes(&bytes), Ok(Note("text".into())));
        for at in 0..bytes.len() {
            let expected =
                Err(if at < 8 { FormatError::Foreign("note") } else { FormatError::Damaged });
            let mut changed = bytes.clone();
            changed[at] ^= 2;
            assert_eq!(Note::<1>::from_bytes(&changed), expected);
            assert_eq!(Note::<1>::from_bytes(&bytes[..at]), expected);
        }
    }

    #[test]
    fn a_newer_format_is_refused_as_newer() {
        assert_eq!(
            Note::<1>::from_bytes(&Note::<2>(String::new()).to_bytes()),
            Err(FormatError::Newer(2))
        );
    }
}
