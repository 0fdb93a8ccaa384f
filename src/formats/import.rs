//! What a reader gives, and the choices that a file can leave to its user.

use super::FormatError;
use super::text::{excerpt, some_of};
use crate::engine::preset::Part;
use crate::engine::{Curves, Preset};
use crate::track::{Event, Track};

#[derive(Clone, Debug)]
pub enum Content {
    /// Not decoded yet; see [`crate::audio::Decoder`].
    Audio,
    Track(Track),
    Curves(Curves),
    Preset(Box<Preset>, Part),
    /// A rig with no model to draw.
    ShapeList(Box<crate::engine::rig::Rig>),
    /// Plain text in none of the formats.
    Transcript(String),
}

impl Content {
    /// What it is, for "it is …, not a track".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Audio => "audio",
            Self::Track(_) => "a track",
            Self::Curves(_) => "a curve file",
            Self::Preset(..) => "a preset",
            Self::ShapeList(_) => "a shape list",
            Self::Transcript(_) => "plain text",
        }
    }
}

/// A file's content, and what its reader noticed on the way.
#[derive(Clone, Debug)]
pub struct Import {
    pub format: &'static str,
    pub content: Content,
    pub warnings: Vec<String>,
    /// Empty unless the file has several voices or tiers. The first is the one in `content`.
    pub voices: Vec<Voice>,
    /// The rate at which frames were read, in a format that does not store one.
    pub assumed_fps: Option<f64>,
}

/// One of a file's voices or tiers.
#[derive(Clone, Debug)]
pub struct Voice {
    /// No two in a file are the same.
    pub name: String,
    pub track: Track,
    pub warnings: Vec<String>,
    /// False where another is plainly better, as a tier of phones is than one of phrases.
    pub likely: bool,
}

/// The user's answers. One that a file does not ask for is ignored, so that a batch can mix formats.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// A voice's name in any letter case, or its number from 1.
    pub voice: Option<String>,
    pub fps: Option<f64>,
}

impl Import {
    pub(super) fn new(format: &'static str, content: Content) -> Self {
        Self { format, content, warnings: Vec::new(), voices: Vec::new(), assumed_fps: None }
    }

    /// From tracks that were read alone, each with its name and rank. The highest rank is likely.
    pub(super) fn of_voices(mut read: Vec<(String, u8, Self)>) -> Result<Self, FormatError> {
        read.sort_by_key(|&(_, rank, _)| std::cmp::Reverse(rank));
        let (_, best, first) = read.first().ok_or_else(|| FormatError::invalid("it has no speech in it"))?;
        let best = *best;
        let mut import = first.clone();
        let mut uses = std::collections::HashMap::new();
        for (name, rank, Self { content, warnings, .. }) in read {
            let Content::Track(track) = content else { continue };
            let name = if name.trim().is_empty() { "unnamed".into() } else { name.trim().to_owned() };
            let name = match *uses.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(1u64)
            {
                1 => name,
                count => format!("{name} ({count})"),
            };
            import.voices.push(Voice { name, track, warnings, likely: rank == best });
        }
        if import.voices.len() == 1 {
            import.voices.clear();
        }
        Ok(import)
    }

    /// Whether the user must say which voice is meant.
    pub fn needs_choice(&self) -> bool {
        self.voices.iter().filter(|voice| voice.likely).count() > 1
    }

    /// The voices' names, for a message.
    pub fn voice_names(&self) -> String {
        some_of(self.voices.iter().map(|voice| format!("`{}`", excerpt(&voice.name))))
    }

    /// Applies the user's answers to `content` and `warnings`.
    pub fn choose(&mut self, choices: &Choices) -> Result<(), FormatError> {
        if let Some(name) = &choices.voice
            && !self.voices.is_empty()
        {
            let named =
                self.voices.iter().find(|voice| voice.name.to_lowercase() == name.trim().to_lowercase());
            let numbered = || self.voices.get(name.parse::<usize>().ok()?.checked_sub(1)?);
            let voice = named.or_else(numbered).ok_or_else(|| {
                FormatError::invalid(format!("it has no voice or tier `{name}`, only {}", self.voice_names()))
            })?;
            self.content = Content::Track(voice.track.clone());
            self.warnings = voice.warnings.clone();
        }
        if let (Some(fps), Some(assumed_fps), Content::Track(track)) =
            (choices.fps, self.assumed_fps, &mut self.content)
        {
            let moved = |sample: u64| (sample as f64 * assumed_fps / fps).round() as u64;
            let events =
                track.events().iter().map(|event| Event { sample: moved(event.sample), ..event.clone() });
            let end_sample = track.end_sample.map(moved);
            let mut words = track.words.clone();
            for word in &mut words {
                word.samples = moved(word.samples.start)..moved(word.samples.end);
            }
            *track = Track::new(track.sample_rate(), events.collect())?;
            track.end_sample = end_sample;
            track.words = words;
            self.assumed_fps = Some(fps);
        }
        Ok(())
    }
}
