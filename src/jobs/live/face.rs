//! A player that follows what is heard.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use super::Heard;
use crate::engine::{CompiledPreset, Evaluator, Inputs, LipSync, LiveFeed};
use crate::track::Viseme;

/// The share of a new reading that the shown delay takes, which keeps it still enough to read.
const DELAY_SMOOTHING: f64 = 0.05;

/// One moment of the recent past, for a level meter and its trail.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub spoken_at: Instant,
    pub peak: f32,
    pub viseme: Viseme,
}

pub struct LiveFace {
    heard: Receiver<Heard>,
    player: LipSync,
    /// With the turn that it is of.
    feed: Option<(u32, LiveFeed)>,
    epoch: Instant,
    recent: VecDeque<Moment>,
    delay_ms: Option<f64>,
}

impl LiveFace {
    pub const RECENT_S: f32 = 6.0;

    pub fn new(heard: Receiver<Heard>, preset: &CompiledPreset) -> Self {
        let player = LipSync::sharing(preset);
        Self { heard, player, feed: None, epoch: Instant::now(), recent: VecDeque::new(), delay_ms: None }
    }

    /// Of a line's inputs, those that belong to its times are left out.
    pub(crate) fn configure(&mut self, preset: &CompiledPreset, line: &Inputs) {
        self.player.share_preset(preset);
        let emotion = line.emotion.clone();
        self.player.set_inputs(Inputs { emotion, silenced: line.silenced, ..Inputs::default() });
    }

    pub fn update(&mut self, now: Instant) {
        while let Ok(heard) = self.heard.try_recv() {
            self.take(heard);
        }
        let is_old =
            |moment: &mut Moment| now.duration_since(moment.spoken_at).as_secs_f32() > Self::RECENT_S;
        while self.recent.pop_front_if(is_old).is_some() {}

        let now_s = now.duration_since(self.epoch).as_secs_f64();
        let Some((_, feed)) = &mut self.feed else {
            self.player.update(now_s, 0);
            self.delay_ms = None;
            return;
        };
        feed.update(&mut self.player, now_s);
        if let Some(newest) = self.recent.back() {
            let delay_ms =
                1000.0 * (now.duration_since(newest.spoken_at).as_secs_f64() + feed.delay_s(&self.player));
            let shown_ms = self.delay_ms.get_or_insert(delay_ms);
            *shown_ms += DELAY_SMOOTHING * (delay_ms - *shown_ms);
        }
    }

    fn take(&mut self, heard: Heard) {
        if self.feed.as_ref().is_none_or(|(turn, _)| *turn != heard.turn) {
            self.feed =
                LiveFeed::begin(&mut self.player, heard.sample_rate).ok().map(|feed| (heard.turn, feed));
        }
        let earlier = self.recent.back().map_or(Viseme::Sil, |moment| moment.viseme);
        let viseme = heard.events.last().map_or(earlier, |event| event.viseme);
        self.recent.push_back(Moment { spoken_at: heard.spoken_at, peak: heard.peak, viseme });

        let Some((_, feed)) = &mut self.feed else { return };
        let is_refused = feed.add(&mut self.player, heard.events, heard.samples_heard).is_err();
        if (heard.is_last || is_refused)
            && let Some((_, mut feed)) = self.feed.take()
        {
            feed.end(&mut self.player);
        }
    }

    pub fn evaluator(&self) -> &Evaluator {
        self.player.evaluator()
    }

    /// Oldest first.
    pub(crate) fn recent(&self) -> &VecDeque<Moment> {
        &self.recent
    }

    /// From a sound reaching the microphone, by the device's timestamps, to the frame that is evaluated for it.
    pub fn delay_ms(&self) -> Option<f64> {
        self.delay_ms
    }
}
