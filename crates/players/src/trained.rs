//! Networks that are ready to play, and the two that are built into the program.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use flate2::read::GzDecoder;
use lasca_net::{Checkpoint, Network};
use lasca_rules::Variant;

use crate::Asset;

// Each is decoded when it is first needed.
static CLASSIC: LazyLock<Trained> = LazyLock::new(|| embedded(Variant::Classic));
static REJUMP: LazyLock<Trained> = LazyLock::new(|| embedded(Variant::Rejump));

/// A network that is ready to play.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Its floats, its rules and its origin.
    pub checkpoint: Arc<Checkpoint>,
    /// Its integers.
    pub network: Network,
}

impl Trained {
    /// Refuses weights that are too large to play with.
    pub fn new(checkpoint: Checkpoint) -> Result<Self> {
        Ok(Self { network: Network::new(&checkpoint.weights)?, checkpoint: Arc::new(checkpoint) })
    }

    /// Reads the contents of a checkpoint of any release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(lasca_run::decode_stored(bytes)?)
    }

    pub(crate) fn builtin(variant: Variant) -> &'static Self {
        if variant == Variant::Rejump { &REJUMP } else { &CLASSIC }
    }
}

fn embedded(variant: Variant) -> Trained {
    let (packed, mut bytes) =
        (Asset::Network(variant).bytes().expect("it has been supplied"), Vec::new());
    let unpacked = GzDecoder::new(packed).read_to_end(&mut bytes).map_err(Into::into);
    unpacked.and_then(|_| Trained::from_bytes(&bytes)).expect("a built-in network is sound")
}
