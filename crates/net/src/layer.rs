/// One of a network's tensors. Each is a matrix with a row for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// A row for each feature, or in a tower for each plane.
    Input,
    /// From the activations to the value head's units.
    Hidden,
    /// Their biases.
    HiddenBias,
    /// From those units to the log-odds of the mover's chances.
    Value,
    /// Its bias.
    ValueBias,
    /// From the activations to the policy slots.
    Policy,
    /// Their biases.
    PolicyBias,
    /// A tower's convolution, counted from 0. Each block has two.
    Convolution(usize),
    /// Its biases.
    ConvolutionBias(usize),
    /// A row for each pattern.
    Patterns,
}

impl Layer {
    /// Its place among [`crate::Shape::layers`].
    pub const fn index(self) -> usize {
        match self {
            Self::Input => 0,
            Self::Hidden => 1,
            Self::HiddenBias => 2,
            Self::Value => 3,
            Self::ValueBias => 4,
            Self::Policy => 5,
            Self::PolicyBias => 6,
            Self::Convolution(n) => 7 + 2 * n,
            Self::ConvolutionBias(n) => 8 + 2 * n,
            // No family has both patterns and convolutions.
            Self::Patterns => 7,
        }
    }

    /// Its name in a checkpoint.
    pub fn name(self) -> String {
        match self {
            Self::Input => "input.weight".to_owned(),
            Self::Hidden => "hidden.weight".to_owned(),
            Self::HiddenBias => "hidden.bias".to_owned(),
            Self::Value => "value.weight".to_owned(),
            Self::ValueBias => "value.bias".to_owned(),
            Self::Policy => "policy.weight".to_owned(),
            Self::PolicyBias => "policy.bias".to_owned(),
            Self::Convolution(n) => format!("convolution.{n}.weight"),
            Self::ConvolutionBias(n) => format!("convolution.{n}.bias"),
            Self::Patterns => "patterns.weight".to_owned(),
        }
    }
}
