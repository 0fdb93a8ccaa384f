//! The open document, the one type for all edits, undo, and saving.

mod approval;
mod carry;
mod character;
mod document;
mod edit;
mod face_files;
pub mod file;
mod history;
mod id;
mod line;
mod lines;
mod listing;
mod open;
mod presets;
mod recording;
mod recovery;
mod script;
mod settings;
mod takes;

pub use crate::face::FaceChoice;
pub use approval::{Approval, Change, CharacterChecksum, Standing};
pub use character::Character;
pub use document::Document;
#[cfg(feature = "studio")]
pub(crate) use edit::set_channel;
pub use edit::{CharacterEdit, Edit, LineEdit};
pub(crate) use face_files::face_checksum;
pub use id::{CharacterId, LineId};
pub use line::{AudioRef, Line};
pub(crate) use lines::{Lines, MAX_LINES};
pub use open::Project;
pub use presets::PresetOrigin;
pub(crate) use presets::refuse_to_replace_newer;
pub use recording::Method;
pub(crate) use recording::{Fingerprint, TrackFile, TrackOrigin};
pub use recovery::Abandoned;
pub(crate) use recovery::Recovery;
pub use script::{ScriptSource, Scripted};
pub(crate) use settings::AppSettings;
pub use settings::{Theme, UserFolders};
pub use takes::{EarlierTake, Takes};
