//! An entry's fields and its name are set.

use super::*;

#[test]
fn a_refused_value_changes_nothing_and_says_why() {
    let mut desk = Desk::inn();
    for value in ["11", "1, lookable: false", "\"x"] {
        desk.session.set_field(Some(&"cat".into()), "importance", Some(value));
    }
    desk.session.delete(&"table".into());
    desk.session.set_field(Some(&"mo".into()), "sensors", Some(r#"["lost"]"#));
    assert!(desk.session.playback.stage.problems().is_empty());
    for part in [
        "cannot set sensors of mo",
        "cannot set importance of cat",
        "not one value",
        "`mug` rides on `table`",
    ] {
        desk.assert_said(part);
    }
    assert_eq!((desk.text().as_str(), desk.session.undo_stack.to_undo()), (INN, None));
}

#[test]
fn a_renaming_follows_through_the_scene_and_names_the_scripts_that_it_cannot_change() {
    let mut desk = Desk::inn();
    assert!(
        desk.session.rename(&"stool".into(), "Böb's \"stool\"") && desk.session.rename(&"cat".into(), "tom")
    );
    desk.assert_said("\"cat\" is still written in scripts/mo.rhai:3");
    assert_eq!(desk.frame().agent("al").unwrap().seat, Some(desk.thing("Böb's \"stool\"").id));
    assert!(!desk.session.rename(&"tom".into(), "mo"));
}

#[test]
fn a_list_of_words_is_typed_with_commas_unless_that_would_change_it() {
    assert_eq!(entry_fields::list_of_words(" art, \"old\" ,,"), r#"["art", "\"old\""]"#);
    assert_eq!(entry_fields::list_of_words("ศิลปะ"), r#"["ศิลปะ"]"#);
    assert_eq!(
        [r#"["a", "b"]"#, r#"["a, b"]"#, "OneOf([[]])"].map(entry_fields::words),
        [Some("a, b".into()), None, None]
    );
}

#[test]
fn a_picker_offers_values_that_the_scene_takes() {
    let cases =
        [("mo", "driver", 3), ("mo", "personality", 2), ("mo", "talking_with", 1), ("mug", "joint", 5)];
    for (name, field, count) in cases {
        let mut desk = Desk::inn();
        desk.session.set_field(Some(&"mug".into()), "parent", Some("\"mo\""));
        let (entry, outline) = (desk.session.entry(name).unwrap(), desk.session.outline().unwrap());
        let setting = entry.settings.iter().find(|it| it.field == field).unwrap();
        let entry_fields::Input::Pick(choices) = entry_fields::input_for(setting) else { panic!("{field}") };
        let project = desk.session.playback.stage.project().clone();
        let options =
            choices.options(&project, outline.entries.iter().filter(|(_, own)| own.as_str() != name));
        assert_eq!(options.len(), count, "{field}");
        for (_, value) in options {
            desk.session.set_field(Some(&name.into()), field, Some(&value));
            assert!(desk.line_of(name).contains(&format!("{field}: {value}")), "{}", desk.text());
        }
    }
}
