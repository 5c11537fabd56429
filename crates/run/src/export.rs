//! Samples as a safetensors file.
//!
//! The tensors are far larger than their games. So the games are replayed once to size the tensors,
//! and once more to write each one, and no tensor is ever in memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, ensure};
use lasca_rules::Rules;
use lasca_search::Stop;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::tensors::{Entries, LAYOUTS, Layout};
use crate::{Config, KeptGame, Labeller, Sample};

/// The version of the tensors' names and layout.
const FORMAT: u32 = 1;

/// One of the file's tensors, with the entries of one game.
struct Column {
    layout: &'static Layout,
    entries: Entries,
}

impl Column {
    fn load(&mut self, rules: Rules, samples: &[Sample]) {
        self.entries.clear();
        samples.iter().for_each(|sample| self.layout.add_sample(rules, sample, &mut self.entries));
    }
}

/// Writes the samples of some games as a safetensors file, and returns how many there are.
pub fn write_samples(
    games: &[KeptGame],
    config: &Config,
    mut labeller: Labeller,
    stop: &Stop,
    file: &mut dyn Write,
) -> Result<usize> {
    let each_game =
        || games.iter().take_while(|_| !stop.is_requested()).map(|game| game.samples(config));
    let mut columns =
        Vec::from_iter(LAYOUTS.iter().map(|layout| Column { layout, entries: Entries::default() }));
    // With the widest elements first, every tensor is aligned.
    columns.sort_by_key(|column| Reverse(column.layout.dtype.bitsize()));
    let (rules, mut count) = (config.rules(), 0);
    for samples in each_game() {
        count += samples.len();
        columns.iter_mut().for_each(|column| column.load(rules, &samples));
    }
    ensure!(!stop.is_requested(), "stopped");
    ensure!(count > 0, "the run has no games yet");
    file.write_all(&header(rules, count, &columns)?)?;
    for column in &mut columns {
        for mut samples in each_game() {
            if column.layout.name == "value" {
                labeller.label(&mut samples);
            }
            column.load(rules, &samples);
            file.write_all(&column.entries.padded(column.layout))?;
        }
    }
    ensure!(!stop.is_requested(), "stopped");
    Ok(count)
}

/// A safetensors file begins with the length of its JSON, and that JSON, padded to 8 bytes.
fn header(rules: Rules, count: usize, columns: &[Column]) -> Result<Vec<u8>> {
    let mut end = 0;
    let describe = |Column { layout, entries }: &Column| {
        let (shape, start) = (entries.shape(layout, count), end);
        end += shape.iter().product::<usize>() * layout.dtype.bitsize() / 8;
        (
            layout.name.to_owned(),
            TensorInfo { dtype: layout.dtype, shape, data_offsets: (start, end) },
        )
    };
    let facts = [
        ("lasca_format", FORMAT.to_string()),
        ("rules", rules.variant.to_string()),
        ("draw_plies", rules.draw_plies.to_string()),
    ];
    let facts = HashMap::from(facts.map(|(key, text)| (key.to_owned(), text)));
    let metadata = Metadata::new(Some(facts), columns.iter().map(describe).collect())?;
    let mut json = serde_json::to_vec(&metadata)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok([&(json.len() as u64).to_le_bytes()[..], &json].concat())
}
