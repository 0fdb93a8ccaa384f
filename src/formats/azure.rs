//! Azure Speech's viseme events and blendshape frames. The service defines no file, so these are
//! the layouts in which people save them.

use serde_json::Value;

use super::cues::{Cues, typical_step};
use super::layer_rows::{LayerRows, by_name};
use super::text::Text;
use super::{FormatError, Import, json};
use crate::channel::Arkit;
use crate::track::Viseme::{self, *};

/// By id.
const VISEMES: [Viseme; 22] =
    [Sil, Aa, Aa, Oh, E, E, Ih, Ou, Oh, Ou, Oh, Aa, Kk, RR, Nn, SS, CH, TH, FF, DD, Kk, PP];
const ID_KEYS: &[&str] = &["visemeId", "privVisemeId", "id", "viseme"];
/// The SDK's own names, under which a time is in its 100 ns ticks unless the saver has converted it.
const TICK_KEYS: &[&str] = &["audioOffset", "privAudioOffset"];
const TIME_KEYS: &[&str] = &["offset", "audioOffset", "privAudioOffset", "audioOffsetMs", "offsetMs", "time"];
const TICKS_PER_S: f64 = 1e7;
const BLENDSHAPE_FPS: f64 = 60.0;

pub(super) fn read_visemes(text: &Text) -> Option<Result<Import, FormatError>> {
    let is_event = |event: &Value| json::has(event, TIME_KEYS) && json::number(event, ID_KEYS).is_ok();
    json::records(text.json()?, is_event).map(read_events)
}

fn read_events(events: &[Value]) -> Result<Import, FormatError> {
    let mut timed = Vec::new();
    json::each(events, "event", |event| {
        timed.push((json::number(event, TIME_KEYS)?, json::number(event, ID_KEYS)?));
        Ok(())
    })?;
    let mut cues = Cues::default();
    // The units are a thousand times apart, so the pace of speech tells them from each other.
    let usual_per_s = if json::has(&events[0], TICK_KEYS) { TICKS_PER_S } else { 1e3 };
    let (per_s, unit) = match typical_step(timed.windows(2).map(|pair| (pair[1].0 - pair[0].0).abs()), 1) {
        None => (usual_per_s, ""),
        Some(..2.0) => (1.0, "seconds"),
        Some(..20_000.0) => (1e3, "milliseconds"),
        Some(_) => (TICKS_PER_S, "100 ns ticks"),
    };
    if per_s != usual_per_s && per_s != 1e3 {
        cues.warnings.push(format!("its times make no sense as milliseconds, and were read as {unit}"));
    }
    json::each(timed, "event", |(time, id)| {
        let viseme = VISEMES.get(id as usize).copied().filter(|_| id >= 0.0 && id.fract() == 0.0);
        cues.add(time / per_s, &id.to_string(), viseme, 1.0)
    })?;
    cues.finish("Azure visemes")
}

const ANIMATION_KEYS: &[&str] = &["animation", "privAnimation"];
const FRAME_KEYS: &[&str] = &["blendShapes"];

pub(super) fn read_blendshapes(text: &Text) -> Option<Result<Import, FormatError>> {
    let has_frames = |item: &Value| {
        let frames = json::field(item, FRAME_KEYS);
        frames.is_object() || frames[0].is_array() || as_batch(item).is_ok_and(|batch| batch.is_some())
    };
    let items = json::records(text.json()?, has_frames)?;
    Some(if json::field(&items[0], FRAME_KEYS).is_object() {
        read_named_frames(items)
    } else {
        read_batches(items)
    })
}

/// The frames that the SDK attaches to an event, as JSON within a string.
fn as_batch(item: &Value) -> Result<Option<Value>, String> {
    match if item.is_string() { item } else { json::field(item, ANIMATION_KEYS) } {
        Value::String(inner) if inner.trim_start().starts_with('{') => {
            serde_json::from_str(inner).map(Some).map_err(|error| format!("it is not valid JSON: {error}"))
        }
        inner => Ok(json::has(inner, FRAME_KEYS).then(|| inner.clone())),
    }
}

fn read_batches(items: &[Value]) -> Result<Import, FormatError> {
    let names = Arkit::ALL.map(Arkit::name).into_iter().chain(["headRoll", "leftEyeRoll", "rightEyeRoll"]);
    let mut rows = LayerRows::new(names, by_name)?;
    let mut next_frame = 0.0;
    json::each(items, "batch", |item| {
        let inner = as_batch(item)?;
        let batch = inner.as_ref().unwrap_or(item);
        if json::has(batch, FRAME_KEYS) {
            next_frame = json::number_or(batch, &["FrameIndex"], next_frame)?;
            for frame in json::list(batch, FRAME_KEYS)? {
                rows.push_list(next_frame / BLENDSHAPE_FPS, frame)?;
                next_frame += 1.0;
            }
        }
        Ok(())
    })?;
    rows.finish("Azure blendshapes")
}

/// `time` in seconds, and `blendshapes` by name. A frame may leave out those that are 0.
fn read_named_frames(frames: &[Value]) -> Result<Import, FormatError> {
    let mut seen = std::collections::HashSet::new();
    let all_names = frames.iter().filter_map(|frame| json::field(frame, FRAME_KEYS).as_object()).flatten();
    let names: Vec<_> = all_names.map(|(name, _)| name.as_str()).filter(|&name| seen.insert(name)).collect();
    let mut rows = LayerRows::new(names.iter().copied(), by_name)?;
    json::each(frames, "frame", |frame| {
        let shapes = json::field(frame, FRAME_KEYS).as_object().ok_or("`blendshapes` is missing")?;
        rows.push(json::number(frame, &["time"])?, |column, name| {
            shapes.get(names[column]).map_or(Ok(0.0), |value| json::to_number(value, name))
        })
    })?;
    rows.finish("Azure blendshapes")
}
