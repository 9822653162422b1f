//! The rows that set the fields of a scene's entry, or of the scene itself.

use kiss3d::egui::{Button, Color32, ComboBox, DragValue, Label, RichText, Sense, Ui, vec2};
use lookalive_engine::glam::Vec3;
use lookalive_engine::{Control, SceneEntry, SceneText, Setting, Shape};

use super::widgets::text_field;
use crate::window::theme::{DIM, INK};
use crate::workbench::entry_fields::{self, Choices, Input, list_of_words};
use crate::workbench::fields::{Change, plain_help};
use crate::workbench::layout::{shape_as_ron, vector_as_ron};
use crate::workbench::{Outline, Session};

const NAME_WIDTH: f32 = 88.0;
const CLEAR_WIDTH: f32 = 20.0;
const ROW: f32 = 21.0;
/// The metres by which a number changes for each point that it is dragged.
const DRAG_SPEED: f32 = 0.02;
const SHAPES: [(&str, Shape); 4] = [
    ("Box", Shape::Box { size: Vec3::ONE }),
    ("Ball", Shape::Ball { radius: 1.0 }),
    ("Cylinder", Shape::Cylinder { radius: 1.0, height: 1.0 }),
    ("Capsule", Shape::Capsule { radius: 1.0, height: 1.0 }),
];

pub fn show(ui: &mut Ui, session: &mut Session, outline: &Outline, entry: Option<&SceneEntry>) {
    let name = entry.map(|entry| &entry.name);
    for setting in entry_fields::in_order(entry.map_or(&outline.settings, |entry| &entry.settings)) {
        let options = |choices: &Choices| {
            let others = outline.entries.iter().filter(|(_, other)| Some(other) != name);
            choices.options(session.playback.stage.project(), others)
        };
        let shape = entry.and_then(|entry| entry.shape);
        let shown =
            ui.push_id(&setting.field, |ui| row(ui, setting, |ui| control(ui, setting, shape, options)));
        if let Some(change) = shown.inner {
            session.set_field(name, &setting.field, change.as_deref());
        }
    }
}

fn row(ui: &mut Ui, setting: &Setting, control: impl FnOnce(&mut Ui) -> Option<Change>) -> Option<Change> {
    let is_written = !setting.value.is_empty();
    let shown = ui.horizontal(|ui| {
        let room =
            vec2(ui.available_width() - NAME_WIDTH - CLEAR_WIDTH - 2.0 * ui.spacing().item_spacing.x, ROW);
        cell(ui, NAME_WIDTH, |ui| {
            let name = RichText::new(&setting.field).color(if is_written { INK } else { DIM });
            ui.add(Label::new(name).truncate().sense(Sense::hover()))
                .on_hover_text(plain_help(&setting.help));
        });
        let edited = cell(ui, room.x, control);
        let clear = Button::new("×").frame(false).min_size(vec2(CLEAR_WIDTH, 0.0));
        if is_written && ui.add(clear).on_hover_text("Leave the field out").clicked() {
            Some(None)
        } else {
            edited
        }
    });
    shown.inner
}

fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = ui.allocate_ui(vec2(width, ROW), |ui| {
        ui.set_min_size(vec2(width, ROW));
        contents(ui)
    });
    shown.inner
}

