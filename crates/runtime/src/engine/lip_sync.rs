//! The one player: turns, batches of events and a playback position in, a face's weights out.

use std::sync::Arc;

use super::acting::{Carry, Course};
use super::clock::ClockSmoother;
use super::compiled::CompiledPreset;
use super::evaluator::Evaluator;
use super::frame::Frame;
use super::inputs::Inputs;
use super::layer::Layer;
use super::preset::{Preset, PresetError};
use super::readouts::Readouts;
use super::rig::{Binding, Bindings, BoneTurn, Driver, Rig};
use super::sources::expressed::Expressing;
use super::transition::{self, Transition};
use crate::channel::{Arkit, Channel};
use crate::track::{Event, MAX_SECONDS, Track, TrackError, Viseme};

/// The moment of a turn that shows until its first position is known.
const BEFORE_THE_START_S: f64 = -1.0;
/// A position that stands still for longer is no mere step of the audio buffer.
const STALL_S: f64 = 0.1;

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

#[derive(Clone, Debug)]
struct BoundFace {
    binding: Arc<Binding>,
    driver: Driver,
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
        let binding = binding.into();
        self.face = Some(BoundFace { driver: binding.driver(&self.evaluator), binding });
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

    /// Clears the track and the clock for new audio, whose samples count from 0.
    pub fn begin_turn(&mut self, sample_rate: u32) -> Result<(), TrackError> {
        self.play(&Track::new(sample_rate, Vec::new())?);
        Ok(())
    }

    /// Begins a turn whose events are all known, such as a recorded line.
    pub fn play(&mut self, track: &Track) {
        self.smoothly(|player| player.start(track));
    }

    /// As [`Self::play`], with the line's own layers, cues, acting, hand keys and timing.
    pub fn play_line(&mut self, track: &Track, inputs: Inputs) {
        self.smoothly(|player| {
            player.inputs = inputs;
            player.restage();
            player.start(track);
        });
    }

    fn start(&mut self, track: &Track) {
        self.evaluator.set_track(track);
        self.evaluator.set_listening(false);
        self.sample_rate = track.sample_rate();
        self.is_paused = false;
        self.has_ended = false;
        self.reset_clock();
    }

    /// Adds a sentence's events. Returns how many milliseconds ahead of playback the first of them
    /// arrived (negative is late), if playback has started. A turn that has ended takes no more.
    pub fn add_events(&mut self, batch: Vec<Event>) -> Result<Option<f64>, TrackError> {
        if self.has_ended {
            return Ok(None);
        }
        self.smoothly(|player| player.evaluator.add_events(&batch).map(|()| player.stop_idling()))?;
        let first_s = batch.iter().map(|event| event.sample).min().map(|sample| self.seconds(sample));
        let ahead_ms =
            |(first_s, position_s)| (self.inputs.timing.audio_seconds(first_s) - position_s) * 1000.0;
        Ok(first_s.zip(self.position_s).map(ahead_ms))
    }

    /// For events that are due already. The face takes `catch_up_s` to get to where they put it.
    pub(super) fn add_events_within(&mut self, batch: &[Event], catch_up_s: f64) -> Result<(), TrackError> {
        if self.has_ended {
            return Ok(());
        }
        self.smoothly_within(catch_up_s, |player| {
            player.evaluator.add_events(batch).map(|()| player.listen(batch))
        })
    }

    /// Replaces the events from a sample on, as a listener does when it has heard more.
    pub fn revise_events(&mut self, from_sample: u64, batch: &[Event]) -> Result<(), TrackError> {
        if self.has_ended {
            return Ok(());
        }
        self.smoothly(|player| {
            player.evaluator.revise_events(from_sample, batch).map(|()| player.listen(batch))
        })
    }

    /// A listener's last phrase may go on, so the acting must not lead up to its end.
    fn listen(&mut self, batch: &[Event]) {
        self.evaluator.set_listening(true);
        if batch.iter().any(|event| !event.is_rest()) {
            self.stop_idling();
        }
    }

    /// The host has played its last sample. What its lead and latency still hold is spoken, and then
    /// the mouth comes to rest. Until the next turn, reported positions are not used.
    pub fn end_turn(&mut self) {
        self.end_after(self.correction_s().max(0.0));
    }

    /// As [`Self::end_turn`], for a sound that was cut off at once.
    pub fn interrupt(&mut self) {
        self.end_after(0.0);
    }

    /// Fades out the turn, with its line's layers, cues and keys, which would outlast an interruption. The face
    /// then idles as before the first turn.
    pub fn drop_line(&mut self, fade_s: f64) {
        let silence = Track::new(self.sample_rate, Vec::new()).unwrap_or_default();
        self.smoothly_within(fade_s, |player| {
            let seed = std::mem::take(&mut player.inputs).acting.seed;
            player.inputs.acting.seed = seed;
            player.restage();
            player.start(&silence);
        });
    }

    fn end_after(&mut self, delay_s: f64) {
        let end_s = self.position_s.map_or(0.0, |at_s| self.inputs.timing.track_seconds(at_s + delay_s));
        let end_sample = (end_s.min(MAX_SECONDS as f64) * f64::from(self.sample_rate)) as u64;
        if self.revise_events(end_sample, &[Event::new(end_sample, Viseme::Sil, 1.0)]).is_err() {
            // A full track has no room for the rest.
            self.smoothly(|player| player.evaluator.set_track(&Track::default()));
        }
        self.is_paused = false;
        self.has_ended = true;
    }

