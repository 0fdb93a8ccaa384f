//! Writing a recording as it is spoken.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use crate::formats::{FileError, InFile};
use crate::track::MAX_SECONDS;

const FULL_SCALE: f32 = 8_388_607.0;
/// What a WAV file's 4 GB hold at 24 bits.
const MAX_FRAMES: u64 = 1_400_000_000;

/// Its header is brought up to date every second, so a crash loses no more than that.
pub(crate) struct Take {
    pub path: PathBuf,
    writer: hound::WavWriter<BufWriter<File>>,
    flushed_frames: u32,
}

impl Take {
    /// In a file of its own: it takes the first number that the folder lacks.
    pub fn start(folder: &Path, sample_rate: u32) -> Result<Self, FileError> {
        std::fs::create_dir_all(folder).in_file(folder)?;
        let mut number = 1;
        let (path, file) = loop {
            let path = folder.join(format!("take-{number:03}.wav"));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                created => break (path.clone(), created.in_file(&path)?),
            }
        };
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate,
            bits_per_sample: 24,
            sample_format: hound::SampleFormat::Int,
        };
        let writer =
            hound::WavWriter::new(BufWriter::new(file), spec).map_err(io::Error::other).in_file(&path)?;
        Ok(Self { path, writer, flushed_frames: 0 })
    }

    pub fn write(&mut self, samples: &[f32]) -> Result<(), FileError> {
        self.append(samples).map_err(io::Error::other).in_file(&self.path)
    }

    fn append(&mut self, samples: &[f32]) -> hound::Result<()> {
        let sample_rate = self.writer.spec().sample_rate;
        let max_frames = MAX_FRAMES.min(MAX_SECONDS * u64::from(sample_rate));
        if u64::from(self.writer.len()) + samples.len() as u64 > max_frames {
            return Err(io::Error::other("it has reached the greatest length of a line").into());
        }
        for sample in samples {
            self.writer.write_sample((sample.clamp(-1.0, 1.0) * FULL_SCALE) as i32)?;
        }
        if self.writer.len() - self.flushed_frames >= sample_rate {
            self.flushed_frames = self.writer.len();
            self.writer.flush()?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), FileError> {
        self.writer.finalize().map_err(io::Error::other).in_file(&self.path)
    }
}
