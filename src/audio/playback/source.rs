//! The rodio `Source` that plays a transport's orders. It never locks, allocates or frees.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rodio::{ChannelCount, SampleRate, Source};

use super::interpolate::Interpolator;
use super::run::Run;
use super::stretch::Stretcher;
use crate::audio::{BlockCache, Clip};

/// A jump in the waveform is spread over about this long, so that it does not click.
const DECLICK_S: f32 = 0.002;
const STEREO: ChannelCount = ChannelCount::new(2).unwrap();

/// What to play. The source only borrows it, so clips are freed on the transport's thread.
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

/// What a device says of the buffer that it is about to have filled.
#[derive(Clone, Copy)]
pub(super) struct BufferTiming {
    pub frames: usize,
    /// When its first frame will be heard.
    pub heard_at: Instant,
    pub latency: Duration,
}

/// Which part of which run is in the newest buffer.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub order_number: u64,
    pub run: Option<Run>,
    pub timing: BufferTiming,
    /// The run's output time at the buffer's start and end.
    pub start_s: f64,
    pub end_s: f64,
}

/// The transport's end of the link to a device.
pub struct Connection {
    pub(super) orders: triple_buffer::Input<Order>,
    pub(super) anchors: triple_buffer::Output<Option<Anchor>>,
}

/// It is at the device's own rate, because rodio's resampler drifts and reads ahead. It never ends,
/// because the mixer would free it in the callback.
pub(super) struct ClipSource {
    orders: triple_buffer::Output<Order>,
    timings: triple_buffer::Output<Option<BufferTiming>>,
    anchors: triple_buffer::Input<Option<Anchor>>,
    sample_rate: SampleRate,
    channels: ChannelCount,
    cache: BlockCache,
    interpolator: Interpolator,
    stretcher: Stretcher,
    declicker: Declicker,
    order_number: u64,
    run: Option<Run>,
    frames_written: u64,
    /// `None` in silence.
    last_position_s: Option<f64>,
    pending_right: Option<f32>,
}

impl ClipSource {
    pub fn new(
        sample_rate: SampleRate,
        device_channels: ChannelCount,
        timings: triple_buffer::Output<Option<BufferTiming>>,
    ) -> (Self, Connection) {
        let (order_input, orders) = triple_buffer::triple_buffer(&Order::default());
        let (anchors, anchor_output) = triple_buffer::triple_buffer(&None);
        let source = Self {
            orders,
            timings,
            anchors,
            sample_rate,
            // For a mono device the mixer would drop the right side, so it is mixed in here.
            channels: device_channels.min(STEREO),
            cache: BlockCache::default(),
            interpolator: Interpolator::new(),
            stretcher: Stretcher::default(),
            declicker: Declicker::new(sample_rate),
            order_number: 0,
            run: None,
            frames_written: 0,
            last_position_s: None,
            pending_right: None,
        };
        (source, Connection { orders: order_input, anchors: anchor_output })
    }

    fn elapsed_s(&self) -> f64 {
        self.frames_written as f64 / f64::from(self.sample_rate.get())
    }

    /// Orders change only here, so one anchor describes a whole buffer.
    fn begin_buffer(&mut self, timing: BufferTiming) {
        let elapsed_s = self.elapsed_s();
        let order = self.orders.read();
        if order.number != self.order_number {
            self.run = match (self.run, order.run) {
                (Some(old), Some(new)) if order.seamless => Some(new.starting_at(old.position_s(elapsed_s))),
                (_, new) => new.map(|run| run.starting_at(run.from_s)),
            };
            self.order_number = order.number;
            self.frames_written = 0;
            self.stretcher = Stretcher::default();
            self.declicker.jumped = true;
        }
        let start_s = self.elapsed_s();
        let end_s = start_s + timing.frames as f64 / f64::from(self.sample_rate.get());
        self.anchors.write(Some(Anchor {
            order_number: self.order_number,
            run: self.run,
            timing,
            start_s,
            end_s,
        }));
    }

    fn next_frame(&mut self) -> [f32; 2] {
        if self.timings.updated()
            && let Some(timing) = *self.timings.read()
        {
            self.begin_buffer(timing);
        }
        let elapsed_s = self.elapsed_s();
        let mut position_s = None;
        let mut frame = [0.0; 2];
        if let Some(clip) = &self.orders.output_buffer().clip
            && let Some(run) = self.run
            && !run.is_over(elapsed_s)
        {
            position_s = Some(run.position_s(elapsed_s));
            let read =
                |cache: &mut _, at_s| self.interpolator.read(clip, cache, at_s, self.sample_rate.get());
            if run.speed == 1.0 {
                frame = read(&mut self.cache, run.position_s(elapsed_s));
            } else {
                for (at_s, gain) in self.stretcher.grains(clip, &mut self.cache, &run, elapsed_s) {
                    let [left, right] = read(&mut self.cache, at_s);
                    frame = [frame[0] + left * gain, frame[1] + right * gain];
                }
            }
        }
        // Stopping and looping both make the position fall.
        self.declicker.jumped |= position_s < self.last_position_s;
        self.last_position_s = position_s;
        self.frames_written += 1;
        self.declicker.smooth(frame)
    }
}

impl Iterator for ClipSource {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if let Some(right) = self.pending_right.take() {
            return Some(right);
        }
        let [left, right] = self.next_frame();
        if self.channels == STEREO {
            self.pending_right = Some(right);
            Some(left)
        } else {
            Some((left + right) / 2.0)
        }
    }
}

impl Source for ClipSource {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.channels
    }

    fn sample_rate(&self) -> SampleRate {
        self.sample_rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

struct Declicker {
    /// The next frame does not follow from the last.
    jumped: bool,
    decay: f32,
    last_frame: [f32; 2],
    offset: [f32; 2],
}

impl Declicker {
    fn new(sample_rate: SampleRate) -> Self {
        let decay = (-1.0 / (DECLICK_S * sample_rate.get() as f32)).exp();
        Self { jumped: false, decay, last_frame: [0.0; 2], offset: [0.0; 2] }
    }

    fn smooth(&mut self, frame: [f32; 2]) -> [f32; 2] {
        for (side, sample) in frame.into_iter().enumerate() {
            if self.jumped {
                self.offset[side] = self.last_frame[side] - sample;
            }
            let faded = self.offset[side] * self.decay;
            self.offset[side] = if faded.abs() < 1e-6 { 0.0 } else { faded };
            self.last_frame[side] = (sample + self.offset[side]).clamp(-1.0, 1.0);
        }
        self.jumped = false;
        self.last_frame
    }
}
