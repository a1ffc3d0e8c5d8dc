//! One colour's placements, counted by their columns.
//!
//! A table serves one block of lanes. It has a *line* for each set of odd columns and each
//! member of the family, and in that a 16-bit cell for each lane. Low and high bytes are
//! kept apart: carries are rare, so the hot loop touches half the memory.

use fearless_simd::prelude::*;

use super::storage::Pages;

/// Numbers the sets of packed odd columns that a table has lines for.
pub(super) struct Index {
    numbers: Vec<u16>,
    pub(super) len: usize,
}

impl Index {
    /// Numbers `sets`, which are subsets of `0..width`.
    pub(super) fn new(width: usize, sets: impl ExactSizeIterator<Item = u32>) -> Self {
        let len = sets.len();
        let mut numbers = vec![len as u16; 1 << width];
        for (number, set) in (0..).zip(sets) {
            numbers[set as usize] = number;
        }
        Self { numbers, len }
    }

    /// The set's number, or `len` if it has none.
    #[inline(always)]
    pub(super) fn number(&self, set: u32) -> usize {
        usize::from(self.numbers[set as usize])
    }
}

/// The tables of all the blocks of one colour.
#[derive(Default)]
pub(super) struct Tables {
    low: Pages,
    high: Pages,
    cells_each: usize,
    /// The tables from this one on hold stale low bytes. Each is cleared on its first use,
    /// which also brings it into the cache.
    cleared: usize,
    carries: Carries,
}

#[derive(Clone, Copy, Default)]
struct Carries {
    /// The high bytes from here on are all zero.
    end: usize,
    overflowed: bool,
}

pub(super) struct Table<'a> {
    pub(super) low: &'a mut [u8],
    pub(super) high: HighBytes<'a>,
}

pub(super) struct HighBytes<'a> {
    bytes: &'a mut [u8],
    start: usize,
    carries: &'a mut Carries,
}

impl Tables {
    pub(super) fn reset(&mut self, blocks: usize, cells_each: usize) {
        self.high[..self.carries.end].fill(0);
        self.low.grow(blocks * cells_each);
        self.high.grow(blocks * cells_each);
        (self.cells_each, self.cleared, self.carries) = (cells_each, 0, Carries::default());
    }

    /// Clears any of the first `blocks` tables that has not been used.
    pub(super) fn clear_unused(&mut self, blocks: usize) {
        if self.cleared < blocks {
            self.low[self.cleared * self.cells_each..blocks * self.cells_each].fill(0);
            self.cleared = blocks;
        }
    }

    pub(super) fn table(&mut self, block: usize) -> Table<'_> {
        self.clear_unused(block + 1);
        let start = block * self.cells_each;
        let high = HighBytes { bytes: &mut self.high, start, carries: &mut self.carries };
        Table { low: &mut self.low[start..][..self.cells_each], high }
    }

    /// Whether some cell passed 16 bits, which voids the tables.
    pub(super) fn overflowed(&self) -> bool {
        self.carries.overflowed
    }

    /// Reads one line of every block, side by side.
    #[inline(always)]
    pub(super) fn read<S: Simd>(&self, simd: S, line: usize, cells: &mut [u16]) {
        let (lanes, low, high) = (S::u8s::LEN, &*self.low, &*self.high);
        for (block, cells) in cells.chunks_exact_mut(lanes).enumerate() {
            let at = block * self.cells_each + line * lanes;
            let (mut first, mut second) = S::u8s::from_slice(simd, &low[at..at + lanes]).widen();
            if at < self.carries.end {
                let high = S::u8s::from_slice(simd, &high[at..at + lanes]).widen();
                (first, second) = (first | high.0 << 8, second | high.1 << 8);
            }
            first.store_slice(&mut cells[..lanes / 2]);
            second.store_slice(&mut cells[lanes / 2..]);
        }
    }
}

impl HighBytes<'_> {
    /// Carries into cell `at + i` for each bit `i` of `lanes`.
    #[cold]
    pub(super) fn carry(&mut self, at: usize, mut lanes: u64) {
        while lanes != 0 {
            let cell = self.start + at + lanes.trailing_zeros() as usize;
            self.bytes[cell] = self.bytes[cell].wrapping_add(1);
            self.carries.overflowed |= self.bytes[cell] == 0;
            self.carries.end = self.carries.end.max(cell + 1);
            lanes &= lanes - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    fn cells(tables: &Tables) -> [u16; 32] {
        let mut cells = [0; 32];
        tables.read(Fallback::new(), 0, &mut cells);
        cells
    }

    #[test]
    fn cells_hold_sixteen_bits_and_report_the_next_carry() {
        let mut tables = Tables::default();
        tables.reset(2, 16);
        let mut table = tables.table(1);
        table.low[3] = 255;
        (0..255).for_each(|_| table.high.carry(0, 0b1000));
        assert_eq!((cells(&tables)[19], tables.overflowed()), (u16::MAX, false));
        tables.table(1).high.carry(3, 1);
        assert!(tables.overflowed());
    }

    #[test]
    fn nothing_is_left_from_the_last_tile() {
        let mut tables = Tables::default();
        tables.reset(2, 16);
        tables.table(1).low.fill(7);
        tables.table(1).high.carry(0, 0xffff);
        tables.reset(2, 16);
        tables.table(1).high.carry(15, 1);
        assert_eq!(cells(&tables).iter().sum::<u16>(), 256);
    }
}
