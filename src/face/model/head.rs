//! Finding a model's head and mouth, by its bones, by its shapes, or else by its outline.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};

use super::{Model, Morph};

/// A vertex is part of a movement from this share of the largest step.
const MOVED: f32 = 0.35;
/// Fewer vertices than this in the middle of a face need not reach down to its chin.
const PROFILE_VERTICES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    pub centre: Vec3,
    pub radius: f32,
    /// The angle about +y from +z to where it looks.
    pub facing_rad: f32,
    /// Where its lips meet.
    pub mouth: Vec3,
    /// The joint that turns it.
    pub(super) joint: Option<usize>,
}

impl Default for Head {
    fn default() -> Self {
        Self { centre: Vec3::ZERO, radius: 1.0, facing_rad: 0.0, mouth: Vec3::ZERO, joint: None }
    }
}

/// What a file says about where its head is.
#[derive(Debug, Default)]
pub(crate) struct Landmarks {
    pub head_joint: Option<usize>,
    pub jaw_joint: Option<usize>,
    /// For each shape, whether it is bound to one of a face's channels.
    pub is_facial: Vec<bool>,
    /// For each shape, whether it opens the mouth.
    pub opens_mouth: Vec<bool>,
    /// The way that the format says models face.
    pub facing_rad: f32,
}

#[derive(Clone, Copy)]
struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::with)
    }

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn size(&self) -> Vec3 {
        self.max - self.min
    }

    fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    fn radius(&self) -> f32 {
        let size = self.size();
        (0.5 * size.y.max(0.8 * size.x.max(size.z))).max(1e-6)
    }
}

/// What the head's joint carries.
struct Skull {
    joint: Vec3,
    points: Vec<Vec3>,
    /// Long hair follows the head too, so this leaves out what lies below the joint.
    upper: Bounds,
}

impl Skull {
    fn find(model: &Model, joint: usize, whole: &Bounds) -> Option<Self> {
        let points = carried_by(model, joint);
        let joint = model.skeleton.joints[joint].pivot.w_axis.truncate();
        let upper = Bounds::of(points.iter().copied().filter(|point| point.y >= joint.y))?;
        // On a simple rig the whole body may hang from the joint that is called the head.
        let is_a_part = upper.size().y > 0.0 && points.len() < model.vertices.len();
        (is_a_part && upper.size().y < 0.9 * whole.size().y).then_some(Self { joint, points, upper })
    }

    /// Down to the chin: the lowest point in the middle of its front.
    fn bounds(&self, facing_rad: f32) -> Bounds {
        let to_own = Quat::from_rotation_y(-facing_rad);
        let height = self.upper.max.y - self.joint.y;
        let own = self.points.iter().map(|&point| to_own * (point - self.joint));
        let near = own.filter(|point| point.y > -1.2 * height);
        let heights_within = |half_width: f32| {
            let middle = near.clone().filter(|point| point.x.abs() < half_width * height);
            let front = middle.clone().map(|point| point.z).fold(0.0, f32::max);
            middle.filter(|point| point.z >= 0.4 * front).map(|point| point.y).collect::<Vec<_>>()
        };
        // Hair hangs at the sides, so the narrowest strip is best.
        let mut strips = [0.2, 0.6].into_iter().map(heights_within);
        let profile =
            strips.find(|strip| strip.len() >= PROFILE_VERTICES).unwrap_or_else(|| heights_within(2.0));
        let chin = profile.into_iter().fold(0.0, f32::min);
        let kept = self.points.iter().copied().filter(|point| point.y - self.joint.y >= chin - 0.01 * height);
        Bounds::of(kept).unwrap_or(self.upper)
    }
}

impl Head {
    pub(crate) fn find(model: &Model, landmarks: &Landmarks) -> Self {
        let Some(whole) = Bounds::of(points(model)) else { return Self::default() };
        let mut opening = moved_by(model, |shape| landmarks.opens_mouth[shape]);
        if let Some(jaw) = landmarks.jaw_joint
            && opening.is_empty()
        {
            opening = carried_by(model, jaw);
        }
        let jaw = Bounds::of(opening.iter().copied());
        let skull = landmarks.head_joint.and_then(|joint| Skull::find(model, joint, &whole));
        let rough = match &skull {
            Some(skull) => skull.upper,
            None => {
                let face = Bounds::of(moved_by(model, |shape| landmarks.is_facial[shape])).or(jaw);
                let face = face.or_else(|| Bounds::of(moved_by(model, |_| true)));
                face.and_then(|face| around(model, &face, &whole)).unwrap_or(whole)
            }
        };
        let facing_rad = jaw.and_then(|jaw| facing_of(&jaw, &rough)).unwrap_or(landmarks.facing_rad);
        let mut bounds = skull.map_or(rough, |skull| skull.bounds(facing_rad));
        if let Some(jaw) = jaw {
            bounds = bounds.with(jaw);
        }
        let mut head = Self {
            centre: bounds.centre(),
            radius: bounds.radius(),
            facing_rad,
            mouth: bounds.centre(),
            joint: landmarks.head_joint,
        };
        if opening.is_empty() {
            opening = head.unnamed_opening(model);
        }
        // A cartoon's open mouth may also lift its upper lip and its nose.
        let lowered = moved_towards(model, |shape| landmarks.opens_mouth[shape], |step| step.y < 0.0);
        let lower_lip = head.lower_lip(&lowered).or_else(|| head.lower_lip(&opening));
        head.mouth = lower_lip.unwrap_or_else(|| head.usual_mouth(&bounds));
        if let Some(joint) = head.joint {
            // A small face on a large head swings far when that turns.
            let lever = head.mouth.distance(model.skeleton.joints[joint].pivot.w_axis.truncate());
            head.radius = head.radius.max((0.4 * lever).min(3.0 * head.radius));
        }
        head
    }

