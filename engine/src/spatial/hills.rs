//! Generates rolling ground from a few settings.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use rand::RngExt;

use super::{Extent, Level};
use crate::base::{Purpose, stream};
use crate::config::{Count, FieldVisitor, Number, Optional, Settings};

/// Each sine wave's fraction of `height`, and its length as a fraction of `wavelength`.
const WAVES: [(f32, f32); 3] = [(0.5, 1.0), (0.35, 0.73), (0.15, 0.41)];
const CELLS_PER_WAVELENGTH: f32 = 24.0;
const MAX_CELLS_ACROSS: f32 = 400.0;
/// The most metres along a cell, for hills so large that `MAX_CELLS_ACROSS` would lose their shape.
const LARGEST_CELL: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Hills {
    size: Vec2,
    height: f32,
    wavelength: f32,
    floor: Option<f32>,
    seed: u64,
}

impl Default for Hills {
    fn default() -> Self {
        Self { size: Vec2::splat(60.0), height: 3.0, wavelength: 25.0, floor: None, seed: 0 }
    }
}

impl Settings for Hills {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "size",
            &mut self.size,
            Extent(Number::between(2.0, 4000.0)),
            "The ground's size in metres along X and Z, centred on the origin.",
        );
        visitor.field(
            "height",
            &mut self.height,
            Number::between(0.0, 200.0),
            "The most metres that a hilltop lies above a hollow. y = 0 is midway.",
        );
        visitor.field(
            "wavelength",
            &mut self.wavelength,
            Number::between(2.0, 1000.0),
            "The rough distance in metres from one hilltop to the next.",
        );
        visitor.field(
            "floor",
            &mut self.floor,
            Optional(Number::between(-100.0, 100.0)),
            "The y up to which hollows are filled, so that flat ground lies between the hills.",
        );
        visitor.field(
            "seed",
            &mut self.seed,
            Count(0..=u64::MAX),
            "The seed for the landscape. The scene's seed does not affect the hills.",
        );
    }
}

impl Hills {
    pub(crate) fn level(&self) -> Option<Level> {
        let mut random = stream(self.seed, "", Purpose::Hills);
        let waves = WAVES.map(|(share, length)| {
            let direction = Vec2::from_angle(random.random_range(0.0..TAU));
            (
                share * self.height / 2.0,
                direction * TAU / (length * self.wavelength),
                random.random_range(0.0..TAU),
            )
        });
        let cells = (self.size * CELLS_PER_WAVELENGTH / self.wavelength)
            .ceil()
            .min((self.size / LARGEST_CELL).max(Vec2::splat(MAX_CELLS_ACROSS)));
        let (columns, rows) = (cells.x as u32, cells.y as u32);
        let vertices = (0..=rows)
            .flat_map(|row| (0..=columns).map(move |column| Vec2::new(column as f32, row as f32)))
            .map(|cell| {
                let at = (cell / cells - 0.5) * self.size;
                let y: f32 =
                    waves.iter().map(|(height, wave, phase)| height * (wave.dot(at) + phase).sin()).sum();
                Vec3::new(at.x, y.max(self.floor.unwrap_or(y)), at.y)
            });
        let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
        let triangles = corners.flat_map(|near| {
            let far = near + columns + 1;
            [[near, far, near + 1], [near + 1, far, far + 1]]
        });
        Level::new(vertices.collect(), triangles.collect())
    }
}
