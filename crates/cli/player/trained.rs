//! Networks that are ready to play, and the two that are built into the program.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use flate2::read::GzDecoder;
use lasca_net::{Checkpoint, Network, Stored, WeightsError};
use lasca_rules::Variant;

// `scripts/train-builtin.sh` replaces these two files. Each is decoded when it is first needed.
static CLASSIC: LazyLock<Trained> = LazyLock::new(|| embedded(include_bytes!("builtin.ckpt")));
static REJUMP: LazyLock<Trained> = LazyLock::new(|| {
    let mut bytes = Vec::new();
    let mut file = GzDecoder::new(&include_bytes!("builtin-rejump.ckpt.gz")[..]);
    file.read_to_end(&mut bytes).expect("a built-in network is sound");
    embedded(&bytes)
});

/// A checkpoint, and its weights as they are played with.
#[derive(Clone, Debug)]
pub(super) struct Trained {
    pub checkpoint: Arc<Checkpoint>,
    pub network: Network,
}

impl Trained {
    pub(super) fn new(checkpoint: Checkpoint) -> Result<Self, WeightsError> {
        Ok(Self { network: Network::new(&checkpoint.weights)?, checkpoint: Arc::new(checkpoint) })
    }

    pub(super) fn builtin(variant: Variant) -> &'static Self {
        if variant == Variant::Rejump { &REJUMP } else { &CLASSIC }
    }
}

fn embedded(bytes: &[u8]) -> Trained {
    let checkpoint = Checkpoint::from_bytes(bytes).expect("a built-in network is sound");
    Trained::new(checkpoint).expect("a built-in network is sound")
}
