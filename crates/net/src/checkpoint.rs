use lasca_rules::Rules;
use lasca_search::Seed;
use lasca_store::{Envelope, FormatError, Stored, encode};
use serde::{Deserialize, Serialize};

use crate::Weights;
use crate::weights::Compact;

/// A network with all that is needed to play it and to say where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The rules that it was trained under.
    pub rules: Rules,
    /// How it was made.
    pub origin: Origin,
    /// Its parameters.
    pub weights: Weights,
}

/// How a checkpoint was made. It holds no times, so that equal runs give equal bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The version of the program.
    pub program: String,
    /// The run's config at the time, as TOML.
    pub config: String,
    /// The run's seed.
    pub seed: Seed,
    /// The generation whose candidate it is; 0 for the starting weights.
    pub generation: u32,
    /// The self-play games that the run had played for it.
    pub games: u64,
    /// What its weights grew from, unless they are random.
    pub parent: Option<String>,
    /// What its run was started on.
    pub sources: Sources,
}

impl Origin {
    /// Generation 0 of a run of this program that starts on nothing.
    pub fn new(seed: Seed, config: String) -> Self {
        let (program, sources) = (env!("CARGO_PKG_VERSION").to_owned(), Sources::default());
        Self { program, config, seed, generation: 0, games: 0, parent: None, sources }
    }
}

/// What a run was started on, beyond random weights and the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// The player whose weights it began with.
    pub init: Option<String>,
    /// The run whose games it began with.
    pub games_from: Option<String>,
    /// The player whose values it learnt.
    pub teacher: Option<String>,
}

impl Stored for Checkpoint {
    const MAGIC: [u8; 8] = *b"LASCAnet";
    const VERSION: u32 = 3;
    const NOUN: &'static str = "checkpoint";

    /// A pattern table is [rounded](Weights::with_rounded_patterns), which changes no game.
    fn to_payload(&self) -> Vec<u8> {
        encode(&(self.rules, &self.origin, Compact::from(&self.weights)))
    }

    fn from_payload(envelope: Envelope<'_>) -> Result<Self, FormatError> {
        let (rules, origin, weights): (_, _, Compact) = envelope.decode()?;
        let weights = Weights::try_from(weights)
            .map_err(|cause| FormatError::Malformed(cause.to_string()))?;
        Ok(Self { rules, origin, weights })
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Position;
    use lasca_search::Scorer;
    use rand::RngExt;

    use super::*;
    use crate::{Family, Inference, Layer, Network, Shape};

    #[test]
    fn a_pattern_table_is_stored_rounded_and_in_under_two_bytes_a_weight() {
        let (start, mut rng) = (
            Weights::random(Shape::new(Family::Patterns, 128, 16, 0).unwrap(), Seed(1)),
            Seed(2).rng(),
        );
        let noisy = |layer| start[layer].iter().map(|_| rng.random_range(-0.2..0.2)).collect();
        let weights = Weights::new(start.shape(), noisy).unwrap();
        let origin = Origin::new(Seed(1), String::new());
        let bytes =
            Checkpoint { rules: Rules::default(), origin, weights: weights.clone() }.to_bytes();
        let read = Checkpoint::from_bytes(&bytes).unwrap().weights;
        assert!(read != weights && read == weights.with_rounded_patterns());
        assert!(bytes.len() < 2 * read[Layer::Patterns].len());
    }

    /// The checksum stops any accident, so these files are given a true one after their mangling.
    #[test]
    fn a_mangled_checkpoint_is_refused_or_plays_and_never_panics() {
        let (seed, origin) = (Seed(1), Origin::new(Seed(1), String::new()));
        let weights = Weights::random(Shape::new(Family::Tower, 16, 16, 1).unwrap(), seed);
        let whole = Checkpoint { rules: Rules::default(), origin, weights }.to_payload();
        let (mut rng, mut outcomes) = (seed.rng(), [0; 2]);
        for _ in 0..1500 {
            let mut bytes = whole.clone();
            // The lengths, the shape and the first tensor's name are all near the start.
            let at = rng.random_range(0..55);
            let noise: [u8; 9] = rng.random();
            let inserted = match rng.random_range(0..3) {
                0 => vec![noise[0]],
                1 => vec![noise[0] % 4],
                _ => [&[253][..], &noise[1..]].concat(),
            };
            bytes.splice(at..at + rng.random_range(0..2), inserted);
            let envelope = Envelope {
                magic: Checkpoint::MAGIC,
                version: Checkpoint::VERSION,
                payload: &bytes,
            };
            let read = Checkpoint::from_bytes(&envelope.seal());
            outcomes[usize::from(read.is_ok())] += 1;
            if let Ok(Checkpoint { rules, weights, .. }) = read
                && let Ok(network) = Network::new(&weights)
            {
                Inference::new(network, rules).score(&Position::start());
            }
        }
        assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
    }
}
