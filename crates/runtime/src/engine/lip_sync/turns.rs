//! Beginning a turn, giving it events, and ending it.

use super::LipSync;
use crate::engine::inputs::Inputs;
use crate::track::{Event, MAX_SECONDS, Track, TrackError, Viseme};

impl LipSync {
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
    pub(in crate::engine) fn add_events_within(
        &mut self,
        batch: &[Event],
        catch_up_s: f64,
    ) -> Result<(), TrackError> {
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
        self.end_after(self.correction_s().max(0.0), false);
    }

    /// As [`Self::end_turn`], for a sound that was cut off at once.
    pub fn interrupt(&mut self) {
        self.end_after(0.0, true);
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

    fn end_after(&mut self, delay_s: f64, is_cut_off: bool) {
        let end_s = self.position_s.map(|position_s| position_s + delay_s);
        if !self.has_ended && end_s.is_none_or(|end_s| !self.evaluator.rests_from(end_s)) {
            let track_s = end_s.map_or(0.0, |end_s| self.inputs.timing.track_seconds(end_s));
            let sample = (track_s.min(MAX_SECONDS as f64) * f64::from(self.sample_rate)) as u64;
            self.smoothly(|player| player.rest_from(sample, is_cut_off));
        }
        self.is_paused = false;
        self.has_ended = true;
    }

    fn rest_from(&mut self, sample: u64, is_cut_off: bool) {
        if self.evaluator.revise_events(sample, &[Event::new(sample, Viseme::Sil, 1.0)]).is_err() {
            // A full track has no room for the rest.
            self.evaluator.set_track(&Track::default());
        }
        if is_cut_off {
            // Nothing led up to this end, so the phrase is acted as one that might have gone on.
            self.evaluator.set_listening(true);
        }
    }
}
