//! The learner's inputs and targets as padded tensors. `docs/python.md` defines each one.
//!
//! The tensors are far larger than their games. So the games are replayed once to size the tensors,
//! and once more to write each one, and no tensor is ever in memory.

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use lasca_net::features::{Features, Patterns};
use lasca_net::policy;
use lasca_rules::Rules;
use lasca_search::Stop;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use crate::{Config, KeptGame, Sample};

/// The version of the tensors' names and layout.
const FORMAT: u32 = 1;

/// A tensor with an entry for each sample: a number, a row, or rows, as its `rank` is 1, 2 or 3.
struct Tensor {
    name: &'static str,
    dtype: Dtype,
    rank: usize,
    /// Each byte of the padding.
    padding: u8,
    /// A sample's rows, as little-endian bytes.
    rows_of: fn(Rules, &Sample) -> Vec<Vec<u8>>,
}

const MINUS_ONE: u8 = 0xff;

/// Those with wide elements come first, which keeps every tensor aligned.
const TENSORS: [Tensor; 9] = [
    Tensor::new("features", Dtype::I32, 3, MINUS_ONE, |rules, sample| {
        in_views(Features::of(rules, &sample.position).iter().map(|one| one.rows()))
    }),
    Tensor::new("patterns", Dtype::I32, 3, MINUS_ONE, |_, sample| {
        in_views(Patterns::of(&sample.position).rows())
    }),
    Tensor::new("policy", Dtype::F32, 2, 0, |_, sample| {
        vec![sample.policy.iter().flat_map(|it| it.to_le_bytes()).collect()]
    }),
    Tensor::new("value", Dtype::F32, 1, 0, |_, sample| {
        vec![sample.value.chances().to_le_bytes().to_vec()]
    }),
    Tensor::new("move_slots", Dtype::I8, 3, MINUS_ONE, |rules, Sample { position, .. }| {
        let slots =
            |&played| policy::terms(position.mover(), played).map(|(slot, _)| slot as u8).collect();
        position.legal_moves(rules.variant).iter().map(slots).collect()
    }),
    Tensor::new("is_valued", Dtype::U8, 1, 0, |_, sample| {
        vec![vec![u8::from(!sample.position.must_capture())]]
    }),
    Tensor::new("is_held_out", Dtype::U8, 1, 0, |_, sample| {
        vec![vec![u8::from(sample.is_held_out)]]
    }),
    Tensor::new("position", Dtype::U8, 2, 0, |_, sample| {
        vec![sample.position.to_string().into_bytes()]
    }),
    Tensor::new("moves", Dtype::U8, 2, 0, |rules, sample| {
        let moves = sample.position.legal_moves(rules.variant);
        vec![Vec::from_iter(moves.iter().map(ToString::to_string)).join(" ").into_bytes()]
    }),
];

impl Tensor {
    const fn new(
        name: &'static str,
        dtype: Dtype,
        rank: usize,
        padding: u8,
        rows_of: fn(Rules, &Sample) -> Vec<Vec<u8>>,
    ) -> Self {
        Self { name, dtype, rank, padding, rows_of }
    }
}

fn in_views(rows: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<u8>> {
    let rows = Vec::from_iter(rows);
    let view =
        |view: usize| rows.iter().flat_map(|both| (both[view] as i32).to_le_bytes()).collect();
    vec![view(0), view(1)]
}

/// The rows of a tensor's largest entry, and the bytes of its longest row.
#[derive(Clone, Copy, Default)]
struct EntrySize {
    rows: usize,
    row_bytes: usize,
}

/// Writes the samples of some games as a safetensors file, and returns how many there are.
pub fn write_samples(
    games: &[KeptGame],
    config: &Config,
    stop: &Stop,
    file: &mut dyn Write,
) -> Result<usize> {
    let samples =
        || games.iter().take_while(|_| !stop.is_requested()).flat_map(|game| game.samples(config));
    let (rules, mut count, mut sizes) = (config.rules(), 0, [EntrySize::default(); TENSORS.len()]);
    for sample in samples() {
        count += 1;
        for (tensor, size) in TENSORS.iter().zip(&mut sizes) {
            let rows = (tensor.rows_of)(rules, &sample);
            size.rows = size.rows.max(rows.len());
            size.row_bytes = rows.iter().map(Vec::len).fold(size.row_bytes, usize::max);
        }
    }
    ensure!(!stop.is_requested(), "stopped");
    ensure!(count > 0, "the run has no games yet");
    file.write_all(&header(rules, count, &sizes)?)?;
    for (tensor, size) in TENSORS.iter().zip(sizes) {
        samples().try_for_each(|sample| write_entry(tensor, size, rules, &sample, file))?;
    }
    ensure!(!stop.is_requested(), "stopped");
    Ok(count)
}

fn write_entry(
    tensor: &Tensor,
    size: EntrySize,
    rules: Rules,
    sample: &Sample,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut entry = vec![tensor.padding; size.rows * size.row_bytes];
    for (padded, row) in entry.chunks_mut(size.row_bytes).zip((tensor.rows_of)(rules, sample)) {
        padded[..row.len()].copy_from_slice(&row);
    }
    file.write_all(&entry)
}

/// A safetensors file begins with the length of its JSON, and that JSON, padded to 8 bytes.
fn header(rules: Rules, count: usize, sizes: &[EntrySize]) -> Result<Vec<u8>> {
    let mut end = 0;
    let describe = |(tensor, size): (&Tensor, &EntrySize)| {
        let entry = [size.rows, size.row_bytes * 8 / tensor.dtype.bitsize()];
        let (shape, start) = ([&[count], &entry[3 - tensor.rank..]].concat(), end);
        end += count * size.rows * size.row_bytes;
        (
            tensor.name.to_owned(),
            TensorInfo { dtype: tensor.dtype, shape, data_offsets: (start, end) },
        )
    };
    let facts = [
        ("lasca_format", FORMAT.to_string()),
        ("rules", rules.variant.to_string()),
        ("draw_plies", rules.draw_plies.to_string()),
    ];
    let facts = HashMap::from(facts.map(|(key, text)| (key.to_owned(), text)));
    let metadata = Metadata::new(Some(facts), TENSORS.iter().zip(sizes).map(describe).collect())?;
    let mut json = serde_json::to_vec(&metadata)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok([&(json.len() as u64).to_le_bytes()[..], &json].concat())
}
