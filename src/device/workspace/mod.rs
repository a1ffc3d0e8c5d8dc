//! Counting a piece on one queue of a device, with the buffers that belong to that queue.

mod columns;
mod contents;
mod cut;
mod fill;
mod pace;
mod task;
#[cfg(test)]
mod testing;
mod tile;
mod trial;

use std::mem::swap;
use std::sync::Arc;

use bytemuck::Pod;

use self::columns::Columns;
use self::contents::Contents;
use self::fill::Filler;
use self::pace::Pace;
pub(super) use self::trial::Trial;
use super::budget::{Budget, MOST_VALUES};
use super::failure::Failure;
use super::guard::Pulse;
use super::kernels::Kernel;
use super::opencl::{Argument, Buffer, Program, Queue, Usage, value};
use super::tuning::Tuning;
use crate::board::Board;
use crate::method::Piece;
use crate::search::CancelToken;

/// This many products are one lane to their [`Pace`]: a few milliseconds of a weak GPU.
const PRODUCTS_PER_LANE: f64 = 1.6e7;

pub(super) struct Workspace {
    filler: Filler,
    /// The light cells, and then the dark ones.
    cells: Buffer,
    colours: [Columns; 2],
    /// A cut's slides for each colour, or a tile's weights and where each set's start.
    terms: [Buffer; 2],
    contents: Option<Contents>,
    /// What stands in for the four above during a self-test.
    spare: (Buffer, [Columns; 2], [Buffer; 2], Option<Contents>),
    sums: Buffer,
    products: Pace,
    batch_seconds: f64,
    queue: Queue,
}

impl Workspace {
    pub(super) fn new(
        program: Arc<Program>,
        budget: Budget,
        tuning: &Tuning,
        pulse: Pulse,
    ) -> Result<Self, Failure> {
        let (mut queue, mut cells) =
            (Queue::new(program, tuning.groups_per_unit, pulse)?, Buffer::default());
        queue.claim(&mut cells, budget.values * size_of::<u32>())?;
        Ok(Self {
            filler: Filler::new(&mut queue, budget, tuning.batch_seconds)?,
            cells,
            colours: Default::default(),
            terms: Default::default(),
            sums: Buffer::default(),
            contents: None,
            spare: Default::default(),
            products: Pace::CAUTIOUS,
            batch_seconds: tuning.batch_seconds,
            queue,
        })
    }

    /// The piece must suit the kernels.
    pub(super) fn count(
        &mut self,
        board: &Board,
        piece: &Piece,
        stop: &CancelToken,
    ) -> Result<u128, Failure> {
        match piece {
            Piece::Tile(tile) => self.count_tile(board, tile, stop),
            Piece::Cut(cut) => self.count_cut(board, cut, stop),
            Piece::Subtree(_) => Err(crate::error::Error::DeviceNeedsCheckerboard.into()),
        }
    }

    /// Changes to other kernels, which begin with no cells.
    pub(super) fn load(&mut self, program: Arc<Program>, tuning: &Tuning) -> Result<(), Failure> {
        (self.contents, self.spare.3) = (None, None);
        self.queue.load(program, tuning.groups_per_unit)
    }

    /// Takes this much more of the device's memory, for as long as the result is kept.
    pub(super) fn claim(&mut self, bytes: u64) -> Result<Buffer, Failure> {
        let mut buffer = Buffer::default();
        self.queue.claim(&mut buffer, bytes as usize).map(|()| buffer)
    }

    /// Forgets what it has learnt of the time and the room that lanes take. Its next batch has
    /// this many `lanes`.
    pub(super) fn reset_paces(&mut self, lanes: f64) {
        self.products = Pace::starting_at(lanes);
        self.filler.set_paces(self.products);
    }

    /// Runs `test` to its end, even after a stop. A walk's cells and the paces are then as they were.
    pub(super) fn aside<T>(&mut self, test: impl FnOnce(&mut Self) -> T) -> T {
        let paces = (self.products, self.filler.paces);
        self.swap_spare();
        self.queue.heeds_stop = false;
        let result = test(self);
        self.queue.heeds_stop = true;
        self.swap_spare();
        (self.products, self.filler.paces) = paces;
        result
    }

    fn swap_spare(&mut self) {
        let (cells, colours, terms, contents) = &mut self.spare;
        swap(cells, &mut self.cells);
        swap(colours, &mut self.colours);
        swap(terms, &mut self.terms);
        swap(contents, &mut self.contents);
    }

    pub(super) fn usage(&self) -> Usage {
        self.queue.usage
    }

    /// Pieces are cut to fit by an estimate, and this holds to the true number.
    fn reserve_cells(&mut self, values: usize) -> Result<(), Failure> {
        if values > MOST_VALUES as usize {
            return Err(Failure::Overflow);
        }
        self.queue.reserve(&mut self.cells, values * size_of::<u32>())
    }

    /// Adds up the products of all the `evens`, given how many `products` each has and how many
    /// `sums` it gives. Both kernels take their `terms`, and then the same arguments.
    fn multiply(
        &mut self,
        [evens, products, sums]: [usize; 3],
        (kernel, terms): (Kernel, &impl Pod),
        stop: &CancelToken,
    ) -> Result<u128, Failure> {
        self.queue
            .reserve(&mut self.sums, (evens * sums).next_power_of_two() * size_of::<u64>())?;
        let (mut first, lanes_per_even) = (0, products as f64 / PRODUCTS_PER_LANE);
        while first < evens {
            let batch = ((self.products.size(self.batch_seconds) / lanes_per_even) as usize)
                .clamp(1, evens - first);
            let place = self.queue.launch(
                kernel,
                batch * sums,
                &[
                    value(terms),
                    value(&(first as u32)),
                    Argument::Buffer(&self.terms[0]),
                    Argument::Buffer(&self.terms[1]),
                    Argument::Buffer(&self.cells),
                    Argument::Buffer(&self.sums),
                ],
            )?;
            let times = self.queue.finish(stop)?.times;
            let seconds = times.of(place..place + 1).unwrap_or(times.wall);
            self.products.note(batch as f64 * lanes_per_even, seconds, 0.0);
            first += batch;
        }
        let sums: Vec<u64> = self.queue.download(&mut self.sums, evens * sums)?;
        if sums.contains(&u64::MAX) {
            Err(Failure::Overflow)
        } else {
            Ok(sums.into_iter().map(u128::from).sum())
        }
    }
}
