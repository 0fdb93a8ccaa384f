//! The face that shows, and what is worked out about it whenever the document changes.

use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;

use super::gallery::Gallery;
use super::shelf::{Ready, Shelf};
use super::trial::Trial;
use super::weights::PoseWeights;
use crate::channel::{Arkit, Channel};
use crate::engine::rig::Driver;
use crate::engine::{DrawingCues, Expression, Inputs, Preset};
use crate::face::model::{Gpu, Renderer, RigPose};
use crate::face::rig::{Drive, FaceBinding, Report};
use crate::face::tiles::{Audit, Exposure, Kit, Lids};
use crate::face::{Face, FaceSetup};
use crate::project::{Character, Project};
use crate::studio::Preview;
use crate::track::{LineTiming, Track};

pub(crate) struct Rigged {
    pub binding: FaceBinding,
    character: Arc<Character>,
    setup: Arc<FaceSetup>,
    /// Made on demand, since a dragged slider changes the preset on every frame.
    report: OnceCell<Report>,
    /// For each side of the preview.
    drivers: [RefCell<Option<KeptDriver>>; 2],
}

struct KeptDriver {
    /// The preview's count of builds, and the expression that it showed in place of the line.
    made_for: (u64, Option<Expression>),
    driver: Driver,
}

impl Rigged {
    /// For one side of the preview. It is kept until that side's evaluator changes.
    pub fn driver(&self, preview: &Preview, side: usize) -> RefMut<'_, Driver> {
        let made_for = (preview.build_count(), preview.tried_expression());
        let make = || KeptDriver { made_for, driver: self.binding.driver(preview.side(side)) };
        RefMut::map(self.drivers[side].borrow_mut(), |kept| {
            kept.take_if(|kept| kept.made_for != made_for);
            &mut kept.get_or_insert_with(make).driver
        })
    }

    pub fn report(&self) -> &Report {
        self.report.get_or_init(|| Report::new(&self.binding, &self.setup.bindings, &self.character.preset))
    }
}

/// A kit's exposure sheet and audit, with what they were made from.
struct Stepped {
    exposure: Exposure,
    audit: Audit,
    setup: Arc<FaceSetup>,
    track: Arc<Track>,
    timing: LineTiming,
    drawings: DrawingCues,
    duration_s: f64,
}

#[derive(Default)]
pub struct ShownFace {
    /// The window's device. Without one, a 3D face is bound but not drawn.
    pub(in crate::studio) gpu: Option<Gpu>,
    pub(in crate::studio) shelf: Shelf,
    /// By pose; `None` while it is being read, or if it could not be.
    pub(super) art: HashMap<usize, Option<Arc<RgbaImage>>>,
    /// Without one, the built-in face shows.
    shown: Option<Arc<Ready>>,
    rigged: Option<Rigged>,
    stepped: Option<Stepped>,
    /// A 2D character's, on the frame at the playhead.
    pub(super) lids: Lids,
    pub(super) gallery: Gallery,
    /// The setup under which the notices about it were last found true.
    pub(super) judged_setup: Option<Arc<FaceSetup>>,
    pub(super) pose_weights: OnceCell<PoseWeights>,
    /// The last one that was asked for.
    pub(super) trial_pose: RefCell<Option<(Trial, RigPose)>>,
    /// The revision of the project that the rest was worked out for.
    revision: u64,
    serial: u64,
}

impl ShownFace {
    pub(in crate::studio) fn new(gpu: Option<Gpu>) -> Self {
        Self { gpu, ..Self::default() }
    }

    pub(super) fn shows(&self, ready: Option<&Arc<Ready>>) -> bool {
        self.shown.as_ref().map(Arc::as_ptr) == ready.map(Arc::as_ptr)
    }

    pub(super) fn show(&mut self, ready: Option<Arc<Ready>>) {
        let first_art = ready.as_ref().and_then(|ready| ready.art.clone());
        self.art = HashMap::from_iter(first_art.map(|(pose, art)| (pose, Some(art))));
        self.gallery.keep_for(ready.as_ref().and_then(|ready| ready.loaded_face.kit()).map(Arc::as_ref));
        self.shown = ready;
        self.judged_setup = None;
        self.rigged = None;
        self.stepped = None;
        self.pose_weights.take();
        self.trial_pose.take();
        self.serial += 1;
    }

    /// `track` is the line's as it is played.
    pub(in crate::studio) fn follow(&mut self, project: &Project, track: &Arc<Track>, duration_s: f64) {
        if self.revision != project.revision() {
            self.revision = project.revision();
            self.pose_weights.take();
            self.trial_pose.take();
        }
        let document = project.document();
        let character = document.character_of(document.line());
        let setup = document.setup_of(character);
        match self.face().clone() {
            Face::Builtin => {}
            Face::Rig(rig) => {
                let earlier = self.rigged.take().filter(|rigged| Arc::ptr_eq(&rigged.setup, setup));
                let binding = match earlier {
                    Some(rigged) if Arc::ptr_eq(&rigged.character, character) => {
                        return self.rigged = Some(rigged);
                    }
                    Some(rigged)
                        if rigged.character.preset.mesh_patterns() == character.preset.mesh_patterns() =>
                    {
                        rigged.binding
                    }
                    _ => FaceBinding::new(rig, &setup.bindings, &character.preset.mesh_patterns()),
                };
                self.rigged = Some(Rigged {
                    binding,
                    character: character.clone(),
                    setup: setup.clone(),
                    report: OnceCell::new(),
                    drivers: Default::default(),
                });
            }
            Face::Tiles(kit) => self.step(&kit, character, setup, track, &document.line().inputs, duration_s),
        }
    }

