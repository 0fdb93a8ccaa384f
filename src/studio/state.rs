//! What panels and tests can read of the studio.

use std::sync::Arc;
use std::time::Instant;

use super::{ClockSource, Editor, FaceClock, Monitoring, Notice, Preview, ShownFace};
use super::{Sound, Streaming, Studio, TaskKind, TaskStatus, Wake};
use crate::channel::Channel;
use crate::engine::{Preset, Readouts};
use crate::face::FaceSetup;
use crate::project::{
    AppSettings, Character, Document, FaceChoice, Line, PresetOrigin, Project, UserFolders,
};

impl Studio {
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn document(&self) -> &Document {
        self.project.document()
    }

    /// The line that is shown.
    pub fn line(&self) -> &Line {
        self.document().line()
    }

    /// Who speaks that line.
    pub fn character(&self) -> &Character {
        self.document().character_of(self.line())
    }

    /// The preset that the line plays with.
    pub fn preset(&self) -> &Preset {
        &self.character().preset
    }

    pub(crate) fn preset_origin(&self) -> &PresetOrigin {
        &self.character().preset_origin
    }

    /// The preset as it was last loaded or saved.
    pub(crate) fn stored_preset(&self) -> &Preset {
        self.project.stored_preset(self.character())
    }

    pub(crate) fn preset_is_modified(&self) -> bool {
        self.stored_preset() != self.preset()
    }

    /// Which face the line plays on, and how it shows.
    pub fn face_choice(&self) -> &FaceChoice {
        &self.character().face
    }

    pub(crate) fn setup(&self) -> &Arc<FaceSetup> {
        self.document().setup_of(self.character())
    }

    pub fn preview(&self) -> &Preview {
        &self.preview
    }

    pub fn shown_face(&self) -> &ShownFace {
        &self.shown_face
    }

    pub fn clock(&self) -> &FaceClock {
        &self.clock
    }

    pub fn monitoring(&self) -> &Monitoring {
        &self.monitoring
    }

    pub(crate) fn sound(&self) -> &Sound {
        &self.sound
    }

    pub(crate) fn editor(&self) -> &Editor {
        &self.editor
    }

    pub(crate) fn streaming(&self) -> &Streaming {
        &self.streaming
    }

    /// Oldest first.
    pub fn notices(&self) -> &[Notice] {
        self.notices.all()
    }

    pub fn tasks(&self) -> impl Iterator<Item = TaskStatus<'_>> {
        self.tasks.statuses()
    }

    pub fn folders(&self) -> &UserFolders {
        &self.folders
    }

    pub(crate) fn settings(&self) -> &AppSettings {
        &self.settings
    }

    pub(crate) fn wake(&self) -> Wake {
        self.wake.clone()
    }

    /// The time of the last [`Self::update`].
    pub fn now(&self) -> Instant {
        self.now
    }

    /// The audio's length, or without audio the track's.
    pub fn duration_s(&self) -> f64 {
        let Line { track, inputs, .. } = self.line();
        match self.audio() {
            Some(audio) => audio.clip.seconds(),
            None => inputs.timing.audio_seconds(track.settled_seconds()).max(1.0),
        }
    }

    pub(crate) fn is_in_gesture(&self) -> bool {
        self.is_in_gesture
    }

    /// Whether all that was asked for has been done.
    pub fn is_idle(&self) -> bool {
        self.commands.borrow().is_empty() && self.tasks.is_idle() && self.waiting_saves.is_empty()
    }

    /// Whether the line's audio or track is on its way.
    pub(crate) fn is_preparing_line(&self) -> bool {
        [TaskKind::Open, TaskKind::Decode, TaskKind::Analyse(self.line().id.clone())]
            .into_iter()
            .any(|kind| self.tasks.has(&kind))
    }

    /// Whether nothing stands in the way of closing the window.
    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Whether the picture changes without any input.
    pub(crate) fn is_animating(&self) -> bool {
        self.is_playing()
            || self.preview.is_catching_up()
            || self.microphone.is_some()
            || self.sound.is_calibrating()
            || self.fitter.review().is_some_and(|review| review.is_playing)
            || (self.is_monitoring() && self.monitoring.is_replaying())
    }

    pub(crate) fn readouts(&self) -> Readouts {
        let latency_ms = match self.clock.source {
            ClockSource::Device => self.sound.playback.latency_ms(),
            ClockSource::Simulated => {
                self.preset().clock.latency_subtracted_ms(self.clock.simulated.latency_ms)
            }
        };
        let evaluator = self.preview.side(0);
        let is_applied = self.preview.switches().apply_to_face;
        match self.shown_face.rigged() {
            Some(rigged) => {
                let driver = rigged.driver(&self.preview, 0);
                Readouts::of_rig(evaluator, &rigged.binding, &driver, is_applied, latency_ms)
            }
            None => Readouts::new(
                evaluator,
                |channel: &Channel| self.shown_face.has(channel),
                is_applied,
                latency_ms,
            ),
        }
    }
}
