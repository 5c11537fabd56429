//! Weights from a `.safetensors` file, laid out as `lasca export weights` writes them.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use half::{bf16, f16};
use lasca_net::{Checkpoint, Layer, MAX_FILE_BYTES, Origin, Shape, Weights, features};
use lasca_rules::Rules;
use lasca_search::Seed;
use safetensors::{Dtype, SafeTensors};

/// The version of the tensors' names and layout, which the metadata has as `lasca_format`.
pub(crate) const FORMAT: u32 = 1;

type Metadata = HashMap<String, String>;

pub(super) fn read(path: &Path) -> Result<Checkpoint> {
    ensure!(
        path.metadata()?.len() <= MAX_FILE_BYTES as u64,
        "over the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    );
    let bytes = fs::read(path)?;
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

/// The tensors give the sizes. The metadata's family counts too, so that a lost tensor is missed.
fn shape_of(tensors: &SafeTensors<'_>, metadata: &Metadata) -> Result<Shape> {
    let dims = |layer: Layer| {
        let found = tensors.tensor(&layer.name()).ok().map(|tensor| tensor.shape().to_vec());
        found.with_context(|| format!("the tensor {} is missing", layer.name()))
    };
    let convolutions =
        tensors.names().iter().filter(|name| name.starts_with("convolution.")).count();
    // These two hold whichever way round the matrices are, so that a transposed one is named as such.
    let is_inputs = |size: &usize| [features::COUNT, features::PLANES].contains(size);
    let input = dims(Layer::Input)?.into_iter().rfind(|size| !is_inputs(size)).unwrap_or(0);
    let hidden = dims(Layer::HiddenBias)?.into_iter().product();
    let family = metadata.get("family").map(String::as_str);
    let shape = match family {
        _ if convolutions > 0 || family == Some("tower") => {
            Shape::tower(input, hidden, convolutions.div_ceil(4).max(1))
        }
        _ if dims(Layer::Patterns).is_ok() || family == Some("patterns") => {
            Shape::patterns(2 * input, hidden)
        }
        _ => Shape::sparse(2 * input, hidden),
    };
    shape.with_context(|| {
        format!("the tensor input.weight has {input} columns, and hidden.bias has {hidden}")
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
