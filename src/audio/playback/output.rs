//! A real device that plays what a [`Renderer`] gives it.

use std::sync::Arc;
use std::time::Instant;

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, FromSample, SizedSample, StreamConfig};

use super::{Connection, Renderer};
use crate::audio::device::{Direction, FIRST_CALLBACKS, Health, KeptOpen};

pub type Output = KeptOpen<Outward>;

pub struct Outward;

type Callback = Box<dyn FnMut(&mut cpal::Data, &cpal::OutputCallbackInfo) + Send>;

impl Direction for Outward {
    type Connection = Connection;
    const NOUN: &str = "sound device";
    const BUFFER_FRAMES: u32 = 1024;

    fn devices(host: &cpal::Host) -> Vec<cpal::Device> {
        host.output_devices().into_iter().flatten().collect()
    }

    fn default_device(host: &cpal::Host) -> Option<cpal::Device> {
        host.default_output_device()
    }

    fn usual_config(device: &cpal::Device) -> Result<cpal::SupportedStreamConfig, cpal::Error> {
        device.default_output_config()
    }

    fn build_stream<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: StreamConfig,
        health: Arc<Health>,
    ) -> Result<(cpal::Stream, Connection), cpal::Error> {
        let (mut renderer, connection) = Renderer::new(config.sample_rate, config.channels);
        let on_error = health.error_handler();
        let fill = move |data: &mut cpal::Data, info: &cpal::OutputCallbackInfo| {
            let buffer = data.as_slice_mut::<T>().expect("the stream was opened for this type");
            let timestamp = info.timestamp();
            let latency = timestamp.playback.saturating_duration_since(timestamp.callback);
            renderer.fill(buffer, Instant::now(), latency);
            health.count_callback();
        };
        let fill: Callback = Box::new(fill);
        let stream =
            device.build_output_stream_raw(config, T::FORMAT, fill, on_error, Some(FIRST_CALLBACKS))?;
        Ok((stream, connection))
    }
}
