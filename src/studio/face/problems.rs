//! The notices about a face, which go as the user mends it.

use std::sync::Arc;

use super::shelf::Ready;
use crate::face::{FaceSetup, LoadedFace};
use crate::jobs;
use crate::project::Character;
use crate::studio::{Cause, Level, Studio};

impl Studio {
    /// What is wrong with a face under a setup. Why a kit shows no mouth is said on the stage instead.
    pub(super) fn problems_of(
        &self,
        ready: &Ready,
        setup: &Arc<FaceSetup>,
        character: &Character,
    ) -> Vec<String> {
        let mut problems = ready.notes.clone();
        if let Some(kit) = ready.loaded_face.kit() {
            let mut mended = kit.missing_closures(&ready.loaded_face.setup.layout);
            let missing = kit.missing_closures(&setup.layout);
            mended.retain(|closure| !missing.contains(closure));
            problems.retain(|note| !mended.iter().any(|closure| note.ends_with(closure)));
        } else {
            let loaded_face = LoadedFace { setup: setup.clone(), ..ready.loaded_face.clone() };
            problems.extend(jobs::character::problems(&loaded_face, &character.preset, &self.line().inputs));
        }
        problems
    }

    /// Corrects the notices about the face that shows, once it has been read again or its setup has changed.
    pub(super) fn follow_problems(&mut self, ready: &Ready) {
        let setup = self.setup().clone();
        if self
            .shown_face
            .judged_setup
            .replace(setup.clone())
            .is_some_and(|judged| Arc::ptr_eq(&judged, &setup))
        {
            return;
        }
        let cause = Cause::Face(ready.path.clone());
        if self.notices.about(&cause).next().is_none() {
            return;
        }
        let problems = self.problems_of(ready, &setup, self.document().character_of(self.line()));
        if !self.notices.about(&cause).all(|said| problems.contains(said)) {
            self.notices.restate(cause, Level::Warning, problems);
        }
    }
}
