//! Sets the cost of a LookaliveAgent beside that of LookAtModifier3D on head and both eyes, in Godot.

#[path = "../tests/support/mod.rs"]
mod support;

fn main() {
    for physics in ["Jolt Physics", "GodotPhysics3D"] {
        let project = support::Project::for_scripts(
            "benchmark",
            &format!("[physics]\n3d/physics_engine=\"{physics}\""),
        );
        println!("With {physics}:\n{}", project.passes("benchmark", "compare"));
    }
}
