//! Handles move, turn and resize things.

use super::*;

#[test]
fn each_handle_writes_only_its_own_fields_in_round_numbers() {
    let cases = [
        (
            "wall",
            Handle::Move,
            vec3(1.03, 0.0, -0.48),
            "at: (1, 1.25, -3.5), shape: Box(size: (6, 2.5, 0.2))), // North.",
        ),
        ("wall", Handle::Lift, vec3(0.0, 0.52, 0.0), "at: (0, 1.75, -3), shape"),
        (
            "wall",
            Handle::Resize(Vec3::NEG_X),
            vec3(-0.98, 0.0, 0.0),
            "at: (-0.5, 1.25, -3), shape: Box(size: (7, 2.5, 0.2))",
        ),
        (
            "wall",
            Handle::Resize(Vec3::Y),
            vec3(0.0, -1.0, 0.0),
            "at: (0, 0.75, -3), shape: Box(size: (6, 1.5, 0.2))",
        ),
        (
            "table",
            Handle::Resize(Vec3::Z),
            vec3(1.0, 0.0, 0.0),
            "at: (2.5, 0.4, 1), yaw: 90, shape: Box(size: (1, 0.8, 3))",
        ),
        ("mo", Handle::Turn, vec3(-9.0, 0.0, -1.0), r#"script: "mo", yaw: -90)"#),
        ("mo", Handle::Resize(Vec3::Y), vec3(0.0, -0.85, 0.0), r#"script: "mo", eye_height: 0.8"#),
        ("mug", Handle::Move, vec3(0.5, 0.0, 0.0), "at: (0, 0.5, 0.5))"),
        ("mug", Handle::Resize(Vec3::X), vec3(0.0, 0.0, -0.1), "at: (0, 0.6, 0), shape: Ball(radius: 0.25))"),
        ("cat", Handle::RoutePoint(1), vec3(1.0, 0.0, 0.0), "points: [(0, 0.2, 3), (1, 0.2, 2)]"),
    ];
    for (name, handle, by, expected) in cases {
        let mut desk = Desk::inn();
        desk.drag(name, handle, by);
        assert!(desk.line_of(name).contains(expected), "{handle:?}: {}", desk.line_of(name));
        assert_eq!(INN.lines().zip(desk.text().lines()).filter(|(old, new)| old != new).count(), 1);
    }
}

#[test]
fn an_agent_that_is_dragged_off_a_table_comes_down_to_the_floor() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Character, None, vec3(2.7, 0.8, 1.2));
    desk.drag("character", Handle::Move, vec3(0.0, 0.0, 2.0));
    assert_eq!(desk.line_of("character"), r#"(name: "character", at: (2.7, 0, 3.2)),"#);
}

#[test]
fn an_agent_that_is_dragged_off_its_seat_stands_up() {
    let mut desk = Desk::inn();
    desk.drag("al", Handle::Move, vec3(0.0, 0.0, -2.0));
    let al = desk.frame().agent("al").unwrap().clone();
    assert!(
        !desk.text().contains("sitting_on") && al.seat.is_none() && (al.pose.position.z + 1.0).abs() < 0.4,
        "{al:?}"
    );
}

#[test]
fn a_moved_thing_takes_its_children_and_sitters_along_at_once_and_leaves_what_the_file_puts_on_it() {
    let mut desk = Desk::inn();
    desk.add(&Prefab::Target, None, vec3(2.7, 0.8, 1.2));
    desk.session.set_field(Some(&"target".into()), "item", Some("true"));
    desk.session.step(&desk.camera);
    let places =
        |desk: &mut Desk| ["mug", "al", "target"].map(|name| (10.0 * desk.thing(name).position.x).round());
    let [mug, al, target] = places(&mut desk);
    for name in ["table", "stool"] {
        desk.drag(name, Handle::Move, vec3(0.3, 0.0, 0.0));
    }
    assert_eq!(places(&mut desk), [mug + 3.0, al + 3.0, target]);
    desk.session.step(&desk.camera);
    assert_eq!(places(&mut desk), [mug + 3.0, al + 3.0, target]);
}

#[test]
fn a_dragged_thing_keeps_its_height_above_hills() {
    let scene = r#"(ground: Hills(height: 9), camera: (at: (0, 30, 9), look_at: (0, 0, 0)), targets: [
        (name: "a", at: (0, 0.15, 0), on_ground: true), (name: "b", at: (-5, 9, -6))])"#;
    let mut desk = Desk::with([(PATH, scene.as_bytes())], "inn");
    let frame = desk.frame();
    desk.session.put_down(&desk.session.entry("b").unwrap(), &frame);
    for name in ["a", "b"] {
        let before = desk.thing(name).position;
        desk.drag(name, Handle::Move, vec3(7.0, 0.0, 3.0));
        let after = desk.thing(name).position;
        assert!(
            (after.y - frame.ground.height_at(after) - 0.15).abs() < 2e-3
                && (after.y - before.y).abs() > 0.05,
            "{before} {after}"
        );
    }
    assert!(desk.text().contains("at: (7, 0.15, 3), on_ground: true"), "{}", desk.text());
}

#[test]
fn a_thing_that_is_carried_off_while_it_is_resized_keeps_its_place_on_its_parent() {
    let mut desk = Desk::inn();
    let (frame, entry) = (desk.frame(), desk.session.entry("mug").unwrap());
    let start = Placement::of(&entry, &frame).unwrap();
    let mut grip = Grip::new("mug".into(), Handle::Resize(Vec3::X), start.clone(), start.position);
    grip.follow(desk.ray_to(start.position - 0.1 * Vec3::Z), false, Snap::GRID, &frame);
    desk.drag("table", Handle::Move, Vec3::X);
    let frame = desk.frame();
    desk.session.let_go(&grip, &frame);
    assert!(desk.line_of("mug").contains("at: (0, 0.6, 0), shape: Ball(radius: 0.25)"), "{}", desk.text());
}

#[test]
fn the_handles_of_a_thing_that_varies_are_where_it_is() {
    let mut desk =
        Desk::with([(PATH, &br#"(markers: [(name: "spot", at: (Between(-9, 9), 0, 0))])"#[..])], "inn");
    assert_eq!(desk.handles("spot")[0], (Handle::Move, desk.thing("spot").position));
}

#[test]
fn a_drag_with_shift_lifts_a_thing_straight_up() {
    let mut desk = Desk::inn();
    let (frame, entry) = (desk.frame(), desk.session.entry("stool").unwrap());
    let start = Placement::of(&entry, &frame).unwrap();
    let mut grip = Grip::new("stool".into(), Handle::Move, start.clone(), start.position);
    grip.follow(desk.ray_to(start.position + vec3(0.1, 1.0, 0.0)), true, Snap::GRID, &frame);
    desk.session.let_go(&grip, &frame);
    assert!(desk.line_of("stool").contains("at: (-2, 1.2, 1)"), "{}", desk.text());
}
