//! Measures how far a character's soles are from the ground, without the engine's own queries.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Figure, Ground};

use super::{Play, Setup};

/// A plane that rises by 20 degrees towards +Z.
const SLOPE: &str = "v -9 -3.276 -9\nv -9 3.276 9\nv 9 3.276 9\nv 9 -3.276 -9\nf 1 2 3\nf 1 3 4\n";

pub fn on_a_slope(character: &[u8]) -> Play {
    on_level(SLOPE.as_bytes(), character)
}

/// `ada` has the character in this file, or the built-in one if the file is empty.
pub fn on_level(level: &[u8], character: &[u8]) -> Play {
    let field = if character.is_empty() { "" } else { r#"character: "file""# };
    let scene =
        format!(r#"ground: Mesh(path: "level.obj"), agents: [(name: "ada", eye_height: 1.6, {field})]"#);
    Setup::scene(&scene).file("level.obj", level).file("file", character).hz(30).start()
}

pub fn ankles(figure: &Figure) -> Vec<Vec3> {
    let is_foot = |name: &str| {
        ["left_foot", "right_foot", "leftfoot", "rightfoot", "foot.l", "foot.r"]
            .contains(&&*name.to_lowercase())
    };
    let ankles: Vec<_> =
        figure.nodes().filter(|node| is_foot(node.0)).map(|node| node.2.w_axis.truncate()).collect();
    assert_eq!(ankles.len(), 2);
    ankles
}

/// Returns each of `ada`'s ankles, with the metres from that foot's lowest vertex down to the ground. A foot that is
/// sunk into the ground has a negative gap. A toe that pokes less than 3 cm into a riser is not sunk.
pub fn sole_gaps(play: &Play) -> [(Vec3, f32); 2] {
    let simulation = play.stage.simulation();
    let Ground::Mesh(level) = simulation.ground() else { panic!("no level") };
    let (figure, feet) = (simulation.figure(play.id("ada")).unwrap(), play.position("ada"));
    let triangles =
        level.triangles().iter().map(|corners| corners.map(|corner| level.vertices()[corner as usize]));
    let near: Vec<_> = triangles
        .filter(|&[a, b, c]| feet.clamp(a.min(b).min(c), a.max(b).max(c)).distance(feet) < 1.0)
        .collect();
    let floor = |at: Vec3| {
        let heights = near.iter().filter_map(|triangle| super::height_in(*triangle, at));
        heights.filter(|&y| y < feet.y + 0.6).fold(f32::MIN, f32::max)
    };
    let gap = |vertex: Vec3| match vertex.y - floor(vertex) {
        above @ 0.0.. => above,
        _ => [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z]
            .map(|way| vertex.y - floor(vertex + 0.03 * way))
            .into_iter()
            .fold(f32::MIN, f32::max)
            .min(0.0),
    };
    let vertices: Vec<Vec3> =
        (0..figure.model().surfaces().len()).flat_map(|it| figure.vertices(it).0).collect();
    let ankles = ankles(&figure);
    [0, 1].map(|side| {
        let [own, other] = [ankles[side], ankles[1 - side]];
        let is_sole = |it: &&Vec3| it.distance(own) < it.distance(other).min(0.3) && it.y < own.y + 0.04;
        (own, vertices.iter().filter(is_sole).map(|&vertex| gap(vertex)).fold(f32::MAX, f32::min))
    })
}

/// Returns the largest gap, in metres, of either foot while `ada` stands at each place and faces four ways.
pub fn worst_standing_gap(play: &mut Play, places: &[Vec3]) -> f32 {
    let mut worst = 0.0_f32;
    for (&place, yaw) in places.iter().flat_map(|place| [0.0, 90.0, 200.0, 315.0].map(|yaw| (place, yaw))) {
        let ada = play.id("ada");
        play.simulation().teleport(ada, place, yaw).unwrap();
        play.run(0.2);
        worst = sole_gaps(play).iter().fold(worst, |worst, foot| worst.max(foot.1.abs()));
    }
    worst
}

/// Returns the sorted gaps, in metres, of the foot that is nearer to the ground, in each tick of a walk.
pub fn walking_gaps(play: &mut Play, from: Vec3, to: Vec3) -> Vec<f32> {
    let ada = play.id("ada");
    play.simulation().set_position(ada, from).unwrap();
    let task = play.simulation().queue(ada, lookalive_engine::Action::WalkTo(to.into())).unwrap();
    let mut gaps = Vec::new();
    while !task.is_done() {
        play.run(0.1);
        let [left, right] = sole_gaps(play);
        gaps.push(left.1.abs().min(right.1.abs()));
    }
    gaps.sort_by(f32::total_cmp);
    gaps
}
