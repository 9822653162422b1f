//! Binds `vec3` and its arithmetic.

use glam::Vec3;
use rhai::{Array, Dynamic, Engine, FLOAT, INT};

use crate::script::runtime::convert::{single, widen};
use crate::script::script_error::Fallible;

pub(crate) fn register(engine: &mut Engine) {
    let show = |vector: &mut Vec3| format!("({}, {}, {})", vector.x, vector.y, vector.z);
    engine
        .register_type_with_name::<Vec3>("vec3")
        .register_fn("vec3", |x: Dynamic, y: Dynamic, z: Dynamic| -> Fallible<Vec3> {
            Ok(Vec3::new(single(&x)?, single(&y)?, single(&z)?))
        })
        .register_fn("to_string", show)
        .register_fn("to_debug", show)
        .register_fn("length", |vector: Vec3| widen(vector.length()))
        .register_fn("+", |a: Vec3, b: Vec3| a + b)
        .register_fn("-", |a: Vec3, b: Vec3| a - b)
        .register_fn("-", |vector: Vec3| -vector)
        .register_fn("*", |vector: Vec3, factor: FLOAT| vector * factor as f32)
        .register_fn("*", |vector: Vec3, factor: INT| vector * factor as f32)
        .register_fn("*", |factor: FLOAT, vector: Vec3| vector * factor as f32)
        .register_fn("*", |factor: INT, vector: Vec3| vector * factor as f32)
        .register_fn("/", |vector: Vec3, divisor: FLOAT| vector / divisor as f32)
        .register_fn("/", |vector: Vec3, divisor: INT| vector / divisor as f32)
        .register_fn("==", |a: Vec3, b: Vec3| a == b)
        .register_fn("!=", |a: Vec3, b: Vec3| a != b);
    for (operator, equal) in [("==", true), ("!=", false)] {
        let is_same = |vector: Vec3, list: Array| {
            list.iter().map(|part| single(part).ok()).eq(vector.to_array().map(Some))
        };
        engine.register_fn(operator, move |vector: Vec3, list: Array| is_same(vector, list) == equal);
        engine.register_fn(operator, move |list: Array, vector: Vec3| is_same(vector, list) == equal);
    }
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        engine.register_get(name, move |vector: &mut Vec3| widen(vector[axis]));
        engine.register_set(name, move |vector: &mut Vec3, value: Dynamic| -> Fallible<()> {
            vector[axis] = single(&value)?;
            Ok(())
        });
    }
}
