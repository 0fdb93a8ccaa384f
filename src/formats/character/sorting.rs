//! What each picture in a kit's folder is for: first by its name, and then as the user assigned it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::mouth_names::{self, Guess};
use super::naming::{self, EyeName};
use crate::face::tiles::{Assignments, Family, Layout, Lids, Orientation, Role, TileSet, file_and_cell};
use crate::track::Viseme;

/// Outside a folder for mouths, fewer names than this may fit a set by chance.
pub(super) const MIN_LOOSE_TILES: usize = 5;
/// A picture this many times as wide as most in its folder is not one of the mouths.
const BODY_WIDTHS: f32 = 2.5;

/// Each picture's size, by its path from the kit's folder.
pub(super) type Sizes = BTreeMap<String, [u32; 2]>;
type View = (Orientation, Family);
type NamedEyes = BTreeMap<Lids, String>;

/// Drawings are by name.
#[derive(Debug, Default)]
pub(super) struct Sorted {
    pub roles: BTreeMap<String, Role>,
    pub mouths: BTreeMap<View, (TileSet, BTreeMap<&'static str, String>)>,
    pub eyes: BTreeMap<Orientation, NamedEyes>,
    /// By the pose, or the mouth, that they were drawn for.
    pub own_eyes: BTreeMap<String, NamedEyes>,
    pub warnings: Vec<String>,
}

/// Pictures that may be one view's mouths.
struct Group<'a> {
    subfolder: &'a str,
    /// If their own names give one.
    family: Option<Family>,
    paths: Vec<&'a String>,
}

struct Sorter<'a> {
    kit_name: &'a str,
    sizes: &'a Sizes,
    sorted: Sorted,
}

pub(super) fn sort(kit_name: &str, sizes: &Sizes, layout: &Layout) -> Sorted {
    let mut sorter = Sorter { kit_name, sizes, sorted: Sorted::default() };
    for path in sizes.keys() {
        let is_posed = layout.anchor(path).is_some() || layout.facing.contains_key(path);
        let role = layout.assigned.roles.get(path).copied().or(is_posed.then_some(Role::Pose));
        // A drawing's name may still give it a shape.
        if let Some(role) = role.filter(|&role| role != Role::Drawing) {
            sorter.sorted.roles.insert(path.clone(), role);
        }
    }
    sorter.find_blinking_mouths();
    sorter.find_eyes();
    sorter.find_mouths();
    sorter.sort_the_rest(&layout.assigned);
    sorter.sorted.take(&layout.assigned);
    sorter.sorted
}

pub(super) fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub(super) fn subfolder(path: &str) -> &str {
    path.rsplit_once('/').unwrap_or_default().0
}

pub(super) fn is_mouth_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("mouth") || name.eq_ignore_ascii_case("mouths")
}

/// Whether a path starts with an orientation or a family, as when a character has no `mouths` folder around them.
pub(super) fn names_a_view(subfolder: &str) -> bool {
    let first = subfolder.split('/').next().unwrap_or_default();
    Orientation::from_name(first).is_some() || Family::from_name(first).is_some()
}

/// With nothing better in the kit, a shut mouth and any other will do, as will three vowels.
fn can_talk(guess: &Guess) -> bool {
    let is_shut = |shape: &&str| matches!(guess.set.sound_of(shape).viseme, Viseme::Sil | Viseme::PP);
    // Pictures are often lettered `a` and `b`.
    let shuts =
        guess.shapes.keys().any(is_shut) && ![TileSet::Rhubarb, TileSet::Letters].contains(&guess.set);
    guess.file_count() >= if shuts { 2 } else { 3 }
}

pub(super) fn by_subfolder<'a>(
    paths: impl IntoIterator<Item = &'a String>,
) -> BTreeMap<&'a str, Vec<&'a String>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in paths {
        groups.entry(subfolder(path)).or_default().push(path);
    }
    groups
}

