//! A fit's result beside its capture, playing with the take's own sound.

use std::ops::Range;

use crate::audio::playback::Transport;
use crate::channel::{Arkit, Channel};
use crate::engine::{Evaluator, Inputs, Preset};
use crate::jobs::fit::{Match, Outcome, Performance};
use crate::jobs::open::LoadedAudio;
use crate::project::CharacterId;
use crate::studio::files::opening;
use crate::studio::{Studio, TaskKind};

/// The curves show one page of this length at a time.
const PAGE_S: f64 = 6.0;
const POINTS_PER_PAGE: usize = 480;

pub enum ReviewCommand {
    ShowTake(usize),
    ShowChannel(Channel),
    PlayOrPause,
    Seek(f64),
}

/// One channel at one time in the audio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    pub audio_s: f64,
    /// `None` where the capture has no frames, or lacks the channel.
    pub captured: Option<f32>,
    pub before: f32,
    pub after: f32,
}

/// The fields are for the take, the channel and the time that are shown.
pub struct Review {
    outcome: Outcome,
    pub(super) character: CharacterId,
    before: Evaluator,
    after: Evaluator,
    pub take: usize,
    pub channel: Channel,
    pub playhead_s: f64,
    pub is_playing: bool,
    pub captured_face: Option<[f32; Arkit::COUNT]>,
    pub page_s: Range<f64>,
    pub curves: Vec<CurvePoint>,
}

impl Review {
    pub(super) fn new(outcome: Outcome, character: CharacterId, start: Preset) -> Self {
        let evaluator =
            |preset| Evaluator::new(&outcome.performances[0].line.track, preset, &Inputs::unacted());
        let channels = &outcome.fitted.channels;
        let jaw = channels.iter().find(|&channel| *channel == Arkit::JawOpen.into());
        Self {
            character,
            before: evaluator(&start),
            after: evaluator(&outcome.fitted.preset),
            take: 0,
            channel: jaw.unwrap_or(&channels[0]).clone(),
            playhead_s: 0.0,
            is_playing: false,
            captured_face: None,
            page_s: 0.0..0.0,
            curves: Vec::new(),
            outcome,
        }
    }

    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    pub(crate) fn performance(&self) -> &Performance {
        &self.outcome.performances[self.take]
    }

    pub fn found(&self) -> &Match {
        &self.outcome.fitted.matches[self.take]
    }

    pub fn fitted_face(&self) -> &[f32; Arkit::COUNT] {
        self.after.frame().arkit()
    }

    fn follow(&mut self, playback: &Transport) {
        self.playhead_s = playback.position().audible_s;
        self.is_playing = playback.is_playing();
        let page_start_s = (self.playhead_s / PAGE_S).floor() * PAGE_S;
        if self.curves.is_empty() || page_start_s != self.page_s.start {
            self.page_s = page_start_s..page_start_s + PAGE_S;
            let times_s =
                (0..=POINTS_PER_PAGE).map(|at| page_start_s + PAGE_S * at as f64 / POINTS_PER_PAGE as f64);
            let audio_s = self.performance().audio_s;
            self.curves =
                times_s.take_while(|&time_s| time_s <= audio_s).map(|time_s| self.point(time_s)).collect();
        }
        self.after.at(self.playhead_s);
        self.captured_face = self.captured(self.playhead_s).map(|values| {
            let mut face = [0.0; Arkit::COUNT];
            for (channel, value) in values {
                if let Channel::Arkit(arkit) = channel {
                    face[*arkit as usize] = value;
                }
            }
            face
        });
    }

    fn captured(&self, audio_s: f64) -> Option<impl Iterator<Item = (&Channel, f32)>> {
        let take = self.performance().take();
        let capture_s = self.found().placement.capture_s(audio_s);
        take.is_captured(capture_s)
            .then(|| take.capture.channels().iter().zip(take.capture.sample(capture_s)))
    }

    fn point(&mut self, audio_s: f64) -> CurvePoint {
        let captured =
            self.captured(audio_s).into_iter().flatten().find(|(channel, _)| **channel == self.channel);
        let captured = captured.map(|(_, value)| value);
        let played = |evaluator: &mut Evaluator| match evaluator.index_of(&self.channel) {
            Some(index) => evaluator.at(audio_s).values[index],
            None => 0.0,
        };
        CurvePoint { audio_s, captured, before: played(&mut self.before), after: played(&mut self.after) }
    }
}

impl Studio {
    pub(super) fn apply_to_review(&mut self, command: ReviewCommand) {
        let Some(review) = &mut self.fitter.review else { return };
        match (command, self.sound.audition()) {
            (ReviewCommand::ShowTake(take), _) => self.show_take(take),
            (ReviewCommand::ShowChannel(channel), _) => {
                review.channel = channel;
                review.curves.clear();
            }
            (ReviewCommand::PlayOrPause, Some(playback)) if playback.is_playing() => playback.pause(self.now),
            (ReviewCommand::PlayOrPause, Some(playback)) => playback.play(self.now),
            (ReviewCommand::Seek(seconds), Some(playback)) => playback.seek(seconds, self.now),
            (ReviewCommand::PlayOrPause | ReviewCommand::Seek(_), None) => {}
        }
    }

    /// It can be played in silence at once, and with its sound when that has been decoded.
    fn show_take(&mut self, take: usize) {
        let Some(review) = &mut self.fitter.review else { return };
        let Some(Performance { line, audio_s, .. }) = review.outcome.performances.get(take) else { return };
        review.take = take;
        review.before.set_track(&line.track);
        review.after.set_track(&line.track);
        review.curves.clear();
        self.sound.start_audition(self.now).load(None, *audio_s);

        self.tasks.cancel_kind(TaskKind::DecodeTake);
        let Some(source) = line.audio.clone() else { return };
        let title = opening(source.path());
        let selection = line.origin.selection;
        let work = move |progress: &_| LoadedAudio::load(source, selection, progress);
        self.tasks.spawn(TaskKind::DecodeTake, title, work, |studio, audio| {
            let Some(playback) = studio.sound.audition() else { return };
            let was_playing = playback.is_playing();
            let playhead_s = playback.position().audible_s;
            playback.load(Some(audio.clip), playback.duration_s());
            playback.seek(playhead_s, studio.now);
            if was_playing {
                playback.play(studio.now);
            }
        });
    }

    pub(in crate::studio) fn follow_review(&mut self) {
        if let (Some(review), Some(playback)) = (&mut self.fitter.review, self.sound.audition()) {
            review.follow(playback);
        }
    }
}
