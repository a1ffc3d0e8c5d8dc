//! The weights of `checkerboard-2`: three comparisons, each of which halves the work.
//!
//! `docs/units.md` states them. With a, b, c and d the light queens' even rows, odd rows, even
//! columns and odd columns, and w(x, y) = 2, 1 or 0 as x is above, equal to or below y:
//!
//! ```text
//! odd n:   w(a, mirror a) · w(c, mirror c) · w(rank a, rank c)
//! even n:  w((|a|, fold a), (|not a|, fold not a)) · w(rank a, rank b) · w(rank a, max(rank c, rank d))
//! ```

use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::{Weights, pair_weight};

#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    size: usize,
    /// How many pairs of lines a fold looks at. `None` if the board has no symmetry.
    pairs: Option<usize>,
    /// Whether the colours have equally many queens, so that a mirror keeps the class.
    is_balanced: bool,
}

impl Weights for Ranking {
    fn of(&self, rows: u32, columns: u32) -> u32 {
        let rank = self.rank(rows & EVEN);
        self.own_weight(rows & EVEN)
            * self.odd_rows_weight(rank, rows & ODD)
            * self
                .even_columns_weight(rank, columns & EVEN)
                .min(self.odd_columns_weight(rank, columns & ODD))
    }

    fn kind(&self, rows: u32, even_columns: u32) -> (u32, u32) {
        (0, self.even_columns_weight(self.rank(rows & EVEN), even_columns))
    }

    fn window(&self) -> u32 {
        let lines = 2 * self.pairs.unwrap_or(0) + self.size / 2 % 2;
        let is_ranked = self.pairs.is_some() && self.size.is_multiple_of(2);
        if is_ranked { ODD & bits::lowest(2 * lines) << (self.size / 2 - lines) } else { 0 }
    }
}

impl Ranking {
    pub(super) fn new(size: usize, pairs: Option<usize>, odd_queens: usize) -> Self {
        Self { size, pairs, is_balanced: 4 * odd_queens == size }
    }

    /// The factor that depends on the even rows alone.
    pub(super) fn own_weight(self, even_rows: u32) -> u32 {
        let key = |rows: u32| (bits::len(rows), self.fold(rows));
        match (self.pairs, self.size % 2) {
            (None, _) => 1,
            (_, 1) => self.mirror_weight(even_rows),
            _ => pair_weight(key(even_rows).cmp(&key(self.others(even_rows)))),
        }
    }

    pub(super) fn odd_rows_weight(self, even_rows_rank: u32, odd_rows: u32) -> u32 {
        match (self.pairs, self.size % 2) {
            (None, _) | (_, 1) => 1,
            _ => pair_weight(even_rows_rank.cmp(&self.rank(odd_rows))),
        }
    }

    /// The lesser of this and the next is the columns' factor.
    pub(super) fn even_columns_weight(self, even_rows_rank: u32, even_columns: u32) -> u32 {
        let against = pair_weight(even_rows_rank.cmp(&self.rank(even_columns)));
        match (self.pairs, self.size % 2) {
            (None, _) => 1,
            (_, 1) => self.mirror_weight(even_columns) * against,
            _ => against,
        }
    }

    pub(super) fn odd_columns_weight(self, even_rows_rank: u32, odd_columns: u32) -> u32 {
        match (self.pairs, self.size % 2) {
            (None, _) | (_, 1) => u32::MAX,
            _ => pair_weight(even_rows_rank.cmp(&self.rank(odd_columns))),
        }
    }

    /// Of a set of lines of one parity. No symmetry that keeps its class changes it.
    pub(super) fn rank(self, lines: u32) -> u32 {
        self.fold(lines).max(if self.is_balanced { self.fold(self.others(lines)) } else { 0 })
    }

    /// The other lines of the same parity, as even ones.
    fn others(self, lines: u32) -> u32 {
        bits::lowest(self.size) & EVEN & !(lines | lines >> 1)
    }

    /// Folds the lines of one parity in the middle, and reads the central sums in base 3.
    fn fold(self, lines: u32) -> u32 {
        let Some(pairs) = self.pairs else { return 0 };
        let (count, packed) = (self.size.div_ceil(2), bits::pack(lines));
        let has = |line: usize| packed >> line & 1;
        let middle = if count % 2 == 1 { has(count / 2) } else { 0 };
        let pairs = (0..count / 2).rev().take(pairs);
        pairs.fold(middle, |digits, line| 3 * digits + has(line) + has(count - 1 - line))
    }

    /// Sets are compared from the centre out, so the outer lines, which families vary, seldom decide.
    fn mirror_weight(self, lines: u32) -> u32 {
        let half = |lines: u32| lines & bits::lowest(self.size / 2);
        pair_weight(half(lines).cmp(&half(bits::flip(lines, self.size))))
    }
}
