//! What is said, and with what emotion.

use mouthpiece_feed::Body;
use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::{Inputs, Layer, LiveFeed, PlayableLine};
use mouthpiece_runtime::track::{Event, MAX_SECONDS, Track, TrackError};

use super::{CUT_OFF_S, LINGER_S, Player, Stage, TimedViseme, Turn};
#[cfg(feature = "listener")]
use crate::ear::Ear;
use crate::progress::Progress;
use crate::{Error, check_range};

const LONGEST_S: f64 = MAX_SECONDS as f64;

impl Player {
    /// Begins a turn with the text of an exported line file.
    pub fn play_line(&mut self, text: &str) -> Result<(), Error> {
        self.begin(read_line(text)?, true);
        Ok(())
    }

    /// As [`Self::play_line`], but it refuses a line that was made for another take than a sound of this
    /// length. `may_be_padded` is for a sound that may have been an MP3 or AAC file.
    pub fn play_line_for_sound(
        &mut self,
        text: &str,
        sound_s: f64,
        may_be_padded: bool,
    ) -> Result<(), Error> {
        check_range("the sound's length in seconds", sound_s, 0.0..=1e9)?;
        let line = read_line(text)?;
        line.check_sound(sound_s, may_be_padded)
            .map_err(|cause| Error::OtherTake(format!("the line: {cause}")))?;
        self.begin(line, true);
        Ok(())
    }

    /// Begins a turn whose visemes or audio will be added before they are played.
    pub fn begin_turn(&mut self, sample_rate: u32) -> Result<(), Error> {
        check_range("the sample rate", sample_rate.into(), 8000.0..=192_000.0)?;
        let track = Track::new(sample_rate, Vec::new()).map_err(refused_visemes)?;
        let mut inputs = Inputs::default();
        inputs.acting.seed = self.seed;
        self.begin(PlayableLine { track, inputs, recording: None }, false);
        Ok(())
    }

    /// Begins a turn whose audio is added as it is spoken, as from a microphone. Positions are not used.
    pub fn begin_live(&mut self, sample_rate: u32) -> Result<(), Error> {
        self.begin_turn(sample_rate)?;
        if let Stage::Speaking(turn) = &mut self.stage {
            turn.live = Some(LiveFeed::begin(&mut self.lip_sync, sample_rate).map_err(refused_visemes)?);
        }
        Ok(())
    }

    fn begin(&mut self, line: PlayableLine, is_from_file: bool) {
        self.lingers_s = None;
        if let Some(monitor) = &mut self.monitor {
            if matches!(self.stage, Stage::Speaking(_)) {
                monitor.note(Body::End);
            }
            monitor.begin_turn(&line.track, line.inputs.timing, &self.preset);
        }
        self.lip_sync.play_line(&line.track, line.inputs.clone());
        self.stage = Stage::Speaking(Box::new(Turn {
            line,
            is_from_file,
            live: None,
            heard_s: 0.0,
            progress: Progress::default(),
            is_paused: false,
            #[cfg(feature = "listener")]
            ear: None,
        }));
    }

    /// Adds a batch in any order.
    pub fn add_visemes(&mut self, visemes: &[TimedViseme]) -> Result<(), Error> {
        let latest_s = visemes.iter().map(|timed| timed.start_s).fold(0.0, f64::max);
        self.add_heard(visemes, latest_s)
    }

    /// As [`Self::add_visemes`], from a listener that runs elsewhere and has heard this much.
    pub fn add_heard(&mut self, visemes: &[TimedViseme], heard_s: f64) -> Result<(), Error> {
        let Some(turn) = self.stage.turn()? else { return Ok(()) };
        let latest_s = if turn.live.is_some() { 1e9 } else { LONGEST_S };
        let track = &turn.line.track;
        let event = |timed: &TimedViseme| {
            check_range("a viseme's time in seconds", timed.start_s, 0.0..=latest_s)?;
            let event = Event::new(track.sample_at(timed.start_s), timed.viseme, timed.weight);
            Ok(if timed.phone.is_empty() { event } else { event.labelled(timed.phone) })
        };
        let events = visemes.iter().map(event).collect::<Result<_, Error>>()?;
        check_range("the time heard in seconds", heard_s, 0.0..=latest_s)?;
        let samples_heard = track.sample_at(heard_s);
        self.add_events(events, samples_heard)
    }

    pub(super) fn add_events(&mut self, events: Vec<Event>, samples_heard: u64) -> Result<(), Error> {
        let Stage::Speaking(turn) = &mut self.stage else { return Ok(()) };
        if let Some(live) = &mut turn.live {
            live.add(&mut self.lip_sync, events.clone(), samples_heard).map_err(refused_visemes)?;
            turn.heard_s = turn.line.track.seconds(samples_heard);
        } else if !events.is_empty() {
            turn.line.track.add_batch(events.clone()).map_err(refused_visemes)?;
            if !turn.progress.is_stalled {
                self.lip_sync.add_events(events.clone()).map_err(refused_visemes)?;
            }
        }
        if let Some(monitor) = &mut self.monitor {
            monitor.note_events(&events);
        }
        Ok(())
    }

