use serde::{Serialize, de::DeserializeOwned};

/// The largest binary file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 30;

const HEADER_BYTES: usize = 16;

/// Why bytes are not the file that was expected. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
    /// The file has more than so many bytes.
    #[error("over the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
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

    /// Appends the payload to `file`. The default is the value itself.
    fn write_payload(&self, file: &mut Vec<u8>) {
        Payload::write(self, file);
    }

    /// Reads a payload of this format or an earlier one. The default suits a layout that has never
    /// changed.
    fn read_payload(payload: Payload<'_>) -> Result<Self, FormatError> {
        payload.read()
    }

    /// The contents of the file.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&Self::MAGIC[..], &Self::VERSION.to_le_bytes(), &[0; 4]].concat();
        self.write_payload(&mut bytes);
        seal(&mut bytes);
        bytes
    }

    /// Checks and decodes the contents of a file.
    fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(&Self::MAGIC) {
            return Err(FormatError::Foreign(Self::NOUN));
        }
        if bytes.len() < HEADER_BYTES || bytes[12..HEADER_BYTES] != checksum(bytes) {
            return Err(FormatError::Damaged);
        }
        let version = u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]);
        if version > Self::VERSION {
            return Err(FormatError::Newer(version));
        }
        Self::read_payload(Payload { version, bytes: &bytes[HEADER_BYTES..] })
    }
}

/// What follows the header of a [`Stored`] file.
#[derive(Clone, Copy, Debug)]
pub struct Payload<'a> {
    version: u32,
    bytes: &'a [u8],
}

impl Payload<'_> {
    /// The format that it was written in.
    pub fn version(self) -> u32 {
        self.version
    }

    /// Decodes it as a `T`. A tuple has the same layout as a struct of the same fields.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, FormatError> {
        let limited = bincode::config::standard().with_limit::<MAX_FILE_BYTES>();
        let decoded = bincode::serde::borrow_decode_from_slice(self.bytes, limited);
        decoded.map(|(value, _)| value).map_err(|cause| FormatError::Malformed(cause.to_string()))
    }

    pub(crate) fn write(value: &impl Serialize, file: &mut Vec<u8>) {
        bincode::serde::encode_into_std_write(value, file, bincode::config::standard())
            .expect("plain data always encodes into memory");
    }
}

pub(crate) fn seal(file: &mut [u8]) {
    let sum = checksum(file);
    file[12..HEADER_BYTES].copy_from_slice(&sum);
}

fn checksum(file: &[u8]) -> [u8; 4] {
    crc32c::crc32c_append(crc32c::crc32c(&file[8..12]), &file[HEADER_BYTES..]).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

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
