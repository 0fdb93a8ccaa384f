//! What belongs to this user and computer, and not to a preset or a line.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::formats::{self, FileError, InFile};

/// The folder that holds the user's presets and settings.
#[derive(Clone, Debug)]
pub struct UserFolders(pub PathBuf);

impl Default for UserFolders {
    /// The operating system's place for them.
    fn default() -> Self {
        let folders = directories::ProjectDirs::from("", "", "Mouthpiece");
        Self(folders.map_or_else(|| ".mouthpiece".into(), |folders| folders.config_dir().to_owned()))
    }
}

impl UserFolders {
    pub fn presets(&self) -> PathBuf {
        self.0.join("presets")
    }

    pub(super) fn recovery(&self) -> PathBuf {
        self.0.join("recovery")
    }

    fn settings_file(&self) -> PathBuf {
        self.0.join("settings.json")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AppSettings {
    pub theme: Theme,
    /// `None` follows the system's default.
    pub device_id: Option<String>,
    /// `None` follows the system's default.
    pub microphone_id: Option<String>,
    /// By device: output delay that it does not report.
    pub extra_delay_ms: BTreeMap<String, f64>,
    /// Newest first.
    pub recent_files: Vec<String>,
    /// Keys of a newer version, kept for it.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl AppSettings {
    pub(crate) fn remember(&mut self, path: &std::path::Path) {
        let Some(path) = path.to_str() else { return };
        self.recent_files.retain(|known| known != path);
        self.recent_files.insert(0, path.into());
        self.recent_files.truncate(12);
    }

    pub fn load(folders: &UserFolders) -> Result<Self, FileError> {
        let path = folders.settings_file();
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_slice(&std::fs::read(&path).in_file(&path)?)
            .map_err(std::io::Error::from)
            .in_file(&path)
    }

    pub fn save(&self, folders: &UserFolders) -> Result<(), FileError> {
        std::fs::create_dir_all(&folders.0).in_file(&folders.0)?;
        formats::save_json(&folders.settings_file(), self)
    }
}
