//! A line's recording: what has become of it, and where in it the voice is.

use eframe::egui::{Button, Ui};

use crate::audio::{AudioInfo, VoicePlace};
use crate::jobs::health::Condition;
use crate::jobs::line::short_name;
use crate::studio::{LineCommand, LinesChange, Studio, TableCommand};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, choice_ui};
use crate::ui::{Action, View};

/// Shows nothing while all is well.
pub(super) fn trouble_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    match studio.recording_condition(studio.line()) {
        Condition::Sound | Condition::Unchecked => return,
        Condition::Retake | Condition::NewTimings
            if studio.is_analysing_retakes() || studio.is_preparing_line() =>
        {
            widgets::hint(ui, "This line's files have changed, and are being looked at.");
        }
        Condition::Retake => retake_ui(ui, studio, view),
        Condition::NewTimings => timings_ui(ui, studio),
        Condition::UnclearTake => rivals_ui(ui, studio),
        Condition::Missing if studio.line().awaits_recording() => {
            let name = &studio.line().name;
            widgets::hint(
                ui,
                format!(
                    "This line waits for {name}, and is analysed as soon as that is there. You can also drop its recording, or a folder of them, on the window."
                ),
            );
            if widgets::text_button(ui, "Choose its audio…", "Give it a recording of another name") {
                view.picker.browse(Purpose::Relink, studio);
            }
        }
        Condition::Unreadable | Condition::Missing => {
            widgets::warning(ui, "This line's audio cannot be read.");
            let help = "Find the file; other missing files that moved with it are found too";
            if widgets::text_button(ui, "Relink audio…", help) {
                view.picker.browse(Purpose::Relink, studio);
            }
            let help = "Forget the chosen channel and audio track, which a new recording may lack";
            if studio.line().origin.selection != VoicePlace::default()
                && widgets::text_button(ui, "Find the voice", help)
            {
                studio.send(LineCommand::ChooseVoice(VoicePlace::default()));
            }
        }
    }
    ui.add_space(6.0);
}

fn retake_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    widgets::warning(
        ui,
        "This line's recording has changed since its track was made. It is not exported until you choose.",
    );
    ui.horizontal_wrapped(|ui| {
        Action::ReanalyseRetake.button_ui(ui, widgets::primary(ui, "Reanalyse retake"), studio, view);
        Action::AcceptRetake.button_ui(ui, Button::new("Accept track"), studio, view);
    });
}

fn timings_ui(ui: &mut Ui, studio: &Studio) {
    widgets::warning(
        ui,
        "The track file beside this line's recording has changed. It is not exported until you choose.",
    );
    ui.horizontal_wrapped(|ui| {
        let help =
            "Use what the file holds now. Blocks that were edited by hand, and cues, stay where they are.";
        if widgets::button(ui, widgets::primary(ui, "Take the new timings"), help, None) {
            studio.send(TableCommand::ChangeOne(studio.line().id.clone(), LinesChange::TakeTimings));
        }
        if widgets::button(ui, Button::new("Accept track"), "Keep the line's track as it is", None) {
            studio.send(LineCommand::AcceptRetake);
        }
    });
}

fn rivals_ui(ui: &mut Ui, studio: &Studio) {
    widgets::warning(
        ui,
        "It is not clear which file is this line's newest take. It is not exported until you choose.",
    );
    for take in studio.rival_takes() {
        if widgets::text_button(ui, &format!("Use {}", short_name(take)), &take.display().to_string()) {
            studio.send(LineCommand::ChooseTake(take.clone()));
        }
    }
}

/// Shows nothing for a recording with one channel and one audio track.
pub(super) fn voice_ui(ui: &mut Ui, studio: &Studio) {
    let Some(audio) = studio.audio() else { return };
    let AudioInfo { audio_tracks, channels, chosen, .. } = audio.info;
    let wanted = audio.selection;
    if audio_tracks > 1 {
        let found = chosen.track.map_or(String::new(), |track| format!("track {track}"));
        let help = "Which of the file's audio tracks holds the voice";
        if let Some(track) = number_ui(ui, "Audio track", help, "track", audio_tracks, wanted.track, &found) {
            studio.send(LineCommand::ChooseVoice(VoicePlace { track, channel: None }));
        }
    }
    if channels > 1 {
        let found = chosen.channel.map_or("mixed".into(), |channel| format!("channel {channel}"));
        let help =
            "Which channel holds the voice. An analysed line is analysed again from it; hand edits stay.";
        if let Some(channel) =
            number_ui(ui, "Voice channel", help, "channel", channels, wanted.channel, &found)
        {
            studio.send(LineCommand::ChooseVoice(VoicePlace { channel, ..wanted }));
        }
    }
}

/// A menu of "automatic" and numbers from 1. Returns a choice other than `wanted`.
fn number_ui(
    ui: &mut Ui,
    label: &str,
    help: &str,
    noun: &str,
    count: usize,
    wanted: Option<usize>,
    found: &str,
) -> Option<Option<usize>> {
    let name = |number: Option<usize>| match number {
        Some(number) => format!("{noun} {number}"),
        None if wanted.is_none() => format!("{found} (automatic)"),
        None => "automatic".into(),
    };
    let choices = [None].into_iter().chain((1..=count).map(Some)).map(|number| (name(number), number));
    choice_ui(ui, label, help, &name(wanted), choices).filter(|&number| number != wanted)
}
