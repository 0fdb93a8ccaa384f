//! How far the raw and the smoothed clock are from the sound, against what viewers notice.

use eframe::egui::{Align, Align2, Color32, Layout, RichText, Stroke, Ui, vec2};
use egui_plot::{Axis, GridMark, HLine, Line, Plot, PlotBounds, Span};

use super::{theme, widgets};
use crate::studio::{ClockSource, DriftSample, FaceClock, PreviewCommand, Studio};

/// Late and early limits, in ms.
const EBU_R37: [f64; 2] = [-40.0, 60.0];
const ITU_DETECTABLE: [f64; 2] = [-45.0, 125.0];
const BANDS_HELP: &str = "Above zero the face would be early, below it late.\nGreen: within EBU R37 (40 ms late to 60 ms early).\n\
                          Amber: not yet noticed, by ITU-R BT.1359 (45 ms late to 125 ms early).";

pub(super) fn ui(ui: &mut Ui, studio: &Studio) {
    let clock = studio.clock();
    let mut source = clock.source;
    ui.horizontal(|ui| {
        ui.label(widgets::title(ui, "Clock drift")).on_hover_text(BANDS_HELP);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut source, ClockSource::Simulated, RichText::new("Simulated engine").small())
                .on_hover_text("The face follows a position like a game's, through the preset's smoother and trim. Set its faults under Tune.");
            ui.selectable_value(&mut source, ClockSource::Device, RichText::new("Device").small())
                .on_hover_text("The face follows the sound device's timestamps, which are the zero line. The two clocks are for comparison.");
        });
    });
    if source != clock.source {
        studio.send(PreviewCommand::FollowClock(source));
    }
    let history: Vec<_> = clock.history().iter().copied().collect();
    plot_ui(ui, &history, history.last().map_or(0.0, |newest| newest.time_s), "Play to measure the clock");
}

/// It fills `ui`, with `now_s` at the right edge.
pub(super) fn plot_ui(ui: &mut Ui, history: &[DriftSample], now_s: f64, when_empty: &str) {
    let colors = theme::colors(ui);
    let newest = history.last();
    let reach = |pick: fn(f64, f64) -> f64, least: f64| {
        history.iter().fold(least, |most, s| pick(most, pick(s.raw_ms, s.smoothed_ms) * 1.15))
    };
    // In steps, so that the axis does not breathe with every sample.
    let lowest_ms = (reach(f64::min, -80.0) / 40.0).floor() * 40.0;
    let highest_ms = (reach(f64::max, 160.0) / 80.0).ceil() * 80.0;
    let step_ms = [50.0, 100.0, 200.0, 500.0, 1000.0]
        .into_iter()
        .find(|step| highest_ms - lowest_ms <= 5.5 * step)
        .unwrap_or(5000.0);
    let marks = move |from: f64, to: f64, step_size: f64| {
        ((from / step_size).ceil() as i64..=(to / step_size).floor() as i64)
            .take(12)
            .map(|n| GridMark { value: n as f64 * step_size, step_size })
            .collect()
    };
    let plot = Plot::new("drift")
        .height(ui.available_height() - 24.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .sense(eframe::egui::Sense::hover())
        .show_x(false)
        .show_y(false)
        .show_axes([false, true])
        .show_grid(false)
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .min_thickness(50.0)
                .label_spacing(4.0..=8.0)
                .formatter(|mark, _| format!("{} ms", mark.value)),
        ])
        .y_grid_spacer(move |_| marks(lowest_ms + 0.2 * step_ms, highest_ms - 0.2 * step_ms, step_ms));
    let shown = ui.scope(|ui| {
        ui.style_mut().text_styles.insert(eframe::egui::TextStyle::Body, theme::small_font());
        plot.show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max(
                [-FaceClock::HISTORY_S, lowest_ms],
                [0.0, highest_ms],
            ));
            let band = |from: f64, to: f64, color: Color32| {
                Span::new("", from..=to).axis(Axis::Y).fill(color.gamma_multiply(0.16)).border(Stroke::NONE)
            };
            plot.span(band(EBU_R37[0], EBU_R37[1], colors.good));
            plot.span(band(ITU_DETECTABLE[0], EBU_R37[0], colors.warning));
            plot.span(band(EBU_R37[1], ITU_DETECTABLE[1], colors.warning));
            plot.hline(HLine::new("", 0.0).color(colors.weak.gamma_multiply(0.6)).width(1.0));
            let every = history.len() / 400 + 1;
            let line = |value: fn(&DriftSample) -> f64| {
                let points = history.iter().step_by(every).map(|s| [s.time_s - now_s, value(s)]);
                Line::new("", points.collect::<Vec<_>>())
            };
            plot.line(line(|sample| sample.raw_ms).color(colors.weak).width(1.0));
            plot.line(line(|sample| sample.smoothed_ms).color(colors.accent).width(2.0));
        })
    });
    let frame = *shown.inner.transform.frame();
    shown.inner.response.on_hover_text(BANDS_HELP);
    let caption = |align: Align2, text: &str| {
        // On a patch of its own, since a clock's line may run anywhere.
        let label = ui.painter().layout_no_wrap(text.into(), theme::small_font(), colors.weak);
        let place = align.align_size_within_rect(label.size(), frame.shrink2(vec2(4.0, 1.0)));
        ui.painter().rect_filled(place.expand2(vec2(2.0, 0.0)), 2, colors.well);
        ui.painter().galley(place.min, label, colors.weak);
    };
    caption(Align2::LEFT_TOP, "early");
    caption(Align2::LEFT_BOTTOM, "late");
    caption(Align2::RIGHT_BOTTOM, &format!("last {} s", FaceClock::HISTORY_S));
    ui.horizontal(|ui| match newest {
        None => widgets::hint(ui, when_empty),
        Some(sample) => {
            ui.label(
                RichText::new(format!("smoothed {:+4} ms", sample.smoothed_ms.round() as i64))
                    .monospace()
                    .size(11.0)
                    .color(colors.accent),
            );
            ui.label(
                RichText::new(format!(" raw buffer {:+4} ms", sample.raw_ms.round() as i64))
                    .monospace()
                    .size(11.0)
                    .weak(),
            );
        }
    });
}
