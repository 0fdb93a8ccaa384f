//! A character's shapes and bones, as its host finds them in a scene.

use mouthpiece_runtime::engine::rig::{
    Axes, Bone, Bounds, EXPRESSION_PREFIX, Expression, MAX_SHAPES, Override, Rig, Shape,
};

use crate::Error;

/// VRM's expressions that others can override: the vowels, the blinks and the gaze.
const OVERRIDDEN_GROUPS: [&[&str]; 3] = [
    &["aa", "ih", "ou", "ee", "oh"],
    &["blink", "blinkLeft", "blinkRight"],
    &["lookUp", "lookDown", "lookLeft", "lookRight"],
];

/// Shapes and bones are each counted from 0, in the order in which they are added.
#[derive(Clone, Debug, Default)]
pub struct Face {
    rig: Rig,
}

impl Face {
    /// `axes` are the character's directions in the space of its topmost bones.
    pub fn new(axes: Axes) -> Self {
        Self { rig: Rig { axes, ..Rig::default() } }
    }

    /// The shapes that follow are this mesh's. `path` is its ancestors' names and its own, between slashes.
    pub fn add_mesh(&mut self, path: &str) {
        let name = path.rsplit('/').next().unwrap_or_default();
        self.rig.add_mesh(path.into(), vec![name.into()], self.rig.meshes.len(), []);
    }

    /// An empty shape is one that moves no vertex.
    pub fn add_shape(&mut self, name: &str, is_empty: bool) -> Result<(), Error> {
        let rig = &mut self.rig;
        let mesh = rig.meshes.len().checked_sub(1).ok_or(Error::OutOfOrder("a shape needs a mesh first"))?;
        if rig.shapes.len() == MAX_SHAPES {
            return Err(Error::invalid("the face", "it has more than 65,536 shapes"));
        }
        rig.shapes.push(Shape { name: name.into(), mesh, rest: 0.0, is_empty });
        rig.meshes[mesh].shapes.end = rig.shapes.len();
        Ok(())
    }

    /// Adds a mesh's vertices at rest, or the corners of a box around them, in the space of the topmost bones.
    /// A model that has no head or neck bone needs them to turn. `is_last_mesh` says that they belong to the
    /// mesh that was added last, and not to one without shapes.
    pub fn add_points(&mut self, points: &[[f32; 3]], is_last_mesh: bool) -> Result<(), Error> {
        if !points.as_flattened().iter().all(|part| part.is_finite()) {
            return Err(Error::invalid("a mesh's points", "a number is not finite"));
        }
        let widen = |bounds: &mut Option<Bounds>| {
            let corners = bounds.iter().flat_map(|bounds| [bounds.min, bounds.max]);
            *bounds = Bounds::of(corners.chain(points.iter().copied()));
        };
        if is_last_mesh {
            widen(&mut self.rig.meshes.last_mut().ok_or(Error::OutOfOrder("no mesh has been added"))?.bounds);
        }
        widen(&mut self.rig.bounds);
        Ok(())
    }

    /// Its parent must have been added.
    pub fn add_bone(&mut self, bone: Bone) -> Result<(), Error> {
        let subject = format!("the bone `{}`", bone.name);
        if bone.parent.is_some_and(|parent| parent >= self.rig.bones.len()) {
            return Err(Error::invalid(&subject, "its parent must be added before it"));
        }
        let length: f32 = bone.rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        if !length.is_normal() || !bone.position.iter().all(|part| part.is_finite()) {
            return Err(Error::invalid(&subject, "its rotation is 0, or a number is not finite"));
        }
        self.rig.bones.push(Bone { rotation: bone.rotation.map(|part| part / length), ..bone });
        Ok(())
    }

    /// A VRM expression, by its VRM 1.0 name. `binds` are shapes and their weights, and `overrides` is
    /// what it does to the vowels, the blinks and the gaze.
    pub fn add_expression(
        &mut self,
        name: &str,
        binds: Vec<(usize, f32)>,
        is_binary: bool,
        overrides: [Override; 3],
    ) -> Result<(), Error> {
        let fits = |&(shape, weight): &(usize, f32)| shape < self.rig.shapes.len() && weight.is_finite();
        if binds.is_empty() || !binds.iter().all(fits) {
            let cause = "it needs at least one shape that has been added, with a finite weight";
            return Err(Error::invalid(&format!("the expression `{name}`"), cause));
        }
        self.rig.expressions.push(Expression {
            name: format!("{EXPRESSION_PREFIX}{name}"),
            binds,
            is_binary,
            group: OVERRIDDEN_GROUPS.iter().position(|group| group.contains(&name)),
            overrides,
        });
        Ok(())
    }

    pub(crate) fn rig(&self) -> &Rig {
        &self.rig
    }
}
