//! Acting: puts the moment's bearing on the channels of the parts that are on.

use std::sync::Arc;

use super::{Moment, Source};
use crate::channel::Arkit::{self, *};
use crate::channel::{Channel, Rotation, Side, Turn};
use crate::engine::acting::{Bearing, Control};
use crate::engine::channels::Channels;
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::preset::ActingSettings;
use crate::engine::preset::profile::{Profile, RegionConfig};

const BROWS: [Arkit; 5] = [BrowDownLeft, BrowDownRight, BrowInnerUp, BrowOuterUpLeft, BrowOuterUpRight];
/// What swells and eases with the brows, where an expression has it.
const AROUND_THE_EYES: [Arkit; 6] =
    [EyeWideLeft, EyeWideRight, EyeSquintLeft, EyeSquintRight, NoseSneerLeft, NoseSneerRight];

struct Acting {
    amounts: ActingSettings,
    /// The regions of the lids, the brows and the head.
    regions: [RegionConfig; 3],
}

pub(in crate::engine) fn source(
    amounts: &ActingSettings,
    profile: &Profile,
    channels: &mut Channels,
) -> Arc<dyn Source> {
    let mut drive = |amount: f64, driven: &[Channel]| {
        if amount > 0.0 {
            for channel in driven {
                channels.drive(channel);
            }
        }
    };
    drive(amounts.blinks, &[EyeBlinkLeft, EyeBlinkRight].map(Channel::from));
    for side in Side::BOTH {
        drive(amounts.gaze, &side.look_shapes().map(Channel::from));
        drive(amounts.gaze, &side.eye_rotations().map(Channel::from)[..2]);
    }
    drive(amounts.brows, &BROWS.map(Channel::from));
    drive(amounts.nods + amounts.head, &[Rotation::HeadPitch.into()]);
    drive(amounts.head, &[Rotation::HeadYaw, Rotation::HeadRoll].map(Channel::from));
    drive(amounts.breath, &[JawOpen.into()]);
    drive(amounts.asymmetry, &[MouthLeft, MouthRight].map(Channel::from));
    let regions = [EyeBlinkLeft as usize, BrowInnerUp as usize, Rotation::HeadYaw.index()]
        .map(|index| profile.regions[channels.region(index)].clone());
    Arc::new(Acting { amounts: amounts.clone(), regions })
}

impl Source for Acting {
    fn name(&self) -> &'static str {
        "Acting"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        let Some(layers) = layers.first_chunk_mut() else { return };
        let mut face = Face(layers);
        let bearing = &moment.bearing;
        let [lid_weight, brow_weight, head_weight] =
            self.regions.each_ref().map(|region| region.acting_weight(moment.speech_factor));
        if self.amounts.brows > 0.0 {
            face.move_brows(bearing, brow_weight);
        }
        if self.amounts.blinks > 0.0 {
            face.blink(bearing[Control::Lids].clamp(0.0, 1.0), lid_weight);
        }
        if self.amounts.gaze > 0.0 {
            let against_head = bearing[Control::HoldsTarget] * head_weight;
            face.look(
                bearing[Control::GazeLeft] - against_head * bearing[Control::HeadLeft],
                bearing[Control::GazeUp] - against_head * bearing[Control::HeadUp],
            );
        }
        face.turn(Rotation::HeadYaw, bearing[Control::HeadLeft]);
        face.turn(Rotation::HeadPitch, bearing[Control::HeadUp]);
        face.turn(Rotation::HeadRoll, bearing[Control::HeadTilt]);
        face.set(JawOpen, 0.06 * bearing[Control::Breath]);
        face.set(MouthLeft, bearing[Control::MouthLeft]);
        face.set(MouthRight, -bearing[Control::MouthLeft]);
    }
}

struct Face<'a>(&'a mut [PerLayer<f32>; Channel::BUILT_IN_COUNT]);

impl Face<'_> {
    fn set(&mut self, shape: Arkit, weight: f32) {
        self.0[shape as usize][Layer::Acting] = weight.clamp(0.0, 1.0);
    }

    fn turn(&mut self, rotation: Rotation, degrees: f32) {
        self.0[rotation.index()][Layer::Acting] = degrees;
    }

    fn emotion(&mut self, shape: Arkit) -> &mut f32 {
        &mut self.0[shape as usize][Layer::Emotion]
    }

    /// An expression that has raised or lowered a brow leaves it less room.
    fn move_brows(&mut self, bearing: &Bearing, region_weight: f32) {
        let swell = (1.0 + bearing[Control::Swell] * region_weight).max(0.0);
        for shape in BROWS.into_iter().chain(AROUND_THE_EYES) {
            let emotion = self.emotion(shape);
            *emotion = (*emotion * swell).min(emotion.max(1.0));
        }
        let lift = bearing[Control::Brows];
        let skew = bearing[Control::BrowSkew];
        let weights = [-0.4 * lift, -0.4 * lift, 0.36 * lift, 0.46 * (lift + skew), 0.46 * (lift - skew)];
        for (shape, weight) in BROWS.into_iter().zip(weights) {
            let room = (1.0 - *self.emotion(shape)).max(0.0);
            self.set(shape, weight * room);
        }
    }

    /// Wide eyes would stay open through a blink, and squinting lids would pass through each other.
    fn blink(&mut self, closure: f32, region_weight: f32) {
        for shape in [EyeWideLeft, EyeWideRight, EyeSquintLeft, EyeSquintRight, EyeBlinkLeft, EyeBlinkRight] {
            *self.emotion(shape) *= 1.0 - closure * region_weight;
        }
        self.set(EyeBlinkLeft, closure);
        self.set(EyeBlinkRight, closure);
    }

    fn look(&mut self, left_deg: f32, up_deg: f32) {
        let [left, up] = [left_deg, up_deg].map(|degrees| (degrees / Turn::FULL_LOOK_DEG).clamp(-1.0, 1.0));
        for side in Side::BOTH {
            for (shape, weight) in side.look_shapes().into_iter().zip([left, -left, up, -up]) {
                self.set(shape, weight);
            }
            let [yaw, pitch, _] = side.eye_rotations();
            self.turn(yaw, -left * Turn::FULL_LOOK_DEG);
            self.turn(pitch, -up * Turn::FULL_LOOK_DEG);
        }
    }
}

/// Turns the eyes by what an expression did to their shapes, so that eyes with bones and eyes with
/// shapes look the same way. An angle that another layer gives is left as it is.
pub(in crate::engine) fn turn_eyes_with_their_shapes(values: &mut [f32], layers: &[PerLayer<f32>]) {
    for side in Side::BOTH {
        let look = Turn::of_look_shapes(values, side);
        let [yaw, pitch, _] = side.eye_rotations().map(Rotation::index);
        for (index, degrees) in [(yaw, look.left_deg), (pitch, look.up_deg)] {
            if layers[index][Layer::Emotion] == 0.0 && layers[index][Layer::Custom] == 0.0 {
                values[index] = 0.0 - degrees;
            }
        }
    }
}
