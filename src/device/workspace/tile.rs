//! Counting a tile: fill each colour's cells for every set of its lanes' rows, and multiply them.

use super::Workspace;
use super::fill::Fill;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::device::failure::Failure;
use crate::device::kernels::{self, Kernel, SLICES};
use crate::device::tables::Part;
use crate::method::WeightedColumns;
use crate::method::checkerboard::Tile;
use crate::method::checkerboard::colours::Rows;
use crate::search::CancelToken;

/// The light columns of a tile's terms.
#[derive(Default)]
struct Terms {
    evens: Vec<u32>,
    /// Only those that have a weight.
    odds: Vec<u32>,
    /// For each of the `evens`, where its weight for each of the `odds` starts.
    weight_rows: Vec<u32>,
    weights: Vec<u32>,
}

impl Terms {
    fn new(tile: &Tile, size: usize) -> Self {
        let (groups, window) = (WeightedColumns::of(tile), tile.weights.window());
        let cores = Vec::from_iter(bits::subsets(window));
        let (mut terms, mut places) = (Self::default(), Vec::new());
        for odd in bits::combinations(bits::lowest(size) & ODD, tile.odd_queens) {
            let place = cores.partition_point(|&core| core < odd & window);
            if groups.iter().any(|group| group.weights[place] > 0) {
                terms.odds.push(odd);
                places.push(place);
            }
        }
        for WeightedColumns { sets, weights } in groups {
            terms.evens.extend(sets);
            terms.weight_rows.resize(terms.evens.len(), terms.weights.len() as u32);
            terms.weights.extend(places.iter().map(|&place| u32::from(weights[place])));
        }
        terms
    }
}

impl Workspace {
    pub(crate) fn count_tile(
        &mut self,
        board: &Board,
        tile: &Tile,
        stop: &CancelToken,
    ) -> Result<u128, Failure> {
        let (size, Terms { evens, odds, weight_rows, weights }) =
            (board.size(), Terms::new(tile, board.size()));
        if weights.is_empty() {
            return Ok(0);
        }
        self.forget_all();
        let others = |sets: &[u32], parity: u32| {
            Vec::from_iter(sets.iter().map(|set| bits::lowest(size) & parity & !set))
        };
        self.colours[0].set(&mut self.queue, (&evens, evens.len()), (odds.clone(), 0))?;
        self.colours[1].set(
            &mut self.queue,
            (&others(&evens, EVEN), evens.len()),
            (others(&odds, ODD), 0),
        )?;
        self.queue.upload(&mut self.terms[0], &weight_rows)?;
        self.queue.upload(&mut self.terms[1], &weights)?;
        let (even_rows, odd_rows) = (tile.even_rows.len(), tile.odd_rows.len());
        let per_colour = self.colours[0].cells() * even_rows * odd_rows;
        self.reserve_cells(2 * per_colour)?;
        self.queue.zero(&mut self.cells, 0, 2 * per_colour)?;

        // A dark queen in an even column is on an odd row.
        let lane_rows = [tile.even_rows.clone(), others(&tile.odd_rows, ODD)];
        let parts = [tile.odd_rows.clone(), others(&tile.even_rows, EVEN)].map(|family| {
            let members = (0..family.len()).collect();
            Part::all(&Rows { lanes: 0, family }, members, size)
        });
        let mut fills = Vec::new();
        for (colour, stride) in [odd_rows, even_rows].into_iter().enumerate() {
            let (columns, parts) = (&self.colours[colour], &parts[colour]);
            fills.extend(lane_rows[colour].iter().enumerate().map(|(place, &lane_rows)| {
                let first_value = colour * per_colour + place * columns.cells() * stride;
                Fill { columns, lane_rows, parts, first_value, stride }
            }));
        }
        self.filler.fill(&mut self.queue, board, (&fills, &self.cells), stop)?;

        let terms = kernels::Tile {
            evens: evens.len() as u32,
            odds: odds.len() as u32,
            even_rows: even_rows as u32,
            odd_rows: odd_rows as u32,
            first_dark: per_colour as u32,
        };
        self.multiply(
            [evens.len(), per_colour / evens.len(), SLICES],
            (Kernel::MultiplyTile, &terms),
            stop,
        )
    }
}
