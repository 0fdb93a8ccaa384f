//! Loading faces, a frame of the window with a large model, rendering 2D at 1080p, and closures at 12 fps.
//! The sample faces are measured if `MOUTHPIECE_SHARED` names their folder.

#[path = "../tests/character/gltf.rs"]
mod gltf;
mod support;
#[path = "support/window.rs"]
mod window;

use std::path::{Path, PathBuf};
use std::time::Instant;

use eframe::egui::ClippedPrimitive;
use eframe::egui::epaint::Primitive;
use eframe::egui_wgpu::{RenderState, ScreenDescriptor};
use mouthpiece::channel::Channel;
use mouthpiece::engine::{Inputs, Preset};
use mouthpiece::face::LoadedFace;
use mouthpiece::face::model::{Camera, Canvas, Gpu, Renderer, RigPose};
use mouthpiece::formats::{Export, ExportOptions, character};
use mouthpiece::jobs::open::LoadedAudio;
use mouthpiece::jobs::render::{Kind, Options, Render};
use mouthpiece::progress::Progress;
use mouthpiece::project::{AudioRef, Line};
use mouthpiece::studio::{Command, FileCommand, PlaybackCommand, Workspace};
use mouthpiece::track::frames::{Rank, Stepper};
use mouthpiece::track::{LineTiming, Track, Viseme};
use support::{percentile, report};

fn main() {
    let folder = tempfile::tempdir().unwrap();
    loading();
    window_frames();
    exposure_sheet_frames();
    rendering(folder.path());
    closures(&support::speech_like_track(600));
}

fn read(path: &Path) -> LoadedFace {
    character::read(path, &Progress::default(), &mut Vec::new()).unwrap()
}

/// 50,176 vertices, all of which each of 120 targets moves.
fn large_model(folder: &Path) -> PathBuf {
    const SIDE: u32 = 224;
    let positions: Vec<_> =
        (0..SIDE * SIDE).map(|at| [(at % SIDE) as f32, (at / SIDE) as f32, 0.0]).collect();
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let indices: Vec<_> =
        cells.flat_map(|at| [at, at + 1, at + SIDE + 1, at, at + SIDE + 1, at + SIDE]).collect();
    let names =
        Channel::standard().map(|channel| channel.to_string()).chain((0..).map(|at| format!("own{at}")));
    let names: Vec<_> = names.take(120).collect();
    let shapes: Vec<_> =
        names.iter().map(|name| (name.as_str(), vec![[0.1, 0.2, 0.3]; positions.len()])).collect();
    let mut gltf = gltf::Gltf::new();
    gltf.mesh("Head", &positions, &indices, &shapes);
    gltf.save(folder)
}

