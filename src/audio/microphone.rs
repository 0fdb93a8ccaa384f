//! Taking sound from a microphone.
//!
//! The device's callback gives its buffers to an [`Intake`], which neither locks nor allocates, and a
//! [`Tap`] takes them out on another thread. Tests step an intake by hand.

use std::sync::Arc;
use std::time::Instant;

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, FromSample, Sample, SizedSample, StreamConfig};

use super::device::{Direction, FIRST_CALLBACKS, Health};

/// How long the reader may be held up, as by a slow disk, before sound is lost.
const RING_S: usize = 10;

pub struct Intake {
    channels: usize,
    samples: rtrb::Producer<f32>,
    sample_rate: u32,
    newest_at: triple_buffer::Input<Instant>,
}

pub struct Tap {
    pub sample_rate: u32,
    samples: rtrb::Consumer<f32>,
    newest_at: triple_buffer::Output<Instant>,
}

impl Intake {
    pub fn new(sample_rate: u32, channels: u16) -> (Self, Tap) {
        let (producer, consumer) = rtrb::RingBuffer::new(RING_S * sample_rate as usize);
        let (stamp, read_stamp) = triple_buffer::triple_buffer(&Instant::now());
        let intake = Self { channels: channels.into(), samples: producer, sample_rate, newest_at: stamp };
        (intake, Tap { sample_rate, samples: consumer, newest_at: read_stamp })
    }

    /// `first_at` is when the buffer's first frame reached the microphone.
    pub fn take<T: Sample>(&mut self, interleaved: &[T], first_at: Instant)
    where
        f32: FromSample<T>,
    {
        for frame in interleaved.chunks_exact(self.channels) {
            let sum: f32 = frame.iter().map(|sample| sample.to_sample::<f32>()).sum();
            self.samples.push(sum / self.channels as f32).ok();
        }
        let length_s = (interleaved.len() / self.channels) as f64 / f64::from(self.sample_rate);
        self.newest_at.write(first_at + std::time::Duration::from_secs_f64(length_s));
    }
}

impl Tap {
    /// Appends all the mono samples that have come, and returns when the last reached the microphone.
    pub(crate) fn read(&mut self, samples: &mut Vec<f32>) -> Instant {
        samples.extend(std::iter::from_fn(|| self.samples.pop().ok()));
        *self.newest_at.read()
    }
}

pub struct Inward;

type Callback = Box<dyn FnMut(&cpal::Data, &cpal::InputCallbackInfo) + Send>;

impl Direction for Inward {
    type Connection = Tap;
    const NOUN: &str = "microphone";
    const BUFFER_FRAMES: u32 = 256;

    fn devices(host: &cpal::Host) -> Vec<cpal::Device> {
        host.input_devices().into_iter().flatten().collect()
    }

    fn default_device(host: &cpal::Host) -> Option<cpal::Device> {
        host.default_input_device()
    }

    fn usual_config(device: &cpal::Device) -> Result<cpal::SupportedStreamConfig, cpal::Error> {
        device.default_input_config()
    }

    fn build_stream<T: SizedSample>(
        device: &cpal::Device,
        config: StreamConfig,
        health: Arc<Health>,
    ) -> Result<(cpal::Stream, Tap), cpal::Error>
    where
        f32: FromSample<T>,
    {
        let (mut intake, tap) = Intake::new(config.sample_rate, config.channels);
        let on_error = health.error_handler();
        let take = move |data: &cpal::Data, info: &cpal::InputCallbackInfo| {
            let buffer = data.as_slice::<T>().expect("the stream was opened for this type");
            let timestamp = info.timestamp();
            let now = Instant::now();
            let age = timestamp.callback.saturating_duration_since(timestamp.capture);
            intake.take(buffer, now.checked_sub(age).unwrap_or(now));
            health.count_callback();
        };
        let take: Callback = Box::new(take);
        Ok((device.build_input_stream_raw(config, T::FORMAT, take, on_error, Some(FIRST_CALLBACKS))?, tap))
    }
}
