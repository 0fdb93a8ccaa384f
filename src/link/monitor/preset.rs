//! The preset under which an agent's face is expected.

use std::sync::LazyLock;

use smol_str::SmolStr;

use crate::engine::preset::PresetError;
use crate::engine::{CompiledPreset, Preset};

/// A game that does not say what it plays is taken to use the documented engines.
static ASSUMED: LazyLock<ExpectedPreset> = LazyLock::new(|| {
    ExpectedPreset::new("reference", Preset::default()).expect("the documented values are in range")
});

#[derive(Clone, Debug)]
pub struct ExpectedPreset {
    pub name: SmolStr,
    pub(crate) compiled: CompiledPreset,
}

impl ExpectedPreset {
    /// Fails if a value is out of range.
    pub fn new(name: &str, preset: Preset) -> Result<Self, PresetError> {
        Ok(Self { name: name.into(), compiled: CompiledPreset::new(preset)? })
    }

    fn read(name_or_json: &str) -> Result<Self, PresetError> {
        match Preset::shipped(name_or_json) {
            Some(shipped) => Self::new(&name_or_json.to_ascii_lowercase(), shipped),
            None => Self::new("its own preset", Preset::from_json(name_or_json)?),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PresetSource {
    Assumed,
    /// It is assumed, because what the game sent cannot be read.
    Unreadable,
    Game,
    /// The user's choice holds, whatever the game says.
    User,
}

/// Follows one agent's `/preset` messages.
pub(super) struct PresetTracker {
    pub expected: ExpectedPreset,
    pub source: PresetSource,
    /// The parts so far of a text that is arriving, and how many they are.
    partial: (String, u8),
    /// A game repeats this with each turn, and it is read only when it changes.
    last_text: Option<String>,
}

impl PresetTracker {
    pub fn new(chosen: Option<ExpectedPreset>) -> Self {
        Self {
            source: if chosen.is_some() { PresetSource::User } else { PresetSource::Assumed },
            expected: chosen.unwrap_or_else(|| ASSUMED.clone()),
            partial: Default::default(),
            last_text: None,
        }
    }

    /// Returns whether another preset is expected now.
    pub fn take_part(&mut self, text: &str, part: u8, parts: u8) -> bool {
        if part != self.partial.1 + 1 {
            self.partial = Default::default();
        }
        if self.source == PresetSource::User || part != self.partial.1 + 1 {
            return false;
        }
        self.partial.0.push_str(text);
        self.partial.1 = part;
        if part < parts {
            return false;
        }
        let (text, _) = std::mem::take(&mut self.partial);
        if self.last_text.as_ref() == Some(&text) {
            return false;
        }
        (self.expected, self.source) = match ExpectedPreset::read(&text) {
            Ok(stated) => (stated, PresetSource::Game),
            Err(_) => (ASSUMED.clone(), PresetSource::Unreadable),
        };
        self.last_text = Some(text);
        true
    }

    /// The parts on either side of a gap may be of different texts.
    pub fn messages_were_lost(&mut self) {
        self.partial = Default::default();
    }
}