/// From the file to its first picture, on a device that is already open. The median of five.
fn loading() {
    let gpu = Gpu::headless().unwrap();
    let canvas = Canvas::new(&gpu, [512, 512]);
    let samples =
        std::env::var_os("MOUTHPIECE_SHARED").map(|shared| Path::new(&shared).join("samples/faces"));
    let mut paths = Vec::from_iter(
        samples.iter().flat_map(|faces| faces.read_dir().unwrap()).map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    for path in &paths {
        let load = |_| {
            let started = Instant::now();
            let loaded_face = read(path);
            let rig = loaded_face.rig().unwrap();
            let _binding = loaded_face.binding(&Preset::natural());
            let renderer = Renderer::new(&gpu, rig.model.clone().unwrap()).unwrap();
            renderer.picture(&canvas, &Camera::default(), &RigPose::rest(rig)).unwrap();
            started.elapsed().as_secs_f64()
        };
        let mut seconds: Vec<_> = (0..5).map(load).collect();
        let name = path.file_name().unwrap().display();
        report(
            &format!("load {name}: first {:.3}, median", seconds[0]),
            percentile(&mut seconds, 0.5),
            0.5,
            "s",
        );
    }
}

/// The window's own thread, which includes giving the GPU its work but not waiting for it.
fn window_frames() {
    let graphics =
        egui_kittest::wgpu::create_render_state(egui_kittest::wgpu::default_wgpu_setup(), Default::default());
    let mut window = window::Window::with_graphics(Some(graphics.clone()));
    window.app.studio.send(FileCommand::Open(vec![large_model(window.folder.path())]));
    window.settle();
    assert!(window.app.studio.shown_face().renderer().is_some());
    for workspace in [Workspace::Tune, Workspace::Face] {
        window.app.studio.send(Command::Show(workspace));
        let frame = |number: u32| {
            // Through the speech, so that every frame has other weights and is drawn.
            window.app.studio.send(PlaybackCommand::Seek(0.5 + f64::from(number) / 60.0));
            window.app.character.camera.orbit(1e-3, 0.0);
            let queued_before_ms = queued_ms();
            let mut submit_ms = 0.0;
            let ms = window.frame_and(|primitives| {
                let commands = model_commands(&graphics, primitives);
                let started = Instant::now();
                graphics.queue.submit(commands);
                submit_ms = 1000.0 * started.elapsed().as_secs_f64();
            });
            let own_ms = (ms - (queued_ms() - queued_before_ms)).max(0.0);
            graphics.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            [ms, own_ms, ms - submit_ms]
        };
        let frames: Vec<_> = (0..210).map(frame).skip(10).collect();
        let whole = format!("frame with that model, {workspace:?}");
        let measures = [&whole, "  without waiting for a core", "  without the submit that every frame has"];
        for (at, what) in measures.into_iter().enumerate() {
            let mut ms = Vec::from_iter(frames.iter().map(|frame| frame[at]));
            let what = format!("{what}: median {:.2}, p99", percentile(&mut ms, 0.5));
            report(&what, percentile(&mut ms, 0.99), 2.0, "ms");
        }
    }
}

/// What eframe gets from a frame's callbacks, to submit with its own commands.
fn model_commands(graphics: &RenderState, mut primitives: Vec<ClippedPrimitive>) -> Vec<wgpu::CommandBuffer> {
    let RenderState { device, queue, renderer, .. } = graphics;
    primitives.retain(|clipped| matches!(clipped.primitive, Primitive::Callback(_)));
    let screen = ScreenDescriptor { size_in_pixels: [1920, 1080], pixels_per_point: 1.0 };
    let mut encoder = device.create_command_encoder(&Default::default());
    let commands = renderer.write().update_buffers(device, queue, &mut encoder, &primitives, &screen);
    assert_eq!(commands.len(), 1, "the model is drawn once in every frame");
    commands
}

fn exposure_sheet_frames() {
    let mut window = window::Window::new();
    window.app.studio.send(FileCommand::OpenDemoKit);
    window.settle();
    assert!(window.app.studio.loaded_face().kit().is_some());
    let frame = |number: u32| {
        window.app.studio.send(PlaybackCommand::Seek(f64::from(number) / 60.0));
        window.frame()
    };
    let mut ms: Vec<_> = (0..510).map(frame).skip(10).collect();
    let what =
        format!("frame with the gallery and the exposure sheet: median {:.2}, p99", percentile(&mut ms, 0.5));
    report(&what, percentile(&mut ms, 0.99), 2.0, "ms");
}

/// How long this thread has been ready to run while others had the cores; 0 where the system does not say.
fn queued_ms() -> f64 {
    let counters = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    counters.split(' ').nth(1).and_then(|ns| ns.parse().ok()).unwrap_or(0.0) / 1e6
}

fn rendering(folder: &Path) {
    let loaded_face = &read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/character"));
    let line = Line::demo();
    let progress = &Progress::default();
    let preset = &Preset::natural();
    let inputs = &Inputs::default();
    let clip = LoadedAudio::load(AudioRef::Demo, Default::default(), progress).unwrap().clip;
    let track = &line.track;
    let audio_s = Some(clip.seconds());
    let options = &ExportOptions::default();
    let line = Export { track, preset, inputs, loaded_face, audio_s, fps: Some(24.0), options, progress };
    for kind in [Kind::Frames, Kind::Mp4] {
        let options = &Options { size_px: Some([1920, 1080]), ..Options::new(kind) };
        let started = Instant::now();
        Render { line, sound: Some(&clip), options, gpu: None, guard: &Default::default() }
            .run(&folder.join("clip").with_extension(kind.extension()))
            .unwrap();
        let share = started.elapsed().as_secs_f64() / clip.seconds();
        report(&format!("2D at 1080p and 24 fps, {kind:?}: share of real time"), share, 1.0, "×");
    }
}

/// A closure is lost unless a frame that overlaps its sound shows it.
fn closures(track: &Track) {
    for (fps, min_hold_frames) in [(12.0, 1), (12.0, 2), (8.0, 1)] {
        let draw = |event: &mouthpiece::track::Event| (event.viseme, Rank::of(event));
        let stepper = Stepper { fps, min_hold_frames, frames_per_drawing: 1 };
        let holds = stepper.step(track, LineTiming::default(), track.settled_seconds(), Viseme::Sil, draw);
        let sounds: Vec<_> = track.events().windows(2).filter(|pair| pair[0].viseme.is_closure()).collect();
        let lost = sounds.iter().filter(|pair| {
            let [start, end] = [0, 1].map(|at| track.seconds(pair[at].sample) * fps);
            !(start as usize..end.ceil() as usize).any(|frame| *holds.at(frame) == pair[0].viseme)
        });
        let per_cent = 100.0 * lost.count() as f64 / sounds.len() as f64;
        report(
            &format!("closures lost of {} at {fps} fps, hold {min_hold_frames}", sounds.len()),
            per_cent,
            5.0,
            "%",
        );
    }
}
