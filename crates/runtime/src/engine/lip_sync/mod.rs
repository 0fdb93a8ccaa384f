//! The one player: turns, batches of events and a playback position in, a face's weights out.

mod bound_face;
mod easing;
mod playhead;
mod transition;
mod turns;

use std::sync::Arc;

use super::acting::Carry;
use super::clock::ClockSmoother;
use super::compiled::CompiledPreset;
use super::evaluator::Evaluator;
use super::inputs::Inputs;
use super::layer::Layer;
use super::preset::{Preset, PresetError};
use super::readouts::Readouts;
use super::rig::{Binding, Bindings, BoneTurn, Rig};
use super::sources::expressed::Expressing;
use crate::channel::{Arkit, Channel};
use crate::track::Track;
use bound_face::BoundFace;
use transition::Transition;

/// The moment of a turn that shows until its first position is known.
const BEFORE_THE_START_S: f64 = -1.0;

/// One character's player.
///
/// It shows exactly what the studio shows at the same position. Only when the events under the
/// playhead change, as in an interruption, does it take 150 ms to get there, and the head about a second.
/// Before, between and after turns, the face idles on the host's time. Updating and writing never
/// allocate, and feeding does only when it first names a rig's own channel.
#[derive(Clone, Debug)]
pub struct LipSync {
    /// When off, the pose is evaluated but [`Self::write_to`] writes nothing.
    pub apply_to_face: bool,
    /// How far the host's reported position runs ahead of its mixer. It is 0 unless the host sets it;
    /// the preset's lead trim describes another player, and is not used.
    pub lead_ms: f64,
    /// The host's output latency, for presets that compensate it.
    pub output_latency_ms: f64,
    inputs: Inputs,
    evaluator: Evaluator,
    sample_rate: u32,
    clock: ClockSmoother,
    /// The host's time at the last update.
    now_s: Option<f64>,
    /// The audible position, once there is one in this turn.
    position_s: Option<f64>,
    is_paused: bool,
    has_ended: bool,
    transition: Transition,
    /// How long the position has stood still after the last event.
    stalled_s: f64,
    /// How far the acting has gone on without the audio.
    idled_s: f64,
    carry: Carry,
    expressing: Option<Expressing>,
    face: Option<BoundFace>,
}

impl LipSync {
    /// Fails if a value of the preset is out of range.
    pub fn new(preset: Preset) -> Result<Self, PresetError> {
        Ok(Self::sharing(&CompiledPreset::new(preset)?))
    }

    /// A player that shares its preset with others.
    pub fn sharing(preset: &CompiledPreset) -> Self {
        let track = Track::default();
        let inputs = Inputs::default();
        Self {
            apply_to_face: true,
            lead_ms: 0.0,
            output_latency_ms: 0.0,
            evaluator: Evaluator::sharing(&track, preset, &inputs),
            inputs,
            sample_rate: track.sample_rate(),
            clock: ClockSmoother::default(),
            now_s: None,
            position_s: None,
            is_paused: false,
            has_ended: false,
            transition: Transition::default(),
            stalled_s: 0.0,
            idled_s: 0.0,
            carry: Carry::default(),
            expressing: None,
            face: None,
        }
    }

