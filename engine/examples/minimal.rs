//! The least that a game does: it moves a character, and reads back where the character looks. This example needs no
//! cargo feature.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Options, Project, Spec, Stage};

const FRAME: f32 = 1.0 / 144.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `Project::open(folder)` reads the same files from disk, and `stage.watch(..)` then reloads them.
    let keen = "Personality(pick: Ranked(highest: 1))";
    let project = Project::from_files([("configs/personalities/keen.ron", keen)]);
    let mut stage = Stage::empty(project, Options::default());
    let hero = stage.add_agent(Spec::named("hero").personality("keen"))?;
    let lamp = stage.add_target(Spec::named("lamp").at(vec3(2.0, 2.0, 8.0)).importance(8.0))?;

    let mut position = Vec3::ZERO;
    for _ in 0..288 {
        position.z += 1.4 * FRAME;
        stage.simulation_mut().set_position(hero, position)?;
        stage.advance(FRAME)?;
    }

    let gaze = stage.simulation().gaze(hero)?;
    println!(
        "The hero looks at {:?}, why: {}. Its face points along {:.2}.",
        gaze.point,
        gaze.why.name(),
        gaze.head * Vec3::Z
    );
    assert_eq!(gaze.target, Some(lamp));
    Ok(())
}
