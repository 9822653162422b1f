//! Keeps the library loaded until the process ends. The threads that watch files end a moment after the stage does, and would
//! crash the game if Godot had unloaded their code by then. On Linux, `build.rs` has the linker see to this.

use std::ffi::c_void;

const PIN: u32 = 1;
const FROM_ADDRESS: u32 = 4;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
}

pub fn pin_library() {
    let mut module = std::ptr::null_mut();
    // SAFETY: With `FROM_ADDRESS` the address is only looked up, and `module` is a place that Windows may write.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, pin_library as *const c_void, &raw mut module) };
}
