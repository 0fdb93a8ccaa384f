//! A 3D face's shapes, and which channel moves which.

mod binding;
mod driver;
mod report;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use binding::{Binding, Bindings, Drive, Link, Origin};
pub use driver::Driver;
pub use report::{Report, bound_names};

use super::model::Model;
use crate::channel::Channel;

pub const MAX_SHAPES: usize = 65_536;
/// What a VRM expression's name starts with among a rig's shapes.
pub const EXPRESSION_PREFIX: &str = "expression:";

#[derive(Debug, Default)]
pub struct Rig {
    pub path: PathBuf,
    pub format: &'static str,
    /// Only those that have shapes.
    pub meshes: Vec<Mesh>,
    /// Every mesh's morph targets, mesh after mesh. Weights are listed in this order.
    pub shapes: Vec<Shape>,
    pub expressions: Vec<Expression>,
    /// `None` for a head that is only a list of names.
    pub model: Option<Arc<Model>>,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    /// The names of its node's ancestors and its own, between slashes.
    pub path: String,
    /// The names that the profile's mesh patterns are tried on.
    pub names: Vec<String>,
    /// Its index among a glTF file's nodes.
    pub node: usize,
    pub shapes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub mesh: usize,
    /// The weight that it has when nothing drives it.
    pub rest: f32,
    /// Converters add shapes that have the right name and move nothing.
    pub is_empty: bool,
}

/// A VRM expression: several shapes that move as one.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    /// With [`EXPRESSION_PREFIX`], and presets as VRM 1.0 spells them.
    pub name: String,
    /// Never empty: shapes by index, and their weights.
    pub binds: Vec<(usize, f32)>,
    pub is_binary: bool,
    /// Its place in `overrides`, if it is a vowel, a blink or a gaze.
    pub group: Option<usize>,
    /// What it does to the vowels, the blinks and the gaze.
    pub overrides: [Override; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Override {
    #[default]
    None,
    Block,
    Blend,
}

impl Rig {
    pub fn add_mesh(
        &mut self,
        path: String,
        names: Vec<String>,
        node: usize,
        shapes: impl IntoIterator<Item = (String, f32)>,
    ) {
        let (first, mesh) = (self.shapes.len(), self.meshes.len());
        self.shapes.extend(shapes.into_iter().map(|(name, rest)| Shape {
            name,
            mesh,
            rest,
            is_empty: false,
        }));
        self.meshes.push(Mesh { path, names, node, shapes: first..self.shapes.len() });
    }

    /// All that a channel can be bound to, each with its name and mesh: the shapes, then the expressions.
    pub fn controls(&self) -> impl Iterator<Item = (&str, usize)> {
        let expressions = self.expressions.iter().map(|e| (&*e.name, self.shapes[e.binds[0].0].mesh));
        self.shapes.iter().map(|shape| (&*shape.name, shape.mesh)).chain(expressions)
    }

    pub fn control_name(&self, control: usize) -> &str {
        match self.shapes.get(control) {
            Some(shape) => &shape.name,
            None => &self.expressions[control - self.shapes.len()].name,
        }
    }

    /// The shapes that a control moves, by index.
    pub fn shapes_of(&self, control: usize) -> impl Iterator<Item = usize> {
        let expression = control.checked_sub(self.shapes.len()).map(|at| &self.expressions[at]);
        let binds = expression.into_iter().flat_map(|expression| &expression.binds).map(|&(shape, _)| shape);
        binds.chain(expression.is_none().then_some(control))
    }

    /// The controls' names, each once.
    pub fn names(&self) -> BTreeSet<&str> {
        self.controls().map(|(name, _)| name).collect()
    }

    /// The shapes that are no standard channel, which poses can use under their own names.
    pub fn own_channels(&self) -> impl Iterator<Item = Channel> {
        self.names().into_iter().map(Channel::from_name).filter(|channel| matches!(channel, Channel::Own(_)))
    }
}