    fn step(
        &mut self,
        kit: &Kit,
        character: &Character,
        setup: &Arc<FaceSetup>,
        track: &Arc<Track>,
        inputs: &Inputs,
        duration_s: f64,
    ) {
        let timing = inputs.timing;
        let drawings = &inputs.cues.drawings;
        let stepper = character.face.stepper();
        let is_still_timed = |stepped: &Stepped| {
            Arc::ptr_eq(&stepped.track, track)
                && stepped.timing == timing
                && stepped.drawings == *drawings
                && stepped.duration_s == duration_s
                && stepped.exposure.stepper == stepper
                && stepped.setup.layout.tile_maps == setup.layout.tile_maps
        };
        let exposure = match self.stepped.take().filter(is_still_timed) {
            Some(stepped) if Arc::ptr_eq(&stepped.setup, setup) => return self.stepped = Some(stepped),
            Some(stepped) => stepped.exposure,
            None => Exposure::new(kit, &setup.layout, stepper, track, timing, duration_s)
                .with_cues(&setup.layout, drawings),
        };
        let audit = Audit::new(kit, &setup.layout);
        self.stepped = Some(Stepped {
            exposure,
            audit,
            setup: setup.clone(),
            track: track.clone(),
            timing,
            drawings: drawings.clone(),
            duration_s,
        });
    }

    pub fn face(&self) -> &Face {
        self.shown.as_ref().map_or(&Face::Builtin, |ready| &ready.loaded_face.face)
    }

    /// Changes whenever the face does.
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    pub fn renderer(&self) -> Option<&Arc<Renderer>> {
        self.shown.as_ref()?.renderer.as_ref()
    }

    pub(crate) fn rigged(&self) -> Option<&Rigged> {
        self.rigged.as_ref()
    }

    pub(crate) fn exposure(&self) -> Option<&Exposure> {
        Some(&self.stepped.as_ref()?.exposure)
    }

    pub(crate) fn audit(&self) -> Option<&Audit> {
        Some(&self.stepped.as_ref()?.audit)
    }

    /// A pose's premultiplied pixels, once they are read.
    pub(crate) fn art(&self, pose: usize) -> Option<&RgbaImage> {
        self.art.get(&pose)?.as_deref()
    }

    pub(crate) fn talks_with_visemes(&self) -> bool {
        self.rigged.as_ref().is_some_and(|rigged| rigged.binding.drive == Drive::Visemes)
    }

    /// Why none of a preset's settings of speech shows on this face.
    pub(crate) fn why_speech_is_not_tuned(&self, preset: &Preset) -> Option<&'static str> {
        match (self.face(), &self.rigged) {
            (Face::Tiles(_), _) => Some(
                "A 2D character shows whole drawings, so of these settings only Cartoon timing changes it. \
                 The others shape its exported curves.",
            ),
            (_, Some(rigged)) if !rigged.binding.talks(preset) => {
                Some("Speech moves nothing on this face yet. Bind its mouth in the Face workspace.")
            }
            _ => None,
        }
    }

    /// Why one of them, by its key in a preset, does not show on a face that others do show on.
    pub(crate) fn why_unchanged_by(&self, key: &str, preset: &Preset) -> Option<&'static str> {
        let binding = &self.rigged.as_ref()?.binding;
        binding.why_unchanged_by(key, preset).filter(|_| binding.talks(preset))
    }

    /// Whether a channel changes the picture, if only through a stand-in.
    pub(crate) fn follows(&self, channel: &Channel) -> bool {
        match &self.rigged {
            Some(Rigged { binding, .. }) => binding.follows(channel),
            None => {
                let is_a_blink =
                    matches!(channel, Channel::Arkit(Arkit::EyeBlinkLeft | Arkit::EyeBlinkRight));
                self.has(channel) || is_a_blink && matches!(self.face(), Face::Tiles(kit) if kit.blinks())
            }
        }
    }

    /// Whether a hand key or an expression on a channel would show, if only through a stand-in.
    pub(crate) fn is_moved_by(&self, channel: &Channel) -> bool {
        let Some(Rigged { binding, .. }) = &self.rigged else { return self.has(channel) };
        binding.shows(channel)
            || (*channel == Arkit::JawOpen.into() && self.talks_with_visemes())
            || matches!(channel, Channel::Rotation(rotation) if rotation.turns_the_head())
    }

    /// Whether the face has something that a channel moves.
    pub(crate) fn has(&self, channel: &Channel) -> bool {
        match (self.face(), &self.rigged) {
            (_, Some(rigged)) => rigged.binding.has(channel),
            (Face::Tiles(kit), _) => matches!(channel, Channel::Viseme(_)) && !kit.mouths.is_empty(),
            _ => matches!(channel, Channel::Arkit(_) | Channel::Rotation(_)),
        }
    }
}
