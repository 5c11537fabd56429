//! Positions and samples as padded tensors. `docs/python.md` defines each one.

use std::io::Write;

use lasca_net::features::{Features, Patterns};
use lasca_net::policy;
use lasca_rules::{Position, Rules};
use lasca_search::Value;
pub use safetensors::tensor::Dtype;

use crate::Sample;

/// A tensor with an entry for each sample: a number, a row, or rows, as its `rank` is 1, 2 or 3.
pub(crate) struct Layout {
    pub name: &'static str,
    pub dtype: Dtype,
    rank: usize,
    fill: Fill,
}

#[derive(Clone, Copy)]
enum Fill {
    /// It needs only the position.
    Input(fn(Rules, &Position, &mut Entries)),
    Target(fn(&Sample, &mut Entries)),
}

impl Layout {
    const fn input(
        name: &'static str,
        dtype: Dtype,
        rank: usize,
        fill: fn(Rules, &Position, &mut Entries),
    ) -> Self {
        Self { name, dtype, rank, fill: Fill::Input(fill) }
    }

    const fn target(
        name: &'static str,
        dtype: Dtype,
        rank: usize,
        fill: fn(&Sample, &mut Entries),
    ) -> Self {
        Self { name, dtype, rank, fill: Fill::Target(fill) }
    }

    pub(crate) fn add_sample(&self, rules: Rules, sample: &Sample, entries: &mut Entries) {
        match self.fill {
            Fill::Input(fill) => fill(rules, &sample.position, entries),
            Fill::Target(fill) => fill(sample, entries),
        }
        entries.end_entry();
    }
}

/// Entries of rows of any length, as little-endian bytes.
#[derive(Default)]
pub(crate) struct Entries {
    bytes: Vec<u8>,
    /// Where each row ends in the bytes, and each entry in the rows.
    row_ends: Vec<usize>,
    entry_ends: Vec<usize>,
    /// The most rows of an entry, and the most bytes of a row, since this was made.
    size: [usize; 2],
}

impl Entries {
    fn row<const N: usize>(&mut self, numbers: impl IntoIterator<Item = [u8; N]>) {
        numbers.into_iter().for_each(|number| self.bytes.extend_from_slice(&number));
        self.end_row();
    }

    fn end_row(&mut self) {
        self.size[1] = self.size[1].max(self.bytes.len() - self.row_ends.last().unwrap_or(&0));
        self.row_ends.push(self.bytes.len());
    }

    fn views<I: Iterator<Item = [usize; 2]>>(&mut self, rows: impl Fn() -> I) {
        (0..2).for_each(|view| self.row(rows().map(|both| (both[view] as i32).to_le_bytes())));
    }

    fn end_entry(&mut self) {
        self.size[0] = self.size[0].max(self.row_ends.len() - self.entry_ends.last().unwrap_or(&0));
        self.entry_ends.push(self.row_ends.len());
    }

    /// Forgets the entries, but not their size.
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.row_ends.clear();
        self.entry_ends.clear();
    }

    /// The shape of `count` entries of this size.
    pub(crate) fn shape(&self, layout: &Layout, count: usize) -> Vec<usize> {
        [&[count], &[self.size[0], self.size[1] * 8 / layout.dtype.bitsize()][3 - layout.rank..]]
            .concat()
    }

    /// Indices are padded with −1, and all else with 0.
    pub(crate) fn padded(&self, layout: &Layout) -> Vec<u8> {
        let [rows, row_bytes] = self.size;
        let mut padded =
            vec![if layout.rank == 3 { 0xff } else { 0 }; self.entry_ends.len() * rows * row_bytes];
        let (mut row, mut start) = (0, 0);
        for (entry, &entry_end) in self.entry_ends.iter().enumerate() {
            for (place, &end) in (entry * rows..).zip(&self.row_ends[row..entry_end]) {
                padded[place * row_bytes..][..end - start].copy_from_slice(&self.bytes[start..end]);
                start = end;
            }
            row = entry_end;
        }
        padded
    }
}

