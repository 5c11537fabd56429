//! A sparse network's first layer and its gradient, visiting only the active rows.
//!
//! Under 1% of the inputs are set, so on a CPU `burn`'s dense product would be nearly all of a step.

use burn::tensor::{Tensor, TensorData};
use lasca_net::features::Feature;
use lasca_net::{Layer, Shape};

use crate::{Inputs, Model};

/// Half of a group of sums, which is as many as stay in registers.
const HALF: usize = Shape::GROUP / 2;
type Half = [f32; HALF];

/// The first layer's sums for some inputs, clipped to between 0 and 1.
pub(crate) struct FirstLayer<'a> {
    model: &'a Model,
    inputs: &'a Inputs,
    /// The halves in a row of the layer.
    halves: usize,
    /// For each position, the plain view's and then the mirrored view's.
    sums: Vec<Half>,
}

impl<'a> FirstLayer<'a> {
    pub(crate) fn new(model: &'a Model, inputs: &'a Inputs) -> Self {
        let table = model.layer(Layer::Input).into_data();
        let (table, _) = table.as_slice::<f32>().expect("the weights are f32").as_chunks::<HALF>();
        let halves = model.shape.dims(Layer::Input)[1] / HALF;
        let mut sums = Vec::with_capacity(inputs.len() * 2 * halves);
        for (features, view) in views(inputs) {
            for half in 0..halves {
                let mut sum = [0.0; HALF];
                for feature in features {
                    add(&mut sum, &table[feature.rows()[view] * halves + half]);
                }
                sums.push(sum.map(|sum| sum.clamp(0.0, 1.0)));
            }
        }
        Self { model, inputs, halves, sums }
    }

    pub(crate) fn activations(&self) -> Tensor<2> {
        let product = |[a, b]: &[Half; 2]| std::array::from_fn(|lane| a[lane] * b[lane]);
        let products: Vec<Half> = self.sums.as_chunks().0.iter().map(product).collect();
        self.tensor(products, [self.inputs.len(), self.model.shape.activations()])
    }

    /// The loss's gradient for the layer's weights, given its gradient for the activations.
    pub(crate) fn gradient(&self, by_activation: &[f32]) -> Tensor<2> {
        let dims = self.model.shape.dims(Layer::Input);
        let mut gradient = vec![[0.0; HALF]; dims[0] * self.halves];
        let upstream = by_activation.as_chunks::<HALF>().0.chunks(self.halves / 2);
        for (((features, view), sums), upstream) in
            views(self.inputs).zip(self.sums.chunks(self.halves)).zip(upstream)
        {
            for half in 0..self.halves {
                let (factor, partner) = (&sums[half], &sums[half ^ 1]);
                let by_sum: Half = std::array::from_fn(|lane| {
                    let is_unclipped = (0.0 < factor[lane]) & (factor[lane] < 1.0);
                    f32::from(is_unclipped) * partner[lane] * upstream[half / 2][lane]
                });
                for feature in features {
                    add(&mut gradient[feature.rows()[view] * self.halves + half], &by_sum);
                }
            }
        }
        self.tensor(gradient, dims)
    }

    fn tensor(&self, values: Vec<Half>, dims: [usize; 2]) -> Tensor<2> {
        Tensor::from_data(TensorData::new(values.into_flattened(), dims), &self.model.device.burn)
    }
}

fn views(inputs: &Inputs) -> impl Iterator<Item = (&[Feature], usize)> {
    inputs.features.rows().flat_map(|features| [(features, 0), (features, 1)])
}

#[inline]
fn add(sums: &mut Half, terms: &Half) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
