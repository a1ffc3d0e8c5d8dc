//! Counting a cut, with the cells that the cut before it left on the device.

use super::Workspace;
use super::contents::Contents;
use super::fill::Fill;
use crate::board::Board;
use crate::device::budget::stride;
use crate::device::failure::Failure;
use crate::device::kernels::{self, Kernel, MOST_MEMBERS};
use crate::device::opencl::{Argument, value};
use crate::device::tables::Part;
use crate::method::checkerboard::Cut;
use crate::method::checkerboard::colours::{Columns, Order, Rows, Shapes, Slide};
use crate::search::CancelToken;

fn slides(shapes: &Shapes) -> Vec<kernels::Slide> {
    let slide = |&Slide { reach, offsets }: &Slide, is_mirrored: bool| kernels::Slide {
        reach: reach as u32,
        is_mirrored: is_mirrored.into(),
        offset: offsets,
    };
    let even = shapes.even_slides.iter().map(|even| slide(&even.slide, even.is_mirrored));
    even.chain(shapes.odd_slides.iter().flatten().map(|odd| slide(odd, false))).collect()
}

impl Workspace {
    /// The board is open, and of even size.
    pub(crate) fn count_cut(
        &mut self,
        board: &Board,
        cut: &Cut,
        stop: &CancelToken,
    ) -> Result<u128, Failure> {
        // It is put back only once every member is filled, so that a stop leaves none half held.
        let mut contents = self.take_contents(cut, board.size())?;
        let (members, rows) = (cut.odd_rows.len(), Rows::of(cut, board.size()));
        let (stride, mut parts) = (stride(members), [Vec::new(), Vec::new()]);
        let first_value = [0, contents.cells[0] * stride];
        for (colour, rows) in rows.iter().enumerate() {
            let shapes = Vec::from_iter((0..members).map(|member| Some(rows.shape(member))));
            let stale = Vec::from_iter(
                (0..members).filter(|&member| contents.rows[colour][member] != shapes[member]),
            );
            self.clear([first_value[colour], contents.cells[colour] * stride], &stale, members)?;
            (parts[colour], contents.rows[colour]) = (Part::all(rows, stale, board.size()), shapes);
        }
        let fills = [0, 1].map(|colour| Fill {
            columns: &self.colours[colour],
            lane_rows: rows[colour].lanes,
            parts: &parts[colour],
            first_value: first_value[colour],
            stride,
        });
        self.filler.fill(&mut self.queue, board, (&fills, &self.cells), stop)?;
        self.contents = Some(contents);
        self.multiply_cut(cut, first_value[1], stop)
    }

    /// Makes it fill again the members that have any of these rows.
    pub(crate) fn forget(&mut self, cut: &Cut, size: usize, any_of: u32) {
        for (contents, rows) in self
            .contents
            .iter_mut()
            .flat_map(|contents| &mut contents.rows)
            .zip(Rows::of(cut, size))
        {
            for (member, contents) in contents.iter_mut().enumerate() {
                contents.take_if(|_| rows.touches(member, any_of));
            }
        }
    }

    pub(crate) fn forget_all(&mut self) {
        self.contents = None;
    }

    /// What is held already, as far as it serves the cut.
    fn take_contents(&mut self, cut: &Cut, size: usize) -> Result<Contents, Failure> {
        let (columns, members) = (Columns::of(cut), cut.odd_rows.len());
        let mut contents = match self.contents.take().filter(|contents| contents.columns == columns)
        {
            Some(contents) => contents,
            None => {
                let shapes = Shapes::of(cut, size, Order::ByLane);
                for ((shapes, colour), terms) in
                    shapes.iter().zip(&mut self.colours).zip(&mut self.terms)
                {
                    let sets = shapes.sets.iter().map(|set| set.columns).collect();
                    colour.set(
                        &mut self.queue,
                        (&shapes.lanes, shapes.full_lanes),
                        (sets, shapes.sets_at_the_edge),
                    )?;
                    self.queue.upload(terms, &slides(shapes))?;
                }
                Contents {
                    columns,
                    cells: shapes.map(|shapes| shapes.cells),
                    rows: Default::default(),
                }
            }
        };
        if contents.rows[0].len() != members {
            contents.rows = [vec![None; members], vec![None; members]];
            self.reserve_cells(contents.values())?;
        }
        Ok(contents)
    }

    fn clear(
        &mut self,
        [first, values]: [usize; 2],
        stale: &[usize],
        members: usize,
    ) -> Result<(), Failure> {
        if stale.len() == members {
            self.queue.zero(&mut self.cells, first, values)?;
        } else if !stale.is_empty() {
            let stale: u64 = stale.iter().map(|member| 1 << member).sum();
            self.queue.launch(
                Kernel::Clear,
                self.queue.groups_in_flight,
                &[
                    Argument::Buffer(&self.cells),
                    value(&(first as u32)),
                    value(&(values as u32)),
                    value(&(stride(members) as u32)),
                    value(&stale),
                ],
            )?;
        }
        Ok(())
    }

    fn multiply_cut(
        &mut self,
        cut: &Cut,
        first_dark: usize,
        stop: &CancelToken,
    ) -> Result<u128, Failure> {
        let (evens, odds) =
            (cut.ranks.places(cut.even_ranks.clone()), cut.ranks.places(cut.odd_ranks()));
        let (low, stride) = (cut.ranks.places(0..cut.rank()).end, stride(cut.odd_rows.len()));
        let mut terms = kernels::Cut {
            evens: evens.len() as u32,
            odds: odds.len() as u32,
            low_evens: low.saturating_sub(evens.start) as u32,
            low_odds: low as u32,
            quads: stride as u32 / 4,
            first_dark: first_dark as u32 / 4,
            weight: [0; MOST_MEMBERS],
        };
        for (weight, &rows) in terms.weight[..cut.odd_rows.len()].iter_mut().zip(&cut.odd_rows) {
            *weight = cut.rows_weight(rows);
        }
        self.multiply([evens.len(), odds.len() * stride, 1], (Kernel::MultiplyCut, &terms), stop)
    }
}
