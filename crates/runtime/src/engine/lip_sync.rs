//! The one player: turns, batches of events and a playback position in, a face's weights out.

use std::sync::Arc;

use super::clock::ClockSmoother;
use super::compiled::CompiledPreset;
use super::evaluator::Evaluator;
use super::frame::Frame;
use super::inputs::Inputs;
use super::layer::Layer;
use super::preset::{Preset, PresetError};
use super::readouts::Readouts;
use super::rig::{Binding, Bindings, Driver, Rig};
use super::transition::{self, Transition};
use crate::channel::{Arkit, Channel};
use crate::track::{Event, MAX_SECONDS, Track, TrackError, Viseme};

/// The moment of a turn that shows until its first position is known.
const BEFORE_THE_START_S: f64 = -1.0;

/// One character's player.
///
/// It shows exactly what the studio shows at the same position. Only when the events under the
/// playhead change, as in an interruption, does it take 150 ms to get there. Updating and
/// writing never allocate, and feeding does only when it first names a rig's own channel.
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
        self.evaluator.reconfigure(preset, &self.inputs);
        if let Some(face) = &mut self.face {
            face.driver = face.binding.driver(&self.evaluator);
        }
        self.show();
    }

    /// Sets the layers, cues, hand keys and timing. For values that change every frame, use [`Self::feed`].
    pub fn set_inputs(&mut self, inputs: Inputs) {
        self.inputs = inputs;
        self.share_preset(&self.evaluator.preset().clone());
    }

    /// As [`Evaluator::feed`]. It shows from the next update.
    pub fn feed(&mut self, layer: Layer, channel: &Channel, value: f32) {
        let channel_count = self.evaluator.channels().len();
        self.evaluator.feed(layer, channel, value);
        if self.evaluator.channels().len() > channel_count
            && let Some(face) = &mut self.face
        {
            face.driver = face.binding.driver(&self.evaluator);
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
        self.smoothly(|player| {
            player.evaluator.set_track(track);
            player.sample_rate = track.sample_rate();
            player.is_paused = false;
            player.has_ended = false;
            player.reset_clock();
        });
    }

    /// Adds a sentence's events. Returns how many milliseconds ahead of playback the first of them
    /// arrived (negative is late), if playback has started. A turn that has ended takes no more.
    pub fn add_events(&mut self, batch: Vec<Event>) -> Result<Option<f64>, TrackError> {
        if self.has_ended {
            return Ok(None);
        }
        self.smoothly(|player| player.evaluator.add_events(&batch))?;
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
        self.smoothly_within(catch_up_s, |player| player.evaluator.add_events(batch))
    }

    /// Replaces the events from a sample on, as a listener does when it has heard more.
    pub fn revise_events(&mut self, from_sample: u64, batch: &[Event]) -> Result<(), TrackError> {
        if self.has_ended {
            return Ok(());
        }
        self.smoothly(|player| player.evaluator.revise_events(from_sample, batch))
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

    /// While paused the mouth holds still, whatever position is reported. Fed layers go on.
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
        self.show();
    }

    /// Forgets the position. Call it when the character is disabled.
    pub fn reset_clock(&mut self) {
        self.clock.reset();
        self.position_s = None;
    }

    /// Evaluates the face, given the host's time and the samples that its audio engine reports as played.
    pub fn update(&mut self, now_s: f64, samples_played: u64) -> &Frame {
        if self.follows_the_host() {
            let reported_s = self.seconds(samples_played);
            let smoothed_s = self.clock.smooth(&self.evaluator.preset().preset().clock, now_s, reported_s);
            self.position_s = Some(smoothed_s - self.correction_s());
        }
        self.advance(now_s)
    }

    /// As [`Self::update`], for a host that knows exactly what is audible. Nothing is smoothed or taken off.
    pub fn update_at(&mut self, now_s: f64, audible_s: f64) -> &Frame {
        if self.follows_the_host() {
            self.position_s = Some(audible_s);
        }
        self.advance(now_s)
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

    /// The live figures for a debug display.
    pub fn readouts(&self) -> Readouts {
        let latency_ms = self.preset().clock.latency_subtracted_ms(self.output_latency_ms);
        let face_has = |channel: &Channel| self.face.as_ref().is_some_and(|face| face.binding.has(channel));
        Readouts::new(&self.evaluator, face_has, self.apply_to_face, latency_ms)
    }

    /// Why the mouth is not moving, if the cause is in how this was set up.
    pub fn setup_problem(&self) -> Option<&'static str> {
        if !self.face.as_ref().is_some_and(|face| face.driver.driven().contains(&true)) {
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

    fn advance(&mut self, now_s: f64) -> &Frame {
        let elapsed_s = self.now_s.replace(now_s).map_or(0.0, |before_s| (now_s - before_s).max(0.0));
        // After the end there is no audio to follow, and the face settles on the host's time.
        if let Some(position_s) = &mut self.position_s
            && self.has_ended
            && !self.is_paused
        {
            *position_s += elapsed_s;
        }
        self.transition.pass_time(elapsed_s);
        self.show();
        self.evaluator.frame()
    }

    /// Makes a change without a jump in the face.
    fn smoothly<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.smoothly_within(transition::LENGTH_S, change)
    }

    fn smoothly_within<T>(&mut self, length_s: f64, change: impl FnOnce(&mut Self) -> T) -> T {
        let Some(position_s) = self.position_s else { return change(self) };
        self.transition.prepare(self.evaluator.at(position_s));
        let result = change(self);
        self.transition.start(self.evaluator.at(self.position_s.unwrap_or(BEFORE_THE_START_S)), length_s);
        self.show();
        result
    }

    fn show(&mut self) {
        self.evaluator.at(self.position_s.unwrap_or(BEFORE_THE_START_S));
        if self.transition.is_running() {
            self.evaluator.amend(|frame| self.transition.apply(frame));
        }
        self.drive_face();
    }

    fn drive_face(&mut self) {
        if let Some(face) = &mut self.face {
            face.driver.follow(&self.evaluator);
            face.driver.weights(self.evaluator.frame());
        }
    }
}
