//! The plugin in a real Bevy app, without a renderer. `real_data` reads the characters in `LOOKALIVE_TEST_DATA`.

#[path = "../../examples/avian.rs"]
#[expect(dead_code, reason = "the tests use only the example's sight")]
mod avian;
mod game;
mod real_data;
mod without_models;
