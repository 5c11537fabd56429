//! Weights as a `.safetensors` file. `docs/python.md` has the layout.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use half::{bf16, f16};
use lasca_net::{Checkpoint, Family, Layer, Origin, Shape, Weights};
use lasca_rules::Rules;
use lasca_search::Seed;
use lasca_store::SizeLimit;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

/// The version of the tensors' names and layout, which the metadata has as `lasca_format`.
const FORMAT: u32 = 1;

type Metadata = HashMap<String, String>;

/// A network's weights as the contents of a file, with some more `metadata`.
pub fn write(weights: &Weights, mut metadata: HashMap<String, String>) -> Result<Vec<u8>> {
    let shape = weights.shape();
    let bytes =
        |layer: Layer| Vec::from_iter(weights[layer].iter().flat_map(|value| value.to_le_bytes()));
    let (all, mut views) = (Vec::from_iter(shape.layers().map(bytes)), Vec::new());
    for (layer, bytes) in shape.layers().zip(&all) {
        views.push((layer.name(), TensorView::new(Dtype::F32, shape.dims(layer).to_vec(), bytes)?));
    }
    // The key `format` is taken: some loaders expect it to name a framework.
    metadata.insert("lasca_format".to_owned(), FORMAT.to_string());
    Ok(safetensors::serialize(views, Some(metadata))?)
}

pub(crate) fn read(path: &Path) -> Result<Checkpoint> {
    let bytes = SizeLimit::DATA.read_file(&File::open(path)?)?;
    let tensors = SafeTensors::deserialize(&bytes).context("not a safetensors file")?;
    let metadata = SafeTensors::read_metadata(&bytes)?.1.metadata().clone().unwrap_or_default();
    let format = fact(&metadata, "lasca_format")?.unwrap_or(FORMAT);
    ensure!(
        format <= FORMAT,
        "written in format {format} by a newer release; upgrade lasca to read it"
    );

    check_not_prefixed(&tensors)?;
    let shape = shape_of(&tensors, &metadata)?;
    if let Some(extra) =
        tensors.names().into_iter().filter(|&name| shape.layers().all(|it| it.name() != name)).min()
    {
        bail!("the tensor {extra} is not one that this network has");
    }
    let mut values: Vec<Vec<f32>> =
        shape.layers().map(|layer| values_of(&tensors, shape, layer)).collect::<Result<_>>()?;
    let weights = Weights::new(shape, |layer| std::mem::take(&mut values[layer.index()]))?;
    let usual = Rules::default();
    let rules = Rules {
        variant: fact(&metadata, "rules")?.unwrap_or(usual.variant),
        draw_plies: fact(&metadata, "draw_plies")?.unwrap_or(usual.draw_plies),
    };
    // The weights may have been changed, so whatever the metadata says of their origin is not taken up.
    Ok(Checkpoint { rules, origin: Origin::new(Seed(0), String::new()), weights })
}

fn fact<T: FromStr<Err: Display>>(metadata: &Metadata, key: &str) -> Result<Option<T>> {
    metadata
        .get(key)
        .map(|text| text.parse())
        .transpose()
        .map_err(|cause| anyhow!("the metadata's {key}: {cause}"))
}

/// PyTorch's wrappers put their own name before each tensor's, as in `module.input.weight`.
fn check_not_prefixed(tensors: &SafeTensors<'_>) -> Result<()> {
    let (names, input) = (tensors.names(), Layer::Input.name());
    match names.iter().filter_map(|name| name.strip_suffix(&input)).min() {
        Some(prefix) if !prefix.is_empty() => {
            bail!(
                "the tensors' names have the prefix `{prefix}`; save them without it, as in `{input}`"
            )
        }
        _ => Ok(()),
    }
}

/// The shape that fits the tensors best, whichever way round the matrices are, so that what is wrong
/// with them can be named. The metadata's family counts too, so that a lost tensor is missed.
fn shape_of(tensors: &SafeTensors<'_>, metadata: &Metadata) -> Result<Shape> {
    let dims = |layer: Layer| {
        let found = tensors.tensor(&layer.name()).ok().map(|tensor| tensor.shape().to_vec());
        found.with_context(|| format!("the tensor {} is missing", layer.name()))
    };
    let (input, hidden) = (dims(Layer::Input)?, dims(Layer::HiddenBias)?.into_iter().product());
    let blocks =
        tensors.names().iter().filter(|name| name.starts_with("convolution.")).count().div_ceil(4);
    let fit = |shape: &Shape| {
        let has_its_size = |&layer: &Layer| {
            dims(layer).is_ok_and(|found| {
                found.iter().product::<usize>() == shape.dims(layer).iter().product::<usize>()
            })
        };
        let is_named = metadata
            .get("family")
            .is_some_and(|name| name.eq_ignore_ascii_case(&format!("{:?}", shape.family())));
        (shape.layers().filter(has_its_size).count(), is_named, Reverse(shape.layers().count()))
    };
    let widths = input.iter().flat_map(|&size| [size, size.saturating_mul(2)]);
    let shapes = widths.flat_map(|width| {
        Family::ALL.iter().map(move |&family| Shape::new(family, width, hidden, blocks.max(1)))
    });
    shapes.flatten().max_by_key(fit).with_context(|| {
        format!("no network has an input.weight of the shape {input:?} and {hidden} hidden units")
    })
}

fn values_of(tensors: &SafeTensors<'_>, shape: Shape, layer: Layer) -> Result<Vec<f32>> {
    let (name, dims) = (layer.name(), shape.dims(layer));
    let tensor =
        tensors.tensor(&name).ok().with_context(|| format!("the tensor {name} is missing"))?;
    match *tensor.shape() {
        [rows, columns] if [rows, columns] == dims => {}
        [length] if dims == [1, length] => {}
        [rows, columns] if [columns, rows] == dims => bail!(
            "the tensor {name} is transposed: it has the shape [{rows}, {columns}], and must have {dims:?}, with a row for each input; save each matrix of a PyTorch `Linear` as `weight.T.contiguous()`"
        ),
        _ => bail!("the tensor {name} has the shape {:?}, and must have {dims:?}", tensor.shape()),
    }
    Ok(match tensor.dtype() {
        Dtype::F16 => floats(tensor.data(), |bytes| f16::from_le_bytes(bytes).to_f32()),
        Dtype::BF16 => floats(tensor.data(), |bytes| bf16::from_le_bytes(bytes).to_f32()),
        Dtype::F32 => floats(tensor.data(), f32::from_le_bytes),
        Dtype::F64 => floats(tensor.data(), |bytes| f64::from_le_bytes(bytes) as f32),
        other => bail!("the tensor {name} is {other}, and must be F16, BF16, F32 or F64"),
    })
}

fn floats<const N: usize>(data: &[u8], read: fn([u8; N]) -> f32) -> Vec<f32> {
    data.as_chunks().0.iter().copied().map(read).collect()
}
