//! The colours and the fonts of all panels.

use kiss3d::egui::{
    Color32, Context, FontDefinitions, FontFamily, FontId, Shadow, Stroke, SurrenderFocusOn, TextStyle,
    Theme, vec2,
};

pub const PANEL: Color32 = Color32::from_rgb(32, 36, 43);
/// The background of a plot or a text field.
pub const WELL: Color32 = Color32::from_rgb(23, 26, 31);
pub const RAISED: Color32 = Color32::from_rgb(53, 59, 70);
pub const INK: Color32 = Color32::from_rgb(228, 231, 236);
pub const DIM: Color32 = Color32::from_rgb(152, 160, 172);
/// The colour of text on a light background.
pub const DARK: Color32 = Color32::from_rgb(28, 31, 37);
pub const ACCENT: Color32 = Color32::from_rgb(126, 178, 228);
pub const GOOD: Color32 = Color32::from_rgb(138, 204, 156);
pub const BAD: Color32 = Color32::from_rgb(240, 146, 134);
/// The colour that marks unsaved changes, and times other than the present.
pub const AMBER: Color32 = Color32::from_rgb(238, 190, 110);
pub const ALARM: Color32 = Color32::from_rgb(70, 26, 28);

pub const SMALL: FontId = FontId::proportional(11.5);

pub fn apply(context: &Context) {
    // kiss3d's fonts include no fixed-width font, which source excerpts need for their underlines.
    let mut fonts = context.fonts(|fonts| fonts.definitions().clone());
    fonts.families.extend(FontDefinitions::default().families.remove_entry(&FontFamily::Monospace));
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        // On a software renderer a click may well last a second.
        options.input_options.max_click_duration = f64::INFINITY;
        // Otherwise a text field would keep the keyboard focus while a slider or a thing is dragged.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, SMALL),
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.scroll.floating = false;
        style.spacing.scroll.bar_width = 5.0;
        style.spacing.scroll.foreground_color = false;
        let visuals = &mut style.visuals;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.weak_text_color = Some(DIM);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        visuals.popup_shadow = Shadow::NONE;
        visuals.selection.bg_fill = Color32::from_rgb(58, 100, 146);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = INK;
        widgets.noninteractive.bg_stroke.color = RAISED;
        for (widget, lighter) in [
            (&mut widgets.inactive, 0.0),
            (&mut widgets.hovered, 0.1),
            (&mut widgets.active, 0.2),
            (&mut widgets.open, 0.1),
        ] {
            let fill = RAISED.lerp_to_gamma(INK, lighter);
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = INK;
            widget.bg_stroke = Stroke::NONE;
            widget.corner_radius = 4.into();
        }
    });
}
