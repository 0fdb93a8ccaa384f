//! What `listen` says of microphones in a build without the studio.

use std::sync::mpsc::Receiver;

use crate::cli::Failure;
use crate::jobs::live::Heard;

pub enum Open {}

pub fn list() -> Result<(), Failure> {
    open(None).map(drop)
}

pub fn open(_: Option<&str>) -> Result<(Receiver<Heard>, Open), Failure> {
    Err(Failure::Usage("this build has no sound devices; pipe samples in, with --rate".into()))
}

impl Open {
    pub fn close(self) {}

    pub fn report_changes(&self) {}
}
