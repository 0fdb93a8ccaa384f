//! Playing, pausing, seeking and looping the line.

use std::ops::Range;

use super::Studio;

/// A step moves by one frame at this rate, or at a 2D character's own.
const STEP_FPS: f64 = 60.0;

pub enum PlaybackCommand {
    Play,
    PlayOrPause,
    /// Moves the playhead. While paused, the sound there is played briefly.
    GoTo(f64),
    /// The same for a drag, which also pauses.
    Scrub(f64),
    Seek(f64),
    /// To the start of the loop or the line.
    ToStart,
    ToEnd,
    StepFrames(i32),
    SetSpeed(f64),
    SetLoop(Option<Range<f64>>),
    ToggleLoop,
    StartLoopHere,
    EndLoopHere,
    /// Moves the playhead to the loop's start if it is outside the loop.
    EnterLoop,
}

impl Studio {
    pub fn playhead_s(&self) -> f64 {
        self.sound.playback.position().audible_s
    }

    pub fn is_playing(&self) -> bool {
        self.sound.playback.is_playing()
    }

    pub fn loop_s(&self) -> Option<Range<f64>> {
        self.sound.playback.loop_s()
    }

    pub(crate) fn speed(&self) -> f64 {
        self.sound.playback.speed()
    }

    pub(super) fn apply_to_playback(&mut self, command: PlaybackCommand) {
        let now = self.now;
        let duration_s = self.duration_s();
        let playhead_s = self.playhead_s();
        let loop_s = self.loop_s();
        // One block is too short to be meant, and is often still selected from an edit.
        let selected_s = if self.selected_blocks().is_some_and(|blocks| blocks.len() > 1) {
            self.selected_span_s()
        } else {
            None
        };
        let playback = &mut self.sound.playback;
        match command {
            PlaybackCommand::PlayOrPause if playback.is_playing() => playback.pause(now),
            PlaybackCommand::Play | PlaybackCommand::PlayOrPause => {
                self.preview.release_pose();
                playback.play(now);
            }
            PlaybackCommand::GoTo(seconds) => self.go_to(seconds),
            PlaybackCommand::Scrub(seconds) => {
                self.preview.release_pose();
                playback.scrub(seconds, now);
            }
            PlaybackCommand::Seek(seconds) => playback.seek(seconds, now),
            PlaybackCommand::ToStart => playback.seek(loop_s.map_or(0.0, |span| span.start), now),
            PlaybackCommand::ToEnd => playback.seek(duration_s, now),
            // The middle of a drawing's frame, where rounding cannot show its neighbour.
            PlaybackCommand::StepFrames(frames) if self.shown_face.exposure().is_some() => {
                let frame = self.frame().saturating_add_signed(frames as isize);
                self.go_to((frame as f64 + 0.5) / self.face_choice().fps)
            }
            PlaybackCommand::StepFrames(frames) => {
                self.go_to(((playhead_s * STEP_FPS).round() + f64::from(frames)) / STEP_FPS)
            }
            PlaybackCommand::SetSpeed(speed) => playback.set_speed(speed, now),
            PlaybackCommand::SetLoop(span_s) => playback.set_loop(span_s, now),
            PlaybackCommand::ToggleLoop if loop_s.is_some() => {
                self.sound.last_loop_s = loop_s;
                playback.set_loop(None, now);
            }
            PlaybackCommand::ToggleLoop => {
                let span_s = selected_s.or(self.sound.last_loop_s.take()).unwrap_or(0.0..duration_s);
                playback.set_loop(Some(span_s), now);
            }
            PlaybackCommand::StartLoopHere => {
                let end_s = loop_s.map(|span| span.end).filter(|&end_s| end_s > playhead_s);
                playback.set_loop(Some(playhead_s..end_s.unwrap_or(duration_s)), now);
            }
            PlaybackCommand::EndLoopHere => {
                let start_s = loop_s.map(|span| span.start).filter(|&start_s| start_s < playhead_s);
                playback.set_loop(Some(start_s.unwrap_or(0.0)..playhead_s), now);
            }
            PlaybackCommand::EnterLoop => {
                if let Some(span_s) = loop_s.filter(|span_s| !span_s.contains(&playhead_s)) {
                    playback.seek(span_s.start, now);
                }
            }
        }
    }

    pub(super) fn go_to(&mut self, seconds: f64) {
        self.preview.release_pose();
        if self.is_playing() {
            self.sound.playback.seek(seconds, self.now);
        } else {
            self.sound.playback.scrub(seconds, self.now);
        }
    }
}
