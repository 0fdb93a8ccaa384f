//! The layers that a composition profile weighs against each other.

use std::ops::{Index, IndexMut};

/// In the order of priority under the Override blend mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// The motion of speech.
    LipSync,
    /// An expression, and the cues that change it.
    Emotion,
    /// Whatever else is animated.
    Custom,
    /// Blinks, gaze, brows and head. It is added to what the blend mode makes of the others.
    Acting,
}

impl Layer {
    /// How many there are.
    pub const COUNT: usize = 4;
    /// All of them, in order of priority.
    pub const ALL: [Self; Self::COUNT] = [Self::LipSync, Self::Emotion, Self::Custom, Self::Acting];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        match self {
            Self::LipSync => "Lip sync",
            Self::Emotion => "Emotion",
            Self::Custom => "Custom",
            Self::Acting => "Acting",
        }
    }
}

/// One value for each layer, in the order of [`Layer::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PerLayer<T>(pub [T; Layer::COUNT]);

impl PerLayer<f32> {
    /// These, with every other layer at 0.
    pub(super) fn only(self, kept: Layer) -> Self {
        Self(Layer::ALL.map(|layer| if layer == kept { self[layer] } else { 0.0 }))
    }
}

impl<T> Index<Layer> for PerLayer<T> {
    type Output = T;

    fn index(&self, layer: Layer) -> &T {
        &self.0[layer as usize]
    }
}

impl<T> IndexMut<Layer> for PerLayer<T> {
    fn index_mut(&mut self, layer: Layer) -> &mut T {
        &mut self.0[layer as usize]
    }
}
