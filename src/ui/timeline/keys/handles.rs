//! Where the keys of the shown channel are on the screen, and which is under the pointer.

use eframe::egui::{Pos2, Rect, pos2};

use crate::engine::KeyCurve;
use crate::studio::{CurveSamples, KeyPlace, KeyPlaces, Studio};
use crate::ui::timeline::GRAB_DISTANCE;
use crate::ui::timeline::curves::Plot;

pub(super) const HANDLE_RADIUS: f32 = 4.5;

/// What is under the pointer.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Key {
        place: KeyPlace,
        time_s: f64,
    },
    /// The end of a selected curve's falloff, which starts at a key. `direction` is −1 before it, and 1 after.
    Falloff {
        key_s: f64,
        direction: f64,
    },
    Curve,
    Nothing,
}

/// All that can be picked in the lane.
pub(super) struct Handles<'a> {
    /// The channel's curves in view, in the order in which they act.
    pub curves: Vec<(usize, &'a KeyCurve)>,
    pub points: Vec<(Pos2, Target)>,
    pub selected: KeyPlaces,
}

impl<'a> Handles<'a> {
    pub fn new(plot: &Plot, samples: &CurveSamples, studio: &'a Studio) -> Self {
        let all = studio.line().inputs.keys.iter().enumerate();
        let mut curves =
            Vec::from_iter(all.filter(|(_, curve)| {
                plot.axis.shows(&curve.span_s()) && curve.changes(studio.keyed_channel())
            }));
        curves.sort_by(|(_, a), (_, b)| a.span_s().start.total_cmp(&b.span_s().start));
        let keyed = |time_s: f64| {
            let generated = samples.between(&samples.generated, time_s);
            curves.iter().fold(generated, |under, (_, curve)| curve.apply(under, time_s))
        };
        let selected = studio.selected_keys();
        let mut points = Vec::new();
        for &(index, curve) in &curves {
            let keys = curve.keys.as_slice();
            let first = keys.partition_point(|key| key.time_s < plot.axis.shown_s.start);
            for (key, time_s) in (first..).zip(keys[first..].iter().map(|key| key.time_s)) {
                if time_s > plot.axis.shown_s.end {
                    break;
                }
                let place = KeyPlace { curve: index, key };
                points.push((plot.place(time_s, keyed(time_s)), Target::Key { place, time_s }));
            }
            if selected.iter().any(|place| place.curve == index) {
                for (key_s, direction) in [(curve.keyed_s().start, -1.0), (curve.keyed_s().end, 1.0)] {
                    let x = plot.axis.x(key_s + direction * curve.falloff_s);
                    points.push((
                        pos2(x, plot.lane.top() + HANDLE_RADIUS),
                        Target::Falloff { key_s, direction },
                    ));
                }
            }
        }
        Self { curves, points, selected }
    }

    pub fn target_at(&self, pointer: Pos2, plot: &Plot, samples: &CurveSamples) -> Target {
        let distances = self.points.iter().map(|&(point, target)| (point.distance(pointer), target));
        if let Some((distance, target)) = distances.min_by(|a, b| a.0.total_cmp(&b.0))
            && distance <= GRAB_DISTANCE + 2.0
        {
            return target;
        }
        // A steep curve is near if it crosses the pointer's height just beside it.
        let heights = [-4.0, -2.0, 0.0, 2.0, 4.0]
            .map(|aside| plot.y(samples.between(&samples.values[0], plot.axis.seconds(pointer.x + aside))));
        let is_near = heights.iter().any(|&y| y >= pointer.y - GRAB_DISTANCE)
            && heights.iter().any(|&y| y <= pointer.y + GRAB_DISTANCE);
        if is_near { Target::Curve } else { Target::Nothing }
    }

    pub fn keys_in(&self, area: Rect) -> impl Iterator<Item = KeyPlace> {
        self.points.iter().filter_map(move |&(point, target)| match target {
            Target::Key { place, .. } if area.contains(point) => Some(place),
            _ => None,
        })
    }
}
