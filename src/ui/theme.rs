//! Colours and spacing. Each viseme and each layer has one colour, used everywhere.

use eframe::egui::{self, Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, Ui, vec2};

use crate::engine::Layer;
use crate::project::Theme;
use crate::track::Viseme;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(crate) struct Colors {
    pub panel: Color32,
    /// Behind plots, lanes and text fields.
    pub well: Color32,
    /// The top and bottom of the backdrop behind the face.
    pub backdrop: [Color32; 2],
    pub control: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    layers: [Color32; Layer::COUNT],
    /// For curves, which have no colour of their own.
    pub series: [Color32; 5],
}

const DARK: Colors = Colors {
    panel: rgb(0x1d2027),
    well: rgb(0x14161b),
    backdrop: [rgb(0x2b303c), rgb(0x16181d)],
    control: rgb(0x2e333e),
    hover: rgb(0x3b424f),
    line: rgb(0x2f343f),
    text: rgb(0xe4e7ed),
    weak: rgb(0x9aa2b1),
    accent: rgb(0x4fc1b6),
    good: rgb(0x62c584),
    warning: rgb(0xeab754),
    error: rgb(0xf2777a),
    layers: [rgb(0x4fc1b6), rgb(0xf09a6a), rgb(0xb195f0), rgb(0x6cb2f5)],
    series: [rgb(0xe4e7ed), rgb(0xf2777a), rgb(0x6cb2f5), rgb(0x9fd06c), rgb(0xeab754)],
};

const LIGHT: Colors = Colors {
    panel: rgb(0xf4f4f6),
    well: rgb(0xffffff),
    backdrop: [rgb(0xeef1f6), rgb(0xcfd5df)],
    control: rgb(0xdfe2e8),
    hover: rgb(0xcfd4dd),
    line: rgb(0xd3d7de),
    text: rgb(0x14171c),
    weak: rgb(0x525a68),
    accent: rgb(0x0d8a7f),
    good: rgb(0x1c7a3f),
    warning: rgb(0x946000),
    error: rgb(0xc4333a),
    layers: [rgb(0x0b7a70), rgb(0xb0511a), rgb(0x7450cc), rgb(0x1f6bbb)],
    series: [rgb(0x2a2f38), rgb(0xd1474d), rgb(0x2478cf), rgb(0x4f8f17), rgb(0xb57a08)],
};

impl Colors {
    pub(crate) fn layer(&self, layer: Layer) -> Color32 {
        self.layers[layer as usize]
    }

    /// Text on a viseme's colour.
    pub(crate) fn on_viseme(&self, viseme: Viseme) -> Color32 {
        if viseme == Viseme::Sil { self.weak } else { DARK.well }
    }

    /// Closures are red, other consonants cool, and vowels warm.
    pub fn viseme(&self, viseme: Viseme) -> Color32 {
        rgb(match viseme {
            Viseme::Sil => return self.control,
            Viseme::PP => 0xf26d78,
            Viseme::FF => 0xec8cc6,
            Viseme::TH => 0xc79bf2,
            Viseme::DD => 0x9aa5f5,
            Viseme::Kk => 0x76aef0,
            Viseme::CH => 0x5fc4e8,
            Viseme::SS => 0x63d3cd,
            Viseme::Nn => 0xa9b8cc,
            Viseme::RR => 0x6fd09b,
            Viseme::Aa => 0xf7a254,
            Viseme::E => 0xf2cf5b,
            Viseme::Ih => 0xc5dc6a,
            Viseme::Oh => 0xf5b9a0,
            Viseme::Ou => 0xcfa176,
        })
    }
}

pub(crate) fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub(crate) fn small_font() -> FontId {
    FontId::proportional(11.5)
}

pub(crate) fn follow(context: &egui::Context, theme: Theme) {
    let wanted = if theme == Theme::Dark { egui::Theme::Dark } else { egui::Theme::Light };
    if context.options(|options| options.theme_preference) != wanted.into() {
        context.set_theme(wanted);
        context.request_discard("the theme changed");
    }
}

pub(crate) fn install(context: &egui::Context) {
    for (theme, colors) in [(egui::Theme::Dark, &DARK), (egui::Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| restyle(style, colors));
    }
}

fn restyle(style: &mut egui::Style, colors: &Colors) {
    style.text_styles.extend([
        (TextStyle::Small, small_font()),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size.y = 21.0;
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 320.0;
    spacing.window_margin = Margin::same(12);
    spacing.scroll = egui::style::ScrollStyle::thin();

    let visuals = &mut style.visuals;
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.extreme_bg_color = colors.well;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.error;
    visuals.weak_text_color = Some(colors.weak);
    visuals.window_stroke = Stroke::new(1.0, colors.hover);
    visuals.selection.bg_fill = colors.panel.lerp_to_gamma(colors.accent, 0.45);
    visuals.selection.stroke = Stroke::new(1.0, colors.text);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, colors.panel, colors.line),
        (&mut widgets.inactive, colors.control, Color32::TRANSPARENT),
        (&mut widgets.hovered, colors.hover, Color32::TRANSPARENT),
        (&mut widgets.active, colors.hover, colors.accent),
        (&mut widgets.open, colors.hover, Color32::TRANSPARENT),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.0, outline);
        state.fg_stroke = Stroke::new(1.2, colors.text);
        state.corner_radius = CornerRadius::same(4);
        state.expansion = 0.0;
    }
}
