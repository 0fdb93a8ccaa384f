//! A simulated game that speaks a line over and over, with faults that can be switched on.

use std::net::SocketAddr;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use smol_str::SmolStr;

use super::diagnosis::Kind;
use super::feed::{self, Body, Message};
use super::simulated_audio::SimulatedAudio;
use crate::channel::Arkit;
use crate::engine::preset::settings;
use crate::engine::{LipSync, Preset};
use crate::track::{Event, Track};

const SAMPLE_RATE: u32 = 24_000;
/// The wait for the voice before a turn's audio starts, and the silence after a turn.
const WAIT_S: f64 = 0.2;
const REST_S: f64 = 0.8;
/// How long before it is needed a healthy batch arrives.
const BATCH_AHEAD_S: f64 = 0.6;
/// A rest this long ends a sentence.
const SENTENCE_GAP_S: f64 = 0.2;

settings! {
    /// How the demo game behaves. The defaults are a healthy game.
    pub struct Game {
        /// How often it reports.
        fps: f64 = 60.0, "Frame rate", "fps", 15.0..=144.0, 5.0..=1000.0;
        /// How much faster the audio plays than its announced rate. 8.8 is 44.1 kHz audio played at 48.
        rate_error_percent: f64 = 0.0, "Rate error", "%", -20.0..=20.0, -75.0..=300.0;
        /// Playback freezes for this long in each turn.
        stall_ms: f64 = 0.0, "Stall", "ms", 0.0..=1000.0, 0.0..=10000.0;
        /// The second sentence's visemes arrive this long after its first sound.
        late_visemes_ms: f64 = 0.0, "Late visemes", "ms", 0.0..=800.0, 0.0..=5000.0;
        /// The game's face runs this late; negative is early.
        face_lag_ms: f64 = 0.0, "Face lag", "ms", -300.0..=300.0, -2000.0..=2000.0;
        /// Each turn is cancelled on a vowel, and the mouth stays open this long.
        stuck_ms: f64 = 0.0, "Stuck mouth", "ms", 0.0..=3000.0, 0.0..=60000.0;
    }
    nested {
        audio: SimulatedAudio,
    }
}

impl Game {
    /// A plain case of a fault.
    pub(crate) fn switch_on(&mut self, fault: Kind) {
        match fault {
            Kind::SampleRate => self.rate_error_percent = -8.125,
            Kind::Drift => self.audio.drift_ms_per_min = 120.0,
            Kind::Jitter => self.audio.jitter_ms = 25.0,
            Kind::Stall => self.stall_ms = 400.0,
            Kind::LateVisemes => self.late_visemes_ms = 250.0,
            Kind::FaceOffset => self.face_lag_ms = 120.0,
            Kind::StuckMouth => self.stuck_ms = 1500.0,
        }
    }
}

/// One agent of the demo game, stepped frame by frame.
pub struct Speaker {
    name: SmolStr,
    sentences: Vec<Vec<Event>>,
    length_s: f64,
    player: LipSync,
    rng: fastrand::Rng,
    sequence: i32,
    turn: i32,
    turn_start_s: Option<f64>,
    sentences_sent: usize,
    ended_at_s: Option<f64>,
    /// The lead and latency that this turn has stated.
    clock_sent_ms: Option<[f64; 2]>,
}

impl Speaker {
    pub fn new(name: &str, line: &Track, seed: u64) -> Self {
        let resampled = |event: &Event| {
            Event::new(
                (line.seconds(event.sample) * f64::from(SAMPLE_RATE)) as u64,
                event.viseme,
                event.weight,
            )
        };
        let events: Vec<Event> = line.events().iter().map(resampled).collect();
        let same_sentence = |a: &Event, b: &Event| {
            !a.is_rest() || a.sample == 0 || seconds(b.sample - a.sample) < SENTENCE_GAP_S
        };
        Self {
            name: name.into(),
            sentences: events.chunk_by(same_sentence).map(<[_]>::to_vec).collect(),
            length_s: events.last().map_or(0.0, |last| seconds(last.sample)) + 0.2,
            player: LipSync::new(Preset::default()).expect("the default preset is in range"),
            rng: fastrand::Rng::with_seed(seed),
            sequence: 0,
            turn: 0,
            turn_start_s: None,
            sentences_sent: 0,
            ended_at_s: None,
            clock_sent_ms: None,
        }
    }

