//! Which formats each engine or animation package takes.

use crate::formats::{EXPORTERS, Exporter};

pub(crate) struct Destination {
    pub name: &'static str,
    /// The best choice comes first.
    pub exporters: Vec<&'static Exporter>,
}

const FORMATS_BY_DESTINATION: [(&str, &[&str]); 7] = [
    ("Unity", &["anim", "mpline"]),
    ("Unreal", &["livelink", "mpline"]),
    ("Godot", &["mpline", "glb"]),
    ("Blender", &["glb", "rhubarb-json"]),
    ("Web", &["mpline", "glb", "gltf"]),
    ("Moho", &["dat-preston-blair", "dat-rhubarb", "dat"]),
    ("OpenToonz", &["dat-preston-blair"]),
];

/// The last one holds every format that no other does.
pub(crate) fn destinations() -> Vec<Destination> {
    let mut destinations = Vec::from_iter(FORMATS_BY_DESTINATION.map(|(name, formats)| Destination {
        name,
        exporters: formats.iter().filter_map(|format| Exporter::named(format)).collect(),
    }));
    let has_a_destination =
        |name: &str| FORMATS_BY_DESTINATION.iter().any(|(_, formats)| formats.contains(&name));
    let exporters = EXPORTERS.iter().filter(|exporter| !has_a_destination(exporter.name)).collect();
    destinations.push(Destination { name: "Other tools", exporters });
    destinations
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_that_a_destination_names_exists() {
        for format in FORMATS_BY_DESTINATION.iter().flat_map(|(_, formats)| *formats) {
            assert!(Exporter::named(format).is_some(), "{format}");
        }
    }
}
