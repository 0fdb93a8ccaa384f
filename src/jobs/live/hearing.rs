//! Running the listener, and telling everyone who follows it what it heard.

use std::sync::mpsc::Sender;
use std::time::Instant;

use crate::analysis::live::Listener;
use crate::track::Event;

/// What one block of sound gave.
#[derive(Clone, Debug)]
pub struct Heard {
    /// Counts the times that sound has begun, since each starts from sample 0.
    pub turn: u32,
    pub sample_rate: u32,
    pub events: Vec<Event>,
    pub samples_heard: u64,
    /// When the last of those samples was spoken.
    pub spoken_at: Instant,
    /// The block's highest sample, where 1 is full scale.
    pub peak: f32,
    pub is_last: bool,
}

#[derive(Default)]
pub(crate) struct Hearing {
    followers: Vec<Sender<Heard>>,
    listener: Option<Listener>,
    turn: u32,
    sample_rate: u32,
}

impl Hearing {
    pub fn add_follower(&mut self, follower: Sender<Heard>) {
        self.followers.push(follower);
    }

    pub fn has_followers(&self) -> bool {
        !self.followers.is_empty()
    }

    pub fn begin(&mut self, sample_rate: u32) -> Result<(), mouthpiece_speech::Error> {
        self.end();
        self.listener = Some(Listener::new(sample_rate)?);
        self.turn += 1;
        self.sample_rate = sample_rate;
        Ok(())
    }

    pub fn hear(&mut self, samples: &[f32], spoken_at: Instant) {
        let Some(listener) = &mut self.listener else { return };
        let events = listener.push(samples, None);
        let samples_heard = listener.samples_heard();
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        self.tell(&Heard { peak, ..self.heard(events, samples_heard, spoken_at) });
    }

    /// Brings the mouth to rest.
    pub fn end(&mut self) {
        let Some(listener) = self.listener.take() else { return };
        let samples_heard = listener.samples_heard();
        self.tell(&Heard { is_last: true, ..self.heard(listener.finish(), samples_heard, Instant::now()) });
    }

    fn heard(&self, events: Vec<Event>, samples_heard: u64, spoken_at: Instant) -> Heard {
        let Self { turn, sample_rate, .. } = *self;
        Heard { turn, sample_rate, events, samples_heard, spoken_at, peak: 0.0, is_last: false }
    }

    fn tell(&mut self, heard: &Heard) {
        self.followers.retain(|follower| follower.send(heard.clone()).is_ok());
    }
}
