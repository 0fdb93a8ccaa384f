//! Knowing a file by its content, and noticing when that changes.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats;
use crate::formats::character::IMAGE_EXTENSIONS;

/// Equal for equal bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checksum {
    pub bytes: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn of(content: &[u8]) -> Self {
        Self { bytes: content.len() as u64, crc32: crc32fast::hash(content) }
    }

    /// Equal for text that differs only in its line ends, which version control changes.
    pub(crate) fn ignoring_line_ends(content: &[u8]) -> Self {
        let is_binary = content.contains(&0);
        if is_binary || !content.contains(&b'\r') {
            return Self::of(content);
        }
        let mut text = Vec::with_capacity(content.len());
        for line in content.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\r\n") {
                Some(bare) => text.extend(bare.iter().chain(b"\n")),
                None => text.extend(line),
            }
        }
        Self::of(&text)
    }

    /// A pipe is refused, since reading would use it up.
    pub(crate) fn of_file(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = crc32fast::Hasher::new();
        let mut bytes = 0;
        loop {
            let block = reader.fill_buf()?;
            if block.is_empty() {
                return Ok(Self { bytes, crc32: hasher.finalize() });
            }
            hasher.update(block);
            let length = block.len();
            bytes += length as u64;
            reader.consume(length);
        }
    }
}

/// What a file held at one moment, or that there was none. A file that was touched or copied has the same stamp.
/// Take it before reading the file, so that a change during the reading counts as a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    content: Option<Checksum>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self { content: Checksum::of_file(path).ok() }
    }

    /// The stamp of content that was just written.
    pub(super) fn of_written(content: &[u8]) -> Self {
        Self { content: Some(Checksum::of(content)) }
    }

    /// Whether there was a file.
    pub fn exists(&self) -> bool {
        self.content.is_some()
    }
}

/// Stands for a file's size and time, or for those of a folder's pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signature(u64);

impl Signature {
    /// `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let mut hasher = DefaultHasher::new();
        if metadata.is_dir() {
            let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
            for picture in entries.filter(|entry| formats::has_ending(entry.path(), IMAGE_EXTENSIONS)) {
                (picture.path(), Self::of(picture.path()).map(|signature| signature.0)).hash(&mut hasher);
            }
        } else {
            (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
            // A copy that keeps its original's time, as archives do, still moves this one.
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                (metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
            }
        }
        Some(Self(hasher.finish()))
    }
}