    /// Names the face's shapes, in the order of the weights given to [`Self::write_to`], and binds
    /// them by those names. Call it again after swapping the face.
    pub fn bind_face<'a>(&mut self, shape_names: impl IntoIterator<Item = &'a str>) {
        let rig = Rig::with_shapes(shape_names).into();
        self.bind(Binding::new(rig, &Bindings::default(), &self.preset().mesh_patterns()));
    }

    /// As [`Self::bind_face`], for a rig with several meshes or with bindings that were saved in the
    /// studio. Characters with the same face can share one binding.
    pub fn bind(&mut self, binding: impl Into<Arc<Binding>>) {
        self.face = Some(BoundFace::new(binding.into(), &self.evaluator));
        self.drive_face();
    }

    /// The preset that it plays.
    pub fn preset(&self) -> &Preset {
        self.evaluator.preset().preset()
    }

    /// The change shows at once. A refused preset changes nothing.
    pub fn set_preset(&mut self, preset: Preset) -> Result<(), PresetError> {
        self.share_preset(&CompiledPreset::new(preset)?);
        Ok(())
    }

    /// As [`Self::set_preset`], with a preset that is already compiled.
    pub fn share_preset(&mut self, preset: &CompiledPreset) {
        self.evaluator.restage(preset, &self.inputs, self.expressing.as_ref());
        self.rebind();
        self.show();
    }

    /// Shows an expression over whatever emotion the lines have, until the next call. It fades in on the
    /// host's time, also between turns, and colours the acting. A strength of 0 fades back to the lines' own
    /// emotion. Returns false, changing nothing, if the name is neither built in nor one of the preset's.
    pub fn express(&mut self, name: &str, strength: f32, fade_s: f64) -> bool {
        let Some(pose) = self.preset().expression(name).and_then(|found| self.preset().pose_of(found)) else {
            return false;
        };
        let strength = if strength.is_nan() { 0.0 } else { strength.clamp(0.0, 1.0) };
        self.expressing = Some(self.expressing.take().unwrap_or_default().towards(&pose, strength, fade_s));
        self.act_on(Self::restage);
        self.show();
        true
    }

    /// Chooses another take of the acting. Give each character of a crowd its own, or they idle in step.
    /// [`Self::set_inputs`] and [`Self::play_line`] replace it with the line's.
    pub fn set_seed(&mut self, seed: u32) {
        self.inputs.acting.seed = seed;
        self.act_on(Self::restage);
        self.show();
    }

    /// Sets the layers, cues, acting, hand keys and timing. For values that change every frame, use [`Self::feed`].
    pub fn set_inputs(&mut self, inputs: Inputs) {
        self.inputs = inputs;
        self.share_preset(&self.evaluator.preset().clone());
    }

    /// As [`Evaluator::feed`]. It shows from the next update.
    pub fn feed(&mut self, layer: Layer, channel: &Channel, value: f32) {
        let channel_count = self.evaluator.channels().len();
        self.evaluator.feed(layer, channel, value);
        if self.evaluator.channels().len() > channel_count {
            self.rebind();
            self.drive_face();
        }
    }

    /// As [`Self::feed`], for all the ARKit channels.
    pub fn feed_layer(&mut self, layer: Layer, arkit: &[f32; Arkit::COUNT]) {
        self.evaluator.feed_layer(layer, arkit);
    }

    /// For the last frame, its channels and the explanation of any value.
    pub fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// Writes the shapes that are driven, and leaves the others alone. One that a new preset or new inputs no
    /// longer drive is written at rest through the next update, and so is a bone.
    pub fn write_to(&self, weights: &mut [f32]) {
        if let Some(face) = &self.face
            && self.apply_to_face
        {
            face.driver.write_to(weights);
        }
    }

    /// The bones that are driven, as the last update turned them. There are none while [`Self::apply_to_face`] is off.
    pub fn bone_turns(&self) -> &[BoneTurn] {
        match &self.face {
            Some(face) if self.apply_to_face => face.driver.last_turns(),
            _ => &[],
        }
    }

    /// The live figures for a debug display.
    pub fn readouts(&self) -> Readouts {
        let latency_ms = self.preset().clock.latency_subtracted_ms(self.output_latency_ms);
        match &self.face {
            Some(face) => {
                Readouts::of_rig(&self.evaluator, &face.binding, &face.driver, self.apply_to_face, latency_ms)
            }
            None => Readouts::new(&self.evaluator, |_| false, self.apply_to_face, latency_ms),
        }
    }

    /// Why the mouth is not moving, if the cause is in how this was set up.
    pub fn setup_problem(&self) -> Option<&'static str> {
        if self.face.as_ref().is_none_or(|face| face.driver.moving_counts() == (0, 0)) {
            Some("no shape of the face is bound: call bind_face with ARKit or viseme names")
        } else if !self.evaluator.has_events() && self.position_s > Some(0.0) {
            Some("audio is playing but no visemes have arrived: check that the voice emits them")
        } else {
            None
        }
    }

    /// Takes up changed inputs. What the old ones drove comes to rest, and is not left where it was.
    fn restage(&mut self) {
        let preset = self.evaluator.preset().clone();
        let old = self.evaluator.restage(&preset, &self.inputs, self.expressing.as_ref());
        self.evaluator.keep_driving(&old);
        self.rebind();
    }

    fn rebind(&mut self) {
        if let Some(face) = &mut self.face {
            face.rebind(&self.evaluator);
        }
    }

    fn evaluate(&mut self) {
        let mut bearing = self.evaluator.bearing(self.acting_s());
        self.carry.add_to(&mut bearing);
        let expressed = self.expressing.as_ref().map_or(0.0, Expressing::share);
        self.evaluator.acted_at(self.position_s.unwrap_or(BEFORE_THE_START_S), bearing, expressed);
    }

    fn show(&mut self) {
        self.evaluate();
        if self.transition.is_running() {
            self.evaluator.amend(|frame| self.transition.apply(frame));
        }
        self.drive_face();
    }

    fn drive_face(&mut self) {
        if let Some(face) = &mut self.face {
            face.drive(&self.evaluator);
        }
    }
}
