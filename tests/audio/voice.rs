//! Finding the voice among channels and tracks.

use std::f32::consts::TAU;
use std::path::Path;

use mouthpiece::audio::{AudioError, AudioInfo, Clip, Decoder, VoicePlace};
use mouthpiece::progress::Progress;

use crate::{ffmpeg, hear, read_all, shared, write_wav};

const RATE: u32 = 22_050;
const SECOND: usize = RATE as usize;

/// Nine seconds of speech.
fn speech() -> Vec<f32> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo/line.ogg");
    hear(&path, VoicePlace::default()).unwrap().0
}

fn signal(frames: usize, mut at_s: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..frames).map(|frame| at_s(frame as f32 / RATE as f32)).collect()
}

fn tone(frames: usize) -> Vec<f32> {
    signal(frames, |time_s| 0.8 * (TAU * 1000.0 * time_s.fract()).sin())
}

fn noise(frames: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(3);
    signal(frames, |_| rng.f32() - 0.5)
}

/// Random bits at 2,000 a second, in timecode's biphase form.
fn timecode(frames: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut level = 0.7;
    let mut half_bits = 0;
    signal(frames, |time_s| {
        if (time_s * 4000.0) as u32 > half_bits {
            half_bits += 1;
            if half_bits % 2 == 0 || rng.u8(..4) == 0 {
                level = -level;
            }
        }
        level
    })
}

/// Plucked notes in a voice's range, at the pace of syllables.
fn tune(frames: usize) -> Vec<f32> {
    signal(frames, |time_s| {
        let hz = [196.0, 247.0, 294.0, 220.0, 165.0, 330.0, 262.0][(time_s * 4.0) as usize % 7];
        let since_s = time_s % 0.25;
        let harmonics = (1..8).map(|harmonic| (TAU * hz * harmonic as f32 * since_s).sin() / harmonic as f32);
        0.5 * harmonics.sum::<f32>() * (-since_s * 12.0).exp()
    })
}

fn scaled(samples: &[f32], gain: f32) -> Vec<f32> {
    samples.iter().map(|sample| sample * gain).collect()
}

fn delayed(samples: &[f32], frames: usize) -> Vec<f32> {
    [&vec![0.0; frames], samples].concat()
}

fn sum(first: &[f32], second: &[f32]) -> Vec<f32> {
    let at = |samples: &[f32], frame: usize| samples.get(frame).copied().unwrap_or(0.0);
    (0..first.len().max(second.len())).map(|frame| at(first, frame) + at(second, frame)).collect()
}

/// Equal but for rounding to 16 bits, and for silence at the end.
fn is_same(heard: &[f32], expected: &[f32]) -> bool {
    let peak = expected.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    sum(heard, &scaled(expected, -1.0)).iter().all(|error| error.abs() <= peak * 1e-4)
}

/// Also checks that the window would analyse, and play, what the command line hears.
fn hear_channels(channels: &[&[f32]], selection: VoicePlace) -> Result<(Vec<f32>, AudioInfo), AudioError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.wav");
    write_wav(&path, RATE, channels);
    let (samples, info) = hear(&path, selection)?;
    let mut decoder = Decoder::open_with(&path, selection)?;
    let clip = Clip::decode(&mut decoder, &Progress::default())?;
    assert!(read_all(&mut clip.mono())? == samples);
    assert_eq!(decoder.info(), &info);
    let played = clip.stereo_frames(0).map(|sides| sides.iter().sum::<f32>() / 2.0);
    assert!(is_same(&played.collect::<Vec<_>>(), &samples));
    Ok((samples, info))
}

#[track_caller]
fn assert_takes(channels: &[&[f32]], number: usize, case: &str) {
    let (samples, info) = hear_channels(channels, VoicePlace::default()).unwrap();
    assert_eq!(info.chosen.channel, Some(number), "{case}");
    assert!(is_same(&samples, channels[number - 1]), "{case}");
    assert!(
        info.voice_note().unwrap().contains(&format!("channel {number} of {}", channels.len())),
        "{case}"
    );
}

#[test]
fn a_quiet_voice_is_taken_from_beside_anything_else() {
    let voice = scaled(&speech()[..3 * SECOND], 0.1);
    let frames = voice.len();
    let others = [
        ("tone", tone(frames)),
        ("noise", noise(frames)),
        ("timecode", timecode(frames)),
        ("tune", tune(frames)),
        ("silence", Vec::new()),
        ("spill", scaled(&voice, 0.003)),
    ];
    for (case, other) in others {
        assert_takes(&[&voice, &other], 1, case);
        assert_takes(&[&other, &voice], 2, case);
    }
    assert_takes(&[&voice, &scaled(&voice, -1.0)], 1, "opposite phase");
    assert_takes(&[&scaled(&voice, -0.7), &voice], 2, "opposite phase, at two levels");
}

#[test]
fn the_centre_of_surround_is_taken_although_the_sides_echo_it() {
    let voice = &speech()[..3 * SECOND];
    let music = tune(voice.len());
    let side = sum(&music, &scaled(&delayed(voice, 400), 0.2));
    assert_takes(&[&side, &side, voice, &[], &noise(voice.len()), &music], 3, "5.1");
}

