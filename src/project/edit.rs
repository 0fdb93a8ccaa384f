//! Every edit that can be made to a document. One whose line or character has gone does nothing.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Approval, AudioRef, Character, CharacterId, Document, Line, LineId, PresetOrigin};
use super::{ScriptSource, Scripted, Takes};
use crate::channel::Pose;
use crate::engine::preset::{
    ActingSettings, Articulation, ClockSettings, EnvelopeSettings, Firmness, MotionSettings, Part,
};
use crate::engine::{Cues, EngineComponents, Expression, Layer, LayerInput, Preset, Profile};
use crate::face::SetupEdit;
use crate::project::FaceChoice;
use crate::track::{LineTiming, Track, Viseme};

#[derive(Clone, Debug)]
pub enum Edit {
    Line(LineId, LineEdit),
    Character(CharacterId, CharacterEdit),
    /// Of the bindings or anchors of the face at a path, once they have been read.
    Setup(PathBuf, SetupEdit),
    /// Adds lines at the end, and goes to the first of them.
    AddLines(Vec<Line>),
    /// Takes the place of all the lines.
    ReplaceLines(Vec<Line>),
    RemoveLines(HashSet<LineId>),
    /// Puts these lines in this order. The others stay where they are.
    OrderLines(Vec<LineId>),
    /// It takes the place of any character with its id.
    SetCharacter(Box<Character>),
    /// Gives a line to a new character, who starts as a copy of the one that it had.
    AddCharacterFor(LineId),
    /// Its lines go to the first of the others. The last character stays.
    RemoveCharacter(CharacterId),
    /// Removes the character without a name, once a cast has taken all its lines.
    RemoveIdleCharacter,
    SetScript(ScriptSource),
    /// Edits that are one step, with what to call it.
    Several(&'static str, Vec<Edit>),
}

#[derive(Clone, Debug)]
pub enum LineEdit {
    /// The lip-sync layer has no input of this kind, and is left as it is.
    SetLayer(Layer, LayerInput),
    SetTiming(LineTiming),
    SetTranscript(String),
    /// A changed track, with what to call the change.
    EditTrack(&'static str, Arc<Track>),
    SetCues(Cues),
    SetCharacter(CharacterId),
    /// Another file as its recording, which also settles which take is meant.
    Relink(AudioRef),
    SetScripted(Scripted),
    SetTakes(Takes),
    /// Approving a line also marks it as heard.
    SetApproval(Option<Approval>),
    /// Takes the mark of a new take off it.
    MarkHeard,
    /// All of the line but its id, character, row of the script, other takes and approval, with what to call the change.
    /// Other sound than it had is marked as a new take.
    Replace(&'static str, Box<Line>),
}

#[derive(Clone, Debug)]
pub enum CharacterEdit {
    SetClock(ClockSettings),
    SetEnvelope(EnvelopeSettings),
    SetArticulation(Articulation),
    SetMotion(MotionSettings),
    SetActing(ActingSettings),
    SetExpressions(BTreeMap<Expression, Pose>),
    SetEngineCompatible(bool),
    SetEngineComponents(EngineComponents),
    SetPose(Viseme, Pose),
    SetFirmness(Viseme, Firmness),
    /// Sets a pose and its firmness in one step.
    ResetPose(Viseme, Pose, Firmness),
    SetProfile(Option<Box<Profile>>),
    /// Takes a part of another preset, keeping this one's name.
    TakePart(Part, Box<Preset>),
    LoadPreset(Box<Preset>, PresetOrigin),
    /// Another face, at the same frame rate and holds. `None` is the built-in one.
    OpenFace(Option<PathBuf>),
    /// Changes how the same face shows.
    ShowFace(FaceChoice),
    SetCartoonTiming(bool),
    Rename(String),
}

impl Edit {
    /// What the Edit menu calls it after "Undo".
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Line(_, edit) => edit.label(),
            Self::Character(_, edit) => edit.label(),
            Self::Setup(_, edit) => edit.label(),
            Self::AddLines(_) | Self::ReplaceLines(_) => "open",
            Self::RemoveLines(_) => "line removal",
            Self::OrderLines(_) => "order of the lines",
            Self::AddCharacterFor(_) | Self::SetCharacter(_) => "new character",
            Self::SetScript(_) => "import",
            Self::RemoveCharacter(_) | Self::RemoveIdleCharacter => "character removal",
            Self::Several(label, _) => label,
        }
    }

