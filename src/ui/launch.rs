//! Opening the window, on whichever graphics interface works.

use eframe::egui::{IconData, ViewportBuilder};
use eframe::egui_wgpu::WgpuSetup;
use eframe::wgpu::Backends;

use super::App;
use crate::face::model::Gpu;
use crate::project::{Line, UserFolders};
use crate::studio::{SoundCommand, Studio};

const DRIVER_ADVICE: &str =
    if cfg!(target_os = "linux") { "install mesa-vulkan-drivers" } else { "update your graphics driver" };

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("the studio's window cannot be opened: no graphics driver works; {DRIVER_ADVICE}\n({0})")]
    Graphics(String),
    #[error(
        "the studio's window cannot be opened: there is no usable display; the subcommands need none, see --help\n({0})"
    )]
    Display(String),
}

/// Opens the studio on the demo line, lets `start` open anything else, and returns when it is closed.
pub fn run(start: impl FnOnce(&mut Studio)) -> Result<(), LaunchError> {
    let mut start = Some(start);
    let mut causes = Vec::new();
    for backends in Backends::from_env().map_or(Gpu::BACKENDS_TO_TRY.to_vec(), |chosen| vec![chosen]) {
        let create = |context: &eframe::CreationContext| {
            let mut app = App::new(context, Line::demo(), UserFolders::default());
            app.studio.send(SoundCommand::UseDevices);
            if let Some(start) = start.take() {
                start(&mut app.studio);
            }
            Ok(Box::new(app) as Box<dyn eframe::App>)
        };
        match eframe::run_native("Mouthpiece", options(backends), Box::new(create)) {
            Ok(()) => return Ok(()),
            Err(eframe::Error::Wgpu(cause)) => causes.push(cause.to_string()),
            Err(cause) => return Err(LaunchError::Display(cause.to_string())),
        }
    }
    causes.dedup();
    Err(LaunchError::Graphics(causes.join("; ")))
}

fn options(backends: Backends) -> eframe::NativeOptions {
    let icon: IconData =
        eframe::icon_data::from_png_bytes(include_bytes!("../../assets/desktop/mouthpiece.png"))
            .unwrap_or_default();
    let viewport = ViewportBuilder::default()
        .with_app_id("mouthpiece")
        .with_inner_size([1440.0, 880.0])
        .with_min_inner_size([960.0, 540.0])
        .with_icon(icon);
    let mut options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(suit_the_desktop)),
        ..Default::default()
    };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.instance_descriptor.backends = backends;
    }
    options
}

/// winit reports no dropped files on Wayland, so XWayland is used where there is one.
#[cfg(target_os = "linux")]
fn suit_the_desktop(event_loop: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    use winit::platform::x11::EventLoopBuilderExtX11;
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        event_loop.with_x11();
    }
}

/// The Quit of winit's own menu ends the program at once. Without that menu, Cmd+Q reaches ours, which asks first.
#[cfg(target_os = "macos")]
fn suit_the_desktop(event_loop: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    event_loop.with_default_menu(false);
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn suit_the_desktop(_: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {}
