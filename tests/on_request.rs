//! The tests that need a display, a browser, other people's files or many minutes.
//!
//! A plain `cargo test` leaves them out. Choose them by module, as in `cargo test --test on_request soak::`.

mod archives;
mod browser;
mod real_data;
mod soak;
#[allow(dead_code, unused_imports, reason = "most helpers serve the tests in main.rs")]
mod support;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
