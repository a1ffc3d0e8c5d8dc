//! A model of a tile's time. It steadies projections, and gives no subtotal its meaning.

use super::layout::Shape;

/// A fast core's time for a cell whose colour has a quarter of n = 24 queens in each quarter.
const TYPICAL_CELL_SECONDS: f64 = 6e-9;
/// What that grows by with each step of n.
const GROWTH_BY_SIZE: f64 = 1.62;
/// What a cell's time grows by with one more queen in each quarter.
const GROWTH_BY_QUEEN: f64 = 3.2;
/// The share of n in a quarter beyond which placements die out as fast as they multiply.
const CROWDED: f64 = 0.3;
/// Reading, multiplying and clearing a cell.
const OVERHEAD_SECONDS: f64 = 3e-10;
/// The work that a family shares is about that of so many members.
const SHARED_MEMBERS: usize = 3;

/// The seconds on a fast core.
pub(crate) fn cost(size: usize, shape: Shape) -> f64 {
    let size = size as f64;
    let colour = |queens: f64, lane_rows: usize, members: usize| {
        let exponent = (size - 24.0) * GROWTH_BY_SIZE.ln()
            + (queens.min(CROWDED * size) - size / 4.0) * GROWTH_BY_QUEEN.ln();
        let cell = OVERHEAD_SECONDS + TYPICAL_CELL_SECONDS * exponent.exp();
        cell * (lane_rows * (members + SHARED_MEMBERS)) as f64
    };
    let light_queens = shape.odd_queens as f64 + size % 2.0 / 2.0;
    let light = colour(light_queens, shape.even_rows, shape.odd_rows);
    let dark = colour(size / 2.0 - light_queens, shape.odd_rows, shape.even_rows);
    (light + dark) * (shape.even_columns * shape.counted_odd_columns) as f64
}
