//! Finding the character that a name means, and making those that are new.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::channel::fold;
use crate::project::{Character, CharacterId, Document, Edit, LineEdit, LineId};

/// Each has a preset of its own, and more than this means that the wrong column was taken.
pub(super) const MAX_CHARACTERS: usize = 2000;

/// Equal for names that differ only in letter case, spaces, punctuation or how Unicode stores their letters. `???` is
/// a name of its own.
pub(crate) fn name_key(name: &str) -> String {
    let letters = fold(&String::from_iter(name.nfkc()));
    if letters.is_empty() { name.trim().to_owned() } else { letters }
}

#[derive(Debug)]
pub(super) struct Casting {
    by_name: HashMap<String, CharacterId>,
    /// What a new character starts as.
    model: Character,
    /// Highest first.
    free_ids: Vec<CharacterId>,
    added: Vec<Character>,
}

impl Casting {
    /// A name is that of a character or else, after a renaming, what the script calls most of a character's lines.
    /// Without a `model`, new characters take after the one that has no name, so that its lines keep their look.
    pub fn new(document: &Document, model: Option<&Character>) -> Self {
        let mut uses: BTreeMap<(String, CharacterId), usize> = BTreeMap::new();
        for line in document.lines().iter() {
            if let Some(scripted) = &line.scripted {
                *uses.entry((name_key(&scripted.character), line.character)).or_default() += 1;
            }
        }
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|&(_, count)| count);
        let mut by_name = HashMap::from_iter(uses.into_iter().map(|(name_and_id, _)| name_and_id));
        by_name.extend(document.characters().iter().rev().map(|each| (name_key(&each.name), each.id)));
        let unnamed = document.characters().iter().find(|each| each.name.trim().is_empty());
        let mut free_ids = Vec::from_iter(document.free_character_ids().take(MAX_CHARACTERS + 1));
        free_ids.reverse();
        let model = model.or(unnamed.map(|each| &**each)).cloned().unwrap_or_default();
        Self { by_name, model, free_ids, added: Vec::new() }
    }

    pub fn find(&self, name: &str) -> Option<CharacterId> {
        self.by_name.get(&name_key(name)).copied()
    }

    /// The caller keeps to [`MAX_CHARACTERS`] names.
    pub fn find_or_add(&mut self, name: &str) -> CharacterId {
        self.find(name).unwrap_or_else(|| {
            let id = self.free_ids.pop().unwrap_or_default();
            self.by_name.insert(name_key(name), id);
            self.added.push(Character { id, name: name.to_owned(), ..self.model.clone() });
            id
        })
    }

    pub fn added(&self) -> &[Character] {
        &self.added
    }

    /// They go before any edit that gives a line to a new character.
    pub fn into_edits(self) -> Vec<Edit> {
        self.added.into_iter().map(|character| Edit::SetCharacter(character.into())).collect()
    }
}

/// By its own name, or by the one that the script has for it.
pub(crate) fn character_called(document: &Document, name: &str) -> Option<CharacterId> {
    Casting::new(document, None).find(name)
}

/// The deepest folder that holds all of some files.
pub(crate) fn common_folder<'a>(mut files: impl Iterator<Item = &'a Path>) -> &'a Path {
    let mut folder = files.next().and_then(Path::parent).unwrap_or("".as_ref());
    for file in files {
        folder = folder.ancestors().find(|folder| file.starts_with(folder)).unwrap_or("".as_ref());
    }
    folder
}

/// The name of the folder in `root` that a file is below. Empty if it lies in `root` itself.
pub(super) fn subfolder_of(file: &Path, root: &Path) -> String {
    let folders = file.strip_prefix(root).ok().and_then(Path::parent);
    folders.and_then(|folders| folders.iter().next()).unwrap_or_default().to_string_lossy().into_owned()
}

/// The subfolders that a project's recordings lie in, each of which could be a character.
#[derive(Debug, Default)]
pub struct FolderCast(BTreeMap<String, Vec<LineId>>);

impl FolderCast {
    /// Of the lines whose character has no name. `None` unless they lie in several subfolders.
    pub fn of(document: &Document) -> Option<Self> {
        let unnamed =
            document.lines().iter().filter(|line| document.character_of(line).name.trim().is_empty());
        let recorded = Vec::from_iter(unnamed.filter_map(|line| Some((&line.id, line.recording_path()?))));
        let root = common_folder(recorded.iter().map(|&(_, path)| path));
        let mut cast = Self::default();
        for (id, path) in recorded {
            cast.0.entry(subfolder_of(path, root)).or_default().push(id.clone());
        }
        cast.0.remove("");
        (2..=MAX_CHARACTERS).contains(&cast.0.len()).then_some(cast)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn edit(&self, document: &Document) -> Edit {
        let mut casting = Casting::new(document, None);
        let mut moves = Vec::new();
        for (name, lines) in &self.0 {
            let character = casting.find_or_add(name);
            moves.extend(lines.iter().map(|id| Edit::Line(id.clone(), LineEdit::SetCharacter(character))));
        }
        let mut edits = casting.into_edits();
        edits.extend(moves);
        edits.push(Edit::RemoveIdleCharacter);
        Edit::Several("cast from folders", edits)
    }
}
