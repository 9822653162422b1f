//! A guard, a lamp, and a wall from Avian's physics that slides away. The example needs no window, and prints the guard's looks:
//! `cargo run -p lookalive-bevy --example avian`.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lookalive_bevy::{
    LineOfSight, LookaliveAgent, LookalivePlugin, LookaliveTarget, Looked, SightPlugin, SightRay,
};

/// Answers the agents' rays with Avian's colliders.
#[derive(SystemParam)]
pub struct AvianSight<'w, 's> {
    space: SpatialQuery<'w, 's>,
    parents: Query<'w, 's, &'static ChildOf>,
    sensors: Query<'w, 's, (), With<Sensor>>,
}

impl LineOfSight for AvianSight<'_, '_> {
    fn is_blocked(&self, ray: &SightRay<'_>) -> bool {
        let Ok((direction, length)) = Dir3::new_and_length(ray.to - ray.from) else { return false };
        let blocks = |collider: Entity| {
            let mut owners = [collider].into_iter().chain(self.parents.iter_ancestors(collider));
            !self.sensors.contains(collider)
                && !owners.any(|owner| [ray.viewer, ray.target].contains(&Some(owner)))
        };
        self.space.cast_ray_predicate(ray.from, direction, length, true, &default(), &blocks).is_some()
    }
}

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default()))
        .add_plugins((LookalivePlugin::default(), SightPlugin::<AvianSight>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .set_runner(play_for_ten_seconds)
        .add_systems(Startup, spawn)
        .run()
}

fn play_for_ten_seconds(mut app: App) -> AppExit {
    app.finish();
    app.cleanup();
    while app.world_mut().resource_mut::<lookalive_bevy::Lookalive>().simulation().time() < 10.0 {
        app.update();
    }
    AppExit::Success
}

fn spawn(mut commands: Commands) {
    commands.spawn((Name::new("guard"), LookaliveAgent::default())).observe(print_look);
    commands.spawn((Name::new("lamp"), LookaliveTarget::default(), Transform::from_xyz(0.0, 1.5, 5.0)));
    let wall = (RigidBody::Kinematic, Collider::cuboid(4.0, 4.0, 0.2), LinearVelocity(Vec3::X * 0.5));
    commands.spawn((wall, Transform::from_xyz(0.0, 2.0, 3.0)));
}

fn print_look(look: On<Looked>, names: Query<&Name>, time: Res<Time>) {
    let target = look.target.and_then(|target| names.get(target).ok()).map_or("nothing", Name::as_str);
    println!("{:4.1} s: the guard looks at {target} ({})", time.elapsed_secs(), look.why.name());
}
