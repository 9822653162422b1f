//! Sensors, moods and plans.

mod plan_mistakes;
mod plans;
mod resolver;
mod sensors;