#[test]
fn a_voice_that_starts_late_is_found() {
    let line_up = tone(15 * SECOND);
    let left = [&line_up[..], &tune(25 * SECOND)].concat();
    let right = sum(&line_up, &delayed(&speech()[..2 * SECOND], 38 * SECOND));
    assert_takes(&[&left, &right], 2, "late");
}

#[test]
fn ordinary_stereo_is_mixed_without_a_word() {
    let voice = &speech()[..3 * SECOND];
    let frames = voice.len();
    let cases = [
        ("centre", voice.to_vec(), voice.to_vec()),
        ("panned", voice.to_vec(), scaled(voice, 0.3)),
        ("spaced microphones", voice.to_vec(), scaled(&delayed(voice, 60), 0.6)),
        (
            "over wide music",
            sum(voice, &scaled(&tune(frames), 0.1)),
            sum(voice, &scaled(&noise(frames), 0.05)),
        ),
        ("no voice", tone(frames), noise(frames)),
    ];
    for (case, left, right) in cases {
        let (samples, info) = hear_channels(&[&left, &right], VoicePlace::default()).unwrap();
        assert_eq!((info.chosen.channel, info.voice_note()), (None, None), "{case}");
        assert!(is_same(&samples, &scaled(&sum(&left, &right), 0.5)), "{case}");
    }
}

#[test]
fn two_speakers_are_both_heard_and_the_choice_is_offered() {
    let speech = speech();
    let first = speech.repeat(2);
    let second = scaled(&delayed(&speech[2 * SECOND..5 * SECOND], first.len()), 0.4);
    let timecode = timecode(second.len());
    for channels in [&[&first[..], &second][..], &[&first, &second, &timecode]] {
        let (samples, info) = hear_channels(channels, VoicePlace::default()).unwrap();
        assert!(is_same(&samples, &scaled(&sum(&first, &second), 0.5)));
        assert!(info.voice_note().unwrap().contains("channels 1 and 2 seem to hold different voices"));
    }
}

#[test]
fn the_users_channel_is_taken_and_one_that_is_not_there_is_refused() {
    let channels: [&[f32]; 2] = [&speech()[..SECOND], &tone(SECOND)];
    let hear = |channel, track| hear_channels(&channels, VoicePlace { channel, track });
    let (samples, info) = hear(Some(2), None).unwrap();
    assert!(is_same(&samples, channels[1]));
    assert_eq!((info.chosen.channel, info.voice_note()), (Some(2), None));
    let message = |channel, track| hear(channel, track).unwrap_err().to_string();
    assert_eq!(message(Some(3), None), "it has no channel 3: it has 2, numbered from 1");
    assert_eq!(message(Some(0), None), "it has no channel 0: it has 2, numbered from 1");
    assert_eq!(message(None, Some(2)), "it has no audio track 2: it has 1, numbered from 1");
}

#[test]
fn the_track_that_speaks_is_taken_unless_another_is_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let voice = &speech()[..3 * SECOND];
    write_wav(&folder.path().join("music.wav"), RATE, &[&tune(voice.len())]);
    write_wav(&folder.path().join("voice.wav"), RATE, &[&timecode(voice.len()), voice]);
    for output in ["-c:a aac out.mp4", "-c:a libopus out.webm", "-c:a flac -c:a:0 ac3 -ar 48000 out.mkv"] {
        let path = ffmpeg(folder.path(), &format!("-i music.wav -i voice.wav -map 0 -map 1 -map 1 {output}"));
        let (_, info) = hear(&path, VoicePlace::default()).unwrap();
        assert_eq!((info.audio_tracks, info.chosen), (3, VoicePlace { channel: Some(2), track: Some(2) }));
        assert!(info.voice_note().unwrap().contains("audio track 2 of 3, channel 2 of 2"), "{info:?}");
        let (_, info) = hear(&path, VoicePlace { channel: Some(1), track: Some(3) }).unwrap();
        assert_eq!(info.chosen, VoicePlace { channel: Some(1), track: Some(3) });
    }
}

#[test]
fn the_search_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.wav");
    write_wav(&path, RATE, &[&tone(SECOND), &noise(SECOND)]);
    let progress = Progress::default();
    progress.cancel();
    let opened = Decoder::open_cancellable(&path, VoicePlace::default(), &progress);
    assert!(matches!(opened, Err(AudioError::Cancelled(_))));
}

#[test]
fn very_quiet_and_overloud_float_files_keep_their_waveform() {
    for gain in [1e-5, 30.0] {
        let voice = scaled(&speech()[..SECOND], gain);
        assert!(is_same(&hear_channels(&[&voice], VoicePlace::default()).unwrap().0, &voice), "{gain}");
    }
}

#[test]
#[ignore = "reads MOUTHPIECE_SHARED"]
fn the_shared_recordings_give_the_plain_line() {
    let hear = |name: &str| hear(&shared("faults/audio").join(name), VoicePlace::default()).unwrap().0;
    let line = hear("line.wav");
    let dot = |first: &[f32], second: &[f32]| first.iter().zip(second).map(|(a, b)| a * b).sum::<f32>();
    for name in [
        "opposite-phase.flac",
        "voice-left-tone-right.flac",
        "surround-centre-voice.flac",
        "voice-on-track-2.mp4",
        "surround.m4a",
    ] {
        let heard = hear(name);
        let correlation = dot(&heard, &line) / (dot(&heard, &heard) * dot(&line, &line)).sqrt();
        assert!(correlation > 0.99, "{name}: {correlation}");
    }
}
