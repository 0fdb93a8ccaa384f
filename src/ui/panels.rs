//! What each panel of the window shows.

use eframe::egui::{Ui, UiBuilder, vec2};

use super::character::CharacterView;
use super::inspector::{self, Gallery};
use super::timeline::{self, Timeline};
use super::{View, drift_plot, explanation, face_view, microphone, monitor, weights, widgets};
use crate::engine::{Evaluator, PerLayer};
use crate::studio::{Panel, Studio};

/// The room of an explanation that stands above the weights.
const EXPLANATION_PT: f32 = 170.0;

pub(super) struct Panels<'a> {
    pub studio: &'a Studio,
    pub view: &'a mut View,
    pub character: &'a mut CharacterView,
    pub gallery: &'a mut Gallery,
    pub timeline: &'a mut Timeline,
    /// An explanation takes the clock plot's room, if that is in view.
    pub shows_clock: bool,
}

impl<'a> Panels<'a> {
    pub fn ui(&mut self, ui: &mut Ui, panel: Panel) {
        let studio = self.studio;
        match panel {
            Panel::Face if studio.is_monitoring() => monitor::stage_ui(ui, studio, self.character),
            Panel::Face => face_view::ui(ui, studio, self.character),
            Panel::Timeline if studio.is_monitoring() => timeline::feed_ui(ui, studio, self.view),
            Panel::Timeline if studio.microphone().is_some() => {
                microphone::panel_ui(&mut padded(ui), studio, self.view)
            }
            Panel::Timeline => timeline::ui(ui, studio, self.view, self.timeline),
            Panel::Controls => {
                inspector::ui(&mut padded(ui), studio, self.view, self.character, self.gallery)
            }
            Panel::Lines => inspector::lines_ui(&mut padded(ui), studio, self.view),
            Panel::Clock => self.clock_ui(&mut padded(ui)),
            Panel::Weights => self.weights_ui(&mut padded(ui)),
        }
    }

    pub fn is_covered_by_explanation(&self, panel: Panel) -> bool {
        panel == Panel::Clock && self.explained().is_some()
    }

    /// The evaluator and the index of the channel that is being explained.
    fn explained(&self) -> Option<(&'a Evaluator, usize)> {
        let evaluator = shown_evaluator(self.studio)?;
        Some((evaluator, evaluator.index_of(self.view.channel.as_ref()?)?))
    }

    fn clock_ui(&mut self, ui: &mut Ui) {
        if let Some((evaluator, index)) = self.explained() {
            explanation::ui(ui, self.studio, evaluator, index, self.view);
        } else if self.studio.is_monitoring() {
            monitor::clock_ui(ui, self.studio);
        } else {
            drift_plot::ui(ui, self.studio);
        }
    }

    fn weights_ui(&mut self, ui: &mut Ui) {
        let studio = self.studio;
        let Some(evaluator) = shown_evaluator(studio) else {
            return widgets::hint(ui, "The weights of a game's face will show here.");
        };
        if !self.shows_clock
            && let Some((_, index)) = self.explained()
        {
            let (_, room) = ui.allocate_space(vec2(ui.available_width(), EXPLANATION_PT));
            explanation::ui(
                &mut ui.new_child(UiBuilder::new().max_rect(room)),
                studio,
                evaluator,
                index,
                self.view,
            );
        }
        let silenced =
            if studio.is_monitoring() { PerLayer::default() } else { studio.preview().switches().silenced() };
        // The monitor shows a game's values, whatever face is open here.
        let face = (!studio.is_monitoring()).then(|| studio.shown_face());
        weights::ui(ui, evaluator, face, silenced, self.view);
    }
}

/// The line's or, in the monitor, the chosen agent's.
fn shown_evaluator(studio: &Studio) -> Option<&Evaluator> {
    if studio.is_monitoring() {
        studio.monitoring().snapshot.agent.as_ref().map(|agent| &agent.evaluator)
    } else {
        Some(studio.preview().side(0))
    }
}

fn padded(ui: &mut Ui) -> Ui {
    let room = ui.max_rect().shrink2(vec2(12.0, 5.0));
    ui.new_child(UiBuilder::new().max_rect(room))
}
