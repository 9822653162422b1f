//! New things go where they are meant.

use super::*;

#[test]
fn a_new_thing_rests_on_what_was_clicked() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Target, None, vec3(2.7, 0.8, 1.2));
    desk.add(&Prefab::Wall, Some(vec3(5.02, 0.0, -3.0)), vec3(5.1, 0.0, 0.97));
    desk.add(&Prefab::Seat, None, vec3(-1.0, 0.0, 4.0));
    desk.add(&Prefab::Character, None, vec3(-1.0, 0.45, 4.0));
    assert_eq!(
        ["target", "wall2", "character"].map(|name| desk.line_of(name)),
        [
            r#"(name: "target", at: (2.7, 0.95, 1.2), shape: Ball(radius: 0.15), importance: 5),"#,
            r#"(name: "wall2", at: (5, 1.25, -1), yaw: -90, shape: Box(size: (4.2, 2.5, 0.2))),"#,
            r#"(name: "character", sitting_on: "seat"),"#,
        ]
    );
    assert!(desk.frame().agent("character").unwrap().seat.is_some());
}

#[test]
fn a_new_wall_joins_the_end_of_another_and_a_new_seat_faces_the_table() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Wall, Some(vec3(-2.7, 0.0, -2.8)), vec3(-2.8, 0.0, 0.0));
    desk.add(&Prefab::Seat, None, vec3(2.6, 0.0, 2.2));
    assert!(desk.line_of("wall2").contains("at: (-2.9, 1.25, -1.5), yaw: -90"), "{}", desk.text());
    assert_eq!(desk.thing("seat").yaw.abs(), 180.0);
}

#[test]
fn a_door_cuts_its_doorway_in_one_step() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Door, None, vec3(1.0, 2.0, -2.9));
    let spans = ["wall", "door", "wall2"].map(|name| {
        let thing = desk.thing(name);
        [-0.5, 0.5].map(|side| thing.position.x + side * thing.shape.unwrap().size().x)
    });
    assert_eq!(spans, [[-3.0, 0.5], [0.5, 1.5], [1.5, 3.0]]);
    assert!(desk.thing("door").door.is_some() && desk.session.notices.all.is_empty());
    desk.session.undo();
    assert_eq!(desk.text(), INN);
    desk.add(&Prefab::Door, None, vec3(2.7, 0.8, 1.2));
    assert!(desk.frame().thing("table2").is_none());
}

#[test]
fn a_dropped_model_is_copied_in_and_becomes_a_prop_of_its_own_size() {
    let mut desk = Desk::inn();
    let outside = TempDir::new().unwrap();
    let mut drop = |name: &str, text: &str| {
        fs::write(outside.path().join(name), text).unwrap();
        let prefab = import(&outside.path().join(name), desk.session.playback.stage.project())?;
        let name = desk.add(&prefab, None, vec3(-1.0, 0.0, -1.0)).unwrap();
        assert!(desk.session.playback.stage.problems().is_empty());
        Ok::<_, String>((
            desk.thing(&name).shape.unwrap(),
            desk.line_of(&name).split("model: ").nth(1).unwrap().to_owned(),
        ))
    };
    let boxed = |size, rest: &str| Ok((Shape::Box { size }, rest.to_owned()));
    let in_metres = "v 0 0 0\nv 2 0 0\nv 0 1 0.5\nf 1 2 3\n";
    assert_eq!(drop("sign.obj", in_metres), boxed(vec3(2.0, 1.0, 0.5), "\"models/sign.obj\"),"));
    assert_eq!(
        drop("sign.obj", &in_metres.replace("v 2", "v 200")),
        boxed(vec3(1.0, 0.01, 0.01), "\"models/sign2.obj\"),")
    );
    assert!(drop("notes.txt", "hello").unwrap_err().contains("notes.txt"));
    assert_eq!(fs::read_dir(desk.folder.path().join("models")).unwrap().count(), 2);
}
