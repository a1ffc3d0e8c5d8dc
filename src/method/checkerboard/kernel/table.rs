//! One colour's placements, counted by their columns.
//!
//! A table serves one block of lanes. It has an *entry* for each set of odd columns and each
//! member of the family, and in that a cell for each lane. A cell is a low byte, plus 128 times a
//! high byte. They are kept apart: carries are rare, so the hot loop touches half the memory. A
//! high byte that overflows, as a few do from about n = 30, *spills*: it starts again, and its
//! place is noted.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::MAX_LANES;
use super::storage::Pages;
use crate::board::bits;
use crate::search::bytes::ByteVectors;

/// A high byte counts in units of a low byte's top bit.
const LOW_BITS: u32 = 7;
/// A spill stands for 2 to this power.
pub(super) const SPILL_BITS: u32 = LOW_BITS + u8::BITS;
/// What a low byte that wraps owes its high byte.
pub(super) const WRAP: u32 = 2;

/// The lanes that the pooled kernel hands to a table together.
pub(super) const LANES_AT_ONCE: usize = 8;

/// Numbers the sets of packed odd columns that a table has entries for.
pub(super) struct Index {
    numbers: Vec<u16>,
    completions: Vec<u16>,
    /// By their numbers.
    pub(super) sets: Vec<u32>,
}

impl Index {
    /// Numbers `sets`, which are subsets of `0..width`.
    pub(super) fn new(width: usize, sets: impl ExactSizeIterator<Item = u32>) -> Self {
        let (len, sets) = (sets.len(), Vec::from_iter(sets));
        assert!(width <= 16 && len <= usize::from(u16::MAX));
        let (mut numbers, mut completions) = (vec![len as u16; 1 << width], vec![0; 1 << width]);
        for (number, &set) in (0..).zip(&sets) {
            numbers[set as usize] = number;
            for column in bits::members(set) {
                completions[set as usize ^ 1 << column] |= 1 << column;
            }
        }
        Self { numbers, completions, sets }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.sets.len()
    }

    /// The columns that each make `set` one with a number.
    #[inline(always)]
    pub(super) fn completions(&self, set: u32) -> u32 {
        u32::from(self.completions[set as usize])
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
    blocks: usize,
    cells_each: usize,
    /// The tables from this one on hold stale low bytes. Each is cleared on its first use,
    /// which also brings it into the cache.
    cleared: usize,
    carries: Carries,
}

#[derive(Default)]
struct Carries {
    spill_bits: u32,
    /// The high bytes from here on are all zero.
    end: usize,
    /// The cell within its table, and the block, of each spill.
    spills: Vec<(u32, u32)>,
}

pub(super) struct Table<'a> {
    pub(super) low: &'a mut [u8],
    pub(super) high: HighBytes<'a>,
}

pub(super) struct HighBytes<'a> {
    bytes: &'a mut [u8],
    block: usize,
    carries: &'a mut Carries,
}

/// A cell's value is its stored part, plus its spills times 2 to the spill's bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Digit {
    Stored,
    Spills,
}

impl Tables {
    pub(super) fn reset(&mut self, blocks: usize, cells_each: usize, spill_bits: u32) {
        assert!((u8::BITS..=SPILL_BITS).contains(&spill_bits));
        self.high[..self.carries.end].fill(0);
        self.low.grow(blocks * cells_each);
        self.high.grow(blocks * cells_each);
        (self.blocks, self.cells_each, self.cleared) = (blocks, cells_each, 0);
        self.carries = Carries { spill_bits, ..Carries::default() };
    }

    fn clear_unused(&mut self, blocks: usize) {
        if self.cleared < blocks {
            self.low[self.cleared * self.cells_each..blocks * self.cells_each].fill(0);
            self.cleared = blocks;
        }
    }

    pub(super) fn table(&mut self, block: usize) -> Table<'_> {
        self.clear_unused(block + 1);
        let cells = block * self.cells_each..(block + 1) * self.cells_each;
        let high =
            HighBytes { bytes: &mut self.high[cells.clone()], block, carries: &mut self.carries };
        Table { low: &mut self.low[cells], high }
    }

    /// Readies the tables to be read.
    pub(super) fn finish(&mut self) {
        self.clear_unused(self.blocks);
        self.carries.spills.sort_unstable();
    }

    /// The digits that any cell has, each with its place in bits.
    pub(super) fn digits(&self) -> impl Iterator<Item = (Digit, u32)> {
        let spills =
            (!self.carries.spills.is_empty()).then_some((Digit::Spills, self.carries.spill_bits));
        [(Digit::Stored, 0)].into_iter().chain(spills)
    }

    /// Reads one digit of the entry that starts at cell `entry`, of every block side by side.
    #[inline(always)]
    pub(super) fn read<S: Simd>(&self, simd: S, entry: usize, digit: Digit, cells: &mut [u16]) {
        let (width, lanes) = (S::u8s::LEN, cells.len() / self.blocks);
        if digit == Digit::Spills {
            return self.read_spills(entry..entry + lanes, cells);
        }
        let (low, high) = (&*self.low, &*self.high);
        for (block, cells) in cells.chunks_exact_mut(lanes).enumerate() {
            for (vector, cells) in cells.chunks_exact_mut(width).enumerate() {
                let at = block * self.cells_each + entry + vector * width;
                let (mut first, mut second) =
                    S::u8s::from_slice(simd, &low[at..at + width]).widen();
                if at < self.carries.end {
                    let high = S::u8s::from_slice(simd, &high[at..at + width]).widen();
                    (first, second) = (first + (high.0 << LOW_BITS), second + (high.1 << LOW_BITS));
                }
                first.store_slice(&mut cells[..width / 2]);
                second.store_slice(&mut cells[width / 2..]);
            }
        }
    }

    fn read_spills(&self, entry: Range<usize>, cells: &mut [u16]) {
        let spills = &self.carries.spills;
        let from = |start: usize| spills.partition_point(|&(cell, _)| (cell as usize) < start);
        cells.fill(0);
        for &(cell, block) in &spills[from(entry.start)..from(entry.end)] {
            cells[block as usize * entry.len() + cell as usize - entry.start] += 1;
        }
    }
}

