//! Small widgets that several panels use.

use kiss3d::egui::{
    Align2, Area, Color32, Context, Frame, Id, Key, Label, Rect, Response, RichText, Sense, TextEdit, Ui,
    WidgetText, vec2,
};

use crate::window::theme::{DIM, SMALL};
use kiss3d::egui::text::CCursorRange;

const MARGIN: f32 = 10.0;

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.add(kiss3d::egui::Separator::default().spacing(2.0));
    ui.label(RichText::new(text).color(DIM));
}

pub fn aside(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).font(SMALL).color(DIM)).wrap())
}

/// Shows two texts side by side. The first text is truncated to `width` points.
pub fn pair(ui: &mut Ui, width: f32, first: impl Into<WidgetText>, second: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(width);
            ui.add(Label::new(first).truncate());
        });
        ui.vertical(second);
    });
}

pub fn swatch(ui: &mut Ui, color: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::hover());
    ui.painter().rect_filled(area, 2.0, color);
}

/// Writes text from the left of an area, if the area has room for enough of the text.
pub fn write_in(ui: &Ui, area: Rect, text: &str, color: Color32) {
    if area.width() < 16.0 {
        return;
    }
    let galley = WidgetText::from(RichText::new(text).font(SMALL).color(color));
    let galley =
        galley.into_galley(ui, Some(kiss3d::egui::TextWrapMode::Truncate), area.width() - 4.0, SMALL);
    if !galley.elided || area.width() > 36.0 {
        ui.painter().galley(area.left_center() + vec2(3.0, -galley.size().y / 2.0), galley, color);
    }
}

/// Shows a card over the scene, at one corner or edge of `within`. Returns the rectangle that the card takes.
pub fn floating(
    context: &Context,
    name: &str,
    within: Rect,
    place: Align2,
    fill: Color32,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let area = Area::new(Id::new(name))
        .pivot(place)
        .fixed_pos(place.pos_in_rect(&within.shrink(MARGIN)))
        .fade_in(false);
    let shown = area
        .show(context, |ui| Frame::NONE.fill(fill).corner_radius(6.0).inner_margin(9.0).show(ui, contents));
    shown.response.rect
}

pub fn text_field_id(ui: &Ui) -> Id {
    ui.id().with("text")
}

/// Shows a line of text to edit. Returns the new text once the field has lost the keyboard, unless Escape took it.
pub fn text_field(ui: &mut Ui, value: &str, hint: &str) -> Option<String> {
    let id = text_field_id(ui);
    // Text that was left in a field which then went off the screen is not taken later.
    let pass = ui.ctx().cumulative_pass_nr();
    let typed =
        ui.data_mut(|data| data.remove_temp::<(String, u64)>(id)).filter(|&(_, then)| then + 1 >= pass);
    let mut text = typed.map_or_else(|| value.to_owned(), |(text, _)| text);
    let field =
        TextEdit::singleline(&mut text).id(id).hint_text(hint).desired_width(ui.available_width() - 8.0);
    let mut shown = field.show(ui);
    // A name is mostly replaced, and a value with brackets mostly changed in one place.
    if shown.response.gained_focus() && !text.contains(['(', '[', '{', ',']) {
        shown.state.cursor.set_char_range(Some(CCursorRange::select_all(&shown.galley)));
        shown.state.store(ui.ctx(), id);
    }
    if shown.response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, (text, pass)));
        return None;
    }
    Some(text).filter(|text| text != value && !ui.input(|input| input.key_pressed(Key::Escape)))
}
