//! Plays the events of a voice that is speaking now.

use super::clock::ClockSmoother;
use super::frame::Frame;
use super::lip_sync::LipSync;
use super::preset::ClockSettings;
use crate::track::{Event, MAX_SECONDS, Track, TrackError};

/// The face shows the sound of this long ago, which is about when its events are known.
const BEHIND_S: f64 = 0.035;
/// Nothing announces a live event, so the face has to catch up with each. It takes this long.
const CATCH_UP_S: f64 = 0.03;
/// A turn cannot last for ever. From the first age it is renewed at a rest, and at the second in any case.
const OLD_TURN_S: u64 = MAX_SECONDS / 2;
const OLDEST_TURN_S: u64 = MAX_SECONDS - 600;

/// Keeps a [`LipSync`] on the heels of a live listener, for as long as the microphone is open.
///
/// Audio that arrives ahead of its playback needs none of this: its events go to [`LipSync::add_events`].
#[derive(Clone, Debug)]
pub struct LiveFeed {
    sample_rate: u32,
    samples_heard: u64,
    /// The sample at which the player's turn began.
    origin: u64,
    last_event: Option<Event>,
    clock: ClockSmoother,
}

impl LiveFeed {
    /// Begins a turn of the player.
    pub fn begin(player: &mut LipSync, sample_rate: u32) -> Result<Self, TrackError> {
        player.begin_turn(sample_rate)?;
        Ok(Self {
            sample_rate,
            samples_heard: 0,
            origin: 0,
            last_event: None,
            clock: ClockSmoother::default(),
        })
    }

    /// Takes what the listener gave for a block, even if that is nothing, and its count of samples so far.
    pub fn add(
        &mut self,
        player: &mut LipSync,
        events: Vec<Event>,
        samples_heard: u64,
    ) -> Result<(), TrackError> {
        self.samples_heard = samples_heard;
        self.renew_old_turn(player)?;
        let Some(last) = events.last() else { return Ok(()) };
        self.last_event = Some(last.clone());
        let batch: Vec<Event> = events.into_iter().map(|event| self.in_turn(event)).collect();
        player.add_events_within(&batch, CATCH_UP_S)
    }

    /// Evaluates the face at the host's time, in place of [`LipSync::update`].
    pub fn update<'a>(&mut self, player: &'a mut LipSync, now_s: f64) -> &'a Frame {
        let heard_s = self.clock.smooth(&ClockSettings::default(), now_s, self.seconds(self.samples_heard));
        player.update_at(now_s, heard_s - self.seconds(self.origin) - BEHIND_S)
    }

    /// How far the face of the last update is behind the newest sample, with half of its time to catch up.
    pub fn delay_s(&self, player: &LipSync) -> f64 {
        let heard_s = self.seconds(self.samples_heard.saturating_sub(self.origin));
        player.position_s().map_or(BEHIND_S, |shown_s| heard_s - shown_s) + CATCH_UP_S / 2.0
    }

    /// The microphone has closed. The mouth comes to rest over the updates that follow.
    pub fn end(&mut self, player: &mut LipSync) {
        player.interrupt();
    }

    fn renew_old_turn(&mut self, player: &mut LipSync) -> Result<(), TrackError> {
        let second = u64::from(self.sample_rate);
        let new_origin = self.samples_heard.saturating_sub(second);
        let has_rested =
            self.last_event.as_ref().is_none_or(|last| last.is_rest() && last.sample < new_origin);
        let age_s = new_origin.saturating_sub(self.origin) / second;
        if age_s >= if has_rested { OLD_TURN_S } else { OLDEST_TURN_S } {
            self.origin = new_origin;
            let open = self.last_event.clone().map(|event| self.in_turn(event));
            player.play(&Track::new(self.sample_rate, Vec::from_iter(open))?);
        }
        Ok(())
    }

    fn in_turn(&self, event: Event) -> Event {
        Event { sample: event.sample.saturating_sub(self.origin), ..event }
    }

    fn seconds(&self, samples: u64) -> f64 {
        samples as f64 / f64::from(self.sample_rate)
    }
}
