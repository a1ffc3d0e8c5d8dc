//! Bit-slicing: from a word for each placement to a vector for each diagonal.
//!
//! A *layer* holds eight placements in each lane. Its plane for a diagonal has a byte for each
//! lane, whose bits say which of that lane's placements take the diagonal.

use fearless_simd::prelude::*;

/// Placements in one lane of one layer: the bits of a byte, and the words of a cache line.
pub(super) const SLOTS: usize = 8;
/// A plane for each bit of a placement.
pub(super) const PLANES: usize = 64;

/// Exchanges the high `SHIFT` bits of each field of `low` with the low ones of `high`.
#[inline(always)]
fn exchange<S: Simd, const SHIFT: u32>(low: S::u64s, high: S::u64s) -> (S::u64s, S::u64s) {
    let keep = u64::MAX / ((1 << SHIFT) + 1);
    let differ = ((low >> SHIFT) ^ high) & keep;
    (low ^ (differ << SHIFT), high ^ differ)
}

/// Transposes 8 × 8 matrices whose rows are the vectors and whose elements have `A` bits.
/// `B` and `C` are twice and four times `A`.
#[inline(always)]
fn transpose_fields<S: Simd, const A: u32, const B: u32, const C: u32>(rows: &mut [S::u64s; 8]) {
    for i in [0, 2, 4, 6] {
        (rows[i], rows[i + 1]) = exchange::<S, A>(rows[i], rows[i + 1]);
    }
    for i in [0, 1, 4, 5] {
        (rows[i], rows[i + 2]) = exchange::<S, B>(rows[i], rows[i + 2]);
    }
    for i in [0, 1, 2, 3] {
        (rows[i], rows[i + 4]) = exchange::<S, C>(rows[i], rows[i + 4]);
    }
}

/// Transposes each square of words that consecutive vectors form.
#[inline(always)]
fn transpose_words<S: Simd>(rows: &mut [S::u64s; 8]) {
    let side = S::u64s::LEN;
    for _ in 0..side.ilog2() {
        let old = *rows;
        for pair in 0..4 {
            let (square, i) = (2 * pair / side * side, pair % (side / 2));
            (rows[2 * pair], rows[2 * pair + 1]) =
                old[square + i].interleave(old[square + i + side / 2]);
        }
    }
}

/// Slices a layer into `planes`. Lane `i` has its placements at `lines[i * stride]`.
#[inline(always)]
pub(super) fn slice<S: Simd>(
    simd: S,
    lines: &[[u64; SLOTS]],
    stride: usize,
    planes: &mut [S::u64s; PLANES],
) {
    let (side, zero) = (S::u64s::LEN, S::u64s::splat(simd, 0));
    for byte in 0..8 {
        let mut rows = [zero; 8];
        for word in 0..side {
            for (square, slots) in lines[(8 * word + byte) * stride].chunks_exact(side).enumerate()
            {
                rows[square * side + word] = S::u64s::from_slice(simd, slots);
            }
        }
        transpose_words::<S>(&mut rows);
        transpose_fields::<S, 1, 2, 4>(&mut rows);
        planes[8 * byte..][..8].copy_from_slice(&rows);
    }
    for bit in 0..8 {
        let mut rows = [zero; 8];
        for byte in 0..8 {
            rows[byte] = planes[8 * byte + bit];
        }
        transpose_fields::<S, 8, 16, 32>(&mut rows);
        for byte in 0..8 {
            planes[8 * byte + bit] = rows[byte];
        }
    }
}
