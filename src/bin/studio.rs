//! The studio for a desktop's shortcuts. On Windows it opens no console, which `mouthpiece` needs in order to print.

#![windows_subsystem = "windows"]

use std::path::PathBuf;
use std::process::ExitCode;

use mouthpiece::studio::FileCommand;

fn main() -> ExitCode {
    let files = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let Err(error) = mouthpiece::ui::run(|studio| studio.send(FileCommand::Open(files))) else {
        return ExitCode::SUCCESS;
    };
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Mouthpiece")
        .set_description(error.to_string())
        .show();
    ExitCode::FAILURE
}
