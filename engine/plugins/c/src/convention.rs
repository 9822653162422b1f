//! The game's axes and units.

use lookalive_engine::{Convention, Handedness, UpAxis};

use crate::enums::{LaPreset, LaStatus};
use crate::math::LaVec3;
use crate::pointers::{size_field, sized, sized_output};
use crate::status::{Fallible, chosen, fail, guarded};

/// A game's axes and units. Every position, length and rotation that crosses the interface is converted.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaConvention {
    /// `sizeof(LaConvention)`.
    pub size: u32,
    /// Whether the axes are left-handed.
    pub is_left_handed: bool,
    /// Whether Z points up. If not, Y does.
    pub is_z_up: bool,
    /// The level unit vector that a thing with no rotation faces.
    pub forward: LaVec3,
    /// The metres in one of the game's units of length.
    pub metres_per_unit: f32,
}

/// Gives the convention of a well-known engine. `preset` is a `LaPreset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_convention_preset(preset: u32, convention: *mut LaConvention) -> LaStatus {
    guarded(|| {
        let presets = [
            (LaPreset::Gltf as u32, Convention::default()),
            (LaPreset::Unity as u32, Convention::unity()),
            (LaPreset::Unreal as u32, Convention::unreal()),
            (LaPreset::Godot as u32, Convention::godot()),
            (LaPreset::Bevy as u32, Convention::bevy()),
        ];
        let preset = chosen("a LaPreset", preset, &presets)?;
        sized_output("convention", convention)?.write(LaConvention {
            size: size_field::<LaConvention>(),
            is_left_handed: preset.handedness() == Handedness::Left,
            is_z_up: preset.up() == UpAxis::Z,
            forward: preset.forward().into(),
            metres_per_unit: preset.metres_per_unit(),
        });
        Ok(())
    })
}

pub(crate) unsafe fn convention_of(pointer: *const LaConvention) -> Fallible<Convention> {
    if pointer.is_null() {
        return Ok(Convention::default());
    }
    let given = sized("convention", pointer)?;
    let handedness = if given.is_left_handed { Handedness::Left } else { Handedness::Right };
    let up = if given.is_z_up { UpAxis::Z } else { UpAxis::Y };
    Convention::new(handedness, up, given.forward.into(), given.metres_per_unit).map_or_else(
        || fail(LaStatus::OutOfRange, "`forward` must be a level unit vector, and `metres_per_unit` above 0"),
        Ok,
    )
}
