//! What there is to say about a character: the binding report, the kit audit, and warnings.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::about;
use crate::channel::Channel;
use crate::engine::{Inputs, Preset};
use crate::face::rig::{BoneRole, FaceBinding, Report, bound_names};
use crate::face::tiles::{Audit, AuditRow, Kit, Layout};
use crate::face::{Face, LoadedFace};
use crate::formats::{FileError, character};
use crate::progress::Progress;

/// Reads a face, and names its file in each warning.
pub fn open(path: &Path, progress: &Progress, warnings: &mut Vec<String>) -> Result<LoadedFace, FileError> {
    let mut notes = Vec::new();
    let loaded_face = character::read(path, progress, &mut notes)?;
    warnings.extend(about(path, notes));
    Ok(loaded_face)
}

/// What keeps a face from talking as it should.
pub fn problems(loaded_face: &LoadedFace, preset: &Preset, inputs: &Inputs) -> Vec<String> {
    match (&loaded_face.face, loaded_face.binding(preset)) {
        (_, Some(binding)) => {
            about(&binding.rig.path, Report::new(&binding, &loaded_face.setup.bindings, preset).problems)
                .collect()
        }
        (Face::Tiles(kit), _) => {
            let layout = &loaded_face.setup.layout;
            Vec::from_iter(kit.problem(layout, kit.stance_at(layout, &loaded_face.choice, inputs, 0.0)))
        }
        _ => Vec::new(),
    }
}

/// The facts for `inspect`. A rig is judged under the default preset.
pub(super) fn inspect(path: &Path) -> Result<Value, FileError> {
    let mut warnings = Vec::new();
    let preset = Preset::natural();
    let loaded_face = character::read(path, &Progress::default(), &mut warnings)?;
    let mut facts = match (loaded_face.kit(), loaded_face.binding(&preset)) {
        (Some(kit), _) => kit_facts(kit, &loaded_face.setup.layout),
        (_, Some(binding)) => {
            rig_facts(&binding, &Report::new(&binding, &loaded_face.setup.bindings, &preset))
        }
        _ => json!({}),
    };
    warnings.extend(problems(&loaded_face, &preset, &Inputs::default()));
    facts["warnings"] = warnings.into();
    Ok(facts)
}

fn rig_facts(binding: &FaceBinding, report: &Report) -> Value {
    let rig = &binding.rig;
    let described = |stand_ins: bool| -> Map<String, Value> {
        let is_stood_in_for = |channel: &Channel| !binding.has(channel) && binding.shows(channel);
        let wanted = Channel::built_in()
            .filter(|channel| if stand_ins { is_stood_in_for(channel) } else { binding.has(channel) });
        wanted.map(|channel| (channel.to_string(), binding.describe_channel(&channel).into())).collect()
    };
    let bone =
        |role: BoneRole| Some((role.name().into(), rig.bones[binding.bone(role)?].name.as_str().into()));
    json!({
        "kind": "face",
        "format": rig.format,
        "vertices": rig.model.as_ref().map(|model| model.vertices.len()),
        "morph_targets": rig.shapes.len(),
        "meshes": Vec::from_iter(rig.meshes.iter().map(|mesh| &mesh.path)),
        "talks_with": binding.talks_with(),
        "bones": Map::from_iter(BoneRole::ALL.into_iter().filter_map(bone)),
        "bound": bound_names(|channel| binding.has(channel)),
        "bindings": described(false),
        "stand_ins": described(true),
        "missing": report.missing,
        "look_alike": Vec::from_iter(report.alike.iter().map(|group| Report::alike_text(group))),
        "own_shapes": Map::from_iter(report.own.iter().map(|(name, region)| (name.clone(), region.name().into()))),
    })
}

fn kit_facts(kit: &Kit, layout: &Layout) -> Value {
    let audit = Audit::new(kit, layout);
    let paths = |poses: &[usize]| Vec::from_iter(poses.iter().map(|&pose| &kit.poses[pose].path));
    let facing = |pose| kit.facing(layout, pose).map_or("unknown", |orientation| orientation.name());
    let has = |channel: &Channel| match channel {
        Channel::Viseme(viseme) => kit.can_show(layout, *viseme),
        _ => false,
    };
    json!({
        "kind": "2D character",
        "format": Vec::from_iter(kit.sets().map(|set| set.name())).join(", "),
        "tiles": kit.tiles.len(),
        "bound": bound_names(has),
        "mouths": Map::from_iter(kit.mouths.iter().map(|((orientation, family), mouths)| {
            let drawings = mouths.tiles.iter().map(|(&shape, &tile)| (shape.into(), kit.tiles[tile].path.clone().into()));
            (format!("{}/{}", orientation.name(), family.name()), Map::from_iter(drawings).into())
        })),
        "unused": kit.unused(),
        "blinks": kit.blinks(),
        "poses": Map::from_iter(kit.poses.iter().enumerate().map(|(at, pose)| (pose.path.clone(), facing(at).into()))),
        "audit": Map::from_iter(audit.rows.iter().map(audit_row)),
        "poses_with_no_anchor": paths(&audit.unanchored),
        "poses_facing_an_unknown_way": paths(&audit.unoriented),
    })
}

fn audit_row(row: &AuditRow) -> (String, Value) {
    let cells = row.shapes.iter().map(|&(shape, coverage, _)| (shape.to_owned(), coverage.name().into()));
    (format!("{}/{}", row.orientation.name(), row.family.name()), Map::from_iter(cells).into())
}
