//! The preset, the face, the latency and the monitor.

use std::sync::Arc;

use mouthpiece_feed::Body;
use mouthpiece_runtime::engine::Preset;
use mouthpiece_runtime::engine::preset::SHIPPED;
use mouthpiece_runtime::engine::rig::{Binding, Bindings};

use super::{Player, Stage};
use crate::monitor::Monitor;
use crate::posed::Posed;
use crate::{Error, Face, check_range};

impl Player {
    /// Takes a shipped preset's name, or the text of a preset file.
    pub fn set_preset(&mut self, name_or_json: &str) -> Result<(), Error> {
        let preset = match Preset::shipped(name_or_json) {
            Some(preset) => preset,
            None if name_or_json.contains('{') => {
                Preset::from_json(name_or_json).map_err(|error| Error::invalid("the preset", error))?
            }
            None => {
                let names = SHIPPED.map(|shipped| shipped.name).join(", ");
                let cause =
                    format!("`{name_or_json:.80}` is neither a preset file's text nor one of {names}");
                return Err(Error::invalid("the preset", cause));
            }
        };
        self.lip_sync.set_preset(preset).map_err(|error| Error::invalid("the preset", error))?;
        self.preset = name_or_json.into();
        if let Some(monitor) = &mut self.monitor {
            monitor.note_preset(name_or_json);
        }
        self.bind_again();
        Ok(())
    }

    /// `bindings_json` is the text of the file that the studio saves beside a face. If empty, names decide.
    pub fn bind(&mut self, face: &Face, bindings_json: &str) -> Result<(), Error> {
        let bindings = match bindings_json {
            "" => Bindings::default(),
            text => Bindings::from_json(text).map_err(|cause| Error::invalid("the bindings", cause))?,
        };
        self.posed = Posed::new(face.rig());
        self.face = Some((Arc::new(face.rig().clone()), bindings));
        self.bind_again();
        Ok(())
    }

    /// Which mesh is the head depends on the preset's patterns.
    fn bind_again(&mut self) {
        if let Some((rig, bindings)) = &self.face {
            let patterns = self.lip_sync.preset().mesh_patterns();
            let binding = Binding::new(Arc::clone(rig), bindings, &patterns);
            self.can_talk = binding.talks_with().is_some();
            self.lip_sync.bind(binding);
        }
    }

    /// How far the position given to [`Self::update`] runs ahead of the mixer, and the mixer of the speaker.
    pub fn set_latency(&mut self, lead_ms: f64, output_latency_ms: f64) -> Result<(), Error> {
        check_range("the lead in ms", lead_ms, -1e4..=1e4)?;
        check_range("the output latency in ms", output_latency_ms, -1e4..=1e4)?;
        self.lip_sync.lead_ms = lead_ms;
        self.lip_sync.output_latency_ms = output_latency_ms;
        Ok(())
    }

    /// Characters with different seeds blink and glance at different times between lines.
    pub fn set_seed(&mut self, seed: u32) {
        self.seed = seed;
        // A line keeps the take that was approved.
        if !matches!(&self.stage, Stage::Speaking(turn) if turn.is_from_file) {
            self.lip_sync.set_seed(seed);
        }
    }

    /// Feeds the monitor under a name. An empty address is this computer, on the usual port.
    pub fn start_monitor(&mut self, name: &str, address: &str) -> Result<(), Error> {
        let mut monitor = Monitor::new(name, address)?;
        if let Stage::Speaking(turn) = &self.stage {
            monitor.begin_turn(&turn.line.track, turn.line.inputs.timing, &self.preset);
            if turn.is_paused {
                monitor.note(Body::Pause(true));
            }
        } else {
            monitor.note_preset(&self.preset);
        }
        self.monitor = Some(monitor);
        Ok(())
    }

    /// Stops feeding it.
    pub fn stop_monitor(&mut self) {
        self.monitor = None;
    }

    /// In wasm, which has no UDP, the host takes the feed's packets after each update and carries them.
    pub fn take_monitor_packet(&mut self) -> Option<Vec<u8>> {
        self.monitor.as_mut()?.take_packet()
    }
}
