//! What a host copies to its scene after an update.

use mouthpiece_runtime::engine::LipSync;
use mouthpiece_runtime::engine::rig::{BoneTurn, Rig};

type Quaternion = [f32; 4];
type Vector = [f32; 3];

const NO_TURN: Quaternion = [0.0, 0.0, 0.0, 1.0];
/// A scene may keep a transform as a matrix, and give it back this much changed.
const ROUNDING: f32 = 1e-5;

/// The weight of one shape: from 0 to 1, or from -1 where a signed channel moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ShapeWeight {
    /// Counted from 0 over all the face's meshes.
    pub shape: u32,
    /// What to set it to.
    pub weight: f32,
}

/// A shape or bone that is no longer driven is listed once more, at rest, so that it does not stick.
#[derive(Debug, Default)]
pub(crate) struct Posed {
    /// For each shape; NaN where nothing drives it.
    weights: Vec<f32>,
    was_driven: Vec<bool>,
    /// Setting such a shape would cost a host time, and show nothing.
    is_empty: Vec<bool>,
    pub shapes: Vec<ShapeWeight>,
    turns: Vec<Turned>,
    pub bones: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Turned {
    turn: Option<BoneTurn>,
    rotation: OnTop<4>,
    position: OnTop<3>,
}

/// The value that the scene last gave, and what was made of it.
#[derive(Clone, Debug, Default)]
struct OnTop<const N: usize>(Option<([f32; N], [f32; N])>);

impl<const N: usize> OnTop<N> {
    /// A value that is still the one from here was not animated since, and must not be changed twice.
    fn change(
        &mut self,
        value: [f32; N],
        is_same: fn([f32; N], [f32; N]) -> bool,
        change: impl FnOnce([f32; N]) -> [f32; N],
    ) -> [f32; N] {
        let animated = match self.0 {
            Some((animated, written)) if is_same(value, written) => animated,
            _ => value,
        };
        self.0.insert((animated, change(animated))).1
    }
}

impl Posed {
    pub fn new(rig: &Rig) -> Self {
        Self {
            weights: vec![f32::NAN; rig.shapes.len()],
            was_driven: vec![false; rig.shapes.len()],
            is_empty: rig.shapes.iter().map(|shape| shape.is_empty).collect(),
            shapes: Vec::with_capacity(rig.shapes.len()),
            turns: vec![Turned::default(); rig.bones.len()],
            bones: Vec::new(),
        }
    }

    pub fn follow(&mut self, lip_sync: &LipSync) {
        self.weights.fill(f32::NAN);
        lip_sync.write_to(&mut self.weights);
        self.shapes.clear();
        for ((shape, &weight), was_driven) in (0..).zip(&self.weights).zip(&mut self.was_driven) {
            let is_driven = !weight.is_nan() && !self.is_empty[shape as usize];
            if is_driven || *was_driven {
                self.shapes.push(ShapeWeight { shape, weight: if is_driven { weight } else { 0.0 } });
            }
            *was_driven = is_driven;
        }

        self.bones.retain(|&bone| self.turns[bone as usize].turn.take().is_some());
        for turn in lip_sync.bone_turns() {
            self.turns[turn.bone].turn = Some(*turn);
            if !self.bones.contains(&(turn.bone as u32)) {
                self.bones.push(turn.bone as u32);
            }
        }
    }

    /// `None` if there is no such bone.
    pub fn turn(&mut self, bone: usize, rotation: Quaternion) -> Option<Quaternion> {
        let turned = self.turns.get_mut(bone)?;
        let turn = turned.turn.map_or(NO_TURN, |turn| turn.turn);
        Some(turned.rotation.change(rotation, is_same_rotation, |animated| product(animated, turn)))
    }

    /// `None` if there is no such bone.
    pub fn shift(&mut self, bone: usize, position: Vector) -> Option<Vector> {
        let turned = self.turns.get_mut(bone)?;
        let shift = turned.turn.map_or([0.0; 3], |turn| turn.shift);
        let shifted = |animated: Vector| std::array::from_fn(|axis| animated[axis] + shift[axis]);
        Some(turned.position.change(position, are_alike, shifted))
    }
}

fn are_alike<const N: usize>(a: [f32; N], b: [f32; N]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < ROUNDING)
}

/// A quaternion and its negative are the same rotation.
fn is_same_rotation(a: Quaternion, b: Quaternion) -> bool {
    are_alike(a, b) || are_alike(a, b.map(|part| -part))
}

fn product([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}
