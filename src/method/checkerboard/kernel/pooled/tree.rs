//! What depends on a colour's odd rows alone: its trunk and its branches, in the form that the vectors read.

use fearless_simd::{Avx512, Level};

use super::branches::{self, Group, MOST_ROWS};
use super::heads::TAILS;
use super::numbering::{MOST_BYTES, Numbering, WINDOW_BYTES};
use crate::board::bits::{self, ODD};
use crate::method::checkerboard::kernel::colour::Colour;
use crate::method::checkerboard::terms::FAMILY_ROWS;

/// The limits that a thread has memory for. A family beyond them goes to another kernel.
pub(super) const MOST_BRANCHES: usize = 16;
pub(super) const MOST_MEMBERS: usize = 40;

/// One square. Each byte is here four times over, since a word is broadcast for free.
#[derive(Clone, Copy, Default)]
pub(super) struct Queen {
    /// For its left and right diagonal: the byte of a placement, and the bit there.
    pub(super) bytes: [u8; 2],
    pub(super) bits: [u32; 2],
    /// What it adds to each byte.
    pub(super) adds: [u32; MOST_BYTES],
}

pub(super) struct Row {
    /// By packed column.
    pub(super) queens: [Queen; TAILS],
    pub(super) open: u32,
}

/// For each column of a tail's row: its diagonals' places in their windows, and all ones if it is open.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct TailRow {
    pub(super) left: [u32; TAILS],
    pub(super) right: [u32; TAILS],
    pub(super) open: [u32; TAILS],
}

/// Where a slot's sums go. Two members share each word, and a factor picks the half.
#[repr(align(64))]
pub(super) struct Slot {
    /// By the distance of a tail's columns. It is zero if the two queens attack each other.
    pub(super) factors: [u32; TAILS],
    pub(super) word: usize,
}

pub(super) struct Branch {
    pub(super) tail_rows: [TailRow; MOST_ROWS],
    pub(super) slots: Vec<Slot>,
}

/// A branch whose queen may stand in some column, and that queen.
pub(super) struct Taker {
    pub(super) branch: usize,
    pub(super) queen: Queen,
}

pub(crate) struct Tree {
    pub(super) simd: Avx512,
    pub(super) numbering: Numbering,
    pub(super) trunk: Vec<Row>,
    pub(super) branches: Vec<Branch>,
    /// By packed column.
    pub(super) takers: [Vec<Taker>; TAILS],
    /// The bit of a column that every set has, as those of half lanes do, or else zero.
    pub(super) post: u32,
}

impl Tree {
    /// `None` without AVX-512, or if the colour has too few queens, or too scattered a family.
    pub(crate) fn new(level: Level, colour: &Colour<'_>) -> Option<Self> {
        let (simd, size) = (level.as_avx512()?, colour.board.size());
        let trunk_rows = colour.shared_rows(colour.odd_queens().checked_sub(FAMILY_ROWS)?);
        let own_rows = Vec::from_iter(colour.family.iter().map(|rows| rows ^ trunk_rows));
        let shared = colour.index.sets.iter().copied().reduce(|all, set| all & set)?;
        let post = shared & shared.wrapping_neg();
        let groups = branches::deal(&own_rows, post, size);
        if groups.len() > MOST_BRANCHES || own_rows.len() > MOST_MEMBERS {
            return None;
        }
        let numbering =
            Numbering::new(simd, colour, trunk_rows, own_rows.iter().fold(0, |all, it| all | it));
        let branches = Vec::from_iter(
            groups.iter().map(|group| Branch::new((colour, &numbering), group, &own_rows)),
        );
        let mut takers = [const { Vec::new() }; TAILS];
        for (number, group) in groups.iter().enumerate() {
            let Row { queens, open } = Row::new((colour, &numbering), group.row);
            bits::members(open & group.columns)
                .for_each(|it| takers[it].push(Taker { branch: number, queen: queens[it] }));
        }
        let trunk = bits::centre_out(trunk_rows, size)
            .into_iter()
            .map(|row| Row::new((colour, &numbering), row));
        Some(Self { simd, numbering, trunk: trunk.collect(), branches, takers, post })
    }
}

impl Row {
    fn new((colour, numbering): (&Colour<'_>, &Numbering), row: usize) -> Self {
        let mut queens = [Queen::default(); TAILS];
        for (column, queen) in queens[..colour.board.size() / 2].iter_mut().enumerate() {
            for (side, bit) in numbering.square(colour, row, column).into_iter().enumerate() {
                (queen.bytes[side], queen.bits[side]) = (bit as u8 / 8, 0x0101_0101 << (bit % 8));
                queen.adds[bit / 8] |= queen.bits[side];
            }
        }
        Self { queens, open: colour.row(row, ODD).open }
    }
}

impl Branch {
    fn new(
        (colour, numbering): (&Colour<'_>, &Numbering),
        group: &Group,
        own_rows: &[u32],
    ) -> Self {
        let mut tail_rows = [TailRow::default(); MOST_ROWS];
        for (own, &row) in tail_rows.iter_mut().zip(&group.tail_rows) {
            for column in bits::members(colour.row(row, ODD).open) {
                let [left, right] = numbering.square(colour, row, column);
                own.left[column] = left as u32;
                own.right[column] = (right - 8 * (numbering.narrow - WINDOW_BYTES)) as u32;
                own.open[column] = u32::MAX;
            }
        }
        let slot = |member: &Option<usize>| {
            let mut factors = [0; TAILS];
            if let Some(member) = *member {
                let tail = own_rows[member] ^ 1 << group.row;
                factors[1..].fill([1, 1 << u16::BITS][member % 2]);
                factors[(tail.ilog2() - tail.trailing_zeros()) as usize / 2] = 0;
            }
            Slot { factors, word: member.unwrap_or(0) / 2 }
        };
        Self { tail_rows, slots: group.members.iter().map(slot).collect() }
    }
}
