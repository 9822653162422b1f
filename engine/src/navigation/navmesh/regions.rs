//! Divides the walkable spans of a heightfield into regions that can each be triangulated in two dimensions.
//!
//! A region is connected, never lies above itself, and is nearly a plane. It may have holes. Recast's watershed
//! regions promise none of this, which is why they are not used.

use glam::{DMat3, DVec3, IVec2};
use rerecast::CompactHeightfield;

use super::tile::{RegionId, TILE_CELLS};

/// The edge, in cells, of the smallest square block. No region leaves its block, and an uneven block is quartered.
const MIN_BLOCK: i32 = 4;
/// How far, in cell heights, a span may lie from its region's plane. The limit keeps a triangle's height exact enough
/// to tell the storey.
const MAX_UNEVENNESS: f64 = 3.0;

/// The step to the next column in each of Recast's four directions.
pub(super) const DIRECTIONS: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// The region of every walkable span in the margin round the tile.
const MARGIN: RegionId = RegionId(u32::MAX);

/// One walkable surface in one column of the heightfield.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) column: IVec2,
    pub(super) index: usize,
}

impl Span {
    /// Returns the walkable span that can be stepped on from this span, in one of the four [`DIRECTIONS`].
    pub(super) fn neighbour(self, direction: usize, field: &CompactHeightfield) -> Option<Self> {
        let layer = field.spans[self.index].con(direction as u8)?;
        let column = self.column + DIRECTIONS[direction];
        let index = field.cell_at(column.x as u16, column.y as u16).index() as usize + usize::from(layer);
        field.areas[index].is_walkable().then_some(Self { column, index })
    }
}

#[derive(Clone, Copy)]
struct Block {
    min: IVec2,
    size: i32,
}

impl Block {
    fn contains(self, column: IVec2) -> bool {
        column.cmpge(self.min).all() && column.cmplt(self.min + self.size).all()
    }

    fn quarters(self) -> [Self; 4] {
        let size = self.size / 2;
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| Self { min: self.min + corner * size, size })
    }
}

/// Returns the walkable spans in the columns from `min` up to but not including `max`.
fn spans_between(min: IVec2, max: IVec2, field: &CompactHeightfield) -> impl Iterator<Item = Span> {
    let max = max.min(IVec2::new(field.width.into(), field.height.into()));
    let columns = (min.y..max.y).flat_map(move |z| (min.x..max.x).map(move |x| IVec2::new(x, z)));
    let spans = columns.flat_map(|column| {
        field.cell_at(column.x as u16, column.y as u16).index_range().map(move |index| Span { column, index })
    });
    spans.filter(|span| field.areas[span.index].is_walkable())
}

pub(super) struct Regions {
    /// The region of each span, by the span's index. A span that is not walkable has `None`.
    pub(super) of_span: Vec<Option<RegionId>>,
    /// The number of spans in each region.
    pub(super) sizes: Vec<usize>,
    /// The tile's first column.
    min: IVec2,
}

impl Regions {
    /// Divides the tile whose first column is `min`.
    pub(super) fn of(field: &CompactHeightfield, min: IVec2) -> Self {
        let mut regions = Self { of_span: vec![None; field.spans.len()], sizes: Vec::new(), min };
        let tile = Block { min, size: TILE_CELLS };
        regions.divide(tile, field);
        for span in
            spans_between(min - 1, min + TILE_CELLS + 1, field).filter(|span| !tile.contains(span.column))
        {
            regions.of_span[span.index] = Some(MARGIN);
        }
        regions
    }

    /// Returns the walkable spans of the tile.
    pub(super) fn spans<'a>(&self, field: &'a CompactHeightfield) -> impl Iterator<Item = Span> + use<'a> {
        spans_between(self.min, self.min + TILE_CELLS, field)
    }

    fn divide(&mut self, block: Block, field: &CompactHeightfield) {
        let mut uneven = Vec::new();
        for seed in spans_between(block.min, block.min + block.size, field) {
            if self.of_span[seed.index].is_some() {
                continue;
            }
            let spans = self.flood_fill(seed, block, field);
            if block.size == MIN_BLOCK || is_nearly_a_plane(&spans, field) {
                self.sizes.push(spans.len());
            } else {
                uneven.extend(spans);
            }
        }
        if !uneven.is_empty() {
            for span in uneven {
                self.of_span[span.index] = None;
            }
            for quarter in block.quarters() {
                self.divide(quarter, field);
            }
        }
    }

    /// Assigns to a new region all the free spans that are connected to `seed` inside its block and on one storey.
    /// Returns those spans.
    fn flood_fill(&mut self, seed: Span, block: Block, field: &CompactHeightfield) -> Vec<Span> {
        let region = Some(RegionId(self.sizes.len() as u32));
        // The region's height in each column of the block, with a margin of one column all round.
        let width = block.size + 2;
        let mut heights: Vec<Option<u16>> = vec![None; (width * width) as usize];
        let slot = |column: IVec2| (column - block.min + 1).dot(IVec2::new(1, width)) as usize;
        heights[slot(seed.column)] = Some(field.spans[seed.index].y);
        self.of_span[seed.index] = region;
        let mut spans = vec![seed];
        let mut visited = 0;
        while let Some(&span) = spans.get(visited) {
            visited += 1;
            for next in (0..4).filter_map(|direction| span.neighbour(direction, field)) {
                if !block.contains(next.column) || self.of_span[next.index].is_some() {
                    continue;
                }
                // A spiral stair comes round to columns that the region already has, one storey higher.
                let height = field.spans[next.index].y;
                let meets_another_storey = (-1..=1).any(|z| {
                    let row = &heights[slot(next.column + IVec2::new(-1, z))..][..3];
                    row.iter().flatten().any(|other| other.abs_diff(height) > 2 * field.walkable_climb)
                });
                if !meets_another_storey {
                    heights[slot(next.column)] = Some(height);
                    self.of_span[next.index] = region;
                    spans.push(next);
                }
            }
        }
        spans
    }
}

/// Returns whether all the spans lie close to the plane that fits them best, by least squares.
fn is_nearly_a_plane(spans: &[Span], field: &CompactHeightfield) -> bool {
    let samples = spans.iter().map(|span| {
        ((span.column - spans[0].column).as_dvec2().extend(1.0), f64::from(field.spans[span.index].y))
    });
    // The small diagonal keeps the equations solvable for a single row of spans.
    let mut moments = DMat3::from_diagonal(DVec3::new(1e-3, 1e-3, 0.0));
    let mut sums = DVec3::ZERO;
    for (at, height) in samples.clone() {
        moments += DMat3::from_cols(at * at.x, at * at.y, at);
        sums += at * height;
    }
    let plane = moments.inverse() * sums;
    samples.into_iter().all(|(at, height)| (plane.dot(at) - height).abs() <= MAX_UNEVENNESS)
}
