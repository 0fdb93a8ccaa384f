//! The decoded recording of the line that is shown.

use super::files::opening;
use super::{Cause, Studio, TaskKind};
use crate::audio::VoicePlace;
use crate::jobs::open::LoadedAudio;
use crate::project::AudioRef;

#[derive(Default)]
pub(super) struct LineAudio {
    loaded: Option<LoadedAudio>,
    /// What was last asked for, whether or not it could be read.
    wanted: Option<(AudioRef, VoicePlace)>,
    /// The line's file has been checked since, and may hold something else.
    pub may_be_stale: bool,
}

impl Studio {
    pub fn audio(&self) -> Option<&LoadedAudio> {
        self.line_audio.loaded.as_ref()
    }

    pub(super) fn set_audio(&mut self, audio: Option<LoadedAudio>) {
        self.tasks.cancel_kind(TaskKind::Decode);
        self.notices.withdraw(&Cause::Work(TaskKind::Decode));
        self.line_audio.wanted = audio.as_ref().map(|audio| (audio.source.clone(), audio.selection));
        let clip = audio.as_ref().map(|audio| audio.clip.clone());
        self.line_audio.loaded = audio;
        self.sound.last_loop_s = None;
        self.sound.playback.load(clip, self.duration_s());
    }

    /// The document only names its audio, so another line, an undo or a retake needs decoding.
    pub(super) fn follow_line_audio(&mut self) {
        let line = self.line();
        // The table says that such a line has no audio yet, so failing to open it would be no news.
        let source = line.audio.clone().filter(|_| !line.awaits_recording());
        let wanted = source.map(|source| (source, line.origin.selection));
        if wanted == self.line_audio.wanted && !self.audio_is_stale() {
            return;
        }
        self.set_audio(None);
        self.line_audio.wanted.clone_from(&wanted);
        let Some((source, selection)) = wanted else { return };
        let title = opening(source.path());
        let work = move |progress: &_| LoadedAudio::load(source, selection, progress);
        self.tasks.spawn(TaskKind::Decode, title, work, |studio, audio| studio.set_audio(Some(audio)));
    }

    fn audio_is_stale(&mut self) -> bool {
        if self.tasks.has(&TaskKind::Decode) || !std::mem::take(&mut self.line_audio.may_be_stale) {
            return false;
        }
        let Some(on_disk) = self.health.found(&self.line().id) else { return false };
        self.audio()
            .and_then(|audio| audio.fingerprint)
            .is_none_or(|loaded| loaded.file != on_disk.recording.file)
    }
}
