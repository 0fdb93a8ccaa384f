//! What a file is, as facts that print for people or as JSON.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::line::{self, Take};
use super::monitor::Capture;
use super::script::{Draft, Entry, name_key};
use crate::audio::Decoder;
use crate::engine::problems;
use crate::formats::{self, Content, FileError, InFile};
use crate::link::monitor::Monitor;
use crate::progress::Progress;
use crate::project::{Character, Document, Line, ScriptSource, file};
use crate::track::{Track, Viseme};

/// A JSON object, with at least `kind`, `format` and `warnings`.
pub fn inspect(path: &Path) -> Result<Value, FileError> {
    if formats::character::is_face(path) {
        return super::character::inspect(path);
    }
    if file::is_project(path) {
        return Ok(project_facts(&file::load(path)?.document));
    } else if formats::script::is_script(path) {
        return script_facts(path);
    } else if Capture::is_in(path) {
        let mut monitor = Monitor::default();
        let warnings = Capture::File(path.into()).replay(&mut monitor, &Default::default())?;
        let agents = Vec::from_iter(monitor.agents().keys());
        let packets = monitor.counters.packets;
        return Ok(
            json!({ "kind": "capture", "format": "Mouthpiece capture", "agents": agents, "packets": packets, "warnings": warnings.as_slice() }),
        );
    }
    let import = formats::read(path)?;
    let mut warnings = import.warnings;
    let format = import.format;
    let mut facts = match import.content {
        Content::Audio => {
            let decoder = Decoder::open(path).in_file(path)?;
            let info = line::read_to_end(decoder, &Progress::default()).in_file(path)?;
            warnings.extend([info.unknown_delay(), info.damage()].into_iter().flatten());
            json!({
                "kind": "audio",
                "format": info.format,
                "seconds": info.seconds(),
                "sample_rate": info.sample_rate,
                "channels": info.channels,
                "frames": info.frames,
                "audio_tracks": info.audio_tracks,
                "voice": info.voice_note(),
            })
        }
        Content::Track(track) => json!({
            "kind": "track",
            "format": format,
            "seconds": track.end_sample.map_or(track.last_event_seconds(), |end| track.seconds(end)),
            "events": track.events().len(),
            "words": track.words.len(),
            "visemes": viseme_counts(&track),
            "voices": import.voices.iter().map(|voice| &voice.name).collect::<Vec<_>>(),
            "assumed_fps": import.assumed_fps,
        }),
        Content::Curves(curves) => json!({
            "kind": "curves",
            "format": format,
            "seconds": curves.times_s().last(),
            "rows": curves.times_s().len(),
            "channels": curves.channels(),
        }),
        Content::Preset(preset, _) => json!({
            "kind": "preset",
            "format": format,
            "engine_compatible": preset.engine_compatible,
            "intensity": preset.envelope.intensity,
            "sync_offset_ms": preset.envelope.sync_offset_ms,
            "look_ahead_ms": preset.envelope.look_ahead_ms(),
            "channels": preset.poses.channels(),
        }),
        Content::ShapeList(_) => return super::character::inspect(path),
        Content::Transcript(text) if super::open::is_named_as_text(path) => {
            json!({ "kind": "transcript", "format": format, "words": text.split_whitespace().count() })
        }
        Content::Transcript(_) => return Err(super::open::plain_text_error(path)),
    };
    facts["warnings"] = warnings.into();
    Ok(facts)
}

/// What importing it into a new project would find.
fn script_facts(path: &Path) -> Result<Value, FileError> {
    let source = ScriptSource { path: path.to_owned(), ..ScriptSource::default() };
    let draft = Draft::read(&source, &Document::new(Line::default()))?;
    let read = || draft.sheets.iter().filter(|sheet| sheet.is_read);
    let columns = read().next().map(|sheet| {
        BTreeMap::from_iter(sheet.fields.iter().map(|(&field, &column)| (field, &sheet.columns[column].key)))
    });
    let mut first_spellings = HashMap::new();
    let mut characters: BTreeMap<&str, usize> = BTreeMap::new();
    for entry in draft.entries.iter().filter(|entry| !entry.row.character.is_empty()) {
        let name = first_spellings.entry(name_key(&entry.row.character)).or_insert(&entry.row.character);
        *characters.entry(*name).or_default() += 1;
    }
    let sheets = Vec::from_iter(read().map(|sheet| &sheet.name).filter(|name| !name.is_empty()));
    Ok(json!({
        "kind": "script",
        "format": if sheets.is_empty() { "text table" } else { "workbook" },
        "sheets": sheets,
        "columns": columns,
        "lines": draft.entries.len(),
        "characters": characters,
        "missing_audio": Vec::from_iter(draft.entries.iter().filter_map(Entry::describe_lack)),
        "warnings": Vec::from_iter(draft.obstacle.iter().chain(&draft.left_out).chain(&draft.warnings)),
    }))
}

fn project_facts(document: &Document) -> Value {
    let face = |character: &Character| character.face.path.as_ref().map(|path| path.display().to_string());
    let character_facts = |character: &Character| {
        json!({
            "name": character.label(),
            "preset": character.preset_origin.name(),
            "face": face(character),
            "lines": Vec::from_iter(document.lines_of(character.id).map(|line| line.id.as_str())),
        })
    };
    let presets = document.compiled_presets();
    let mut counts = Map::new();
    for line in document.lines().iter() {
        let count = problems(&line.track, &presets[&line.character], &line.inputs).len();
        // Lines may share a name, but not an id.
        let key = if counts.contains_key(&line.name) { line.id.to_string() } else { line.name.clone() };
        counts.insert(key, count.into());
    }
    let first = &document.characters()[0];
    let mut facts = json!({
        "kind": "project",
        "format": "Mouthpiece project",
        "lines": document.lines().count(),
        "preset": first.preset_origin.name(),
        "face": face(first),
        "problems": counts,
        "warnings": Vec::from_iter(document.lines().iter().filter_map(|line| recording_warning(line))),
    });
    if document.has_cast() {
        facts["characters"] = document.characters().iter().map(|each| character_facts(each)).collect();
    }
    facts
}

fn recording_warning(line: &Line) -> Option<String> {
    let path = line.audio.as_ref()?.path().display();
    match line::examine(line, &Progress::default()) {
        Ok(Take::Fixed | Take::Same(_)) => None,
        Ok(Take::Retake(_)) => Some(format!("{path} is a retake, and its track is for the old recording")),
        Err(_) if line.audio_is_missing() => Some(format!("{path} is missing")),
        Err(error) => Some(error.to_string()),
    }
}

fn viseme_counts(track: &Track) -> Map<String, Value> {
    let count = |viseme| track.events().iter().filter(|event| event.viseme == viseme).count();
    let counts =
        Viseme::ALL.into_iter().map(|viseme| (viseme, count(viseme))).filter(|&(_, count)| count > 0);
    counts.map(|(viseme, count)| (viseme.to_string(), count.into())).collect()
}
