//! MP4 with sound, through ffmpeg. It is given our own decoded samples, so the sound lines up as in the studio.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use image::RgbaImage;

use super::Render;
use super::frame_source::FrameSource;
use crate::audio::Clip;
use crate::face::picture;
use crate::formats::{self, FileError, FileKind, FormatError, MAKER};

/// ffmpeg's H.264 encoders that need no particular hardware, best first, each with its settings.
const ENCODERS: [(&str, &str); 4] = [
    ("libx264", "-preset superfast -crf 18"),
    ("libopenh264", "-b:v 12M"),
    ("h264_videotoolbox", "-allow_sw 1 -b:v 12M"),
    ("h264_mf", "-b:v 12M"),
];

/// From the studio, which has no console on Windows, it would otherwise open one of its own.
fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// The arguments that choose an H.264 encoder, or why a video cannot be made on this computer.
fn find_encoder() -> Result<String, String> {
    let listed =
        ffmpeg().args(["-hide_banner", "-encoders"]).output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => "MP4 needs ffmpeg, which is not installed or not on the PATH; \
                                    install it, or render PNG frames instead"
                .into(),
            _ => format!("MP4 needs ffmpeg, which could not be started: {error}"),
        })?;
    let listed = String::from_utf8_lossy(&listed.stdout);
    let is_listed = |name: &str| listed.lines().any(|row| row.split_whitespace().nth(1) == Some(name));
    let (name, settings) = ENCODERS.into_iter().find(|(name, _)| is_listed(name)).ok_or(
        "MP4 needs H.264, and this ffmpeg has no encoder for it; \
         install one that has libx264, or render PNG frames instead",
    )?;
    Ok(format!("-c:v {name} {settings}"))
}

pub(super) fn write(render: &Render, path: &Path) -> Result<(), FileError> {
    let encoder = find_encoder().map_err(|cause| FileError::new(path, cause))?;
    let mut frame_source = FrameSource::new(render, render.options.size_px, false)?;
    render.guard.save(path, FileKind::Video, |out| {
        let scratch = tempfile::tempdir()?;
        encode(render, &mut frame_source, &encoder, scratch.path())?;
        std::io::copy(&mut std::fs::File::open(scratch.path().join("clip.mp4"))?, out)?;
        Ok(())
    })
}

fn encode(
    render: &Render,
    frame_source: &mut FrameSource,
    encoder: &str,
    scratch: &Path,
) -> Result<(), FormatError> {
    let [width, height] = frame_source.size_px;
    let fps = render.line.stepper().fps;
    let mut arguments =
        format!("-v error -f rawvideo -pix_fmt yuv420p -s {width}x{height} -framerate {fps} -i -");
    if let Some(clip) = render.sound {
        formats::write_buffered(std::fs::File::create(scratch.join("sound"))?, |out| {
            write_samples(render, clip, out)
        })?;
        arguments += &format!(" -f s16le -ar {} -ac 2 -i sound -c:a aac -b:a 160k", clip.sample_rate());
        // The default coder is only better at low bit rates, and takes longer than the pictures do.
        arguments += " -aac_coder fast";
    }
    arguments += &format!(" {encoder} -colorspace bt709 -color_primaries bt709 -color_trc bt709");
    // The name tells our video from a recording, which a later render must not replace.
    arguments += &format!(" -metadata:s:v handler_name={MAKER} -movflags +faststart clip.mp4");
    let log = scratch.join("log");
    let mut ffmpeg = ffmpeg();
    ffmpeg.args(arguments.split(' ')).current_dir(scratch).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut ffmpeg = ffmpeg.stderr(std::fs::File::create(&log)?).spawn()?;
    let mut pipe = ffmpeg.stdin.take().expect("its input is a pipe");
    let fed = frame_source
        .each_frame(|image| Ok(to_yuv(image, render.background())), |_, bytes| pipe.write_all(bytes));
    drop(pipe);
    match (ffmpeg.wait()?.success(), fed) {
        (false, Ok(()) | Err(FormatError::Io(_))) => {
            let log = std::fs::read_to_string(log).unwrap_or_default();
            Err(FormatError::invalid(format!(
                "ffmpeg failed: {}",
                log.lines().next().unwrap_or("it gave no reason")
            )))
        }
        (_, fed) => fed,
    }
}

/// The sound of the frames that are rendered.
fn write_samples(render: &Render, clip: &Clip, out: &mut dyn Write) -> Result<(), FormatError> {
    let sample_of = |frame: usize| {
        (frame as f64 / render.line.stepper().fps * f64::from(clip.sample_rate())).round() as i64
    };
    let frames = render.frames();
    let first = sample_of(frames.start);
    for sides in clip.stereo_frames(first).take((sample_of(frames.end) - first) as usize) {
        out.write_all(sides.map(|sample| ((sample * 32_768.0) as i16).to_le_bytes()).as_flattened())?;
    }
    Ok(())
}

/// Planar BT.709 in video range. Done here, a held drawing is converted once and not on every frame.
fn to_yuv(mut image: RgbaImage, background: [u8; 3]) -> Vec<u8> {
    picture::flatten(&mut image, background);
    let half = picture::halved(&image);
    let mut planes = Vec::with_capacity(image.len() * 3 / 8);
    for (source, [red, green, blue], offset) in [
        (&image, [11_966, 40_254, 4_064], 16),
        (&half, [-6_596, -22_188, 28_784], 128),
        (&half, [28_784, -26_145, -2_639], 128),
    ] {
        planes.extend(picture::pixels(source).iter().map(|&[r, g, b, _]| {
            let sum = red * i32::from(r) + green * i32::from(g) + blue * i32::from(b);
            (offset + ((sum + (1 << 15)) >> 16)) as u8
        }));
    }
    planes
}
