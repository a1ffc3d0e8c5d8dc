//! Bit-slicing: from a word for each placement to a vector for each diagonal.
//!
//! A *layer* holds eight placements in each lane. Its plane for a diagonal has a byte for each
//! lane, whose bits say which of that lane's placements take the diagonal.

use crate::search::bytes::ByteVectors;

/// Placements in one lane of one layer: the bits of a byte, and the words of a cache line.
pub(super) const SLOTS: usize = 8;
/// A plane for each bit of a placement.
pub(super) const PLANES: usize = 64;

/// Transposes 8 × 8 matrices whose rows are the vectors, and whose elements have the given number of bits.
#[inline(always)]
fn transpose_fields<B: ByteVectors, const BITS: i32>(bytes: B, rows: &mut [B::Bytes; 8]) {
    exchange(bytes, rows, [0, 2, 4, 6], 1, BITS);
    exchange(bytes, rows, [0, 1, 4, 5], 2, 2 * BITS);
    exchange(bytes, rows, [0, 1, 2, 3], 4, 4 * BITS);
}

/// Exchanges the odd fields of some rows with the even fields of those `apart` from them.
#[inline(always)]
fn exchange<B: ByteVectors>(
    bytes: B,
    rows: &mut [B::Bytes; 8],
    lows: [usize; 4],
    apart: usize,
    bits: i32,
) {
    let even_fields = bytes.load_words(&[u64::MAX / ((1 << bits) + 1); 8]);
    for i in lows {
        let (low, high) = (rows[i], rows[i + apart]);
        let differ = bytes.and(bytes.xor(bytes.shift_words(low, -bits), high), even_fields);
        rows[i] = bytes.xor(low, bytes.shift_words(differ, bits));
        rows[i + apart] = bytes.xor(high, differ);
    }
}

/// Transposes each square of words that consecutive vectors form.
#[inline(always)]
fn transpose_words<B: ByteVectors>(bytes: B, rows: &mut [B::Bytes; 8]) {
    let side = B::WORDS;
    for _ in 0..side.ilog2() {
        let old = *rows;
        for pair in 0..4 {
            let (square, i) = (2 * pair / side * side, pair % (side / 2));
            (rows[2 * pair], rows[2 * pair + 1]) =
                bytes.interleave_words(old[square + i], old[square + i + side / 2]);
        }
    }
}

/// Slices a layer into `planes`. Lane `i` has its placements at `slots_by_lane[i * stride]`.
#[inline(always)]
pub(super) fn slice<B: ByteVectors>(
    bytes: B,
    slots_by_lane: &[[u64; SLOTS]],
    stride: usize,
    planes: &mut [B::Bytes; PLANES],
) {
    let (side, zero) = (B::WORDS, bytes.load_words(&[0; 8]));
    for byte in 0..8 {
        let mut rows = [zero; 8];
        for word in 0..side {
            for (square, slots) in
                slots_by_lane[(8 * word + byte) * stride].chunks_exact(side).enumerate()
            {
                rows[square * side + word] = bytes.load_words(slots);
            }
        }
        transpose_words(bytes, &mut rows);
        transpose_fields::<B, 1>(bytes, &mut rows);
        planes[8 * byte..][..8].copy_from_slice(&rows);
    }
    for bit in 0..8 {
        let mut rows = [zero; 8];
        for byte in 0..8 {
            rows[byte] = planes[8 * byte + bit];
        }
        transpose_fields::<B, 8>(bytes, &mut rows);
        for byte in 0..8 {
            planes[8 * byte + bit] = rows[byte];
        }
    }
}