impl<'a> Sorter<'a> {
    fn unsorted(&self) -> Vec<&'a String> {
        self.sizes.keys().filter(|path| !self.sorted.roles.contains_key(*path)).collect()
    }

    /// Whether a folder's name says that all in it are mouths.
    fn is_for_mouths(&self, subfolder: &str) -> bool {
        match subfolder.split('/').next().unwrap_or_default() {
            "" => is_mouth_folder(self.kit_name),
            first => naming::names_a_mouth(first),
        }
    }

    /// Such as `eyes_closed_mouth_open`, which is `eyes_open_mouth_open` in a blink.
    fn find_blinking_mouths(&mut self) {
        let mut versions: BTreeMap<_, BTreeMap<Lids, &String>> = BTreeMap::new();
        for path in self.unsorted().into_iter().filter(|path| naming::names_a_mouth(stem(path))) {
            let (lids, others) = naming::lids_beside_mouth(stem(path));
            versions
                .entry((subfolder(path), others, self.sizes[path]))
                .or_default()
                .entry(lids)
                .or_insert(path);
        }
        for mut version in versions.into_values() {
            let Some(mouth) = version.remove(&Lids::Open) else { continue };
            for (lids, path) in version {
                self.sorted.own_eyes.entry(mouth.clone()).or_default().insert(lids, path.clone());
                self.sorted.roles.insert(path.clone(), Role::Drawing);
            }
        }
    }

    fn find_eyes(&mut self) {
        let named = self.unsorted().into_iter().filter_map(|path| Some((path, EyeName::of(path)?)));
        let named: Vec<_> = named.collect();
        let mut poses = BTreeMap::new();
        for path in self.sizes.keys().filter(|path| !self.is_for_mouths(subfolder(path))) {
            let eyes = EyeName::of(path);
            if eyes.as_ref().is_none_or(EyeName::is_a_pose) {
                poses.insert((subfolder(path), EyeName::owner_of(path)), path);
            }
        }
        for (path, name) in named.iter().filter(|(_, name)| !name.is_a_pose()) {
            let has_counterpart =
                named.iter().any(|(_, other)| other.owner == name.owner && other.lids != name.lids);
            let eyes = match poses.get(&(subfolder(path), name.owner.clone())) {
                Some(&pose) if self.sizes[pose] == self.sizes[*path] => {
                    self.sorted.own_eyes.entry(pose.clone()).or_default()
                }
                // Such as `asleep_eyes_closed`.
                _ if !name.is_a_layer && !has_counterpart => continue,
                _ => match naming::facing(naming::without_ending(path), true) {
                    Some(orientation) => self.sorted.eyes.entry(orientation).or_default(),
                    None => &mut NamedEyes::new(),
                },
            };
            if let Some(lids) = name.lids {
                eyes.entry(lids).or_insert_with(|| (*path).clone());
            }
            self.sorted.roles.insert((*path).clone(), Role::Drawing);
        }
    }

    /// Each folder's pictures, with those apart that share a mood's name, as `sad_open` and `sad_closed` do.
    fn groups(&self) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        for (subfolder, mut paths) in by_subfolder(self.unsorted()) {
            self.leave_out_bodies(subfolder, &mut paths);
            let mood_of = |path: &str| {
                let words = naming::words(stem(path));
                let is_bare = words.iter().filter(|word| !naming::is_mouth_word(word)).count() < 2;
                words.into_iter().find(|word| !is_bare && Family::from_name(word).is_some())
            };
            let moods: Vec<_> = paths.iter().map(|path| mood_of(path)).collect();
            let mut by_mood: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (path, mood) in paths.into_iter().zip(&moods) {
                let is_shared = moods.iter().filter(|&other| other == mood).nth(1).is_some();
                by_mood.entry(if is_shared { mood.as_deref() } else { None }).or_default().push(path);
            }
            let group = |(mood, paths): (Option<&str>, _)| Group {
                subfolder,
                family: mood.and_then(Family::from_name),
                paths,
            };
            groups.extend(by_mood.into_iter().map(group));
        }
        // Oriented sets come first, so that they take the front from a letter set.
        groups.sort_by_key(|group| {
            (!group.subfolder.to_lowercase().starts_with("mouths/"), !self.is_for_mouths(group.subfolder))
        });
        groups
    }

    fn find_mouths(&mut self) {
        let groups = self.groups();
        let is_of_five = |path: &&String| ["wide", "round"].contains(&stem(path).to_lowercase().as_str());
        let has_five_shapes = (groups.iter())
            .any(|group| group.subfolder.split('/').any(names_a_view) && group.paths.iter().any(is_of_five));
        let guesses = groups.iter().filter_map(|group| {
            let stems: Vec<_> = group.paths.iter().map(|path| stem(path)).collect();
            Some((group, mouth_names::guess(&stems, has_five_shapes)?))
        });
        let guesses: Vec<_> = guesses.collect();
        let mut loose_folder = None;
        for is_last_resort in [false, true] {
            for (group, guess) in &guesses {
                let subfolder = group.subfolder;
                let is_first = self.sorted.mouths.is_empty() && !subfolder.contains('/');
                let is_loose = names_a_view(subfolder) || is_first || loose_folder == Some(subfolder);
                let says_mouth =
                    guess.shapes.values().all(|&at| naming::names_a_mouth(stem(group.paths[at])));
                let is_likely = if is_last_resort {
                    can_talk(guess)
                } else {
                    guess.file_count() >= if says_mouth { 2 } else { MIN_LOOSE_TILES }
                };
                let is_named = self.is_for_mouths(subfolder);
                if (is_named && !is_last_resort) || (!is_named && is_loose && is_likely) {
                    self.take_guess(group, guess);
                    loose_folder = Some(subfolder);
                }
            }
            if !self.sorted.mouths.is_empty() {
                return;
            }
        }
    }

    fn leave_out_bodies(&self, subfolder: &str, paths: &mut Vec<&String>) {
        let mut widths: Vec<_> = paths.iter().map(|&path| self.sizes[path][0]).collect();
        widths.sort();
        let usual_width = widths[(widths.len() - 1) / 2] as f32;
        if !self.is_for_mouths(subfolder) {
            paths.retain(|&path| {
                self.sizes[path][0] as f32 <= BODY_WIDTHS * usual_width || naming::names_a_mouth(stem(path))
            });
        }
    }

    fn take_guess(&mut self, group: &Group, guess: &Guess) {
        let Group { subfolder, family, paths } = group;
        let shapes: BTreeMap<_, _> =
            guess.shapes.iter().map(|(&shape, &at)| (shape, paths[at].clone())).collect();
        self.sorted.roles.extend(shapes.values().map(|path| (path.clone(), Role::Drawing)));
        let cause =
            match view_of(subfolder).map(|(orientation, named)| (orientation, family.unwrap_or(named))) {
                Ok(view) if !self.sorted.mouths.contains_key(&view) => {
                    self.sorted.mouths.insert(view, (guess.set, shapes));
                    return;
                }
                Ok(_) => "others are drawn for the same view".into(),
                Err(cause) => cause,
            };
        self.sorted.warnings.push(format!("the mouths in `{subfolder}` are not used: {cause}"));
    }

    /// A spare mouth must never pass for the body, which would show under every other.
    fn sort_the_rest(&mut self, assigned: &Assignments) {
        let given: BTreeSet<_> = assigned.given().map(|drawing| file_and_cell(drawing).0).collect();
        let guessed = self.sorted.mouths.values().flat_map(|(_, shapes)| shapes.values().map(String::as_str));
        let mouths = guessed.chain(given.iter().copied());
        let mouth_kinds: BTreeSet<_> =
            mouths.filter_map(|path| Some((subfolder(path).to_owned(), *self.sizes.get(path)?))).collect();
        let unsorted = self.unsorted();
        let has_mouths = !self.sorted.mouths.is_empty();
        let mouth_count = unsorted.iter().filter(|path| naming::names_a_mouth(path)).count();
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for &path in &unsorted {
            *counts.entry((subfolder(path), self.sizes[path])).or_default() += 1;
        }
        for path in unsorted {
            let size = self.sizes[path];
            let says_mouth = self.is_for_mouths(subfolder(path)) || naming::names_a_mouth(stem(path));
            let is_strip = size[0].max(size[1]) >= 4 * size[0].min(size[1]);
            let is_lone = self.sizes.len() == 1 && naming::names_a_mouth(self.kit_name)
                || says_mouth && mouth_count == 1;
            let is_like_a_mouth = mouth_kinds.contains(&(subfolder(path).to_owned(), size))
                || !has_mouths && counts[&(subfolder(path), size)] > 1;
            let is_cut = |drawing| matches!(file_and_cell(drawing), (file, Some(_)) if file == path);
            let role = if assigned.given().any(is_cut) {
                Role::Sheet(None)
            } else if given.contains(path.as_str()) || assigned.roles.contains_key(path) {
                Role::Drawing
            } else if naming::names_a_sheet(stem(path))
                || !has_mouths && (is_lone || is_strip && !is_like_a_mouth)
            {
                Role::Sheet(None)
            } else if self.is_for_mouths(subfolder(path)) && !subfolder(path).is_empty() {
                Role::Drawing
            } else if naming::names_a_pose(naming::without_ending(path), says_mouth || is_like_a_mouth) {
                Role::Pose
            } else {
                Role::Drawing
            };
            self.sorted.roles.insert(path.clone(), role);
        }
    }
}