/// A value that the input cannot show, such as one that varies, is edited as RON.
fn control<'a>(
    ui: &mut Ui,
    setting: &Setting,
    shape: Option<Shape>,
    options: impl FnOnce(&Choices) -> Vec<(&'a str, String)>,
) -> Option<Change> {
    let Setting { value, default, .. } = setting;
    let in_effect = if value.is_empty() { default } else { value };
    let unless_blank = |typed: String, as_ron: fn(&str) -> String| {
        Some(typed.trim()).filter(|it| !it.is_empty()).map(as_ron)
    };
    let varies = ["Between", "OneOf"].iter().any(|word| value.contains(word));
    match (entry_fields::input_for(setting), setting.control) {
        _ if varies => {}
        (Input::Pick(choices), _) => return pick(ui, || options(&choices), value, default),
        (Input::Word, _) if let Some(word) = entry_fields::word(value) => {
            return text_field(ui, &word, default.trim_matches('"'))
                .map(|typed| unless_blank(typed, SceneText::quoted));
        }
        (Input::Words, _) if let Some(words) = entry_fields::words(value) => {
            return text_field(ui, &words, "names, with commas")
                .map(|typed| unless_blank(typed, list_of_words));
        }
        (Input::Vector, _) if let Some(mut metres) = entry_fields::numbers(in_effect) => {
            return lengths(ui, &mut metres).then(|| Some(vector_as_ron(&metres)));
        }
        (Input::Shape, _) if let Some(shape) = shape => return shape_of(ui, shape).map(Some),
        (Input::Color, _) => return color(ui, value),
        (Input::Plain, Control::Flag) if let Ok(mut is_on) = in_effect.parse::<bool>() => {
            return ui
                .checkbox(&mut is_on, "")
                .changed()
                .then(|| Some(is_on.to_string()).filter(|it| it != default));
        }
        (Input::Plain, Control::Number(least, most)) if let Ok(mut number) = in_effect.parse::<f32>() => {
            let is_angle = least < -180.0;
            let drag = DragValue::new(&mut number)
                .speed(if is_angle { 1.0 } else { DRAG_SPEED })
                .range(least..=most);
            return is_set(ui, drag).then(|| Some(number.to_string()));
        }
        _ => {}
    }
    let hint = if default.is_empty() { "left out" } else { default };
    text_field(ui, value, hint).map(|typed| unless_blank(typed, str::to_owned))
}

fn is_set(ui: &mut Ui, number: DragValue<'_>) -> bool {
    let shown = number.update_while_editing(false).clamp_existing_to_range(false).max_decimals(3);
    ui.add(shown.custom_formatter(|it, _| (it as f32).to_string())).changed()
}

fn lengths(ui: &mut Ui, metres: &mut [f32]) -> bool {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 3.0;
    metres
        .iter_mut()
        .fold(false, |is_changed, length| is_set(ui, DragValue::new(length).speed(DRAG_SPEED)) | is_changed)
}

fn pick<'a>(
    ui: &mut Ui,
    options: impl FnOnce() -> Vec<(&'a str, String)>,
    value: &str,
    default: &str,
) -> Option<Change> {
    let mut chosen = None;
    let shown = match value {
        "" => {
            RichText::new(if default.is_empty() { "left out" } else { default.trim_matches('"') }).color(DIM)
        }
        _ => RichText::new(value.trim_matches('"')),
    };
    ComboBox::from_id_salt("pick")
        .selected_text(shown)
        .width(ui.available_width())
        .height(360.0)
        .truncate()
        .show_ui(ui, |ui| {
            let options = options();
            for (label, ron) in &options {
                if ui.selectable_label(ron == value, *label).clicked() {
                    chosen = Some(Some(ron.clone()));
                }
            }
            if options.is_empty() {
                ui.weak("There is none yet.");
            }
        });
    chosen
}

fn shape_of(ui: &mut Ui, shape: Shape) -> Option<String> {
    let own =
        SHAPES.iter().position(|(_, kind)| std::mem::discriminant(kind) == std::mem::discriminant(&shape))?;
    let (mut chosen, mut size) = (own, shape.size().to_array());
    ComboBox::from_id_salt("shape")
        .width(74.0)
        .show_index(ui, &mut chosen, SHAPES.len(), |index| SHAPES[index].0);
    let count = match shape {
        Shape::Box { .. } => 3,
        Shape::Ball { .. } => 1,
        _ => 2,
    };
    let edited = ui.scope(|ui| lengths(ui, &mut size[..count]));
    edited.response.on_hover_text(
        ["The whole width", "The whole width and height", "The whole width, height and depth"][count - 1],
    );
    (edited.inner || chosen != own).then(|| shape_as_ron(SHAPES[chosen].1, size.into()))
}

fn color(ui: &mut Ui, value: &str) -> Option<Change> {
    let hex = entry_fields::word(value).unwrap_or_default();
    let [red, green, blue, _] = Color32::from_hex(&hex).unwrap_or(Color32::GRAY).to_array();
    let mut channels = [red, green, blue];
    let is_picked = ui.color_edit_button_srgb(&mut channels).changed();
    let typed = text_field(ui, &hex, "left out");
    let [red, green, blue] = channels;
    let hex = typed.or(is_picked.then(|| format!("#{red:02x}{green:02x}{blue:02x}")))?;
    Some(Some(hex.trim()).filter(|hex| !hex.is_empty()).map(SceneText::quoted))
}
