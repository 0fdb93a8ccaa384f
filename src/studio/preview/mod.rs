//! The evaluated face that the panels show, rebuilt whenever what it depends on changes.

mod choices;
mod closures;

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

pub use choices::PreviewCommand;
pub(crate) use choices::Switches;

use super::curves::{self, ALL_TIME_S};
use super::{CurveRequest, CurveSamples};
use crate::channel::Channel;
use crate::engine::{CompiledPreset, Evaluator, Expression, Frame, Inputs, LayerSource, PerLayer};
use crate::face::tiles::Lids;
use crate::jobs::animate;
use crate::jobs::live::{Heard, LiveFace};
use crate::project::Project;
use crate::track::Track;
use crate::track::frames::Stepper;
use choices::Comparison;
use closures::LostClosures;

/// What follows from the line's track, and need not be worked out again while a slider is dragged.
struct Played {
    own: Arc<Track>,
    is_retimed: bool,
    /// With a cartoon's timing, if the character has that.
    track: Arc<Track>,
    open_doubts: Vec<Range<u64>>,
}

impl Played {
    fn new(own: &Arc<Track>, is_retimed: bool) -> Self {
        let track = if is_retimed { animate::retime(own).into() } else { own.clone() };
        Self { own: own.clone(), is_retimed, track, open_doubts: own.open_doubts().cloned().collect() }
    }
}

/// An expression that the face shows alone, in place of the line, while it is being edited.
struct Trial {
    expression: Expression,
    /// It ends when the playhead leaves this time.
    face_s: f64,
    evaluator: Evaluator,
}

impl Trial {
    fn new(expression: Expression, face_s: f64, preset: &CompiledPreset) -> Self {
        let inputs = Inputs { emotion: LayerSource::Expression(expression).into(), ..Inputs::unacted() };
        let mut evaluator = Evaluator::sharing(&Track::default(), preset, &inputs);
        evaluator.at(0.0);
        Self { expression, face_s, evaluator }
    }
}

pub struct Preview {
    switches: Switches,
    played: Played,
    evaluator: Evaluator,
    comparison: Option<Comparison>,
    compared: Option<Evaluator>,
    trial: Option<Trial>,
    /// While the microphone is open, this shows in place of the line.
    live: Option<LiveFace>,
    /// The project's revision and the silenced layers that the evaluators were built for.
    built_for: Option<(u64, PerLayer<bool>)>,
    /// How many times they have been built.
    build_count: u64,
    /// What they were given then.
    inputs: Inputs,
    speech_revision: u64,
    curves: Option<CurveSamples>,
    curve_request: Option<CurveRequest>,
    lost_closures: LostClosures,
    face_s: f64,
}

impl Preview {
    pub(super) fn new(project: &Project) -> Self {
        let line = project.document().line();
        let preset = &project.document().character_of(line).preset;
        Self {
            switches: Switches { apply_to_face: true, held: None, muted: PerLayer::default(), solo: None },
            evaluator: Evaluator::new(&line.track, preset, &line.inputs),
            played: Played::new(&line.track, false),
            comparison: None,
            compared: None,
            trial: None,
            live: None,
            built_for: None,
            build_count: 0,
            inputs: line.inputs.clone(),
            speech_revision: 0,
            curves: None,
            curve_request: None,
            lost_closures: LostClosures::default(),
            face_s: 0.0,
        }
    }

    fn compare(&mut self, comparison: Option<Comparison>) {
        self.comparison = comparison;
        self.compared = None;
        self.built_for = None;
    }

    /// `None` goes back to the line.
    pub(super) fn follow_voice(&mut self, heard: Option<Receiver<Heard>>) {
        self.live = heard.map(|heard| LiveFace::new(heard, self.evaluator.preset()));
        self.compare(None);
    }

    /// Lets the face follow the track again.
    pub(super) fn release_pose(&mut self) {
        self.switches.held = None;
        self.end_trial();
    }

    pub(super) fn try_expression(&mut self, expression: Expression) {
        self.trial = Some(Trial::new(expression, self.face_s, self.evaluator.preset()));
    }

    pub(super) fn end_trial(&mut self) {
        self.trial = None;
    }

    /// The expression that the face shows in place of the line.
    pub(crate) fn tried_expression(&self) -> Option<Expression> {
        self.trial.as_ref().map(|trial| trial.expression)
    }

    /// Catches up with the project. An edit that leaves the track, the preset and the timing alone
    /// costs the same on a line of any length.
    fn follow(&mut self, project: &Project) {
        let silenced = self.switches.silenced();
        let wanted = Some((project.revision(), silenced));
        if self.built_for == wanted {
            return;
        }
        self.built_for = wanted;
        self.build_count += 1;
        let line = project.document().line();
        let character = project.document().character_of(line);
        let inputs = Inputs { silenced, ..line.inputs.clone() };
        let has_same_track =
            Arc::ptr_eq(&self.played.own, &line.track) && self.played.is_retimed == character.cartoon_timing;
        let has_same_preset = *self.evaluator.preset().preset() == character.preset;
        if !has_same_track {
            self.played = Played::new(&line.track, character.cartoon_timing);
            self.compared = None;
        }
        let track = &self.played.track;
        let preset = if has_same_preset {
            Ok(self.evaluator.preset().clone())
        } else {
            CompiledPreset::new(character.preset.clone())
        };
        match preset {
            Ok(preset) if has_same_track => self.evaluator.reconfigure(&preset, &inputs),
            _ => self.evaluator = Evaluator::new(track, &character.preset, &inputs),
        }
        if let Some(compared) = &mut self.compared {
            compared.reconfigure(&compared.preset().clone(), &inputs);
        } else if let Some(comparison) = &self.comparison {
            self.compared = Some(Evaluator::new(track, &comparison.preset, &inputs));
        }
        if let Some(live) = &mut self.live {
            live.configure(self.evaluator.preset(), &inputs);
        }

        self.trial.take_if(|trial| character.preset.expression(trial.expression.name()).is_none());
        if let Some(trial) = &mut self.trial {
            *trial = Trial::new(trial.expression, trial.face_s, self.evaluator.preset());
        }

        let has_same_speech = has_same_track && has_same_preset && inputs.timing == self.inputs.timing;
        if !has_same_speech {
            self.speech_revision += 1;
        }
        if let Some(samples) = &mut self.curves {
            samples.outdate(if has_same_speech {
                curves::changed_s(&self.inputs, &inputs)
            } else {
                ALL_TIME_S
            });
        }
        self.inputs = inputs;
    }