impl Sorted {
    fn take(&mut self, assigned: &Assignments) {
        for (&orientation, families) in &assigned.mouths {
            for (&family, own) in families {
                let guessed = self.mouths.remove(&(orientation, family));
                let mut shapes =
                    guessed.map(|(set, shapes)| own.set.carry_over(set, shapes)).unwrap_or_default();
                for (shape, drawing) in &own.shapes {
                    let Some(shape) = own.set.shape_named(shape) else { continue };
                    shapes.remove(shape);
                    shapes.extend(drawing.clone().map(|drawing| (shape, drawing)));
                }
                self.mouths.insert((orientation, family), (own.set, shapes));
            }
        }
        for (&orientation, own) in &assigned.eyes {
            let eyes = self.eyes.entry(orientation).or_default();
            for (lids, drawing) in own {
                eyes.remove(lids);
                eyes.extend(drawing.clone().map(|drawing| (*lids, drawing)));
            }
        }
        // An anchor made it a pose, but it has since been dragged onto a shape.
        for drawing in assigned.given() {
            if let Some(role @ Role::Pose) = self.roles.get_mut(drawing) {
                *role = Role::Drawing;
            }
        }
    }
}

/// The orientation and family that a folder of tiles is for.
fn view_of(subfolder: &str) -> Result<View, String> {
    let mut names = subfolder.split('/').filter(|name| !name.is_empty()).peekable();
    // A loose set is a front view, unless its folder is named for another.
    names.next_if(|first| !names_a_view(first));
    let orientation = match names.next_if(|name| Family::from_name(name).is_none()) {
        Some(name) => {
            Orientation::from_name(name).ok_or_else(|| format!("`{name}` is not an orientation"))?
        }
        None => Orientation::Front,
    };
    let family = match names.next() {
        Some(name) => Family::from_name(name).ok_or_else(|| format!("`{name}` is not a family"))?,
        None => Family::Neutral,
    };
    match (orientation, names.next()) {
        (Orientation::Back, _) => Err("the back never has a mouth".into()),
        (_, Some(_)) => Err("they lie below their family's folder".into()),
        _ => Ok((orientation, family)),
    }
}
