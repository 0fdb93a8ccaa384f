//! The half of playback that runs in the audio callback. It never locks, allocates or frees.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rodio::cpal::{FromSample, Sample};

use super::run::Run;
use super::stretch::Stretcher;
use super::tape::Interpolator;
use crate::audio::Clip;

/// A jump in the waveform is spread over about this long, so that it does not click.
const DECLICK_S: f32 = 0.002;

/// What to play. The callback only borrows it, so clips are freed on the player's thread.
#[derive(Clone, Default)]
pub(super) struct Order {
    /// A new number starts a new run.
    pub number: u64,
    pub clip: Option<Arc<Clip>>,
    /// `None` is silence.
    pub run: Option<Run>,
    /// Carries on from the last sample written, and not from the run's own start.
    pub seamless: bool,
}

/// What the newest callback knew.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub order_number: u64,
    pub run: Option<Run>,
    /// When the buffer's first frame will be heard.
    pub heard_at: Instant,
    /// The run's output time at the buffer's start and end.
    pub buffer_s: [f64; 2],
    pub latency: Duration,
}

/// The player's end of the link to a [`Renderer`].
pub struct Connection {
    pub(super) orders: triple_buffer::Input<Order>,
    pub(super) anchors: triple_buffer::Output<Option<Anchor>>,
}

pub struct Renderer {
    orders: triple_buffer::Output<Order>,
    anchors: triple_buffer::Input<Option<Anchor>>,
    sample_rate: u32,
    channels: usize,
    interpolator: Interpolator,
    stretcher: Stretcher,
    order_number: u64,
    run: Option<Run>,
    frames_written: u64,
    /// `None` in silence.
    last_position_s: Option<f64>,
    last_frame: [f32; 2],
    declick: [f32; 2],
}

impl Renderer {
    pub fn new(sample_rate: u32, channels: usize) -> (Self, Connection) {
        let (order_input, orders) = triple_buffer::triple_buffer(&Order::default());
        let (anchors, anchor_output) = triple_buffer::triple_buffer(&None);
        let renderer = Self {
            orders,
            anchors,
            sample_rate,
            channels: channels.max(1),
            interpolator: Interpolator::new(),
            stretcher: Stretcher::default(),
            order_number: 0,
            run: None,
            frames_written: 0,
            last_position_s: None,
            last_frame: [0.0; 2],
            declick: [0.0; 2],
        };
        (renderer, Connection { orders: order_input, anchors: anchor_output })
    }

    /// Fills an interleaved buffer whose first frame will be heard `latency` after `now`.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, buffer: &mut [T], now: Instant, latency: Duration) {
        let rate = f64::from(self.sample_rate);
        let order = self.orders.read();
        let mut jumped = false;
        if order.number != self.order_number {
            let reached_s = self
                .run
                .filter(|_| order.seamless)
                .map(|run| run.position_s(self.frames_written as f64 / rate));
            self.run = order.run.map(|run| run.starting_at(reached_s.unwrap_or(run.from_s)));
            (self.order_number, self.frames_written, self.stretcher) =
                (order.number, 0, Stretcher::default());
            jumped = true;
        }
        let buffer_s = [0, buffer.len() / self.channels]
            .map(|frames| (self.frames_written + frames as u64) as f64 / rate);
        let anchor =
            Anchor { order_number: order.number, run: self.run, heard_at: now + latency, buffer_s, latency };
        self.anchors.write(Some(anchor));

        let declick_decay = (-1.0 / (DECLICK_S * self.sample_rate as f32)).exp();
        for output in buffer.chunks_exact_mut(self.channels) {
            let elapsed_s = self.frames_written as f64 / rate;
            let playing = order.clip.as_deref().zip(self.run.filter(|run| !run.is_over(elapsed_s)));
            let position_s = playing.map(|(_, run)| run.position_s(elapsed_s));
            let sound = playing.map_or([0.0; 2], |(clip, run)| {
                let read = |position_s| self.interpolator.read(clip, position_s, self.sample_rate);
                if run.speed == 1.0 {
                    return read(run.position_s(elapsed_s));
                }
                let [fading, rising] = self
                    .stretcher
                    .grains(clip, &run, elapsed_s)
                    .map(|(at_s, gain)| read(at_s).map(|x| x * gain));
                [fading[0] + rising[0], fading[1] + rising[1]]
            });
            // Stopping and looping both make the position fall.
            jumped |= position_s < self.last_position_s;
            for (side, sample) in sound.into_iter().enumerate() {
                let fading =
                    if jumped { self.last_frame[side] - sample } else { self.declick[side] } * declick_decay;
                self.declick[side] = if fading.abs() < 1e-6 { 0.0 } else { fading };
                self.last_frame[side] = (sample + self.declick[side]).clamp(-1.0, 1.0);
            }
            write_frame(output, self.last_frame);
            (jumped, self.last_position_s) = (false, position_s);
            self.frames_written += 1;
        }
    }
}

fn write_frame<T: Sample + FromSample<f32>>(output: &mut [T], [left, right]: [f32; 2]) {
    output.fill(T::EQUILIBRIUM);
    match output {
        [mono] => *mono = T::from_sample((left + right) / 2.0),
        [first, second, ..] => (*first, *second) = (T::from_sample(left), T::from_sample(right)),
        [] => {}
    }
}