    /// While paused the face holds still, whatever position is reported. Fed layers go on.
    pub fn set_paused(&mut self, is_paused: bool) {
        if self.is_paused != is_paused {
            self.is_paused = is_paused;
            self.clock.forget_readings();
        }
    }

    /// Jumps to a position as the host would report it, also while paused.
    pub fn seek(&mut self, samples_played: u64) {
        self.clock.reset();
        self.position_s = Some(self.seconds(samples_played) - self.correction_s());
        self.transition.finish();
        self.carry = Carry::default();
        self.stop_idling();
        self.show();
    }

    /// Forgets the position. Call it when the character is disabled.
    pub fn reset_clock(&mut self) {
        self.clock.reset();
        self.position_s = None;
        self.stop_idling();
    }

    /// Evaluates the face, given the host's time and the samples that its audio engine reports as played.
    pub fn update(&mut self, now_s: f64, samples_played: u64) -> &Frame {
        let before_s = self.position_s;
        if self.follows_the_host() {
            let reported_s = self.seconds(samples_played);
            let smoothed_s = self.clock.smooth(&self.evaluator.preset().preset().clock, now_s, reported_s);
            self.position_s = Some(smoothed_s - self.correction_s());
        }
        self.advance(now_s, before_s)
    }

    /// As [`Self::update`], for a host that knows exactly what is audible. Nothing is smoothed or taken off.
    pub fn update_at(&mut self, now_s: f64, audible_s: f64) -> &Frame {
        let before_s = self.position_s;
        if self.follows_the_host() {
            self.position_s = Some(audible_s);
        }
        self.advance(now_s, before_s)
    }

    /// The audible position in this turn, once there is one.
    pub fn position_s(&self) -> Option<f64> {
        self.position_s
    }

    /// For the last frame, its channels and the explanation of any value.
    pub fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// Writes the shapes that are driven, and leaves the others alone.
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

    fn seconds(&self, samples: u64) -> f64 {
        samples as f64 / f64::from(self.sample_rate)
    }

    /// How far a reported position is ahead of the audible one.
    fn correction_s(&self) -> f64 {
        (self.lead_ms + self.preset().clock.latency_subtracted_ms(self.output_latency_ms)) / 1000.0
    }

    fn follows_the_host(&self) -> bool {
        !self.is_paused && !self.has_ended
    }

    fn advance(&mut self, now_s: f64, position_before_s: Option<f64>) -> &Frame {
        let elapsed_s = self.now_s.replace(now_s).map_or(0.0, |before_s| (now_s - before_s).max(0.0));
        // After the end there is no audio to follow, and the face settles on the host's time.
        if let Some(position_s) = &mut self.position_s
            && self.has_ended
            && !self.is_paused
        {
            *position_s += elapsed_s;
        }
        if !self.is_paused {
            self.idle(elapsed_s, position_before_s);
        }
        self.transition.pass_time(elapsed_s);
        self.carry.pass_time(elapsed_s);
        if let Some(expressing) = &mut self.expressing {
            expressing.pass_time(elapsed_s);
        }
        self.show();
        self.evaluator.frame()
    }

    /// Lets the acting go on where the position does not: before the first turn, and when a host's audio has run out.
    fn idle(&mut self, elapsed_s: f64, position_before_s: Option<f64>) {
        let position_s = self.position_s.unwrap_or(0.0);
        let advanced_s = position_s - position_before_s.unwrap_or(position_s);
        if !self.evaluator.is_past_the_events(position_s) {
            if self.idled_s > 0.0 {
                self.act_on(Self::stop_idling);
            }
        } else if advanced_s.abs() > elapsed_s / 4.0 {
            self.stalled_s = 0.0;
        } else {
            self.stalled_s += elapsed_s;
            if self.stalled_s > STALL_S {
                self.idled_s += elapsed_s;
            }
        }
    }

    fn stop_idling(&mut self) {
        self.stalled_s = 0.0;
        self.idled_s = 0.0;
    }

    fn acting_s(&self) -> f64 {
        self.position_s.unwrap_or(0.0) + self.idled_s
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
            face.driver = face.binding.driver(&self.evaluator);
        }
    }

    /// Makes a change without a jump in the face.
    fn smoothly<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.smoothly_within(transition::LENGTH_S, change)
    }

    fn smoothly_within<T>(&mut self, length_s: f64, change: impl FnOnce(&mut Self) -> T) -> T {
        if self.position_s.is_none() {
            return self.act_on(change);
        }
        self.evaluate();
        self.transition.prepare(self.evaluator.frame());
        let result = self.act_on(change);
        self.evaluate();
        self.transition.start(self.evaluator.frame(), length_s);
        self.show();
        result
    }

    /// Makes a change without a jump in the acting.
    fn act_on<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        if self.now_s.is_none() {
            return change(self);
        }
        let before = self.course();
        let result = change(self);
        let after = self.course();
        self.carry.absorb(before, after);
        result
    }

    fn course(&mut self) -> Course {
        let acting_s = self.acting_s();
        Course([acting_s, acting_s + Course::STEP_S].map(|acting_s| self.evaluator.bearing(acting_s)))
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
            face.driver.follow(&self.evaluator);
            face.driver.weights(self.evaluator.frame());
            face.driver.turns(self.evaluator.frame());
        }
    }
}
