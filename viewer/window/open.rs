//! Opens the window, or returns the reason why no window can be opened.

use std::panic;

use kiss3d::window::Window;

const SIZE: (u32, u32) = (1280, 720);

pub fn open() -> Result<Window, String> {
    let uses_display_server = cfg!(all(unix, not(target_os = "macos")));
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if uses_display_server && !["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_set) {
        return Err("there is no display".into());
    }
    // kiss3d reports a dead display or a missing adapter only by panicking.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened =
        panic::catch_unwind(|| pollster::block_on(Window::new_with_size("Lookalive", SIZE.0, SIZE.1)));
    panic::set_hook(usual_hook);
    opened.map_err(|payload| {
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let lacks_adapter = text.is_some_and(|text| text.contains("adapter"));
        if lacks_adapter { "there is no graphics adapter" } else { "the display cannot be opened" }.into()
    })
}
