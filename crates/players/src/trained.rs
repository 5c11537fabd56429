//! Networks that are ready to play, and the two that are built into the program.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use flate2::read::GzDecoder;
use lasca_net::{Checkpoint, Network};
use lasca_rules::Variant;
use lasca_store::Stored;

// `scripts/train-builtin.sh` replaces these two files. Each is decoded when it is first needed.
static CLASSIC: LazyLock<Trained> =
    LazyLock::new(|| embedded(include_bytes!("../networks/builtin.ckpt.gz")));
static REJUMP: LazyLock<Trained> =
    LazyLock::new(|| embedded(include_bytes!("../networks/builtin-rejump.ckpt.gz")));

/// A network that is ready to play.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Its floats, its rules and its origin.
    pub checkpoint: Arc<Checkpoint>,
    pub(crate) network: Network,
}

impl Trained {
    /// Refuses weights that are too large to play with.
    pub fn new(checkpoint: Checkpoint) -> Result<Self> {
        Ok(Self { network: Network::new(&checkpoint.weights)?, checkpoint: Arc::new(checkpoint) })
    }

    pub(crate) fn builtin(variant: Variant) -> &'static Self {
        if variant == Variant::Rejump { &REJUMP } else { &CLASSIC }
    }
}

fn embedded(packed: &[u8]) -> Trained {
    let read = || {
        let mut bytes = Vec::new();
        GzDecoder::new(packed).read_to_end(&mut bytes)?;
        Trained::new(Checkpoint::from_bytes(&bytes)?)
    };
    read().expect("a built-in network is sound")
}
