//! How the user chooses to look at the line: switches, the clock, and a second preset beside the first.

use std::ops::Range;

use crate::engine::{Layer, PerLayer, Preset};
use crate::link::simulated_audio::SimulatedAudio;
use crate::project::PresetOrigin;
use crate::studio::{ClockSource, CurveRequest, Studio};
use crate::track::Viseme;

pub enum PreviewCommand {
    SetSwitches(Switches),
    /// Shows another preset beside this one, at the same instant.
    CompareWith(PresetOrigin),
    /// Compares with the preset as it is stored or, if it is unchanged, with the documented values.
    ToggleComparison,
    FollowClock(ClockSource),
    Simulate(SimulatedAudio),
    /// Keeps these samples up to date until others are asked for.
    SampleCurves(CurveRequest),
    /// Looks for lost closures in these slices of the line until others are asked for.
    CheckClosures(Range<i64>),
}

/// Ways of looking at the line. They are not edits, and reach no preset or export.
#[derive(Clone, Debug, PartialEq)]
pub struct Switches {
    /// When off, the pose is evaluated but the face stays at rest.
    pub apply_to_face: bool,
    /// A pose that the face holds instead of following the track.
    pub held: Option<Viseme>,
    pub muted: PerLayer<bool>,
    pub solo: Option<Layer>,
}

impl Switches {
    pub(crate) fn silenced(&self) -> PerLayer<bool> {
        PerLayer(Layer::ALL.map(|layer| self.solo.map_or(self.muted[layer], |solo| solo != layer)))
    }
}

/// The B of A/B.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub name: String,
    pub preset: Preset,
}

impl Studio {
    pub(in crate::studio) fn apply_to_preview(&mut self, command: PreviewCommand) {
        match command {
            PreviewCommand::SetSwitches(switches) => self.preview.switches = switches,
            // A live voice has one face.
            PreviewCommand::CompareWith(_) | PreviewCommand::ToggleComparison
                if self.microphone.is_some() => {}
            PreviewCommand::CompareWith(origin) => self.compare_with(&origin),
            PreviewCommand::ToggleComparison => self.toggle_comparison(),
            PreviewCommand::FollowClock(source) => self.clock.source = source,
            PreviewCommand::Simulate(audio) => self.clock.simulated = audio,
            PreviewCommand::SampleCurves(request) => self.preview.curve_request = Some(request),
            PreviewCommand::CheckClosures(slices) => self.preview.lost_closures.watch(slices),
        }
    }

    fn compare_with(&mut self, origin: &PresetOrigin) {
        if let Some(preset) = self.notices.report_on("compare", origin.load()) {
            self.preview.compare(Some(Comparison { name: origin.name(), preset }));
        }
    }

    fn toggle_comparison(&mut self) {
        let reference = PresetOrigin::Shipped("reference");
        if self.preview.comparison.is_some() {
            self.preview.compare(None);
        } else if self.preset_is_modified() {
            let name = format!("{}, as saved", self.preset_origin().name());
            self.preview.compare(Some(Comparison { name, preset: self.stored_preset().clone() }));
        } else if *self.preset_origin() == reference {
            self.compare_with(&PresetOrigin::default());
        } else {
            self.compare_with(&reference);
        }
    }
}