pub(crate) static LAYOUTS: [Layout; 16] = [
    Layout::input("features", Dtype::I32, 3, |rules, position, out| {
        let features = Features::of(rules, position);
        out.views(|| features.iter().map(|one| one.rows()));
    }),
    Layout::input("patterns", Dtype::I32, 3, |_, position, out| {
        let patterns = Patterns::of(position);
        out.views(|| patterns.rows());
    }),
    Layout::input("move_slots", Dtype::I8, 3, |rules, position, out| {
        for &played in position.legal_moves(rules.variant).iter() {
            out.row(policy::terms(position.mover(), played).map(|(slot, _)| [slot as u8]));
        }
    }),
    Layout::input("is_valued", Dtype::U8, 1, |_, position, out| {
        out.row([[u8::from(!position.must_capture())]])
    }),
    Layout::input("position", Dtype::U8, 2, |_, position, out| {
        write!(out.bytes, "{position}").expect("a vector takes any write");
        out.end_row();
    }),
    Layout::input("moves", Dtype::U8, 2, |rules, position, out| {
        for (index, played) in position.legal_moves(rules.variant).iter().enumerate() {
            write!(out.bytes, "{}{played}", if index > 0 { " " } else { "" })
                .expect("a vector takes any write");
        }
        out.end_row();
    }),
    Layout::target("game", Dtype::I64, 1, |it, out| out.row([it.game.to_le_bytes()])),
    Layout::target("producer", Dtype::I32, 1, |it, out| out.row([it.producer.0.to_le_bytes()])),
    Layout::target("ply", Dtype::I32, 1, |it, out| out.row([(it.ply as i32).to_le_bytes()])),
    Layout::target("policy", Dtype::F32, 2, |it, out| {
        out.row(it.policy.iter().map(|share| share.to_le_bytes()))
    }),
    Layout::target("value", Dtype::F32, 1, |it, out| out.row([it.value.chances().to_le_bytes()])),
    Layout::target("result", Dtype::F32, 1, |it, out| out.row([it.result.to_le_bytes()])),
    Layout::target("search_value", Dtype::F32, 1, |it, out| {
        out.row([it.search_value.map_or(f32::NAN, Value::chances).to_le_bytes()])
    }),
    // Chances span half the range that values do.
    Layout::target("regret", Dtype::F32, 1, |it, out| {
        out.row([it.regret.map_or(f32::NAN, |regret| regret.get() / 2.0).to_le_bytes()])
    }),
    Layout::target("is_played", Dtype::U8, 1, |it, out| out.row([[u8::from(it.is_played)]])),
    Layout::target("is_held_out", Dtype::U8, 1, |it, out| out.row([[u8::from(it.is_held_out)]])),
];

/// A named tensor in memory.
#[derive(Clone, Debug)]
pub struct Tensor {
    /// Its name.
    pub name: &'static str,
    /// The type of its elements.
    pub dtype: Dtype,
    /// Its shape.
    pub shape: Vec<usize>,
    /// Its elements, little-endian.
    pub bytes: Vec<u8>,
}

impl Tensor {
    /// The network's inputs for some positions.
    pub fn of_positions(rules: Rules, positions: &[Position]) -> Vec<Self> {
        let encode = |layout: &Layout| {
            let (Fill::Input(fill), mut entries) = (layout.fill, Entries::default()) else {
                return None;
            };
            for position in positions {
                fill(rules, position, &mut entries);
                entries.end_entry();
            }
            Some(Self::new(layout, &entries))
        };
        LAYOUTS.iter().filter_map(encode).collect()
    }

    /// The inputs and the targets of some samples.
    pub fn of_samples(rules: Rules, samples: &[Sample]) -> Vec<Self> {
        let encode = |layout: &Layout| {
            let mut entries = Entries::default();
            samples.iter().for_each(|sample| layout.add_sample(rules, sample, &mut entries));
            Self::new(layout, &entries)
        };
        LAYOUTS.iter().map(encode).collect()
    }

    fn new(layout: &Layout, entries: &Entries) -> Self {
        let shape = entries.shape(layout, entries.entry_ends.len());
        Self { name: layout.name, dtype: layout.dtype, shape, bytes: entries.padded(layout) }
    }
}