    pub(super) fn apply(self, document: &mut Document) {
        match self {
            Self::Line(_, LineEdit::SetCharacter(id)) if document.character(id).is_none() => {}
            Self::Line(id, edit) => {
                if let Some(line) = document.lines.get_mut(&id) {
                    edit.apply(line);
                }
            }
            Self::Character(id, edit) => {
                if let Some(character) = document.character_mut(id) {
                    edit.apply(character);
                }
            }
            Self::Setup(face, edit) => {
                if let Some(setup) = document.setups.get_mut(&face) {
                    edit.apply(Arc::make_mut(setup));
                }
            }
            Self::AddLines(added) if added.is_empty() => {}
            Self::AddLines(added) => {
                let lines = document.lines.iter().cloned().chain(added.into_iter().map(Arc::new)).collect();
                document.set_lines(lines, document.lines.count());
            }
            Self::ReplaceLines(lines) => document.set_lines(lines.into_iter().map(Arc::new).collect(), 0),
            Self::RemoveLines(ids) => {
                let current = document.line().id.clone();
                let lines = document.lines.iter().filter(|line| !ids.contains(&line.id)).cloned().collect();
                document.set_lines(lines, document.current_index);
                document.go_to(&current);
            }
            Self::OrderLines(ids) => order_lines(document, &ids),
            Self::SetCharacter(character) => match document.character_mut(character.id) {
                Some(known) => *known = *character,
                None => document.characters.push(character.into()),
            },
            Self::SetScript(source) => document.script = Some(source.into()),
            Self::AddCharacterFor(line) => add_character(document, line),
            Self::RemoveCharacter(_) if document.characters.len() == 1 => {}
            Self::RemoveCharacter(id) => {
                document.characters.retain(|character| character.id != id);
                document.set_lines(document.lines.iter().cloned().collect(), document.current_index);
            }
            Self::RemoveIdleCharacter => {
                let speakers: HashSet<_> = document.lines.iter().map(|line| line.character).collect();
                let unnamed = document.characters.iter().position(|each| each.name.trim().is_empty());
                if let Some(index) = unnamed
                    && !speakers.contains(&document.characters[index].id)
                {
                    document.characters.remove(index);
                }
            }
            Self::Several(_, edits) => {
                for edit in edits {
                    edit.apply(document);
                }
            }
        }
    }
}

fn order_lines(document: &mut Document, ids: &[LineId]) {
    let mut seen = HashSet::new();
    let wanted = ids.iter().filter_map(|id| document.lines.index_of(id)).filter(|&index| seen.insert(index));
    let wanted = Vec::from_iter(wanted);
    if wanted.is_sorted() {
        return;
    }
    let mut places = wanted.clone();
    places.sort_unstable();
    let mut lines = Vec::from_iter(document.lines.iter().cloned());
    for (place, index) in places.into_iter().zip(wanted) {
        lines[place] = document.lines[index].clone();
    }
    let current = document.line().id.clone();
    document.set_lines(lines, 0);
    document.go_to(&current);
}

fn add_character(document: &mut Document, line: LineId) {
    let Some(model) = document.lines.get(&line).map(|line| document.character_of(line)) else { return };
    let Some(id) = document.free_character_ids().next() else { return };
    let character = Character { id, name: String::new(), ..Character::clone(model) };
    document.characters.push(character.into());
    Edit::Line(line, LineEdit::SetCharacter(id)).apply(document);
}

impl LineEdit {
    fn label(&self) -> &'static str {
        match self {
            Self::SetLayer(Layer::Emotion, _) => "emotion change",
            Self::SetLayer(..) => "custom layer change",
            Self::SetTiming(_) => "line timing",
            Self::SetTranscript(_) => "transcript edit",
            Self::SetCues(_) => "cue change",
            Self::SetCharacter(_) => "change of character",
            Self::Relink(_) => "relink",
            Self::SetScripted(_) => "import",
            Self::SetTakes(_) => "choice of take",
            Self::SetApproval(Some(_)) => "approval",
            Self::SetApproval(None) => "withdrawal of approval",
            Self::MarkHeard => "mark as heard",
            Self::EditTrack(label, _) | Self::Replace(label, _) => label,
        }
    }

