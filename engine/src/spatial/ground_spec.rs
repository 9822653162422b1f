//! Reads a scene's `ground` field.

use glam::Vec2;

use super::ground::{Extent, PLANE_SIZE};
use super::hills::Hills;
use crate::base::{FileName, Reference};
use crate::config::{Number, Value, ValueParser};

/// The ground as a scene file describes it, before any mesh is loaded or generated.
#[derive(Clone, Debug)]
pub(crate) enum GroundSpec {
    Plane { size: Vec2 },
    Mesh { path: Reference, scale: f32 },
    Hills(Hills),
    Host,
}

impl Default for GroundSpec {
    fn default() -> Self {
        Self::Plane { size: PLANE_SIZE }
    }
}

pub(crate) struct AnyGround;

impl ValueParser for AnyGround {
    type Value = GroundSpec;

    fn read(&self, value: Value<'_>) -> Option<GroundSpec> {
        let (title, mut fields) = value.variant(&["Plane", "Mesh", "Hills", "Host"])?;
        let ground = match title {
            "Hills" => return Some(GroundSpec::Hills(fields.finish_into(Hills::default()))),
            "Host" => Some(GroundSpec::Host),
            "Mesh" => {
                let path = fields.required("path", FileName);
                let scale =
                    fields.take("scale").map_or(Some(1.0), |scale| Number::between(1e-6, 1e6).read(scale));
                path.zip(scale).map(|(path, scale)| GroundSpec::Mesh { path, scale })
            }
            _ => {
                let size = fields
                    .take("size")
                    .map_or(Some(PLANE_SIZE), |size| Extent(Number::between(1.0, 200_000.0)).read(size));
                size.map(|size| GroundSpec::Plane { size })
            }
        };
        fields.finish();
        ground
    }
}
