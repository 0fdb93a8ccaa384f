//! Binding channels to the shapes and bones of many kinds of rig.

mod bones;
mod names;
mod talking;
mod whole_turns;

use mouthpiece_runtime::engine::MeshPatterns;
use mouthpiece_runtime::engine::rig::{Binding, Bindings, Bone, Rig};

type Vector = [f32; 3];

pub const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Shapes between spaces, and bones between commas. Each bone after the second is a child of the second.
fn rig(shapes: &str, bones: &str) -> Rig {
    let mut rig = Rig::with_shapes(shapes.split_whitespace());
    for (at, name) in bones.split_terminator(", ").enumerate() {
        rig.bones.push(Bone::new(name, at.checked_sub(1).map(|before| before.min(1)), UNTURNED));
    }
    rig
}

fn bind(rig: Rig) -> Binding {
    bind_with(rig, "")
}

/// `keys` are those of a bindings file.
fn bind_with(rig: Rig, keys: &str) -> Binding {
    let comma = if keys.is_empty() { "" } else { "," };
    let bindings = Bindings::from_json(&format!(r#"{{ "version": 2 {comma} {keys} }}"#)).unwrap();
    Binding::new(rig.into(), &bindings, &MeshPatterns::default())
}

/// By the rotation matrix of a unit quaternion.
fn rotated([x, y, z, w]: [f32; 4], vector: Vector) -> Vector {
    let rows = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ];
    rows.map(|row| 2.0 * dot(row, vector))
}

fn dot(a: Vector, b: Vector) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