    /// The evaluator, up to date with the project and with its frame at a time.
    pub(super) fn evaluated_at(&mut self, project: &Project, audio_s: f64) -> &Evaluator {
        self.follow(project);
        self.evaluator.at(audio_s);
        &self.evaluator
    }

    /// A channel's value at a time, before and after the hand keys.
    pub(super) fn generated_and_keyed(
        &mut self,
        project: &Project,
        channel: &Channel,
        audio_s: f64,
    ) -> [f32; 2] {
        let evaluator = self.evaluated_at(project, audio_s);
        let Some(index) = evaluator.index_of(channel) else { return [0.0; 2] };
        let why = evaluator.explain(index);
        [why.mix.value, why.keyed]
    }

    pub(super) fn evaluate(&mut self, project: &Project, face_s: f64, now: Instant) {
        self.follow(project);
        if let Some(live) = &mut self.live {
            live.update(now);
        }
        if let Some(request) = self.curve_request.take() {
            self.curves = Some(CurveSamples::take(request, self.curves.as_ref(), &mut self.evaluator));
        } else if let Some(samples) = &mut self.curves {
            samples.renew_some(&mut self.evaluator);
        }
        self.lost_closures.renew_one(
            self.build_count,
            &mut self.evaluator,
            &self.played.track,
            self.inputs.timing,
        );
        self.trial.take_if(|trial| trial.face_s != face_s);
        self.face_s = face_s;
        for evaluator in self.compared.iter_mut().chain([&mut self.evaluator]) {
            match self.switches.held {
                Some(viseme) => evaluator.holding(viseme, face_s),
                None => evaluator.at(face_s),
            };
        }
    }

    /// How a 2D character's eyes are drawn on the frame that shows.
    pub(super) fn lids(&mut self, stepper: Stepper) -> Lids {
        if self.switches.held.is_some() {
            return Lids::Open;
        }
        let lids = Lids::on_frame(&mut self.evaluator, stepper, stepper.frame_at(self.face_s));
        self.evaluator.at(self.face_s);
        lids
    }

    pub(super) fn track(&self) -> &Arc<Track> {
        &self.played.track
    }

    /// The doubts of the line that nobody has reviewed.
    pub(crate) fn open_doubts(&self) -> &[Range<u64>] {
        &self.played.open_doubts
    }

    pub(crate) fn lost_closures(&self) -> &LostClosures {
        &self.lost_closures
    }

    /// Whether the face shows the line, at a p, b or m on which its lips do not meet.
    pub(crate) fn shows_a_lost_closure(&self) -> bool {
        let shows_the_line = self.live.is_none() && self.trial.is_none() && self.switches.held.is_none();
        shows_the_line && self.lost_closures.spans_s().any(|span_s| span_s.contains(&self.face_s))
    }

    pub(crate) fn switches(&self) -> &Switches {
        &self.switches
    }

    /// Whether the timeline's curves or marks have yet to catch up with an edit.
    pub(super) fn is_catching_up(&self) -> bool {
        self.curves.as_ref().is_some_and(CurveSamples::are_outdated)
            || self.lost_closures.are_outdated(self.build_count)
    }

    pub(crate) fn curves(&self) -> Option<&CurveSamples> {
        self.curves.as_ref()
    }

    /// Changes with the track, the preset or the timing.
    pub(crate) fn speech_revision(&self) -> u64 {
        self.speech_revision
    }

    /// The moment of the line that the face shows.
    pub(crate) fn face_seconds(&self) -> f64 {
        self.face_s
    }

    /// The line's, even while the face follows the microphone.
    pub fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// What the face shows: under preset A for 0, and under B for 1.
    pub fn side(&self, side: usize) -> &Evaluator {
        match (&self.live, &self.compared, &self.trial) {
            (Some(live), _, _) => live.evaluator(),
            (_, Some(compared), _) if side == 1 => compared,
            (_, _, Some(trial)) => &trial.evaluator,
            _ => &self.evaluator,
        }
    }

    pub fn frame(&self) -> &Frame {
        self.side(0).frame()
    }

    pub fn live(&self) -> Option<&LiveFace> {
        self.live.as_ref()
    }

    /// Changes whenever the evaluators are given something new.
    pub(super) fn build_count(&self) -> u64 {
        self.build_count
    }

    pub(super) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn comparison(&self) -> Option<(&Comparison, &Evaluator)> {
        self.comparison.as_ref().zip(self.compared.as_ref())
    }
}
