//! The shapes that things can have.

use glam::Vec3;
use parry3d::shape as parry;
use serde::{Deserialize, Serialize};

use crate::config::{Fields, Number, Value, ValueParser, Vector};

const METRES: Number = Number::between(0.001, 10_000.0);

/// A thing's shape, centred on the thing and measured in metres. Capsules and cylinders stand upright.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere.
    Ball {
        /// The sphere's radius, in metres.
        radius: f32,
    },
    /// A box.
    Box {
        /// The box's full width, height and depth, in metres.
        size: Vec3,
    },
    /// A cylinder with flat ends.
    Cylinder {
        /// The cylinder's radius, in metres.
        radius: f32,
        /// The cylinder's height from end to end, in metres.
        height: f32,
    },
    /// A cylinder with round ends.
    Capsule {
        /// The capsule's radius, in metres.
        radius: f32,
        /// The capsule's height from tip to tip, in metres.
        height: f32,
    },
}

impl Shape {
    /// The shape of a target that is given no shape.
    pub(crate) const AUTOMATIC: Self = Self::Ball { radius: 0.15 };

    /// Returns the width, height and depth of the shape's bounding box, in metres.
    pub fn size(self) -> Vec3 {
        match self {
            Self::Ball { radius } => Vec3::splat(2.0 * radius),
            Self::Box { size } => size,
            Self::Cylinder { radius, height } | Self::Capsule { radius, height } => {
                Vec3::new(2.0 * radius, height, 2.0 * radius)
            }
        }
    }

    /// Returns the distance in metres from the shape's centre to a corner of its bounding box.
    #[cfg(feature = "physics")]
    pub(crate) fn bounding_radius(self) -> f32 {
        self.size().length() / 2.0
    }

    #[cfg(feature = "physics")]
    pub(crate) fn shared(self) -> parry::SharedShape {
        self.with_parry_shape(|shape| parry::SharedShape(shape.clone_dyn().into()))
    }

    /// Returns the vertices and triangles of the shape's surface. Round shapes are faceted.
    pub(crate) fn triangles(self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        const FACETS: u32 = 16;
        match self {
            Self::Ball { radius } => parry::Ball::new(radius).to_trimesh(FACETS, FACETS / 2),
            Self::Box { size } => parry::Cuboid::new(size / 2.0).to_trimesh(),
            Self::Cylinder { radius, height } => {
                parry::Cylinder::new(height / 2.0, radius).to_trimesh(FACETS)
            }
            Self::Capsule { radius, height } => {
                parry::Capsule::new_y(height / 2.0 - radius, radius).to_trimesh(FACETS, FACETS / 2)
            }
        }
    }

    /// Calls `query` with parry's form of the shape. That form is built on the stack, so that no thing needs an
    /// allocation.
    pub(crate) fn with_parry_shape<R>(self, query: impl FnOnce(&dyn parry::Shape) -> R) -> R {
        match self {
            Self::Ball { radius } => query(&parry::Ball::new(radius)),
            Self::Box { size } => query(&parry::Cuboid::new(size / 2.0)),
            Self::Cylinder { radius, height } => query(&parry::Cylinder::new(height / 2.0, radius)),
            Self::Capsule { radius, height } => query(&parry::Capsule::new_y(height / 2.0 - radius, radius)),
        }
    }
}

const SHORT_CAPSULE: &str = "this capsule is shorter than its two round ends";

impl Shape {
    /// Returns the shape, or an error if it has measures that a scene file may not have.
    pub(crate) fn checked(self) -> Result<Self, String> {
        let measures = match self {
            Self::Ball { radius } => [radius; 3],
            Self::Box { size } => size.to_array(),
            Self::Capsule { radius, height } if height < 2.0 * radius => return Err(SHORT_CAPSULE.into()),
            Self::Cylinder { radius, height } | Self::Capsule { radius, height } => [radius, height, radius],
        };
        match measures.into_iter().find(|&metres| !METRES.contains(metres)) {
            Some(metres) => Err(format!("a shape's measures must be from {METRES}, not {metres}")),
            None => Ok(self),
        }
    }
}

pub(crate) struct AnyShape;

impl ValueParser for AnyShape {
    type Value = Shape;

    fn read(&self, value: Value<'_>) -> Option<Shape> {
        if value.has_unnamed_values() {
            let help = "write `Ball(radius: 1)`, `Box(size: (1, 2, 3))` or `Cylinder(radius: 1, height: 2)`";
            return value.refuse("a shape's measures need their names", help);
        }
        let (title, mut fields) = value.variant(&["Ball", "Box", "Cylinder", "Capsule"])?;
        let shape = read_measures(title, &mut fields);
        fields.finish();
        shape
    }
}

fn read_measures(title: &str, fields: &mut Fields<'_>) -> Option<Shape> {
    match title {
        "Ball" => fields
            .take("radius")
            .map_or(Some(Shape::AUTOMATIC), |radius| Some(Shape::Ball { radius: METRES.read(radius)? })),
        "Box" => Some(Shape::Box { size: fields.required("size", Vector(METRES))? }),
        _ => {
            let [radius, height] = ["radius", "height"].map(|name| METRES.read(fields.require(name)?));
            let radius = radius?;
            let height = height?;
            if title == "Cylinder" {
                Some(Shape::Cylinder { radius, height })
            } else if height < 2.0 * radius {
                let help = "make `height` at least twice `radius`";
                fields.whole().refuse(SHORT_CAPSULE, help)
            } else {
                Some(Shape::Capsule { radius, height })
            }
        }
    }
}
