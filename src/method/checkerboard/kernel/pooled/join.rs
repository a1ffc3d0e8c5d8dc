//! Trying a head's tails on a branch's list.

use std::arch::x86_64::*;
use std::hint::black_box;

use bytemuck::cast;

use super::heads::Tails;
use super::numbering::WINDOW_BYTES;
use super::sift::{BLOCK, Loose, SPARE, read_block};
use super::tree::{Branch, MOST_MEMBERS, Slot};

/// The most placements that are tried at once. Each adds at most 2 to a count, and a member is in at
/// most four branches, so a count is at most 2¹⁵.
pub(super) const LONGEST: usize = 1 << 12;
pub(super) const ROW: usize = LONGEST + SPARE;
/// The placements that one word of a plane has a bit for.
pub(super) const WORD: usize = 32;

/// What some tails have found: for each two members, a word for each tail.
pub(super) type Counts = [__m512i; MOST_MEMBERS / 2];

/// Swaps the rows and columns of each square of eight bytes.
#[inline]
#[target_feature(enable = "avx512f,gfni")]
fn transpose(squares: __m512i) -> __m512i {
    let identity = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
    let affine = |squares: __m512i| _mm512_gf2p8affine_epi64_epi8::<0>(identity, squares);
    if cfg!(test) {
        // Bochs 2.7, which runs the tests, inverts every bit of the result. On a CPU this changes nothing.
        return _mm512_xor_si512(affine(squares), affine(black_box(_mm512_setzero_si512())));
    }
    affine(squares)
}

/// Picks from two transposed bytes a word for each of their 16 diagonals: of a block's first
/// placements, or of its last.
const WORDS: [[u8; BLOCK]; 2] = {
    let (mut words, mut at) = ([[0; BLOCK]; 2], 0);
    while at < BLOCK {
        let (diagonal, eighth) = (at / 4, at % 4);
        words[0][at] = (diagonal / 8 * BLOCK + eighth * 8 + diagonal % 8) as u8;
        words[1][at] = words[0][at] + WORD as u8;
        at += 1;
    }
    words
};

/// For each word of placements and each tail row, writes a vector with a word for each column: a bit
/// for each placement that leaves that square open.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni,bmi2")]
fn slice_rows<const BYTES: usize, const ROWS: usize>(
    branch: &Branch,
    (list, len): (&Loose<ROW>, usize),
    planes: &mut [__m512i],
) {
    const NEITHER_AND_OPEN: i32 = 0b10;
    let planes = planes.as_chunks_mut::<ROWS>().0.as_chunks_mut::<2>().0;
    for (number, words) in planes[..len.div_ceil(BLOCK)].iter_mut().enumerate() {
        let mut block = read_block::<BYTES, ROW>((list, len), number * BLOCK);
        for byte in &mut block {
            *byte = transpose(*byte);
        }
        for (planes, picks) in words.iter_mut().zip(WORDS) {
            let taken =
                |byte: usize| _mm512_permutex2var_epi8(block[byte], cast(picks), block[byte + 1]);
            let (lefts, rights) =
                ([taken(0), taken(2)], [taken(BYTES - WINDOW_BYTES), taken(BYTES - 2)]);
            for (plane, row) in planes.iter_mut().zip(&branch.tail_rows) {
                let left = _mm512_permutex2var_epi32(lefts[0], cast(row.left), lefts[1]);
                let right = _mm512_permutex2var_epi32(rights[0], cast(row.right), rights[1]);
                *plane = _mm512_ternarylogic_epi32::<NEITHER_AND_OPEN>(left, right, cast(row.open));
            }
        }
    }
}

/// The hot loop. Each slot keeps its sums in a register, with a lane for each tail.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vpopcntdq")]
fn count_slots<const ROWS: usize, const SLOTS: usize>(
    (planes, words): (&[__m512i], usize),
    tails: &[Tails],
    (counts, slots): (&mut [Counts], &[Slot]),
) {
    let (planes, slots) = (&planes.as_chunks::<ROWS>().0[..words], &slots[..SLOTS]);
    for (tails, counts) in tails.iter().zip(counts) {
        let low = _mm512_cvtepu8_epi32(cast(tails.low_columns));
        let high = _mm512_cvtepu8_epi32(cast(tails.high_columns));
        let mut sums = [_mm512_setzero_si512(); SLOTS];
        for word in planes {
            let (mut lows, mut highs) = (*word, *word);
            for row in 0..ROWS {
                lows[row] = _mm512_permutexvar_epi32(low, word[row]);
                highs[row] = _mm512_permutexvar_epi32(high, word[row]);
            }
            let product = |first: usize, second: usize| {
                _mm512_popcnt_epi32(_mm512_and_si512(lows[first], highs[second]))
            };
            unrolled!(slot < SLOTS, {
                let [first, second] = PAIRS[slot];
                sums[slot] = _mm512_add_epi32(sums[slot], product(first, second));
            });
            if !tails.is_folded {
                unrolled!(slot < SLOTS, {
                    let [first, second] = PAIRS[slot];
                    sums[slot] = _mm512_add_epi32(sums[slot], product(second, first));
                });
            }
        }
        let distances = _mm512_abs_epi32(_mm512_sub_epi32(high, low));
        unrolled!(slot < SLOTS, {
            let factors = _mm512_permutexvar_epi32(distances, cast(slots[slot].factors));
            let count = &mut counts[slots[slot].word];
            *count = _mm512_add_epi32(*count, _mm512_mullo_epi32(sums[slot], factors));
        });
    }
}

/// The tail rows of each slot.
#[rustfmt::skip]
const PAIRS: [[usize; 2]; 15] = [
    [0, 1],
    [0, 2], [1, 2],
    [0, 3], [1, 3], [2, 3],
    [0, 4], [1, 4], [2, 4], [3, 4],
    [0, 5], [1, 5], [2, 5], [3, 5], [4, 5],
];

/// Adds the branch's members to the `counts` of each of the `tails`. It needs room for the `planes`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vpopcntdq,gfni,bmi2")]
pub(super) fn join<const BYTES: usize>(
    branch: &Branch,
    list: (&Loose<ROW>, usize),
    tails: &[Tails],
    (planes, counts): (&mut [__m512i], &mut [Counts]),
) {
    macro_rules! by_slots {
        ($($rows:literal: $($slots:literal)*;)*) => {
            match branch.slots.len() {
                $($($slots => {
                    slice_rows::<BYTES, $rows>(branch, list, planes);
                    count_slots::<$rows, $slots>((planes, list.1.div_ceil(WORD)), tails, (counts, &branch.slots));
                })*)*
                _ => unreachable!("a branch has at most six rows"),
            }
        };
    }
    by_slots!(2: 1; 3: 2 3; 4: 4 5 6; 5: 7 8 9 10; 6: 11 12 13 14 15;);
}
