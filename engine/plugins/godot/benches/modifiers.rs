//! Sets the cost of a LookaliveAgent beside that of LookAtModifier3D on head and both eyes, in Godot.

#[path = "../tests/support/mod.rs"]
mod support;

fn main() {
    print!("{}", support::Project::for_scripts("benchmark", "").passes("benchmark", "compare"));
}
