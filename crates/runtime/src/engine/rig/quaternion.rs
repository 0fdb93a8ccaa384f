//! The little algebra that turning bones takes. It holds in right-handed and left-handed axes alike.

use std::ops::Mul;

pub(super) type Vector = [f32; 3];

pub(super) fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn sum(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

pub(super) fn scaled(vector: Vector, factor: f32) -> Vector {
    vector.map(|part| part * factor)
}

pub(super) fn difference(a: Vector, b: Vector) -> Vector {
    sum(a, scaled(b, -1.0))
}

/// A rotation, as x, y, z, w.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quaternion(pub [f32; 4]);

impl Quaternion {
    pub const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// Numbers that describe no rotation count as none.
    pub fn normalised(parts: [f32; 4]) -> Self {
        let length = parts.iter().map(|part| part * part).sum::<f32>().sqrt();
        if length.is_normal() { Self(parts.map(|part| part / length)) } else { Self::IDENTITY }
    }

    fn vector(self) -> Vector {
        [self.0[0], self.0[1], self.0[2]]
    }

    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    pub fn rotate(self, vector: Vector) -> Vector {
        let twice = scaled(cross(self.vector(), vector), 2.0);
        sum(vector, sum(scaled(twice, self.0[3]), cross(self.vector(), twice)))
    }
}

impl Mul for Quaternion {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mixed = sum(scaled(other.vector(), self.0[3]), scaled(self.vector(), other.0[3]));
        let [x, y, z] = sum(mixed, cross(self.vector(), other.vector()));
        Self([x, y, z, self.0[3] * other.0[3] - dot(self.vector(), other.vector())])
    }
}
