//! What a Unity project says of an FBX file that it has imported: its paths and its materials.

mod material;
pub(super) mod names;
mod yaml;

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::nearby::Nearby;
use crate::formats;

/// A `.meta` file gives its asset's id on its second line.
const ID_WITHIN_BYTES: u64 = 128;

/// The text of the `.meta` file beside a model.
pub(super) struct ImportSettings(String);

impl ImportSettings {
    pub fn beside(model: &Path) -> Option<Self> {
        yaml::read(&meta_path(model)).filter(|text| text.contains("ModelImporter:")).map(Self)
    }

    /// Whether a lone top node stays in paths.
    fn preserves_hierarchy(&self) -> bool {
        yaml::word(&self.0, "preserveHierarchy") == Some("1")
    }

    /// The name of each of a humanoid's nodes, and of its parent.
    fn skeleton(&self) -> Vec<(String, String)> {
        let entries = yaml::after(&self.0, "skeleton").unwrap_or_default().split("\n    - ");
        entries
            .filter_map(|entry| yaml::string(entry, "name").zip(yaml::string(entry, "parentName")))
            .collect()
    }

    /// The id of the material that the user has put in the place of one of the file's.
    fn remapped(&self, name: &str) -> Option<&str> {
        let mut pairs = yaml::after(&self.0, "externalObjects")?.split("- first:").skip(1);
        let is_meant = |pair: &&str| {
            yaml::word(pair, "type") == Some("UnityEngine:Material")
                && yaml::string(pair, "name").is_some_and(|own| own == name)
        };
        yaml::word(yaml::braces(pairs.find(is_meant)?)?, "guid")
    }
}

pub(super) fn meta_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

pub(super) struct Project<'a> {
    settings: &'a ImportSettings,
    model: &'a Path,
    nearby: &'a Nearby,
    /// By their files, for those that have been looked at.
    ids: HashMap<&'a Path, Option<String>>,
}

impl<'a> Project<'a> {
    pub fn new(settings: &'a ImportSettings, model: &'a Path, nearby: &'a Nearby) -> Self {
        Self { settings, model, nearby, ids: HashMap::new() }
    }

    /// The `.mat` file for one of the model's materials. `texture_stem` is the name of its colour's texture.
    pub fn material_file(&mut self, name: &str, texture_stem: Option<&str>) -> Option<&'a Path> {
        let settings = self.settings;
        if let Some(id) = settings.remapped(name) {
            return self.asset(id, &["mat"]);
        }
        let uses_those_in_the_model = yaml::word(&settings.0, "materialLocation") == Some("1");
        if uses_those_in_the_model {
            return None;
        }
        // Unity's older way is to find them by name, in `Materials` folders at or above the model's.
        let name = match yaml::word(&settings.0, "materialName") {
            Some("1") => name.to_owned(),
            Some("2") => format!("{}-{name}", self.model.file_stem()?.display()),
            _ => texture_stem.unwrap_or(name).to_owned(),
        };
        let plain = |name: &str| name.replace(|letter: char| !letter.is_alphanumeric(), "_").to_lowercase();
        let wanted = plain(&name);
        let nearby = self.nearby;
        let is_in_reach = |folder: &Path| {
            folder.ends_with("Materials")
                && folder.parent().is_some_and(|above| nearby.folder.starts_with(above))
        };
        let mut materials = nearby.files().filter(|file| formats::has_ending(file, &["mat"]));
        let found = materials.find(|file| {
            file.parent().is_some_and(is_in_reach)
                && file.file_stem().is_some_and(|stem| plain(&stem.to_string_lossy()) == wanted)
        });
        found.map(PathBuf::as_path)
    }

    fn asset(&mut self, id: &str, endings: &[&str]) -> Option<&'a Path> {
        let nearby = self.nearby;
        let mut files =
            nearby.files().map(PathBuf::as_path).filter(|file| formats::has_ending(file, endings));
        files.find(|&file| self.ids.entry(file).or_insert_with(|| id_of(file)).as_deref() == Some(id))
    }
}

fn id_of(asset: &Path) -> Option<String> {
    let path = Some(meta_path(asset)).filter(|path| path.is_file())?;
    let mut start = Vec::new();
    std::fs::File::open(path).ok()?.take(ID_WITHIN_BYTES).read_to_end(&mut start).ok()?;
    yaml::word(&String::from_utf8_lossy(&start), "guid").map(str::to_owned)
}
