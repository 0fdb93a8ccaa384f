//! Checking a stored line against the recording and the timings that are on disk now.

use super::{MadeLine, Rivalry, Timings, length_mismatch, measure};
use crate::formats::{FileError, FormatError, InFile};
use crate::jobs::{about, analyse};
use crate::progress::Progress;
use crate::project::{AudioRef, Fingerprint, Line};
use crate::track::LineTiming;

/// An analysis knows its recording's length to the sample. This allows for a decoder that pads differently.
const ANALYSED_SLACK_S: f64 = 0.005;

/// How a line's recording compares with the one that its track was made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Take {
    /// It has no recording that could change.
    Fixed,
    /// The same sound, though perhaps in a copied, touched or retagged file.
    Same(Fingerprint),
    Retake(Fingerprint),
}

/// It decodes the recording only if the file's bytes are new.
pub(crate) fn examine(line: &Line, progress: &Progress) -> Result<Take, FileError> {
    let Some(audio) = &line.audio else { return Ok(Take::Fixed) };
    let known = line.origin.fingerprint;
    if let Some(known) = known.filter(|known| Some(known.file) == audio.checksum()) {
        return Ok(Take::Same(known));
    }
    let (_, Some(found)) = measure(audio, line.origin.selection, progress)? else { return Ok(Take::Fixed) };
    let is_same = match known {
        Some(known) => known.sounds_like(&found),
        None => !line.awaits_recording() && fits_by_length(line, found.seconds),
    };
    Ok(if is_same { Take::Same(found) } else { Take::Retake(found) })
}

/// Whether [`refresh`] would give the line as it is, judged by the bytes of its files alone.
pub(crate) fn is_current(line: &Line) -> bool {
    let known = line.origin.fingerprint.map(|fingerprint| fingerprint.file);
    !line.awaits_retake()
        && line.audio.as_ref().and_then(AudioRef::checksum) == known
        && Timings::if_rewritten(line).is_none()
        && Rivalry::find(line).is_none()
}

/// Whether its track came from a file that, by its length, was made for another recording.
pub(crate) fn has_wrong_length(line: &Line) -> bool {
    let is_from_a_file = line.origin.method.is_none();
    is_from_a_file && line.origin.fingerprint.is_some_and(|known| !fits_by_length(line, known.seconds))
}

/// Whether its track could be for a recording of this length.
fn fits_by_length(line: &Line, audio_s: f64) -> bool {
    let track = &line.track;
    let end_s = track.end_sample.map(|end| track.seconds(end));
    if let (Some(end_s), Some(_)) = (end_s, line.origin.method) {
        return (end_s - audio_s).abs() <= ANALYSED_SLACK_S;
    }
    let timing = line.inputs.timing;
    let is_retimed = timing != LineTiming::default();
    track.could_be_for(audio_s, timing) && (is_retimed || length_mismatch(track, audio_s).is_none())
}

/// The line as it is now. New timings are taken, and after a retake an untouched analysis is made again. Where that
/// would lose work, it is the error [`FormatError::NewTimings`] or [`FormatError::Retake`]. A recording that has gone
/// is only a warning.
pub(crate) fn refresh(line: &Line, threads: usize, progress: &Progress) -> Result<MadeLine, FileError> {
    let mut made = MadeLine::new(line.clone());
    if let Some(Rivalry { cause, .. }) = Rivalry::find(line) {
        return Err(FormatError::Outdated(cause)).in_file(line.id.as_str().as_ref());
    }
    let Some(audio) = &line.audio else { return Ok(made) };
    if let Some(timings) = Timings::if_rewritten(line) {
        if timings.are_new_to(line) {
            return timings.replace_track(made, progress);
        }
        made.line.origin.track_file = Some(timings.seen);
        made.warnings.extend(timings.track.err().map(|error| format!("{error}; it was not used")));
    }
    match examine(line, progress) {
        Err(error) if error.is_cancel() || line.awaits_recording() => return Err(error),
        Err(_) if line.awaits_retake() => {
            let cause = "the script names it as a new take, but it is missing, and the line's track is for the old one";
            return Err(FormatError::Outdated(cause.into())).in_file(audio.path());
        }
        // It no longer holds what the track was made for, so it may be a retake.
        Err(error) if line.origin.fingerprint.is_some() && !line.audio_is_missing() => return Err(error),
        Err(error) => made.warnings.push(format!("{error}; the track sets the length")),
        Ok(Take::Fixed) => made.audio_s = Some(measure(audio, line.origin.selection, progress)?.0.seconds()),
        Ok(Take::Same(found)) => {
            made.line.origin.fingerprint = Some(found);
            made.audio_s = Some(found.seconds);
        }
        Ok(Take::Retake(_)) => {
            let method = match (line.origin.method, line.timed_hand_work()) {
                (Some(method), None) => method,
                (_, work) => {
                    let cause = FormatError::Retake(work.unwrap_or("an imported track"));
                    return Err(FileError { path: audio.path().to_owned(), cause });
                }
            };
            if !line.origin.transcript_is_typed
                && let Some(text) = analyse::sidecar_transcript(audio.path(), &mut made.warnings)
            {
                made.line.transcript = text;
            }
            if !line.awaits_recording() {
                made.warnings
                    .extend(about(audio.path(), ["it is a retake, so it was analysed again".into()]));
            }
            made.analyse(method, threads, progress)?;
        }
    }
    Ok(made)
}
