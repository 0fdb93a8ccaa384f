//! What a host copies to its scene after an update.

use mouthpiece_runtime::engine::LipSync;
use mouthpiece_runtime::engine::rig::Rig;

type Quaternion = [f32; 4];

const NO_TURN: Quaternion = [0.0, 0.0, 0.0, 1.0];
/// A scene may keep a rotation as a matrix, and give it back this much changed.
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
    turn: Option<Quaternion>,
    /// The rotation that the scene last gave the bone, and what was made of it.
    written: Option<(Quaternion, Quaternion)>,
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
            self.turns[turn.bone].turn = Some(turn.turn);
            if !self.bones.contains(&(turn.bone as u32)) {
                self.bones.push(turn.bone as u32);
            }
        }
    }

    /// `None` if there is no such bone.
    pub fn turn(&mut self, bone: usize, rotation: Quaternion) -> Option<Quaternion> {
        let turned = self.turns.get_mut(bone)?;
        // A rotation that is still the one from here was not animated since, and must not be turned twice.
        let animated = match turned.written {
            Some((animated, written)) if are_alike(rotation, written) => animated,
            _ => rotation,
        };
        let written = product(animated, turned.turn.unwrap_or(NO_TURN));
        turned.written = Some((animated, written));
        Some(written)
    }
}

/// A quaternion and its negative are the same rotation.
fn are_alike(a: Quaternion, b: Quaternion) -> bool {
    [1.0, -1.0].iter().any(|sign| a.iter().zip(b).all(|(a, b)| (a - sign * b).abs() < ROUNDING))
}

fn product([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}
