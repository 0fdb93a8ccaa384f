//! A thread that evaluates the face for a stream. A hidden window may be drawn only a few times a second,
//! and the receiver must not notice.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use crate::engine::{CompiledPreset, Evaluator, Inputs};
use crate::jobs::live::{Heard, LiveFace};
use crate::link::stream::{Humanoid, Stream};
use crate::track::{Track, Viseme};

const FRAME: Duration = Duration::from_micros(16_667);

/// Where the face was in the line at one instant, and how that goes on.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub at: Instant,
    pub face_s: f64,
    /// It is 0 while paused.
    pub speed: f64,
    pub loop_s: Option<Range<f64>>,
    pub duration_s: f64,
    pub held: Option<Viseme>,
}

impl Place {
    fn face_seconds(&self, now: Instant) -> f64 {
        let onward_s = self.face_s + self.speed * now.duration_since(self.at).as_secs_f64();
        match &self.loop_s {
            Some(span) if self.face_s < span.end && onward_s >= span.end => {
                span.start + (onward_s - span.end) % (span.end - span.start)
            }
            _ => onward_s.min(self.duration_s.max(self.face_s)),
        }
    }
}

/// What the line's face is made from.
pub(super) struct Part {
    pub track: Arc<Track>,
    pub preset: CompiledPreset,
    pub inputs: Inputs,
}

enum Order {
    Learn(Box<Part>),
    Hear(Option<Receiver<Heard>>),
    Follow(Place, Option<Humanoid>),
}

/// Dropping it ends the stream.
pub(super) struct Understudy(Sender<Order>);

impl Understudy {
    pub fn start(stream: Stream, part: Part) -> Self {
        let (orders, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let line = Evaluator::sharing(&part.track, &part.preset, &part.inputs);
            let mut performer = Performer { stream, part, line, voice: None, place: None };
            while performer.take_orders(&inbox) {
                performer.perform();
                std::thread::sleep(FRAME);
            }
        });
        Self(orders)
    }

    pub fn learn(&self, part: Part) {
        self.0.send(Order::Learn(part.into())).ok();
    }

    /// `None` goes back to the line.
    pub fn hear(&self, voice: Option<Receiver<Heard>>) {
        self.0.send(Order::Hear(voice)).ok();
    }

    pub fn follow(&self, place: Place, humanoid: Option<Humanoid>) {
        self.0.send(Order::Follow(place, humanoid)).ok();
    }
}

struct Performer {
    stream: Stream,
    part: Part,
    line: Evaluator,
    voice: Option<LiveFace>,
    place: Option<Place>,
}

impl Performer {
    /// Returns false once the stream has been stopped.
    fn take_orders(&mut self, inbox: &Receiver<Order>) -> bool {
        // A dragged slider sends many parts, of which only the last matters.
        let mut newest_part = None;
        loop {
            match inbox.try_recv() {
                Ok(Order::Learn(part)) => newest_part = Some(part),
                Ok(Order::Hear(heard)) => {
                    self.voice = heard.map(|heard| LiveFace::new(heard, &self.part.preset));
                    self.configure_voice();
                }
                Ok(Order::Follow(place, humanoid)) => {
                    self.place = Some(place);
                    self.stream.set_humanoid(humanoid);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return false,
            }
        }
        if let Some(part) = newest_part {
            self.learn(*part);
        }
        true
    }

    fn learn(&mut self, part: Part) {
        if Arc::ptr_eq(&part.track, &self.part.track) {
            self.line.reconfigure(&part.preset, &part.inputs);
        } else {
            self.line = Evaluator::sharing(&part.track, &part.preset, &part.inputs);
        }
        self.part = part;
        self.configure_voice();
    }

    fn configure_voice(&mut self) {
        if let Some(voice) = &mut self.voice {
            voice.configure(&self.part.preset, &self.part.inputs);
        }
    }

    fn perform(&mut self) {
        let now = Instant::now();
        if let Some(voice) = &mut self.voice {
            voice.update(now);
            self.stream.show_last_frame(voice.evaluator());
        } else if let Some(place) = &self.place {
            match place.held {
                Some(viseme) => self.line.holding(viseme, place.face_s),
                None => self.line.at(place.face_seconds(now)),
            };
            self.stream.show_last_frame(&self.line);
        }
    }
}
