//! The evaluated face that the panels show, rebuilt whenever what it depends on changes.

use crate::engine::{Evaluator, Frame, Inputs, Layer, PerLayer, Preset};
use crate::project::{Line, Project};
use crate::track::Viseme;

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
    pub fn silenced(&self) -> PerLayer<bool> {
        PerLayer(Layer::ALL.map(|layer| self.solo.map_or(self.muted[layer], |solo| solo != layer)))
    }
}

/// The B of A/B.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub name: String,
    pub preset: Preset,
}

pub struct Preview {
    pub switches: Switches,
    evaluator: Evaluator,
    comparison: Option<Comparison>,
    compared: Option<Evaluator>,
    /// The project's revision and the silenced layers that the evaluators were built for.
    built_for: Option<(u64, PerLayer<bool>)>,
    generation: u64,
    face_s: f64,
}

impl Preview {
    pub(super) fn new(project: &Project) -> Self {
        let document = project.document();
        Self {
            switches: Switches { apply_to_face: true, held: None, muted: PerLayer::default(), solo: None },
            evaluator: Evaluator::new(&document.line.track, &document.preset, &document.line.inputs),
            comparison: None,
            compared: None,
            built_for: None,
            generation: 0,
            face_s: 0.0,
        }
    }

    pub fn compare(&mut self, comparison: Option<Comparison>) {
        (self.comparison, self.built_for) = (comparison, None);
    }

    pub(super) fn evaluate(&mut self, project: &Project, face_s: f64) {
        let silenced = self.switches.silenced();
        if self.built_for.replace((project.revision(), silenced)) != self.built_for {
            let Line { track, inputs, .. } = &project.document().line;
            let inputs = Inputs { silenced, ..inputs.clone() };
            self.evaluator = Evaluator::new(track, &project.document().preset, &inputs);
            self.compared =
                self.comparison.as_ref().map(|comparison| Evaluator::new(track, &comparison.preset, &inputs));
            self.generation += 1;
        }
        self.face_s = face_s;
        self.show_playhead();
    }

    fn show_playhead(&mut self) {
        for evaluator in self.compared.iter_mut().chain([&mut self.evaluator]) {
            match self.switches.held {
                Some(viseme) => evaluator.holding(viseme, self.face_s),
                None => evaluator.at(self.face_s),
            };
        }
    }

    /// Lends the evaluator for other times, and then returns it to the playhead.
    pub fn sample<T>(&mut self, sample: impl FnOnce(&mut Evaluator) -> T) -> T {
        let sampled = sample(&mut self.evaluator);
        self.show_playhead();
        sampled
    }

    /// Changes whenever earlier samples are out of date.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The moment of the line that the face shows.
    pub fn face_seconds(&self) -> f64 {
        self.face_s
    }

    pub fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// The evaluator of preset A for 0, and of B for 1.
    pub fn side(&self, side: usize) -> &Evaluator {
        self.compared.as_ref().filter(|_| side == 1).unwrap_or(&self.evaluator)
    }

    pub fn frame(&self) -> &Frame {
        self.evaluator.frame()
    }

    pub fn comparison(&self) -> Option<(&Comparison, &Evaluator)> {
        self.comparison.as_ref().zip(self.compared.as_ref())
    }
}