    /// The messages of the frame at `time_s`.
    pub fn step(&mut self, game: &Game, time_s: f64) -> Vec<Message> {
        let mut bodies = Vec::new();
        let stuck_s = game.stuck_ms / 1000.0;
        if self.ended_at_s.is_some_and(|ended_s| time_s - ended_s > REST_S + stuck_s) {
            self.turn_start_s = None;
        }
        if self.turn_start_s.is_none() {
            self.turn += 1;
            self.sentences_sent = 0;
            self.ended_at_s = None;
            self.player.begin_turn(SAMPLE_RATE).expect("the rate is not 0");
            bodies.push(Body::Turn { sample_rate: SAMPLE_RATE });
            bodies.extend(Body::of_preset("reference"));
            self.clock_sent_ms = None;
        }
        // The feed states the lead at the moment that the position moves, half a buffer above the average.
        let lead_ms = game.audio.lead_ms + 500.0 * game.audio.buffer_frames / f64::from(SAMPLE_RATE);
        let latency_ms = game.audio.latency_ms;
        if self.clock_sent_ms.replace([lead_ms, latency_ms]) != Some([lead_ms, latency_ms]) {
            bodies.push(Body::Clock { lead_ms, latency_ms });
        }
        let turn_s = time_s - *self.turn_start_s.get_or_insert(time_s);
        match self.ended_at_s {
            None => self.speak(game, time_s, turn_s, &mut bodies),
            Some(ended_s) if time_s - ended_s < stuck_s => {}
            Some(_) => self.rest(game, time_s),
        }
        let face = self.player.evaluator().frame().arkit();
        bodies.push(Body::Weights(Arkit::ALL.into_iter().zip(*face).collect()));
        let number = |body| {
            self.sequence += 1;
            Message {
                agent: self.name.clone(),
                time_s,
                time_step_s: 0.0,
                turn: self.turn,
                sequence: self.sequence - 1,
                body,
            }
        };
        bodies.into_iter().map(number).collect()
    }

    /// After a turn. A mouth that was stuck snaps shut, so that it was open for just the time that was asked.
    fn rest(&mut self, game: &Game, time_s: f64) {
        if game.stuck_ms > 0.0 {
            self.player.play(&Track::default());
            self.player.seek(0);
        }
        self.player.update_at(time_s, 0.0);
    }

    fn speak(&mut self, game: &Game, time_s: f64, turn_s: f64, bodies: &mut Vec<Body>) {
        let ahead_s = (game.audio.lead_ms + game.audio.latency_ms) / 1000.0;
        let stall_s: Range<f64> = 0.4 * self.length_s..0.4 * self.length_s + game.stall_ms / 1000.0;
        let running_s = turn_s - WAIT_S;
        let speed = 1.0 + game.rate_error_percent / 100.0;
        let played_s = (running_s.min(stall_s.start) + (running_s - stall_s.end).max(0.0)) * speed;
        let audible_s = played_s - ahead_s * speed;

        while let Some(sentence) = self.sentences.get(self.sentences_sent) {
            let is_late = self.sentences_sent == 1 && game.late_visemes_ms > 0.0;
            let lateness_s = if is_late { game.late_visemes_ms / 1000.0 } else { -BATCH_AHEAD_S };
            if self.sentences_sent > 0 && audible_s < seconds(sentence[0].sample) + lateness_s {
                break;
            }
            bodies.push(Body::Visemes(sentence.clone()));
            self.player.add_events(sentence.clone()).expect("they come from a track");
            self.sentences_sent += 1;
        }
        // A stalled engine repeats its last answer, noise and all.
        let mut rng =
            if stall_s.contains(&running_s) { fastrand::Rng::with_seed(0) } else { self.rng.fork() };
        let reported_s = if running_s > 0.0 {
            game.audio.reported_s(played_s - ahead_s, SAMPLE_RATE, &mut rng)
        } else {
            0.0
        };
        bodies
            .push(Body::Position { samples: (reported_s.max(0.0) * f64::from(SAMPLE_RATE)).round() as i64 });

        let jaw_open =
            self.player.update_at(time_s, audible_s - game.face_lag_ms / 1000.0).value(Arkit::JawOpen);
        let cancelled = game.stuck_ms > 0.0 && audible_s > 0.6 * self.length_s && jaw_open > 0.12;
        if cancelled || audible_s > self.length_s {
            bodies.push(Body::End);
            self.ended_at_s = Some(time_s);
            self.player.interrupt();
        }
    }
}

fn seconds(samples: u64) -> f64 {
    samples as f64 / f64::from(SAMPLE_RATE)
}

/// The demo game on a thread, sending in real time until it is dropped.
pub(crate) struct Running(Arc<Mutex<Game>>);

impl Running {
    pub fn start(game: Game, line: &Track, agents: usize, to: SocketAddr) -> std::io::Result<Self> {
        let socket = feed::connect(to)?;
        let name = |index: usize| if agents == 1 { "demo".into() } else { format!("demo {:02}", index + 1) };
        let mut speakers: Vec<_> =
            (0..agents).map(|index| Speaker::new(&name(index), line, index as u64)).collect();
        let running = Self(Arc::new(Mutex::new(game)));
        let settings = Arc::downgrade(&running.0);
        std::thread::spawn(move || {
            let epoch = Instant::now();
            let mut next_frame_s = 0.0f64;
            while let Some(game) =
                settings.upgrade().map(|game| game.lock().unwrap_or_else(PoisonError::into_inner).clone())
            {
                let time_s = epoch.elapsed().as_secs_f64();
                for message in speakers.iter_mut().flat_map(|speaker| speaker.step(&game, time_s)) {
                    // Like a real game, it does not care whether anyone listens.
                    socket.send(&message.encode()).ok();
                }
                next_frame_s = (next_frame_s + 1.0 / game.fps).max(time_s);
                std::thread::sleep(Duration::from_secs_f64(next_frame_s).saturating_sub(epoch.elapsed()));
            }
        });
        Ok(running)
    }

    pub fn set(&self, game: Game) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = game;
    }
}
