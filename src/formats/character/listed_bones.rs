//! The `#bone` and `#box` rows of a shape list, which let a clip turn the bones of a head that only Unity has.

use std::collections::HashMap;

use crate::engine::rig::{Bone, BoneKind, BoneRole, Bounds, Mirror};
use crate::face::model::MAX_JOINTS;
use crate::formats::FormatError;
use crate::formats::text::{Text, number};

/// The path of the box that holds every mesh.
pub(super) const WHOLE_MODEL: &str = "*";

/// In glTF's axes.
#[derive(Clone, Debug, Default)]
pub(super) struct ListedBones {
    pub bones: Vec<Bone>,
    /// By their mesh's path.
    pub boxes: HashMap<String, Bounds>,
    /// Each bone's place in `bones`, by its path.
    places: HashMap<String, usize>,
}

impl ListedBones {
    pub fn read(text: &Text) -> Result<Self, FormatError> {
        let mut listed = Self::default();
        for (line, row) in text.lines().filter(|(_, row)| row.starts_with('#')) {
            let cells: Vec<_> = row.split('\t').collect();
            let added = match cells[..] {
                ["#bone", _, ..] => listed.add_bone(&cells[1..]),
                ["#box", _, ..] => listed.add_box(&cells[1..]),
                _ => Ok(()),
            };
            added.map_err(|cause| FormatError::on_line(line, cause))?;
        }
        Ok(listed)
    }

    fn add_bone(&mut self, cells: &[&str]) -> Result<(), &'static str> {
        let [path, kind, role, rotation, position, ..] = *cells else {
            return Err("expected a bone's path, kind, role, rotation and position, with tabs between");
        };
        if self.bones.len() == MAX_JOINTS {
            return Err("it has more than 65,536 bones");
        }
        let (parent, name) = match path.rsplit_once('/') {
            // A name may have a slash in it.
            Some((above, name)) if self.places.contains_key(above) => (Some(self.places[above]), name),
            _ => (None, path),
        };
        let kind = match kind {
            "joint" => BoneKind::Joint,
            "group" => BoneKind::Group,
            "mesh" => BoneKind::Mesh,
            _ => return Err("a bone's kind is `joint`, `group` or `mesh`"),
        };
        let rotation = numbers(rotation).ok_or("a bone's rotation is four numbers")?;
        let position = numbers(position).ok_or("a bone's position is three numbers")?;
        self.places.insert(path.to_owned(), self.bones.len());
        self.bones.push(Bone {
            position: Mirror::X.position(position),
            kind,
            role: BoneRole::from_name(role),
            ..Bone::new(name, parent, Mirror::X.rotation(rotation))
        });
        Ok(())
    }

    fn add_box(&mut self, cells: &[&str]) -> Result<(), &'static str> {
        const EXPECTED: &str = "expected a mesh's path and two corners of three numbers, with tabs between";
        let [path, min, max, ..] = *cells else { return Err(EXPECTED) };
        let corners = [numbers(min).ok_or(EXPECTED)?, numbers(max).ok_or(EXPECTED)?];
        let bounds = Bounds::of(corners.map(|corner| Mirror::X.position(corner)));
        self.boxes.extend(bounds.map(|bounds| (path.to_owned(), bounds)));
        Ok(())
    }
}

fn numbers<const N: usize>(cell: &str) -> Option<[f32; N]> {
    let finite = |word| Some(number(word)? as f32).filter(|number| number.is_finite());
    let numbers: Option<Vec<_>> = cell.split_whitespace().map(finite).collect();
    numbers?.try_into().ok()
}
