//! What kind of file stands where an output is to go.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use crate::audio;
use crate::formats::character::IMAGE_EXTENSIONS;
use crate::formats::{self, Content, Exporter, FormatError, Import, gltf};
use crate::link::capture::looks_like_capture;

/// Our pictures, videos and models name their maker, which tells them from the user's own.
pub(crate) const MAKER: &str = "Mouthpiece";
/// The key that opens a project file.
pub(crate) const PROJECT_MARK: &str = "mouthpiece_project";
/// The key that opens a report of problems in JSON, and how its first row in CSV starts.
pub(crate) const REPORT_MARK: &str = "mouthpiece_report";
pub(crate) const REPORT_HEADER: &str = "line,character,severity,problem,start_s,end_s,detail,text,audio";

/// Enough of a file to tell its kind. An hour of curves would take longer to read than to write.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Recording,
    Project,
    Preset,
    Capture,
    /// A rig's bindings or a kit's anchors.
    SideFile,
    /// A model or a shape list that the user made.
    Face,
    /// A picture that the user made.
    Picture,
    Track,
    Curves,
    UnityClip,
    /// A model that we exported with its animation.
    AnimatedModel,
    ExposureSheet,
    Frame,
    /// Counted from 1.
    ContactSheet {
        page: usize,
    },
    Video,
    Log,
    Report,
    Text,
    Unknown,
}

impl FileKind {
    /// `None` where there is nothing to lose: no file, an empty one, or a device or pipe.
    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        let file = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        if !file.is_file() || file.len() == 0 {
            return Ok(None);
        }
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(Some(Self::by_mark(path, &head).unwrap_or_else(|| Self::by_reading(path, &head))))
    }

    pub(crate) fn written_by(exporter: &Exporter) -> Self {
        match exporter.name {
            "csv" | "json" | "livelink" => Self::Curves,
            "anim" => Self::UnityClip,
            "gltf" | "glb" => Self::AnimatedModel,
            "tiles" | "eye-tiles" => Self::ExposureSheet,
            _ => Self::Track,
        }
    }

    /// Whether it is work that nothing of another kind replaces, even when forced.
    pub(super) fn is_source(self) -> bool {
        matches!(self, Self::Recording | Self::Project | Self::Preset | Self::Capture | Self::SideFile)
    }

    /// For "it is …".
    pub(super) fn description(self) -> String {
        let description = match self {
            Self::Recording => "a recording",
            Self::Project => "a project",
            Self::Preset => "a preset",
            Self::Capture => "a capture",
            Self::SideFile => "a face's bindings or anchors",
            Self::Face => "a face",
            Self::Picture => "a picture from another program",
            Self::Track => "a track",
            Self::Curves => "a curve file",
            Self::UnityClip => "a Unity clip",
            Self::AnimatedModel => "an exported animation",
            Self::ExposureSheet => "a list of tiles",
            Self::Frame => "a rendered frame",
            Self::ContactSheet { page } => return format!("page {page} of a contact sheet"),
            Self::Video => "a rendered video",
            Self::Log => "a log",
            Self::Report => "a report of problems",
            Self::Text => "plain text",
            Self::Unknown => "a file of an unknown kind",
        };
        description.into()
    }

    fn by_mark(path: &Path, head: &[u8]) -> Option<Self> {
        let text = encoding_rs::UTF_8.decode(head).0;
        let opening: String = text.chars().take(256).collect();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = if opening.contains(&format!("\"{PROJECT_MARK}\"")) {
            Self::Project
        } else if opening.starts_with(REPORT_HEADER) || opening.contains(&format!("\"{REPORT_MARK}\"")) {
            Self::Report
        } else if looks_like_capture(head) {
            Self::Capture
        } else if name.ends_with(".bindings.json") || name == "mouthpiece.json" {
            Self::SideFile
        } else if head.starts_with(b"\x89PNG") {
            Self::of_png(path).unwrap_or(Self::Picture)
        } else if head.get(4..8) == Some(b"ftyp") && is_our_video(path) {
            Self::Video
        } else if audio::looks_like_audio(head) {
            Self::Recording
        } else if opening.starts_with("%YAML") && opening.contains("AnimationClip:") {
            Self::UnityClip
        } else if opening.contains("\"tolerance\": ") && opening.contains("\"curves\": {") {
            Self::Curves
        } else if is_exposure_sheet(&text) {
            Self::ExposureSheet
        } else if is_log(&opening) {
            Self::Log
        } else if gltf::is_model(path) || (opening.starts_with('{') && text.contains("\"asset\": {")) {
            if gltf::is_our_export(path) { Self::AnimatedModel } else { Self::Face }
        } else {
            return None;
        };
        Some(kind)
    }

    fn by_reading(path: &Path, head: &[u8]) -> Self {
        let whole_rows = head.iter().rposition(|&byte| byte == b'\n').map_or(head, |end| &head[..end]);
        if let Ok(Import { content: Content::Curves(_), .. }) = formats::read_bytes(whole_rows) {
            return Self::Curves;
        }
        match formats::read(path).map(|import| import.content).map_err(|error| error.cause) {
            Ok(Content::Audio) => Self::Recording,
            Ok(Content::Track(_)) => Self::Track,
            Ok(Content::Curves(_)) => Self::Curves,
            Ok(Content::Preset(..)) | Err(FormatError::Preset(_)) => Self::Preset,
            Ok(Content::ShapeList(_)) => Self::Face,
            Ok(Content::Transcript(_)) => Self::Text,
            Err(_) if formats::has_ending(path, &["mouthpiece"]) => Self::Project,
            Err(_) if formats::has_ending(path, IMAGE_EXTENSIONS) => Self::Picture,
            Err(_) => Self::Unknown,
        }
    }

    fn of_png(path: &Path) -> Option<Self> {
        let reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
        let role = &reader.info().uncompressed_latin1_text.iter().find(|note| note.keyword == MAKER)?.text;
        let page = role.strip_prefix(SHEET_ROLE).and_then(|page| page.parse().ok());
        let kind = page.map_or(Self::Frame, |page| Self::ContactSheet { page });
        (*role == picture_role(kind)).then_some(kind)
    }
}

const SHEET_ROLE: &str = "contact sheet, page ";

/// What a rendered PNG says of itself, under the keyword [`MAKER`].
pub(crate) fn picture_role(kind: FileKind) -> String {
    match kind {
        FileKind::ContactSheet { page } => format!("{SHEET_ROLE}{page}"),
        _ => "frame".into(),
    }
}

/// Our videos are written for streaming, so their first track's handler is named near the start.
fn is_our_video(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    read.is_ok() && start.windows(MAKER.len()).any(|bytes| bytes == MAKER.as_bytes())
}

/// Rows of a frame's number, from 0, and a picture or a dash.
fn is_exposure_sheet(text: &str) -> bool {
    let is_row = |(frame, row): (usize, &str)| {
        let tile = row.strip_prefix(&format!("{frame}\t")).unwrap_or_default().trim_matches(['"', '\'']);
        tile == "-"
            || formats::has_ending(crate::face::tiles::file_and_cell(tile).0.as_ref(), IMAGE_EXTENSIONS)
    };
    text.lines().take(8).enumerate().all(is_row)
}

/// As Rhubarb and its stand-in write them: `[2020-01-02 03:04:05] 1 [Info] …`.
fn is_log(opening: &str) -> bool {
    let time = opening.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    time.is_some_and(|(time, _)| humantime::parse_rfc3339_weak(time).is_ok())
}
