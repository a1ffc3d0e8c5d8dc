//! Ways for tests to reach into a workspace.

use super::Workspace;
use super::fill::Fill;
use crate::board::Board;
use crate::device::failure::Failure;
use crate::device::tables::Part;
use crate::method::checkerboard::colours::Rows;
use crate::search::CancelToken;

impl Workspace {
    pub(crate) fn full_arenas(&self) -> usize {
        self.filler.full_arenas
    }

    /// Sets every value that it holds.
    pub(crate) fn spoil_cells(&mut self, value: u32) {
        let values = self.contents.as_ref().unwrap().values();
        self.queue.upload(&mut self.cells, &vec![value; values]).unwrap();
    }

    /// Fills the one cell of these even and odd rows and columns, and adds it to `start`.
    pub(crate) fn add_one_cell(
        &mut self,
        board: &Board,
        [rows, columns]: [[u32; 2]; 2],
        start: u32,
    ) -> Result<u32, Failure> {
        self.forget_all();
        self.colours[0].set(&mut self.queue, (&[columns[0]], 1), (vec![columns[1]], 0))?;
        self.queue.upload(&mut self.cells, &[start])?;
        let parts =
            &Part::all(&Rows { lanes: rows[0], family: vec![rows[1]] }, vec![0], board.size());
        let fill = Fill {
            columns: &self.colours[0],
            lane_rows: rows[0],
            parts,
            first_value: 0,
            stride: 1,
        };
        self.filler.fill(&mut self.queue, board, (&[fill], &self.cells), &CancelToken::new())?;
        Ok(self.queue.download(&mut self.cells, 1)?[0])
    }
}
