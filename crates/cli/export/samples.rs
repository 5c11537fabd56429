//! The learner's inputs and targets as padded tensors. `docs/python.md` defines each one.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, ensure};
use lasca_net::features::{Features, Patterns};
use lasca_net::policy;
use lasca_rules::Rules;
use lasca_train::Sample;
use safetensors::tensor::{Dtype, TensorView};

/// The version of the tensors' names and layout.
const FORMAT: u32 = 1;

pub(super) fn write(samples: &[Sample], rules: Rules, file: &mut dyn Write) -> Result<String> {
    ensure!(!samples.is_empty(), "the run has no games yet");
    let legal = |sample: &Sample| sample.position.legal_moves(rules.variant);
    let in_views = |rows: Vec<[usize; 2]>| {
        (0..2).map(|view| rows.iter().map(|both| both[view] as i32).collect()).collect()
    };
    let slots = |sample: &Sample| {
        let of_move = |&played| {
            policy::terms(sample.position.mover(), played).map(|(slot, _)| slot as i8).collect()
        };
        legal(sample).iter().map(of_move).collect()
    };
    let move_text =
        |sample: &Sample| Vec::from_iter(legal(sample).iter().map(ToString::to_string)).join(" ");
    let tensors = [
        (
            "features",
            padded(samples, 3, -1, |it| {
                in_views(Features::of(rules, &it.position).iter().map(|one| one.rows()).collect())
            }),
        ),
        (
            "patterns",
            padded(samples, 3, -1, |it| in_views(Patterns::of(&it.position).rows().collect())),
        ),
        ("move_slots", padded(samples, 3, -1, slots)),
        ("policy", padded(samples, 2, 0.0, |it| vec![it.policy.clone()])),
        ("value", padded(samples, 1, 0.0, |it| vec![vec![it.value.chances()]])),
        (
            "is_valued",
            padded(samples, 1, 0, |it| vec![vec![u8::from(!it.position.must_capture())]]),
        ),
        ("is_held_out", padded(samples, 1, 0, |it| vec![vec![u8::from(it.is_held_out)]])),
        ("position", padded(samples, 2, 0, |it| vec![it.position.to_string().into_bytes()])),
        ("moves", padded(samples, 2, 0, |it| vec![move_text(it).into_bytes()])),
    ];
    let mut views = Vec::new();
    for (name, Tensor { dtype, shape, bytes }) in &tensors {
        views.push((*name, TensorView::new(*dtype, shape.clone(), bytes)?));
    }
    let facts = [
        ("lasca_format", FORMAT.to_string()),
        ("rules", rules.variant.to_string()),
        ("draw_plies", rules.draw_plies.to_string()),
    ];
    let metadata = HashMap::from(facts.map(|(key, text)| (key.to_owned(), text)));
    file.write_all(&safetensors::serialize(views, Some(metadata))?)?;
    Ok(format!("{} samples", samples.len()))
}

struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

trait Element: Copy {
    const DTYPE: Dtype;
    fn append_to(self, bytes: &mut Vec<u8>);
}

macro_rules! elements {
    ($($number:ty: $dtype:ident),*) => {$(
        impl Element for $number {
            const DTYPE: Dtype = Dtype::$dtype;
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )*};
}

elements!(u8: U8, i8: I8, i32: I32, f32: F32);

/// A tensor with an entry for each sample: a number, a row, or rows, as its `rank` is 1, 2 or 3.
fn padded<E: Element>(
    samples: &[Sample],
    rank: usize,
    padding: E,
    rows_of: impl Fn(&Sample) -> Vec<Vec<E>>,
) -> Tensor {
    let (rows, columns) = samples.iter().map(&rows_of).fold((1, 1), |(most, widest), own| {
        (own.len().max(most), own.iter().map(Vec::len).fold(widest, usize::max))
    });
    let mut bytes = Vec::with_capacity(samples.len() * rows * columns * size_of::<E>());
    for own in samples.iter().map(rows_of) {
        for cell in 0..rows * columns {
            let value = own.get(cell / columns).and_then(|row| row.get(cell % columns));
            value.unwrap_or(&padding).append_to(&mut bytes);
        }
    }
    Tensor {
        dtype: E::DTYPE,
        shape: [&[samples.len()], &[rows, columns][3 - rank..]].concat(),
        bytes,
    }
}