    fn apply(self, line: &mut Line) {
        match self {
            Self::SetLayer(Layer::LipSync | Layer::Acting, _) => {}
            Self::SetLayer(Layer::Emotion, input) => line.inputs.emotion = input,
            Self::SetLayer(Layer::Custom, input) => line.inputs.custom = input,
            Self::SetTiming(timing) => line.inputs.timing = timing,
            Self::SetTranscript(text) => {
                line.transcript = text;
                line.origin.transcript_is_typed = true;
            }
            Self::EditTrack(_, track) => line.track = track,
            Self::SetCues(cues) => line.inputs.cues = cues,
            Self::SetCharacter(id) => line.character = id,
            Self::Relink(audio) => {
                line.takes.choose(audio.path());
                line.audio = Some(audio);
            }
            Self::SetScripted(scripted) => line.scripted = Some(scripted.into()),
            Self::SetTakes(takes) => line.takes = takes,
            Self::SetApproval(approval) => {
                line.approval = approval;
                line.has_new_take &= approval.is_none();
            }
            Self::MarkHeard => line.has_new_take = false,
            Self::Replace(_, other) => {
                let sounds = line.origin.fingerprint.zip(other.origin.fingerprint);
                let is_retake =
                    sounds.is_some_and(|(old, new)| old.file != new.file && !old.sounds_like(&new));
                let has_new_take = line.has_new_take || is_retake;
                let Line { id, character, scripted, takes, approval, .. } = std::mem::take(line);
                *line = Line { id, character, scripted, takes, approval, has_new_take, ..*other }
            }
        }
    }
}

impl CharacterEdit {
    fn label(&self) -> &'static str {
        match self {
            Self::SetClock(_) => "clock change",
            Self::SetEnvelope(_) => "envelope change",
            Self::SetArticulation(_) => "articulation change",
            Self::SetEngineCompatible(_) | Self::SetEngineComponents(_) => "engine compatibility",
            Self::SetMotion(_) => "motion change",
            Self::SetActing(_) => "change to the character's acting",
            Self::SetExpressions(_) => "expression edit",
            Self::SetPose(..) => "pose edit",
            Self::SetFirmness(..) => "firmness change",
            Self::ResetPose(..) => "pose reset",
            Self::SetProfile(_) => "profile edit",
            Self::TakePart(Part::Whole, _) => "revert",
            Self::TakePart(part, _) => part.name(),
            Self::LoadPreset(..) => "preset load",
            Self::OpenFace(..) => "face change",
            Self::ShowFace(_) => "change to how the face shows",
            Self::SetCartoonTiming(_) => "cartoon timing",
            Self::Rename(_) => "renaming",
        }
    }

    pub(crate) fn apply(self, character: &mut Character) {
        let Character { name, face, preset, preset_origin, cartoon_timing, .. } = character;
        match self {
            Self::SetClock(clock) => preset.clock = clock,
            Self::SetEnvelope(envelope) => preset.envelope = envelope,
            Self::SetArticulation(articulation) => preset.articulation = articulation,
            Self::SetEngineCompatible(on) => preset.engine_compatible = on,
            Self::SetEngineComponents(components) => preset.engine_components = components,
            Self::SetPose(viseme, pose) => preset.poses[viseme] = pose,
            Self::SetMotion(motion) => preset.motion = motion,
            Self::SetActing(acting) => preset.acting = acting,
            Self::SetExpressions(expressions) => preset.expressions = expressions,
            Self::SetFirmness(viseme, firmness) => preset.firmness[viseme] = firmness,
            Self::ResetPose(viseme, pose, firmness) => {
                preset.poses[viseme] = pose;
                preset.firmness[viseme] = firmness;
            }
            Self::SetProfile(profile) => preset.composition = profile.map(|profile| *profile),
            Self::TakePart(part, from) => *preset = preset.with_part(part, *from),
            Self::LoadPreset(loaded, origin) => {
                *preset = *loaded;
                *preset_origin = origin;
            }
            Self::OpenFace(path) if path == face.path => {}
            Self::OpenFace(path) => {
                *face = FaceChoice { path, pose: None, orientation: None, family: None, ..*face }
            }
            Self::ShowFace(changed) => *face = FaceChoice { path: face.path.take(), ..changed },
            Self::SetCartoonTiming(on) => *cartoon_timing = on,
            Self::Rename(typed) => *name = typed,
        }
    }
}

/// Sets a channel of a pose. If `linked`, its twin follows.
#[cfg(feature = "studio")]
pub(crate) fn set_channel(pose: &mut Pose, channel: &crate::channel::Channel, value: f32, linked: bool) {
    pose.insert(channel.clone(), value);
    if linked && let Some(twin) = channel.twin() {
        pose.insert(twin, value);
    }
}
