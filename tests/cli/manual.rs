//! The manual's commands work as they are printed, and its links lead somewhere.

#[cfg(unix)]
mod commands;
mod links;
#[cfg(unix)]
mod stock;

use std::path::{Path, PathBuf};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// A Markdown file, parted into its prose and its examples.
struct Page {
    path: PathBuf,
    /// All that is outside fenced blocks.
    prose: String,
    /// The blocks that are marked as commands for a shell.
    shell_text: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        let mut page = Self { path: path.into(), prose: String::new(), shell_text: String::new() };
        let text = std::fs::read_to_string(path).unwrap();
        let mut open_block = None;
        for line in text.lines() {
            match (line.trim_start().strip_prefix("```"), open_block) {
                (Some(language), None) => open_block = Some(language),
                (Some(_), Some(_)) => open_block = None,
                (None, None) => page.prose += &format!("{line}\n"),
                (None, Some("sh" | "bash" | "console")) => page.shell_text += &format!("{line}\n"),
                (None, Some(_)) => {}
            }
        }
        assert_eq!(open_block, None, "{} ends inside a fenced block", path.display());
        page
    }
}

fn pages() -> Vec<Page> {
    let repository = Path::new(REPOSITORY);
    let mut paths =
        Vec::from_iter(repository.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| is_markdown(path));
    paths.sort();
    paths.extend(["README.md", "CHANGELOG.md", "training/README.md"].map(|name| repository.join(name)));
    paths.iter().map(|path| Page::read(path)).collect()
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
}
