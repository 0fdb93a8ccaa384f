//! Icons drawn as shapes, so that they look the same whatever fonts a computer has.

use eframe::egui::{Button, Color32, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Icon {
    Play,
    Pause,
    ToStart,
    Loop,
    Microphone,
    Record,
    Reset,
    Close,
    Maximise,
}

/// `name` is what screen readers call it.
pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, selected: bool) -> Response {
    let is_minor = matches!(icon, Icon::Reset | Icon::Close | Icon::Maximise);
    let size = if is_minor { Vec2::splat(18.0) } else { vec2(30.0, 23.0) };
    let button = Button::new("").min_size(size).selected(selected).frame_when_inactive(!is_minor);
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding = Vec2::ZERO;
        ui.add(button)
    });
    let response = response.inner;
    super::name_for_readers(&response, || name.to_owned());
    if ui.is_rect_visible(response.rect) {
        let colors = super::theme::colors(ui);
        paint(
            ui.painter(),
            icon,
            response.rect.center(),
            if is_minor && !response.hovered() { colors.weak } else { colors.text },
        );
    }
    response
}

fn paint(painter: &Painter, icon: Icon, centre: Pos2, color: Color32) {
    let points = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<_>>();
    let fill =
        |corners: &[(f32, f32)]| painter.add(Shape::convex_polygon(points(corners), color, Stroke::NONE));
    let line =
        |path: &[(f32, f32)], width: f32| painter.add(Shape::line(points(path), Stroke::new(width, color)));
    match icon {
        Icon::Play => {
            fill(&[(-4.0, -6.0), (6.0, 0.0), (-4.0, 6.0)]);
        }
        Icon::Pause => {
            line(&[(-3.0, -5.5), (-3.0, 5.5)], 3.2);
            line(&[(3.0, -5.5), (3.0, 5.5)], 3.2);
        }
        Icon::ToStart => {
            line(&[(-4.5, -5.0), (-4.5, 5.0)], 2.0);
            fill(&[(5.0, -5.0), (5.0, 5.0), (-3.0, 0.0)]);
        }
        Icon::Loop => {
            for side in [1.0, -1.0] {
                line(
                    &[(-6.0, 1.0), (-6.0, -2.0), (-4.5, -3.5), (3.0, -3.5)]
                        .map(|(x, y)| (x * side, y * side)),
                    1.5,
                );
                fill(&[(2.5, -6.5), (7.0, -3.5), (2.5, -0.5)].map(|(x, y)| (x * side, y * side)));
            }
        }
        Icon::Microphone => {
            let head = Rect::from_center_size(centre + vec2(0.0, -2.5), vec2(5.0, 9.0));
            painter.rect_filled(head, 3, color);
            line(&[(-5.0, -1.0), (-4.2, 2.2), (-2.2, 4.0), (2.2, 4.0), (4.2, 2.2), (5.0, -1.0)], 1.3);
            line(&[(0.0, 4.0), (0.0, 7.0)], 1.3);
        }
        Icon::Record => {
            painter.circle_filled(centre, 5.0, color);
        }
        Icon::Reset => {
            let arc: Vec<_> = (0..=12)
                .map(|step| (0.4 * step as f32 - 2.2).sin_cos())
                .map(|(y, x)| (4.3 * x, 4.3 * y))
                .collect();
            line(&arc, 1.3);
            fill(&[(-5.0, -5.6), (-0.8, -1.4), (-5.0, -1.4)]);
        }
        Icon::Maximise => {
            line(&[(0.0, -4.0), (4.0, -4.0), (4.0, 0.0)], 1.3);
            line(&[(0.0, 4.0), (-4.0, 4.0), (-4.0, 0.0)], 1.3);
        }
        Icon::Close => {
            line(&[(-3.5, -3.5), (3.5, 3.5)], 1.3);
            line(&[(-3.5, 3.5), (3.5, -3.5)], 1.3);
        }
    }
}