    /// Adds the turn's next mono samples, from -1 to 1, to be heard. The host plays them itself.
    #[cfg(feature = "listener")]
    pub fn add_audio(&mut self, samples: &[f32]) -> Result<(), Error> {
        let Some(turn) = self.stage.turn()? else { return Ok(()) };
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(Error::invalid("the audio", "a sample is not a finite number"));
        }
        let ear = match &mut turn.ear {
            Some(ear) => ear,
            none => none.insert(Ear::new(turn.line.track.sample_rate())?),
        };
        if ear.has_all_audio {
            return Err(Error::OutOfOrder("this turn's audio was said to be finished"));
        } else if turn.live.is_none() {
            ear.queue(samples);
            return Ok(());
        }
        let (events, samples_heard) = ear.hear_now(samples);
        self.add_events(events, samples_heard)
    }

    /// This build cannot hear audio.
    #[cfg(not(feature = "listener"))]
    pub fn add_audio(&mut self, _samples: &[f32]) -> Result<(), Error> {
        Err(Error::Unsupported("this build has no listener, so it cannot hear audio"))
    }

    /// No more audio will be added, so its last sounds need not wait for what follows.
    pub fn finish_audio(&mut self) -> Result<(), Error> {
        match self.stage.turn()? {
            #[cfg(feature = "listener")]
            Some(Turn { ear: Some(ear), .. }) => ear.has_all_audio = true,
            _ => {}
        }
        Ok(())
    }

    /// The host has played its last sample. The mouth finishes what the latency still holds, and rests.
    /// A line's own emotion fades soon after.
    pub fn end_turn(&mut self) {
        let Some(turn) = self.take_turn() else { return };
        self.lip_sync.end_turn();
        if turn.is_from_file {
            let delay_ms = self.lip_sync.lead_ms + self.lip_sync.output_latency_ms;
            self.lingers_s = Some(LINGER_S + delay_ms.max(0.0) / 1000.0);
        }
    }

    /// The sound was cut off. The mouth comes to rest now, whatever a line's keys and layers held.
    pub fn interrupt(&mut self) {
        match self.take_turn() {
            Some(turn) if !turn.is_from_file => self.lip_sync.interrupt(),
            None if self.lingers_s.is_none() => {}
            _ => self.drop_line(CUT_OFF_S),
        }
    }

    fn take_turn(&mut self) -> Option<Box<Turn>> {
        let turn = match std::mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Speaking(turn) => turn,
            other => {
                self.stage = other;
                return None;
            }
        };
        if let Some(monitor) = &mut self.monitor {
            monitor.note(Body::End);
        }
        Some(turn)
    }

    pub(super) fn drop_line(&mut self, fade_s: f64) {
        self.lingers_s = None;
        self.lip_sync.drop_line(fade_s);
        self.lip_sync.set_seed(self.seed);
    }

    /// While paused the mouth holds its shape. Without this, a sound that stands still closes the mouth.
    pub fn set_paused(&mut self, is_paused: bool) {
        let Stage::Speaking(turn) = &mut self.stage else { return };
        if std::mem::replace(&mut turn.is_paused, is_paused) == is_paused {
            return;
        }
        turn.progress.restart_timer();
        self.lip_sync.set_paused(is_paused);
        if let Some(monitor) = &mut self.monitor {
            monitor.note(Body::Pause(is_paused));
        }
    }

    /// Jumps at once to a position as [`Self::update`] would be given it, also while paused.
    pub fn seek(&mut self, position_s: f64) -> Result<(), Error> {
        check_range("the position in seconds", position_s, 0.0..=LONGEST_S)?;
        let Some(turn) = self.stage.turn()? else { return Ok(()) };
        if std::mem::take(&mut turn.progress).is_stalled {
            self.lip_sync.play_line(&turn.line.track, turn.line.inputs.clone());
            self.lip_sync.set_paused(turn.is_paused);
        }
        self.lip_sync.seek(turn.line.track.sample_at(position_s));
        Ok(())
    }

    /// Fades to a built-in expression or one of the preset's own, until the next call. `neutral` is none.
    pub fn set_emotion(&mut self, name: &str, strength: f32, fade_s: f64) -> Result<(), Error> {
        check_range("the emotion's strength", strength.into(), 0.0..=1.0)?;
        check_range("the emotion's fade in seconds", fade_s, 0.0..=60.0)?;
        if self.lip_sync.express(name, strength, fade_s) {
            return Ok(());
        }
        let known = self.lip_sync.preset().all_expressions();
        let names = Vec::from_iter(known.iter().map(|expression| expression.name())).join(", ");
        Err(Error::invalid("the emotion", format!("`{name:.80}` is not one of {names}")))
    }

    /// Adds a value that the game animates to the custom layer, until the next call for that channel.
    pub fn set_channel(&mut self, name: &str, value: f32) -> Result<(), Error> {
        check_range("a channel's value", value.into(), -180.0..=180.0)?;
        self.lip_sync.feed(Layer::Custom, &Channel::from_name(name), value);
        Ok(())
    }
}

fn read_line(text: &str) -> Result<PlayableLine, Error> {
    PlayableLine::from_json(text).map_err(|cause| Error::invalid("the line", cause))
}

fn refused_visemes(error: TrackError) -> Error {
    Error::invalid("the batch of visemes", error)
}
