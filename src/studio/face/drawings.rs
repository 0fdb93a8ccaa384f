//! What a 2D character shows at the playhead.

use super::shelf::read_art;
use crate::face::Face;
use crate::face::tiles::{Cel, Kit, Lids, Stance};
use crate::studio::files::opening;
use crate::studio::{Studio, TaskKind};
use crate::track::Viseme;

impl Studio {
    /// The stance of the frame at the playhead.
    pub(crate) fn stance(&self, kit: &Kit) -> Stance {
        let stepper = self.face_choice().stepper();
        self.stance_at(kit, stepper.frame_at(self.preview.face_seconds()) as f64 / stepper.fps)
    }

    pub(crate) fn stance_at(&self, kit: &Kit, audio_s: f64) -> Stance {
        kit.stance_at(&self.setup().layout, self.face_choice(), &self.line().inputs, audio_s)
    }

    /// The frame that an export has at this time, unless a pose is held or the microphone is followed.
    pub fn cel(&self, kit: &Kit) -> Cel {
        let stance = self.stance(kit);
        let switches = self.preview.switches();
        let holding = |viseme| Cel::holding(kit, &self.setup().layout, stance, viseme);
        if !switches.apply_to_face {
            return holding(Viseme::Sil);
        }
        match (self.preview.live(), switches.held, self.shown_face.exposure()) {
            (Some(live), ..) => {
                let face = live.evaluator().frame();
                holding(face.viseme).with_lids(kit, Lids::of(face))
            }
            (_, None, Some(exposure)) => {
                let cel = exposure.cel(kit, stance, exposure.stepper.frame_at(self.preview.face_seconds()));
                cel.with_lids(kit, self.shown_face.lids)
            }
            (_, held, _) => holding(held.unwrap_or(Viseme::Sil)),
        }
    }

    pub(super) fn follow_lids(&mut self) {
        let stepper = self.face_choice().stepper();
        let blinks = matches!(self.shown_face.face(), Face::Tiles(kit) if kit.blinks());
        self.shown_face.lids = if blinks { self.preview.lids(stepper) } else { Lids::Open };
    }

    /// Reads the art of the poses that are coming, one at a time, and lets go of the rest.
    pub(super) fn follow_art(&mut self) {
        let Face::Tiles(kit) = self.shown_face.face().clone() else { return };
        let coming = self.coming_poses(&kit);
        self.shown_face.art.retain(|pose, art| art.is_none() || coming.contains(pose));
        if !self.tasks.has(&TaskKind::LoadArt)
            && let Some(pose) = coming.into_iter().find(|pose| !self.shown_face.art.contains_key(pose))
        {
            self.shown_face.art.insert(pose, None);
            let title = opening(kit.poses[pose].path.as_ref());
            self.tasks.spawn(
                TaskKind::LoadArt,
                title,
                move |_| read_art(&kit, pose),
                move |studio, art| {
                    studio.shown_face.art.insert(pose, Some(art));
                },
            );
        }
    }

    /// The poses that show now and at the next cues, so that a turn finds its art ready.
    fn coming_poses(&self, kit: &Kit) -> Vec<usize> {
        let cues = &self.line().inputs.cues;
        let is_coming = |at_s: &f64| *at_s > self.preview.face_seconds();
        let turns_s = cues.poses.iter().map(|cue| cue.start_s).filter(is_coming).take(2);
        let moods_s = cues.emotions.iter().flat_map(|cue| [cue.start_s, cue.end_s]).filter(is_coming).take(2);
        let later = turns_s.chain(moods_s).chain([0.0]).map(|audio_s| self.stance_at(kit, audio_s));
        [self.stance(kit)].into_iter().chain(later).filter_map(|stance| stance.pose).collect()
    }
}
