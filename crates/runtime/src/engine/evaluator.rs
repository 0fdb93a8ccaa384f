//! The one evaluator that preview, plots, export, monitor and games all call.

use std::ops::Range;
use std::sync::Arc;

use super::acting::{ActingItem, Actor, Bearing, ItemKind};
use super::compiled::CompiledPreset;
use super::compose::Mix;
use super::frame::Frame;
use super::inputs::Inputs;
use super::layer::Layer;
use super::motion::{PartLevels, PerPart, Pull};
use super::preset::Preset;
use super::preset::profile::{Profile, Region};
use super::sources::Moment;
use super::sources::expressed::Expressing;
use super::stages::{Explanation, Stages};
use super::timeline::Timeline;
use crate::channel::{Arkit, Channel};
use crate::track::{Event, Track, TrackError, Viseme};

/// A track, preset and inputs in playable form. Its result at a time depends on nothing else: not
/// on the frame rate, nor on the times asked before. Evaluating never allocates.
#[derive(Clone, Debug)]
pub struct Evaluator {
    timeline: Timeline,
    stages: Stages,
    actor: Actor,
    /// What `frame` was made from.
    moment: Moment,
    /// Whether that was one held pose, and not the track.
    is_holding: bool,
    frame: Frame,
}

impl Evaluator {
    /// `preset` must pass [`Preset::check`], as any that was read from JSON does.
    pub fn new(track: &Track, preset: &Preset, inputs: &Inputs) -> Self {
        Self::sharing(track, &CompiledPreset::of_checked(preset.clone()), inputs)
    }

    /// As [`Self::new`], with a preset that is already compiled.
    pub fn sharing(track: &Track, preset: &CompiledPreset, inputs: &Inputs) -> Self {
        let mut evaluator = Self {
            timeline: Timeline::new(track, inputs.timing, &preset.0),
            stages: Stages::new(preset, inputs, None),
            actor: Actor::default(),
            moment: Moment::default(),
            is_holding: false,
            frame: Frame::default(),
        };
        evaluator.actor.direct(preset.preset(), inputs, None);
        evaluator.fit_frame();
        evaluator
    }

    fn fit_frame(&mut self) {
        self.frame.resize(self.stages.channels.all().len(), !self.stages.keys.is_empty());
    }

    /// The preset that it plays.
    pub fn preset(&self) -> &CompiledPreset {
        &self.stages.preset
    }

    /// Plays the same events and fed values with another preset or other inputs. The events are gone
    /// through again only for a new preset or timing.
    pub fn reconfigure(&mut self, preset: &CompiledPreset, inputs: &Inputs) {
        self.restage(preset, inputs, None);
    }

    /// As [`Self::reconfigure`], with the expression that a host has asked for. Gives the stages that it replaced.
    pub(super) fn restage(
        &mut self,
        preset: &CompiledPreset,
        inputs: &Inputs,
        expressing: Option<&Expressing>,
    ) -> Stages {
        if !Arc::ptr_eq(&preset.0, &self.preset().0) || inputs.timing != self.timeline.steps().timing() {
            self.timeline.reconfigure(inputs.timing, &preset.0);
        }
        let old = std::mem::replace(&mut self.stages, Stages::new(preset, inputs, expressing));
        self.stages.keep_fed(&old);
        self.actor.direct(preset.preset(), inputs, expressing.and_then(Expressing::mood));
        self.fit_frame();
        old
    }

    /// See [`Stages::keep_driving`].
    pub(super) fn keep_driving(&mut self, old: &Stages) {
        self.stages.keep_driving(old);
        self.fit_frame();
    }

    /// See [`Actor::set_listening`].
    pub(super) fn set_listening(&mut self, is_listening: bool) {
        self.actor.set_listening(is_listening);
    }

    /// Plays another track, and keeps all else.
    pub fn set_track(&mut self, track: &Track) {
        self.timeline = Timeline::new(track, self.timeline.steps().timing(), &self.preset().0);
        self.actor.forget();
    }

    /// Adds events in any order, at the track's sample rate. The cost follows the number of events
    /// from the earliest of them on, not the track's length. A refused batch changes nothing.
    pub fn add_events(&mut self, batch: &[Event]) -> Result<(), TrackError> {
        self.actor.forget();
        self.timeline.revise(None, batch)
    }

    /// As [`Self::add_events`], but first drops the events from a sample on.
    pub fn revise_events(&mut self, from_sample: u64, batch: &[Event]) -> Result<(), TrackError> {
        self.actor.forget();
        self.timeline.revise(Some(from_sample), batch)
    }

    pub(super) fn has_events(&self) -> bool {
        self.timeline.steps().event_count() > 0
    }

    /// Whether no event is still to come at a time in the audio.
    pub(super) fn is_past_the_events(&self, audio_s: f64) -> bool {
        audio_s >= self.timeline.steps().last_event().start_s
    }

    /// Whether the track has come to its last rest by a time in the audio.
    pub(super) fn rests_from(&self, audio_s: f64) -> bool {
        self.is_past_the_events(audio_s) && self.timeline.steps().last_event().is_rest()
    }

