//! Choosing what to render.

use eframe::egui::{Button, Checkbox, DragValue, Ui};

use crate::face::model::Camera;
use crate::jobs::render::{Kind, Options, USUAL_BACKGROUND};
use crate::studio::Studio;
use crate::ui::file_picker::Purpose;
use crate::ui::{View, controls, widgets};

const SIZES: [(&str, Option<[u32; 2]>); 6] = [
    ("the face's own", None),
    ("1280 × 720", Some([1280, 720])),
    ("1920 × 1080", Some([1920, 1080])),
    ("1080 × 1920", Some([1080, 1920])),
    ("1080 × 1080", Some([1080, 1080])),
    ("3840 × 2160", Some([3840, 2160])),
];

pub(super) fn ui(ui: &mut Ui, options: &mut Options, camera: Camera, studio: &Studio, view: &mut View) {
    ui.set_width(420.0);
    ui.heading(format!("Render {}", studio.line().name));
    for (kind, title, help) in [
        (Kind::Mp4, "Video with sound (MP4)", "Needs ffmpeg on this computer"),
        (Kind::Frames, "PNG frames", "A folder with one numbered picture for each frame, with alpha"),
        (
            Kind::Sheet,
            "Contact sheet",
            "The frames where the mouth changes, labelled with time, shape and word",
        ),
    ] {
        ui.radio_value(&mut options.kind, kind, title).on_hover_text(help);
    }
    controls::frame_rate_ui(ui, studio);
    frames_ui(ui, options, studio);
    let picture = ui.add_enabled_ui(options.kind != Kind::Sheet, |ui| {
        let current = SIZES.iter().find(|(_, size)| *size == options.size_px).map_or("", |(name, _)| name);
        let sizes = SIZES.map(|(name, size)| (name.to_owned(), size));
        let chosen = widgets::choice_ui(ui, "Size", "In pixels. The face is fitted inside.", current, sizes);
        options.size_px = chosen.unwrap_or(options.size_px);
        captions_ui(ui, options, studio);
    });
    if options.kind == Kind::Sheet {
        picture.response.on_hover_text("A contact sheet has its own size and labels");
    }
    widgets::row_ui(ui, "Background", "The colour behind the face", |ui| {
        let mut is_clear = options.kind == Kind::Frames && options.background.is_none();
        let mut colour = options.background.unwrap_or(USUAL_BACKGROUND);
        let toggled = options.kind == Kind::Frames
            && ui.checkbox(&mut is_clear, "Transparent").on_hover_text("Keep the frames' alpha").changed();
        if (!is_clear && ui.color_edit_button_srgb(&mut colour).changed()) || toggled {
            options.background = (!is_clear).then_some(colour);
        }
    });
    if studio.shown_face().renderer().is_some() {
        widgets::hint(
            ui,
            "A 3D face is rendered from the camera's present view, and a sheet closes in on its mouth.",
        );
    }
    if widgets::confirm_or_cancel_ui(ui, "Render…", None) {
        let mut chosen = Options { camera, ..*options };
        if options.kind == Kind::Sheet {
            chosen.camera =
                Camera { yaw: camera.yaw, pitch: camera.pitch, ..Options::new(Kind::Sheet).camera };
            chosen.shows_words = false;
        }
        view.picker.browse(Purpose::Render(chosen), studio);
        ui.close();
    }
}

fn frames_ui(ui: &mut Ui, options: &mut Options, studio: &Studio) {
    let stepper = studio.face_choice().stepper();
    let whole = [0, stepper.frame_count(studio.duration_s()) - 1];
    let mut frames = options.frames.unwrap_or(whole);
    widgets::row_ui(ui, "Frames", "The first and the last frame to render, counted from 0", |ui| {
        for (end, name) in ["First frame", "Last frame"].into_iter().enumerate() {
            let allowed = if end == 0 { 0..=whole[1] } else { frames[0]..=whole[1] };
            let number = DragValue::new(&mut frames[end]).range(allowed).update_while_editing(false);
            widgets::name_for_readers(&ui.add(number).on_hover_text(name), || name.into());
        }
        let why_disabled = studio.loop_s().is_none().then_some("Drag along the ruler to mark a loop first");
        if widgets::button(
            ui,
            Button::new("The loop"),
            "Render the range that is marked on the ruler",
            why_disabled,
        ) && let Some(loop_s) = studio.loop_s()
        {
            frames = [stepper.frame_at(loop_s.start), stepper.frame_count(loop_s.end) - 1];
        }
        let why_disabled = (frames == whole).then_some("All of the line is rendered");
        if widgets::button(ui, Button::new("All"), "Render the whole line", why_disabled) {
            frames = whole;
        }
    });
    options.frames = (frames != whole).then_some(frames);
}

fn captions_ui(ui: &mut Ui, options: &mut Options, studio: &Studio) {
    widgets::row_ui(ui, "Burn in", "What is written over the picture, for a review", |ui| {
        ui.checkbox(&mut options.shows_frame_numbers, "Frame number").on_hover_text("In the top left corner");
        let has_words = !studio.line().track.words.is_empty();
        ui.add_enabled(has_words, Checkbox::new(&mut options.shows_words, "Words"))
            .on_hover_text("Along the bottom, with the word that is being said lit up")
            .on_disabled_hover_text("The line has no timed words; analyse it with its transcript under Line");
    });
}