impl Table<'_> {
    /// Gives empty cells, from `at` on, these `values`. They are below the size of a spill.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, values: [u16; LANES_AT_ONCE]) {
        let cells = at..at + LANES_AT_ONCE;
        if values.iter().fold(0, |all, value| all | value) <= u8::MAX.into() {
            self.low[cells].copy_from_slice(&values.map(|value| value as u8));
        } else {
            self.low[cells.clone()]
                .copy_from_slice(&values.map(|value| value as u8 % (1 << LOW_BITS)));
            let HighBytes { bytes, block, carries } = &mut self.high;
            carries.end = carries.end.max(*block * bytes.len() + cells.end);
            bytes[cells].copy_from_slice(&values.map(|value| (value >> LOW_BITS) as u8));
        }
    }

    /// Carries for the lanes that have `wrapped` in the entry from `at`, and for all that are half
    /// way there. So an entry wraps as often as its fullest lane would, not as often as all together.
    #[inline(always)]
    pub(super) fn relieve<B: ByteVectors>(&mut self, bytes: B, at: usize, wrapped: u64) {
        let before = bytes.load(&self.low[at..]);
        let after = bytes.and(before, bytes.load(&[(1 << LOW_BITS) - 1; MAX_LANES]));
        bytes.store(after, &mut self.low[at..]);
        self.high.carry(at, wrapped, WRAP);
        self.high.carry(at, bytes.lost_top_bits(before, after), 1);
    }
}

impl HighBytes<'_> {
    #[cfg(target_arch = "x86_64")]
    pub(super) fn spill(&mut self, cell: usize) {
        self.carries.spills.push((cell as u32, self.block as u32));
    }

    /// Adds `units`, up to [`WRAP`], to cell `at + i` for each bit `i` of `lanes`.
    #[cold]
    pub(super) fn carry(&mut self, at: usize, mut lanes: u64, units: u32) {
        let Carries { spill_bits, end, spills } = self.carries;
        let limit = 1 << (*spill_bits - LOW_BITS);
        *end = (self.block * self.bytes.len()
            + at
            + lanes.checked_ilog2().map_or(0, |last| last as usize + 1))
        .max(*end);
        while lanes != 0 {
            let cell = at + lanes.trailing_zeros() as usize;
            let high = u32::from(self.bytes[cell]) + units;
            self.bytes[cell] = (high % limit) as u8;
            if high >= limit {
                spills.push((cell as u32, self.block as u32));
            }
            lanes &= lanes - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::search::bytes::Native;

    fn cells(tables: &mut Tables, digit: Digit) -> [u16; 32] {
        let mut cells = [0; 32];
        tables.finish();
        tables.read(Fallback::new(), 0, digit, &mut cells);
        cells
    }

    #[test]
    fn a_high_byte_that_overflows_spills() {
        let mut tables = Tables::default();
        tables.reset(2, 16, SPILL_BITS);
        let mut table = tables.table(1);
        table.low[3] = 255;
        (0..255).for_each(|_| table.high.carry(0, 0b1000, 1));
        assert_eq!(
            (cells(&mut tables, Digit::Stored)[19], tables.digits().count()),
            (255 + 255 * 128, 1)
        );
        (0..130).for_each(|_| tables.table(1).high.carry(3, 1, WRAP));
        assert_eq!(
            [Digit::Stored, Digit::Spills].map(|digit| cells(&mut tables, digit)[19]),
            [255 + 3 * 128, 2]
        );
    }

    #[test]
    fn relieving_an_entry_adds_only_what_wrapped() {
        let mut tables = Tables::default();
        tables.reset(2, 16, SPILL_BITS);
        let mut table = tables.table(0);
        table.low[..4].copy_from_slice(&[127, 128, 5, 200]);
        table.relieve(Native(Fallback::new()), 0, 0b1100);
        assert_eq!(table.low[..4], [127, 0, 5, 72]);
        assert_eq!(cells(&mut tables, Digit::Stored)[..4], [127, 128, 261, 456]);
    }

    #[test]
    fn nothing_is_left_from_the_last_tile() {
        let mut tables = Tables::default();
        tables.reset(2, 16, 9);
        tables.table(1).low.fill(7);
        (0..3).for_each(|_| tables.table(1).high.carry(0, 0xffff, WRAP));
        tables.reset(2, 16, SPILL_BITS);
        tables.table(1).high.carry(15, 1, WRAP);
        assert_eq!(
            (cells(&mut tables, Digit::Stored).iter().sum::<u16>(), tables.digits().count()),
            (256, 1)
        );
    }
}
