//! Lists of placements, and sifting them by one more queen.
//!
//! A list has a row for each byte of a placement. So one compress finds which of 64 placements are
//! kept, and one permute for each row gathers them.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::numbering::MOST_BYTES;
use super::tree::Queen;

/// The placements of a *block*, which is a vector for each of their bytes.
pub(super) const BLOCK: usize = 64;
/// A sift writes a whole vector beyond the end. The rest spreads the rows over the cache's sets.
/// On a Zen 5, four cache lines measured 3% faster than seven, which is the length of most blocks.
pub(super) const SPARE: usize = 4 * BLOCK;

/// A list while it is being made, with each row unbroken. A row has a power of two, and [`SPARE`].
pub(super) type Loose<const ROW: usize> = [[u8; ROW]; MOST_BYTES];

const PLACES: [u8; BLOCK] = {
    let (mut places, mut at) = ([0; BLOCK], 0);
    while at < BLOCK {
        places[at] = at as u8;
        at += 1;
    }
    places
};

/// Appends to a list of `len` each placement of the block that the queen can join, with that queen, and
/// gives the new length. It keeps their first `BYTES`. A list that has no room overwrites itself.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")]
pub(super) fn sift<const BYTES: usize, const ROW: usize>(
    block: &[__m512i],
    queen: &Queen,
    (to, len): (&mut Loose<ROW>, usize),
) -> usize {
    let [left, right] = queen.bytes.map(usize::from);
    let (left_bit, right_bit) =
        (_mm512_set1_epi32(queen.bits[0] as i32), _mm512_set1_epi32(queen.bits[1] as i32));
    let fits = _mm512_mask_testn_epi8_mask(
        _mm512_testn_epi8_mask(block[left], left_bit),
        block[right],
        right_bit,
    );
    // Zen takes the zeroing form to depend on its destination.
    let picks = _mm512_mask_compress_epi8(cast(PLACES), fits, cast(PLACES));
    // The remainder lets the compiler drop its bounds checks.
    let (kept, at) = (fits.count_ones() as usize, len % (ROW - SPARE));
    let (block, mut rows) = (&block[..BYTES], [picks; BYTES]);
    // With zipped iterators here, a build without LTO measured 6% slower.
    for byte in 0..BYTES {
        rows[byte] = _mm512_or_si512(
            _mm512_permutexvar_epi8(picks, block[byte]),
            _mm512_set1_epi32(queen.adds[byte] as i32),
        );
    }
    // Half a vector nearly always does, and less often straddles two cache lines.
    if kept <= BLOCK / 2 {
        for byte in 0..BYTES {
            to[byte][at..][..BLOCK / 2]
                .copy_from_slice(bytes_of(&_mm512_castsi512_si256(rows[byte])));
        }
    } else {
        for byte in 0..BYTES {
            to[byte][at..][..BLOCK].copy_from_slice(bytes_of(&rows[byte]));
        }
    }
    len + kept
}

/// The block from `at` on, of a list of `len`. The places beyond its end take every diagonal.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,bmi2")]
pub(super) fn read_block<const BYTES: usize, const ROW: usize>(
    (from, len): (&Loose<ROW>, usize),
    at: usize,
) -> [__m512i; BYTES] {
    let (is_there, mut block) =
        (_bzhi_u64(!0, (len - at).min(BLOCK) as u32), [_mm512_set1_epi8(-1); BYTES]);
    for byte in 0..BYTES {
        let row = pod_read_unaligned(&from[byte][at % (ROW - SPARE)..][..BLOCK]);
        block[byte] = _mm512_mask_mov_epi8(block[byte], is_there, row);
    }
    block
}
