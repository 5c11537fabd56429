//! The large files that are built into the program. A browser fetches each when it is first needed.

use lasca_rules::Variant;

/// One of those files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    /// The network for some rules, as a gzipped checkpoint.
    Network(Variant),
    /// The opening atlas.
    Atlas,
}

impl Asset {
    /// Each with its name.
    pub const NAMED: [(&str, Self); 3] = [
        ("classic", Self::Network(Variant::Classic)),
        ("rejump", Self::Network(Variant::Rejump)),
        ("atlas", Self::Atlas),
    ];

    /// Whether it can be used.
    pub fn is_there(self) -> bool {
        self.bytes().is_some()
    }

    /// Its contents. `scripts/train-builtin.sh` replaces the networks.
    #[cfg(not(target_family = "wasm"))]
    pub fn bytes(self) -> Option<&'static [u8]> {
        Some(match self {
            Self::Network(Variant::Classic) => include_bytes!("../networks/builtin.ckpt.gz"),
            Self::Network(Variant::Rejump) => include_bytes!("../networks/builtin-rejump.ckpt.gz"),
            Self::Atlas => include_bytes!("atlas/builtin.atlas"),
        })
    }
}

#[cfg(target_family = "wasm")]
impl Asset {
    /// Its contents, once they have been supplied.
    pub fn bytes(self) -> Option<&'static [u8]> {
        self.slot().get().map(Vec::as_slice)
    }

    /// Gives it its contents, unless it has them.
    pub fn supply(self, bytes: Vec<u8>) {
        self.slot().get_or_init(|| bytes);
    }

    fn slot(self) -> &'static std::sync::OnceLock<Vec<u8>> {
        static SLOTS: [std::sync::OnceLock<Vec<u8>>; 3] = [const { std::sync::OnceLock::new() }; 3];
        &SLOTS[Self::NAMED.iter().position(|&(_, asset)| asset == self).expect("each is named")]
    }
}
