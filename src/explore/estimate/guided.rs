//! Sequential importance sampling.
//!
//! A sample fills the row with the fewest open squares, again and again. It picks a square in
//! proportion to the product, over the other rows, of the share of their open squares that it
//! would leave. Its weight is the inverse of the chance of all its picks, so the mean weight is
//! the count, with no bias and nothing to tune.

use fearless_simd::Simd;
use rand::Rng;
use rand_pcg::Pcg64;

use super::weights::Weights;
use crate::board::{Board, bits};
use crate::search::Kernel;
use crate::search::bytes::ByteVectors;

/// Rows are padded to a multiple of this, so that their loops are whole vectors.
const LANES: usize = 16;

/// Only lane-wise arithmetic is vectorised, so every level gives the very same weights.
pub(super) struct Guided<'a> {
    pub(super) size: usize,
    pub(super) board: Option<&'a Board>,
    pub(super) samples: u64,
    pub(super) random: &'a mut Pcg64,
}

impl Kernel for Guided<'_> {
    type Output = Weights;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, _: S, _: B) -> Weights {
        let (mut weights, mut sampler) = (Weights::NONE, Sampler::new(self.size));
        for _ in 0..self.samples {
            weights.add(sampler.sample(self.board, self.random));
        }
        weights
    }
}

struct Sampler {
    size: usize,
    /// 1 for each open square. A margin of zeros between the rows takes the diagonals that
    /// leave the board.
    open: Vec<u8>,
    /// Each row that has no queen yet, and its number of open squares.
    rows: Vec<(usize, u16)>,
    scores: Vec<f32>,
}

impl Sampler {
    fn new(size: usize) -> Self {
        let scores = vec![0.0; size.next_multiple_of(LANES)];
        Self { size, open: vec![0; (size + 1) * 2 * scores.len()], rows: Vec::new(), scores }
    }

    #[inline(always)]
    fn start_of(&self, row: usize) -> usize {
        (2 * row + 1) * self.scores.len()
    }

    /// The logarithm of one sample's weight, or `None` at a dead end.
    #[inline(always)]
    fn sample(&mut self, board: Option<&Board>, random: &mut Pcg64) -> Option<f64> {
        self.rows.clear();
        for row in 0..self.size {
            let start = self.start_of(row);
            self.open[start..][..self.size].fill(1);
            let closed = board.map_or(0, |board| bits::lowest(self.size) & !board.open_in_row(row));
            bits::members(closed).for_each(|column| self.open[start + column] = 0);
            self.rows.push((row, (self.size - bits::len(closed)) as u16));
        }
        let mut ln_weight = 0.0;
        // Among equals, a central row goes first.
        let urgency =
            |&(row, open): &(usize, u16), size: usize| (open, (2 * row + 1).abs_diff(size));
        while let Some(next) =
            (0..self.rows.len()).min_by_key(|&next| urgency(&self.rows[next], self.size))
        {
            let (row, _) = self.rows.swap_remove(next);
            self.score(row);
            let (column, chance) = pick(&self.scores, random)?;
            ln_weight -= chance.ln();
            self.place(row, column);
        }
        Some(ln_weight)
    }

    #[inline(always)]
    fn score(&mut self, row: usize) {
        let start = self.start_of(row);
        for (score, &open) in self.scores.iter_mut().zip(&self.open[start..]) {
            *score = f32::from(open);
        }
        for &(other, open) in &self.rows {
            let (start, distance) = (self.start_of(other), other.abs_diff(row));
            let from = |start: usize| self.open[start..].as_chunks::<LANES>().0;
            let attacked =
                from(start - distance).iter().zip(from(start)).zip(from(start + distance));
            let (open, each) = (f32::from(open), 1.0 / f32::from(open));
            for (scores, ((left, below), right)) in
                self.scores.as_chunks_mut::<LANES>().0.iter_mut().zip(attacked)
            {
                let closed: [u8; LANES] =
                    std::array::from_fn(|lane| left[lane] + below[lane] + right[lane]);
                *scores = std::array::from_fn(|lane| {
                    scores[lane] * ((open - f32::from(closed[lane])) * each)
                });
            }
        }
    }

    #[inline(always)]
    fn place(&mut self, row: usize, column: usize) {
        for next in 0..self.rows.len() {
            let other = self.rows[next].0;
            let (below, distance) = (self.start_of(other) + column, other.abs_diff(row));
            for square in [below - distance, below, below + distance] {
                self.rows[next].1 -= u16::from(std::mem::take(&mut self.open[square]));
            }
        }
    }
}

/// A random column in proportion to its score, and the chance of that.
#[inline(always)]
fn pick(scores: &[f32], random: &mut Pcg64) -> Option<(usize, f64)> {
    let total: f64 = scores.iter().copied().map(f64::from).sum();
    let (target, mut below) = (total * (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64, 0.0);
    let column = scores.iter().position(|&score| {
        below += f64::from(score);
        below > target
    })?;
    Some((column, f64::from(scores[column]) / total))
}