    /// The blinks, glances or accents that touch a span of the audio, generated or made by hand, in the
    /// order of their starts. The work follows the span's length.
    pub fn acting_items(
        &self,
        kind: ItemKind,
        span_s: Range<f64>,
    ) -> impl Iterator<Item = ActingItem> + use<> {
        self.actor.items(&self.timeline, kind, span_s).into_iter()
    }

    /// The built-in channels, then any others that the poses, layers or keys name.
    pub fn channels(&self) -> &[Channel] {
        self.stages.channels.all()
    }

    /// The channels that a source or a key names, and their index. Other animation may have the rest.
    pub fn driven(&self) -> impl Iterator<Item = (usize, &Channel)> {
        self.channels().iter().enumerate().filter(|&(index, _)| self.is_driven(index))
    }

    pub(super) fn driven_count(&self) -> usize {
        self.stages.channels.driven_count()
    }

    /// Whether the channel at `index` is one of [`Self::driven`].
    pub fn is_driven(&self, index: usize) -> bool {
        self.stages.channels.is_driven(index)
    }

    /// A channel's place in a frame.
    pub fn index_of(&self, channel: &Channel) -> Option<usize> {
        self.stages.channels.index_of(channel)
    }

    /// The region of the channel at `index`.
    pub fn region(&self, index: usize) -> Region {
        self.stages.channels.region(index)
    }

    /// How far ahead the track is read, to cancel the delay of smoothing.
    pub fn look_ahead_ms(&self) -> f64 {
        self.preset().0.look_ahead_s * 1000.0
    }

    /// The profile in use, which is the fallback if the preset has none.
    pub fn profile(&self) -> &Profile {
        &self.preset().0.profile
    }

    /// The last frame evaluated.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Adds a value that is animated elsewhere to a layer, until the next call for that channel and
    /// layer. It is clamped to the channel's kind. Only the first use of a rig's own channel allocates.
    pub fn feed(&mut self, layer: Layer, channel: &Channel, value: f32) {
        self.stages.feed(layer, channel, value);
        self.fit_frame();
    }

    /// As [`Self::feed`], for all the ARKit channels.
    pub fn feed_layer(&mut self, layer: Layer, arkit: &[f32; Arkit::COUNT]) {
        for (channel, &value) in Arkit::ALL.into_iter().zip(arkit) {
            self.stages.feed(layer, &channel.into(), value);
        }
    }

    /// The speech factor alone, at a time in the audio.
    pub fn speech_factor(&self, audio_s: f64) -> f32 {
        self.timeline.speech_factor(audio_s, &self.preset().0)
    }

    /// The face while `audio_s` is audible.
    pub fn at(&mut self, audio_s: f64) -> &Frame {
        let bearing = self.bearing(audio_s);
        self.acted_at(audio_s, bearing, 0.0)
    }

    pub(super) fn bearing(&mut self, acting_s: f64) -> Bearing {
        self.actor.bearing(&self.timeline, finite(acting_s))
    }

    /// As [`Self::at`], for a player whose acting and expression go on when the audio does not.
    pub(super) fn acted_at(&mut self, audio_s: f64, bearing: Bearing, expressed: f32) -> &Frame {
        self.moment = self.timeline.moment(finite(audio_s), &self.stages.preset.0);
        self.moment.bearing = bearing;
        self.moment.expressed = expressed;
        self.is_holding = false;
        self.stages.run(&self.moment, &mut self.frame);
        &self.frame
    }

    /// The face in mid-speech, settled on one viseme at full weight, with no acting.
    pub fn holding(&mut self, viseme: Viseme, audio_s: f64) -> &Frame {
        let mut levels = PartLevels::default();
        levels[viseme as usize] = PerPart::all(1.0);
        let seal = match self.preset().0.seal {
            Some(shape) if viseme == Viseme::PP => shape.strength,
            _ => 0.0,
        };
        self.moment =
            Moment { audio_s, viseme, weight: 1.0, levels, speech_factor: 1.0, seal, ..Moment::default() };
        self.is_holding = true;
        self.stages.run(&self.moment, &mut self.frame);
        &self.frame
    }

    /// Lets the player ease the last frame, within the limit on `mouthClose`.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Frame)) {
        change(&mut self.frame);
        self.stages.limit(&mut self.frame);
    }

    /// How the last frame's layers mixed on the channel at `index`.
    pub fn mix(&self, index: usize) -> Mix {
        self.stages.blend(index, &self.frame).mix(self.frame.layers[index])
    }

    /// Why the channel at `index` has its value in the last frame.
    pub fn explain(&self, index: usize) -> Explanation {
        let pulls = if self.is_holding { Vec::new() } else { self.pulls(self.moment.audio_s) };
        self.stages.explain(index, &self.moment, &pulls, &self.frame)
    }

    /// Which sounds share the mouth at a time, in time order. There are none unless the preset's
    /// `motion` is enabled.
    pub fn pulls(&self, audio_s: f64) -> Vec<Pull> {
        self.timeline.pulls(finite(audio_s), &self.preset().0)
    }
}

/// Far beyond any track nothing changes, and motion needs finite arithmetic.
fn finite(audio_s: f64) -> f64 {
    if audio_s.is_nan() { 0.0 } else { audio_s.clamp(-1e7, 1e7) }
}
