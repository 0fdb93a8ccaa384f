//! Judging a line on its character's face, where a 2D character's frames may lose shapes.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::engine::{CompiledPreset, Problem, problems};
use crate::face::LoadedFace;
use crate::face::tiles::Exposure;
use crate::formats::character;
use crate::jobs::animate;
use crate::progress::Progress;
use crate::project::{Character, CharacterId, Document, Line, face_checksum};

/// What the lines of one document share when they are judged.
pub(crate) struct Judge {
    presets: HashMap<CharacterId, CompiledPreset>,
    /// The 2D characters by their paths, each with the checksum of its pictures.
    kits: HashMap<PathBuf, (Option<u32>, LoadedFace)>,
}

impl Judge {
    /// It reads only the kits that have changed since `earlier`, and leaves out any that cannot be read.
    pub fn read(document: &Document, earlier: Option<&Self>, progress: &Progress) -> Self {
        let mut kits = HashMap::new();
        for path in document.characters().iter().filter_map(|character| character.face.path.as_ref()) {
            if !path.is_dir() || kits.contains_key(path) {
                continue;
            }
            let pictures = face_checksum(path);
            let is_unchanged = |(then, kit): &&(Option<u32>, LoadedFace)| {
                *then == pictures && character::read_setup(&kit.face).is_ok_and(|setup| setup == *kit.setup)
            };
            let known = earlier.and_then(|earlier| earlier.kits.get(path)).filter(is_unchanged);
            let read = || character::read(path, &progress.part(), &mut Vec::new()).ok();
            if let Some(kit) = known.map(|(_, kit)| kit.clone()).or_else(read) {
                kits.insert(path.clone(), (pictures, kit));
            }
        }
        Self { presets: document.compiled_presets(), kits }
    }

    pub fn kit_of(&self, character: &Character) -> Option<&LoadedFace> {
        Some(&self.kits.get(character.face.path.as_ref()?)?.1)
    }

    /// The stretches of a line that need a look, in order of time.
    pub fn problems(&self, line: &Line, character: &Character) -> Vec<Problem> {
        let mut found = problems(&line.track, &self.presets[&character.id], &line.inputs);
        if let Some(face) = self.kit_of(character) {
            found.extend(lost_on_frames(line, character, face));
        }
        found.sort_by(|a, b| a.span_s.start.total_cmp(&b.span_s.start));
        found.dedup();
        found
    }
}

/// The closures and openings that a 2D character's exposure sheet does not show.
fn lost_on_frames(line: &Line, character: &Character, face: &LoadedFace) -> Vec<Problem> {
    let Some(kit) = face.kit() else { return Vec::new() };
    let layout = &face.setup.layout;
    let timing = line.inputs.timing;
    let played =
        if character.cartoon_timing { animate::retime(&line.track).into() } else { line.track.clone() };
    let duration_s = match line.origin.fingerprint {
        Some(recording) => recording.seconds,
        None => timing.audio_seconds(line.track.settled_seconds()).max(0.0),
    };
    Exposure::new(kit, layout, character.face.stepper(), &played, timing, duration_s)
        .with_cues(layout, &line.inputs.cues.drawings)
        .losses(layout, &line.track, timing)
}
