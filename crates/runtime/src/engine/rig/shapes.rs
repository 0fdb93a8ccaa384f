//! What there is to move on a 3D face.

use std::collections::BTreeSet;
use std::ops::Range;

use super::expressions::Expression;
use super::skeleton::{Axes, Bone};
use crate::channel::Channel;

/// The most shapes that a face's file may have.
pub const MAX_SHAPES: usize = 65_536;
/// Deeper than any skeleton.
const MAX_BONE_DEPTH: usize = 512;

/// A 3D face's shapes and bones.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Only those that have shapes.
    pub meshes: Vec<Mesh>,
    /// Every mesh's morph targets, mesh after mesh. Weights are listed in this order.
    pub shapes: Vec<Shape>,
    /// A VRM model's.
    pub expressions: Vec<Expression>,
    /// In any order, with all that lies above them in the character. A glTF file's are its nodes.
    pub bones: Vec<Bone>,
    /// Which way it stands, unless its bones show that it faces another way.
    pub axes: Axes,
    /// Around all its meshes, also those that have no shapes. It serves where [`Mesh::bounds`] do not.
    pub bounds: Option<Bounds>,
}

/// A box around something at rest, in the space of a rig's topmost bones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest x, y and z.
    pub min: [f32; 3],
    /// Its highest.
    pub max: [f32; 3],
}

impl Bounds {
    /// The smallest box that holds some points, if there are any.
    pub fn of(points: impl IntoIterator<Item = [f32; 3]>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(|all, next| Self {
            min: std::array::from_fn(|axis| all.min[axis].min(next.min[axis])),
            max: std::array::from_fn(|axis| all.max[axis].max(next.max[axis])),
        })
    }
}

/// A part of a face that has shapes, such as the head or the teeth.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// The names of its node's ancestors and its own, between slashes.
    pub path: String,
    /// The names that the profile's mesh patterns are tried on.
    pub names: Vec<String>,
    /// Its index among a glTF file's nodes.
    pub node: usize,
    /// Indices into [`Rig::shapes`].
    pub shapes: Range<usize>,
    /// They say where the neck is on a model that has no bone for it.
    pub bounds: Option<Bounds>,
}

/// A morph target.
#[derive(Clone, Debug)]
pub struct Shape {
    /// As its author spelled it.
    pub name: String,
    /// An index into [`Rig::meshes`].
    pub mesh: usize,
    /// The weight that it has when nothing drives it.
    pub rest: f32,
    /// Converters add shapes that have the right name and move nothing.
    pub is_empty: bool,
}

impl Rig {
    /// One mesh with these shapes, all at rest at 0.
    pub fn with_shapes<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rig = Self::default();
        rig.add_mesh(String::new(), Vec::new(), 0, names.into_iter().map(|name| (name.to_owned(), 0.0)));
        rig
    }

    /// Each of its shapes comes as a name and a rest weight. The other arguments are those of [`Mesh`].
    pub fn add_mesh(
        &mut self,
        path: String,
        names: Vec<String>,
        node: usize,
        shapes: impl IntoIterator<Item = (String, f32)>,
    ) {
        let first = self.shapes.len();
        let mesh = self.meshes.len();
        self.shapes.extend(shapes.into_iter().map(|(name, rest)| Shape {
            name,
            mesh,
            rest,
            is_empty: false,
        }));
        self.meshes.push(Mesh { path, names, node, shapes: first..self.shapes.len(), bounds: None });
    }

    /// All that a channel can be bound to, each with its name and mesh: the shapes, then the expressions.
    pub fn controls(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let expressions = self.expressions.iter().map(|expression| {
            (&*expression.name, expression.binds.first().map(|&(shape, _)| self.shapes[shape].mesh))
        });
        self.shapes.iter().map(|shape| (&*shape.name, Some(shape.mesh))).chain(expressions)
    }

    /// The name of one of [`Self::controls`].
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

    /// A bone, then its ancestors. A parent that does not exist ends them, and so does a loop.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        let parent = |&bone: &usize| self.bones[bone].parent.filter(|&parent| parent < self.bones.len());
        std::iter::successors(Some(bone), parent).take(self.bones.len().min(MAX_BONE_DEPTH))
    }

    /// The names of a bone's ancestors and its own, between slashes. Empty names are left out.
    pub fn bone_path(&self, bone: usize) -> String {
        let names = self.lineage(bone).map(|bone| self.bones[bone].name.as_str());
        let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        names.reverse();
        names.join("/")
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
