//! All that is worked out from a track's events, kept up to date as they arrive.

use super::acting::Phrasing;
use super::compiled::Compiled;
use super::cursor::Cursor;
use super::ending::Ending;
use super::motion::{Motion, PerPart, Pull};
use super::seal::Seals;
use super::sources::Moment;
use super::speech_factor::SpeechFactor;
use super::steps::Steps;
use crate::track::{Event, LineTiming, Track, TrackError, Viseme};

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    steps: Steps,
    motion: Motion,
    speech_factor: SpeechFactor,
    speech_cursor: Cursor,
    seals: Option<Seals>,
    phrasing: Phrasing,
    ending: Option<Ending>,
}

impl Timeline {
    pub fn new(track: &Track, timing: LineTiming, preset: &Compiled) -> Self {
        Self::of(Steps::new(track, timing, preset.max_hold_s), Phrasing::new(&track.prosody), preset)
    }

    /// Plays the same events under another timing or preset. It goes through them again only for the parts
    /// that the change touches, since a dragged slider calls it in every frame.
    pub fn reconfigure(&mut self, timing: LineTiming, preset: &Compiled) {
        let first_changed = self.steps.retime(timing, preset.max_hold_s);
        self.motion = preset.motion.clone();
        self.catch_up(first_changed);
        let speech_factor = SpeechFactor::new(&preset.profile, preset.speech_lead_s);
        if !speech_factor.has_times_of(&self.speech_factor) {
            self.speech_factor = speech_factor;
            self.speech_factor.revise(self.steps.all(), Steps::FIRST);
        }
        if preset.seal != self.seals.as_ref().map(Seals::shape) {
            self.seals = preset.seal.map(Seals::new);
            if let Some(seals) = &mut self.seals {
                seals.revise(self.steps.all(), Steps::FIRST);
            }
        }
    }

    fn of(steps: Steps, phrasing: Phrasing, preset: &Compiled) -> Self {
        let mut timeline = Self {
            steps,
            motion: preset.motion.clone(),
            speech_factor: SpeechFactor::new(&preset.profile, preset.speech_lead_s),
            speech_cursor: Cursor::default(),
            seals: preset.seal.map(Seals::new),
            phrasing,
            ending: None,
        };
        timeline.catch_up(Steps::FIRST);
        timeline
    }

    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    pub fn phrasing(&self) -> &Phrasing {
        &self.phrasing
    }

    /// As [`Steps::revise`]. It costs in proportion to the events from the earliest change on.
    pub fn revise(&mut self, drop_from: Option<u64>, batch: &[Event]) -> Result<(), TrackError> {
        let first_changed = self.steps.revise(drop_from, batch)?;
        self.catch_up(first_changed);
        Ok(())
    }

    fn catch_up(&mut self, first_changed: usize) {
        self.motion.forget();
        self.speech_factor.revise(self.steps.all(), first_changed);
        self.phrasing.revise(&self.steps, first_changed);
        self.ending = Ending::of(&self.steps);
        if let Some(seals) = &mut self.seals {
            seals.revise(self.steps.all(), first_changed);
        }
    }

    pub fn speech_factor(&self, audio_s: f64, preset: &Compiled) -> f32 {
        self.speech_factor.at(audio_s + preset.sync_offset_s + preset.look_ahead_s, &mut Cursor::default())
    }

    pub fn pulls(&self, audio_s: f64, preset: &Compiled) -> Vec<Pull> {
        let left = PerPart::all(self.left_by_the_ending(audio_s, preset));
        let pulls = self.motion.pulls(self.steps.all(), audio_s + preset.sync_offset_s);
        pulls.into_iter().map(|pull| Pull { levels: pull.levels * left, ..pull }).collect()
    }

    #[inline]
    fn left_by_the_ending(&self, audio_s: f64, preset: &Compiled) -> f32 {
        match &self.ending {
            Some(ending) if preset.ends_at_rest => ending.left(audio_s),
            _ => 1.0,
        }
    }

    /// It has no acting, and no expression of the host's.
    pub fn moment(&mut self, audio_s: f64, preset: &Compiled) -> Moment {
        let face_s = audio_s + preset.sync_offset_s;
        let (in_force, mut levels) = self.motion.sample(self.steps.all(), face_s);
        let left = self.left_by_the_ending(audio_s, preset);
        if left < 1.0 {
            levels = levels.map(|level| level * PerPart::all(left));
            levels[Viseme::Sil as usize] += PerPart::all(1.0 - left);
        }
        let step = &self.steps.all()[in_force];
        Moment {
            audio_s,
            viseme: step.viseme,
            weight: step.weight,
            levels,
            speech_factor: self.speech_factor.at(face_s + preset.look_ahead_s, &mut self.speech_cursor),
            seal: self.seals.as_mut().map_or(0.0, |seals| seals.amount(face_s)),
            bearing: Default::default(),
            expressed: 0.0,
        }
    }
}
