//! Choosing a kit's stance from the user's choices and a line's cues.

use super::{Family, Kit, Layout, Orientation, Stance};
use crate::channel::words;
use crate::engine::{Inputs, LayerSource};
use crate::face::FaceChoice;

impl Kit {
    /// `mood` is the family to use if the character has not chosen one.
    pub fn stance(&self, layout: &Layout, character: &FaceChoice, mood: Option<Family>) -> Stance {
        let family = character.family.or(mood);
        let chosen = character.pose.as_deref().and_then(|name| self.find_pose(name).ok());
        let wanted = character.orientation.unwrap_or_else(|| self.usual_orientation(layout));
        let pose = chosen.or_else(|| self.best_pose(layout, wanted, family.unwrap_or(Family::Neutral)));
        Stance {
            pose,
            orientation: pose.map_or(Some(wanted), |pose| self.facing(layout, pose)),
            family: family.or(pose.and_then(|pose| self.poses[pose].named_family)).unwrap_or(Family::Neutral),
        }
    }

    /// The stance at a time in a line, which follows its emotion and pose lanes.
    pub(crate) fn stance_at(
        &self,
        layout: &Layout,
        character: &FaceChoice,
        inputs: &Inputs,
        audio_s: f64,
    ) -> Stance {
        let turned = inputs
            .cues
            .pose_at(audio_s)
            .map(|pose| FaceChoice { pose: Some(pose.to_string()), ..character.clone() });
        self.stance(layout, turned.as_ref().unwrap_or(character), family_of_emotion(inputs, audio_s))
    }

    /// [`Self::stance_at`] for many times in order. Choosing looks through every pose, so it is done only
    /// when a cue changes.
    pub(crate) fn stances<'a>(
        &'a self,
        layout: &'a Layout,
        character: &'a FaceChoice,
        inputs: &'a Inputs,
    ) -> impl FnMut(f64) -> Stance + 'a {
        let mut known = None;
        move |audio_s| {
            let cues = (inputs.cues.pose_at(audio_s), family_of_emotion(inputs, audio_s));
            match known {
                Some((same, stance)) if same == cues => stance,
                _ => known.insert((cues, self.stance_at(layout, character, inputs, audio_s))).1,
            }
        }
    }

    fn usual_orientation(&self, layout: &Layout) -> Orientation {
        let drawn = (0..self.poses.len()).filter_map(|pose| self.facing(layout, pose));
        drawn
            .chain(self.mouths.keys().map(|&(orientation, _)| orientation))
            .min()
            .unwrap_or(Orientation::Front)
    }

    /// Art drawn for the family comes first, then plain art, and of those an anchored pose.
    fn best_pose(&self, layout: &Layout, orientation: Orientation, family: Family) -> Option<usize> {
        let facing = (0..self.poses.len()).filter(|&pose| self.facing(layout, pose) == Some(orientation));
        facing.min_by_key(|&index| {
            let pose = &self.poses[index];
            let mood = pose.named_family.unwrap_or(Family::Neutral);
            let is_plain = ["front", "idle", "neutral", "head"].contains(&pose.stem());
            let is_unanchored = layout.anchor(&pose.path).is_none();
            let says_body =
                words(pose.stem()).iter().any(|word| ["body", "base", "head", "face"].contains(&&**word));
            let fits_the_tiles = self.tile_box_px(Some(orientation)) == Some(pose.size_px);
            let doubts = [!says_body, !fits_the_tiles].map(|doubt| doubt && is_unanchored);
            (mood != family, mood != Family::Neutral, is_unanchored, !is_plain, doubts)
        })
    }
}

/// The family of the emotion at a time, unless that is too faint to draw.
fn family_of_emotion(inputs: &Inputs, audio_s: f64) -> Option<Family> {
    let (expression, strength) = match (inputs.cues.emotion_at(audio_s), &inputs.emotion.source) {
        (Some(cue), _) => (cue.expression, cue.strength as f32),
        (None, LayerSource::Expression(expression)) => (*expression, inputs.emotion.strength),
        _ => return None,
    };
    if strength >= 0.35 { Family::from_name(expression.name()) } else { None }
}
