//! Edits are merged with what is saved from elsewhere, and are kept until they can be saved.

use super::*;

#[test]
fn an_edit_from_elsewhere_is_merged_and_wins_and_outlasts_an_undo() {
    let mut desk = Desk::inn();
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.drag("table", Handle::Move, Vec3::X);
    let theirs = INN.replace("(2, 0.4, 1)", "(4, 0.4, 4)").replace("// The inn.", "// Our inn.");
    desk.save_elsewhere(&theirs);
    desk.assert_said("`at` of `table` was changed both here and in the file");
    desk.session.save();
    assert_eq!(desk.file(PATH), theirs.replace("(0, 1.25, -3)", "(1, 1.25, -3)"));
    desk.session.undo();
    desk.session.undo();
    assert_eq!(desk.text(), theirs);
}

#[test]
fn a_thing_that_takes_a_deleted_one_s_line_does_not_get_its_edits_from_elsewhere() {
    let mut desk = Desk::inn();
    desk.session.delete(&"cat".into());
    desk.add(&Prefab::Seat, None, vec3(-1.0, 0.0, 4.0));
    desk.save_elsewhere(&INN.replace("(-3, 0.2, 3)", "(-4, 0.2, 3)"));
    assert_eq!(["seat", "cat"].map(|name| desk.thing(name).position.x), [-1.0, -4.0]);
}

#[test]
fn a_merge_that_does_not_load_is_not_saved_over_a_sound_file() {
    let mut desk = Desk::inn();
    desk.session.delete(&"cat".into());
    let theirs = INN.replace(r#"script: "mo""#, r#"script: "mo", gaze_override: "cat""#);
    desk.save_elsewhere(&theirs);
    desk.session.save();
    desk.assert_said("was not saved");
    assert_eq!(desk.file(PATH), theirs);
    desk.session.undo();
    assert!(desk.session.playback.stage.problems().is_empty() && desk.frame().thing("cat").is_some());
}

#[test]
fn edits_wait_while_the_file_is_broken_or_read_only() {
    let mut desk = Desk::inn();
    let path = desk.folder.path().join(PATH);
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.save_elsewhere("Scene(agents: [");
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.session.save();
    desk.assert_said("its edits are kept");
    assert_eq!((desk.file(PATH).as_str(), desk.thing("wall").position.x), ("Scene(agents: [", 2.0));

    desk.save_elsewhere(INN);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    desk.session.save();
    desk.assert_said("it is read-only");
    assert!(desk.session.unsaved()[1].contains(r#"+ (name: "wall", at: (2, 1.25, -3)"#));

    fs::set_permissions(&path, writable).unwrap();
    desk.session.save();
    assert_eq!(
        (desk.file(PATH), desk.session.unsaved_files()),
        (INN.replace("(0, 1.25", "(2, 1.25"), vec![])
    );
}

#[test]
fn edits_and_their_undo_outlast_a_restart_and_another_scene() {
    let mut desk = Desk::inn();
    desk.drag("wall", Handle::Move, Vec3::X);
    desk.session.open(None);
    assert_eq!(desk.thing("wall").position.x, 1.0);
    assert!(desk.session.create_scene("yard") && !desk.session.create_scene("inn"));
    desk.session.open(Some("yard"));
    assert_eq!(desk.session.unsaved_files(), [PATH]);
    desk.session.undo();
    assert_eq!((desk.session.playback.title.as_str(), desk.text().as_str()), ("inn", INN));
}