    /// In radii from its centre, with +z to its front and +x to its left.
    fn own(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.facing_rad) * (point - self.centre) / self.radius
    }

    fn in_world(&self, own: Vec3) -> Vec3 {
        self.centre + Quat::from_rotation_y(self.facing_rad) * own * self.radius
    }

    /// What those shapes move that act only on the lower half of the head.
    fn unnamed_opening(&self, model: &Model) -> Vec<Vec3> {
        let mut shapes: Vec<_> = model.morphs.iter().map(|morph| morph.shape).collect();
        shapes.sort_unstable();
        shapes.dedup();
        // A few are enough, and a model may have thousands.
        let each = shapes.into_iter().take(64).map(|one| moved_by(model, |shape| shape == one));
        let is_low = |point: &Vec3| (-1.2..0.0).contains(&self.own(*point).y);
        each.filter(|moved| moved.iter().all(is_low)).flatten().collect()
    }

    /// The top of what opening the mouth moves, in the middle of its front.
    fn lower_lip(&self, opening: &[Vec3]) -> Option<Vec3> {
        let own = opening.iter().map(|&point| self.own(point));
        let all = Bounds::of(own.clone())?;
        let is_in_front = |point: &Vec3| point.z >= all.max.z - 0.12;
        let is_in_middle = |point: &Vec3| (point.x - all.centre().x).abs() <= 0.12;
        let front = own.filter(is_in_front);
        let lips = Bounds::of(front.clone().filter(is_in_middle)).or_else(|| Bounds::of(front))?;
        Some(self.in_world(Vec3::new(all.centre().x, lips.max.y, lips.max.z)))
    }

    /// A fifth of the way from the chin to the crown.
    fn usual_mouth(&self, bounds: &Bounds) -> Vec3 {
        let below = 0.3 * bounds.size().y / self.radius;
        self.in_world(Vec3::new(0.0, -below, 0.7))
    }
}

/// Not every model faces the way that its format says, but a mouth is always in front.
fn facing_of(jaw: &Bounds, head: &Bounds) -> Option<f32> {
    let out = (jaw.centre() - head.centre()) / head.radius();
    if out.x.abs() > (2.0 * out.z.abs()).max(0.25) {
        Some(FRAC_PI_2.copysign(out.x))
    } else if out.z.abs() > 0.25 {
        Some(if out.z > 0.0 { 0.0 } else { PI })
    } else {
        None
    }
}

/// The head that a face belongs to, if the model is much more than that.
fn around(model: &Model, face: &Bounds, whole: &Bounds) -> Option<Bounds> {
    // A beak or a muzzle makes a face long without making its head large.
    let reach = 1.1 * face.size().y.max(0.5 * face.size().max_element());
    let within = |reach: f32| {
        points(model).filter(move |&point| (point - face.centre()).abs().max_element() <= 1.01 * reach)
    };
    let to_top = whole.max.y - face.centre().y;
    let chin_y = face.min.y - 0.15 * (whole.max.y - face.min.y);
    if whole.max.y - chin_y < 0.75 * whole.size().y {
        // It tops a body or a bust, and may be no more than a mouth.
        let above_chin = Bounds::of(within(reach.max(to_top)).filter(|point| point.y >= chin_y))?;
        Some(Bounds { min: above_chin.min.with_y(chin_y), ..above_chin })
    } else if whole.size().max_element() >= 8.0 * reach {
        Bounds::of(within(reach))
    } else {
        None
    }
}

fn points(model: &Model) -> impl Iterator<Item = Vec3> {
    model.vertices.iter().map(|vertex| Vec3::from(vertex.position))
}

fn carried_by(model: &Model, joint: usize) -> Vec<Vec3> {
    let shares = model.skeleton.shares_of(joint, &model.vertices);
    points(model).zip(shares).filter(|&(_, share)| share > 0.5).map(|(point, _)| point).collect()
}

/// The vertices that some shapes move by a fair share of their largest step.
fn moved_by(model: &Model, is_wanted: impl Fn(usize) -> bool) -> Vec<Vec3> {
    moved_towards(model, is_wanted, |_| true)
}

/// Those of them whose step goes a certain way.
fn moved_towards(
    model: &Model,
    is_wanted: impl Fn(usize) -> bool,
    is_the_way: fn(Vec3) -> bool,
) -> Vec<Vec3> {
    let morphs = || model.morphs.iter().filter(|morph| is_wanted(morph.shape));
    let steps = |morph: &Morph| {
        let deltas = &model.deltas[morph.first_delta as usize..][..morph.vertices.len()];
        deltas.iter().map(|delta| Vec3::from(delta.position))
    };
    let mut largest = vec![0.0f32; morphs().map(|morph| morph.shape + 1).max().unwrap_or(0)];
    for morph in morphs() {
        largest[morph.shape] = steps(morph).map(Vec3::length_squared).fold(largest[morph.shape], f32::max);
    }
    let mut is_moved = vec![false; model.vertices.len()];
    for morph in morphs() {
        let least = MOVED * MOVED * largest[morph.shape];
        for (vertex, step) in morph.vertices.clone().zip(steps(morph)) {
            is_moved[vertex as usize] |= step.length_squared() > least && is_the_way(step);
        }
    }
    points(model).zip(is_moved).filter(|&(_, is_moved)| is_moved).map(|(point, _)| point).collect()
}
