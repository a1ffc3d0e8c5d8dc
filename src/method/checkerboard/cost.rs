//! A model of a unit's time. It steadies projections, and gives no subtotal its meaning.

use super::terms::Shape;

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
/// The work that a family shares is about that of this many members.
const SHARED_MEMBERS: usize = 3;

/// A cut's cell costs so much more than a tile's: it has a wider shape, and fewer tails to share a head.
const WIDE_CELL: f64 = 1.5;
/// Finding a term's cells, and multiplying them for each member.
const TERM_SECONDS: f64 = 2e-9;
const MEMBER_SECONDS: f64 = 2e-10;

/// It takes the number of a colour's queens in each quarter.
fn cell_seconds(size: f64, queens: f64) -> f64 {
    let exponent = (size - 24.0) * GROWTH_BY_SIZE.ln()
        + (queens.min(CROWDED * size) - size / 4.0) * GROWTH_BY_QUEEN.ln();
    OVERHEAD_SECONDS + TYPICAL_CELL_SECONDS * exponent.exp()
}

/// The seconds on a fast core.
pub(crate) fn tile_cost(size: usize, shape: Shape) -> f64 {
    let size = size as f64;
    let colour = |queens: f64, lane_rows: usize, members: usize| {
        cell_seconds(size, queens) * (lane_rows * (members + SHARED_MEMBERS)) as f64
    };
    let light_queens = shape.odd_queens as f64 + size % 2.0 / 2.0;
    let light = colour(light_queens, shape.even_rows, shape.odd_rows);
    let dark = colour(size / 2.0 - light_queens, shape.odd_rows, shape.even_rows);
    (light + dark) * (shape.even_columns * shape.counted_odd_columns) as f64
}

/// The mean seconds on a fast core, for a cut that follows another of its walk.
pub(crate) fn cut_cost(size: usize, shape: Shape) -> f64 {
    let (size, members) = (size as f64, shape.odd_rows as f64);
    let colour = |queens: f64| {
        // The colour has this share of the lines, so as often the first row, and the first column.
        let share = 2.0 * queens / size;
        WIDE_CELL
            * cell_seconds(size, queens)
            * share
            * share
            * (members + 2.0 * SHARED_MEMBERS as f64)
    };
    let light_queens = shape.odd_queens as f64;
    let product = TERM_SECONDS + members * MEMBER_SECONDS;
    (colour(light_queens) + colour(size / 2.0 - light_queens) + product)
        * (shape.even_columns * shape.odd_columns) as f64
}
