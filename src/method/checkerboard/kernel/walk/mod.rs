//! Counting a cut fast, with the cells that the cut before it left.
//!
//! Each colour keeps a member's cells for as long as its rows only slide. From one cut of a walk to
//! the next, that saves one colour of the two.
//!
//! ```text
//! for each colour:
//!     for each part of the family whose rows have a new shape:            ../../colours/rows.rs
//!         for each strip of lanes:                                        strips.rs
//!             fill tables, as for a tile                                  ../fillers.rs
//!             copy them to the held cells                                 held.rs
//! multiply each term's two cells, for all members side by side            product.rs
//! ```

mod cells;
mod probe;
mod product;
mod strips;

use fearless_simd::prelude::*;

use self::cells::Cells;
pub(crate) use self::probe::ProbeCut;
use self::strips::Strip;
use super::choice::KernelChoice;
use super::colour::Colour;
use super::fillers::Fillers;
use super::storage::Pages;
use super::table::{Index, Tables};
use super::tail::most_members;
use crate::board::Board;
use crate::board::bits;
use crate::method::checkerboard::colours::{Columns, Order, Part, Rows, Shapes};
use crate::method::checkerboard::terms::Cut;
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Kernel, Stopped};

/// One thread's memory, kept from cut to cut.
#[derive(Default)]
pub(crate) struct Workspace {
    fillers: Fillers,
    tables: Tables,
    /// The light cells, and then the dark ones.
    cells: Pages,
    colours: Option<(Key, [Cells; 2])>,
}

/// Cells cells serve only cuts with the same columns, and as many members.
type Key = (Columns, usize);

/// Gives a cut's subtotal. The board is open, and of even size.
pub(crate) struct CountCut<'a> {
    pub(crate) board: &'a Board,
    pub(crate) cut: &'a Cut,
    pub(crate) choice: KernelChoice,
    pub(crate) workspace: &'a mut Workspace,
    pub(crate) cancel: &'a CancelToken,
}

impl Kernel for CountCut<'_> {
    type Output = Result<u128, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output {
        let Self { board, cut, choice, workspace, cancel } = self;
        let Workspace { fillers, tables, cells, colours } = workspace;
        let colours = hold(colours, cut, board.size());
        cells.grow((colours[0].len() + colours[1].len()) * size_of::<u16>());
        let cells: [&mut [u16]; 2] =
            bytemuck::cast_slice_mut(cells).split_at_mut(colours[0].len()).into();
        for (colour, rows) in Rows::of(cut, board.size()).iter().enumerate() {
            let held = &mut colours[colour];
            let stale = held.forget_all_but(rows);
            for part in rows.parts(stale, most_members(held.shapes.sets.len())) {
                for strip in held.shapes.strips(B::LANES, part.len(), choice.table_bytes) {
                    let lanes = lanes(board, (rows, &part), (&held.shapes, &strip), B::LANES);
                    fillers.fill((simd, bytes), (&lanes, choice), tables, cancel)?;
                    held.copy(simd, (&lanes, tables), (&part, &strip), cells[colour], cancel)?;
                }
            }
            held.remember(rows);
        }
        product::sum(simd, cut, (&colours[0], cells[0]), (&colours[1], cells[1]), cancel)
    }
}

/// What is held already, if it serves the cut, or else a fresh start.
fn hold<'a>(held: &'a mut Option<(Key, [Cells; 2])>, cut: &Cut, size: usize) -> &'a mut [Cells; 2] {
    let members = cut.odd_rows.len();
    let key = (Columns::of(cut), members);
    held.take_if(|(old, _)| *old != key);
    let fresh =
        || (key, Shapes::of(cut, size, Order::BySet).map(|shapes| Cells::new(shapes, members)));
    &mut held.get_or_insert_with(fresh).1
}

/// What one fill is given.
fn lanes<'a>(
    board: &'a Board,
    (rows, part): (&Rows, &Part),
    (shapes, strip): (&Shapes, &Strip),
    block_lanes: usize,
) -> Colour<'a> {
    let sets = shapes.sets[..strip.sets].iter().map(|set| bits::pack(set.columns));
    Colour {
        board,
        lane_rows: vec![rows.lanes],
        lane_columns: strip.lanes.iter().map(|&lane| bits::pack(shapes.lanes[lane])).collect(),
        lanes: 0..strip.lanes.len(),
        block_lanes,
        family: part.iter().map(|&member| rows.family[member]).collect(),
        index: Index::new(board.size() / 2, sets),
    }
}

#[cfg(test)]
impl Workspace {
    pub(crate) fn both_colours_spilled(&self) -> bool {
        self.colours.iter().any(|(_, colours)| colours.iter().all(Cells::has_spills))
    }
}

/// The cells that both colours hold for each member.
#[cfg(test)]
pub(crate) fn held_cells(cut: &Cut, size: usize) -> usize {
    Shapes::of(cut, size, Order::BySet).iter().map(|shapes| shapes.cells).sum()
}
