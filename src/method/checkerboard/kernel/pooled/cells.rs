//! The cells of a few lanes: adding to them head by head, and then handing them to a table.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::heads::{TAILS, Tails};
use super::join::Counts;
use super::tree::MOST_MEMBERS;
use crate::method::checkerboard::kernel::colour::Colour;
use crate::method::checkerboard::kernel::storage::Pages;
use crate::method::checkerboard::kernel::table::{LANES_AT_ONCE, Table};

/// The values in a cache line, and in the widest vector.
const LINE: usize = 32;

pub(super) const BYTES_PER_SET: usize = LANES_AT_ONCE * MOST_MEMBERS * size_of::<u16>();

/// An odd number of cache lines spreads the lanes over the cache's sets.
fn per_lane(sets: usize, stride: usize) -> usize {
    (((sets + TAILS) * stride).div_ceil(LINE) | 1) * LINE
}

/// For each lane and each set, a value of 16 bits for each member.
#[derive(Default)]
pub(super) struct Cells {
    values: Pages,
    /// The values of a set, which fill whole vectors, and those of a lane.
    stride: usize,
    per_lane: usize,
    spill_bits: u32,
    /// The lane and the value's place there, each time that a value has given up 2 to those bits.
    spills: Vec<(usize, usize)>,
}

/// One lane's.
pub(super) struct Lane<'a> {
    number: usize,
    values: &'a mut [u16],
    stride: usize,
    spill_bits: u32,
    spills: &'a mut Vec<(usize, usize)>,
}

impl Cells {
    pub(super) fn prepare(&mut self, colour: &Colour<'_>, spill_bits: u32) {
        self.stride = colour.family.len().next_power_of_two().clamp(LINE / 4, MOST_MEMBERS);
        self.per_lane = per_lane(colour.index.len(), self.stride);
        self.values.grow(LANES_AT_ONCE * self.per_lane * size_of::<u16>());
        self.spill_bits = spill_bits;
        self.spills.clear();
    }

    /// It starts at zero.
    pub(super) fn lane(&mut self, number: usize) -> Lane<'_> {
        let values =
            &mut cast_slice_mut(&mut self.values)[number * self.per_lane..][..self.per_lane];
        values.fill(0);
        Lane {
            number,
            values,
            stride: self.stride,
            spill_bits: self.spill_bits,
            spills: &mut self.spills,
        }
    }

    /// Moves all the lanes to the table, from its lane `first` on.
    #[target_feature(enable = "avx2")]
    pub(super) fn hand_over(&mut self, colour: &Colour<'_>, table: &mut Table<'_>, first: usize) {
        let values: &[__m128i] = cast_slice(&self.values);
        for set in 0..colour.index.len() {
            for member in (0..colour.family.len()).step_by(LANES_AT_ONCE) {
                let mut lanes = [_mm_setzero_si128(); LANES_AT_ONCE];
                for (lane, vector) in lanes.iter_mut().enumerate() {
                    *vector =
                        values[(lane * self.per_lane + set * self.stride + member) / LANES_AT_ONCE];
                }
                // Three perfect shuffles turn eight lanes of eight members round.
                for _ in 0..3 {
                    let before = lanes;
                    for (at, pair) in lanes.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                        let (one, other) = (before[at], before[at + LANES_AT_ONCE / 2]);
                        *pair = [_mm_unpacklo_epi16(one, other), _mm_unpackhi_epi16(one, other)];
                    }
                }
                for (member, cells) in (member..colour.family.len()).zip(lanes) {
                    table.set(colour.entry(set, member) + first, cast(cells));
                }
            }
        }
        for (lane, place) in self.spills.drain(..) {
            table.high.spill(colour.entry(place / self.stride, place % self.stride) + first + lane);
        }
    }
}

/// Takes a vector of tails for each of some words, and gives each tail's words together.
#[inline]
#[target_feature(enable = "avx512f")]
fn turn<const WORDS: usize>(mut vectors: [__m512i; WORDS]) -> [__m512i; WORDS] {
    let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    for _ in 0..WORDS.ilog2() {
        let before = vectors;
        for at in 0..WORDS / 2 {
            vectors[2 * at] = _mm512_permutex2var_epi32(before[at], low, before[at + WORDS / 2]);
            vectors[2 * at + 1] =
                _mm512_permutex2var_epi32(before[at], high, before[at + WORDS / 2]);
        }
    }
    vectors
}

impl Lane<'_> {
    /// Moves the counts to their tails' cells. A value stays below 2¹⁵, and a count is at most that, so none wraps.
    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
    pub(super) fn add(&mut self, all_tails: &[Tails], counts: &mut [Counts]) {
        for (tails, counts) in all_tails.iter().zip(counts) {
            let all_bits = match self.stride {
                8 => self.add_words::<4>(tails, counts, 0),
                16 => self.add_words::<8>(tails, counts, 0),
                LINE => self.add_words::<16>(tails, counts, 0),
                _ => {
                    self.add_words::<16>(tails, counts, 0) | self.add_words::<4>(tails, counts, 16)
                }
            };
            if (all_bits | all_bits >> u16::BITS) as u16 >> self.spill_bits != 0 {
                self.spill(tails);
            }
        }
    }

    /// It gives all the bits that the sums have.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
    fn add_words<const WORDS: usize>(
        &mut self,
        tails: &Tails,
        counts: &mut Counts,
        first: usize,
    ) -> u32 {
        let mut vectors = [_mm512_setzero_si512(); WORDS];
        vectors.swap_with_slice(&mut counts[first..][..WORDS]);
        let (turned, mut all_bits) = (turn(vectors), [0; WORDS]);
        let words: &mut [u32] = cast_slice_mut(self.values);
        for (&set, found) in
            tails.sets.iter().zip(cast_slice::<_, u32>(&turned).as_chunks::<WORDS>().0)
        {
            let cells = &mut words[usize::from(set) * (self.stride / 2) + first..][..WORDS];
            let mut sums = *found;
            for word in 0..WORDS {
                sums[word] = sums[word].wrapping_add(cells[word]);
                all_bits[word] |= sums[word];
            }
            cells.copy_from_slice(&sums);
        }
        all_bits.into_iter().fold(0, |all, bits| all | bits)
    }

    #[cold]
    fn spill(&mut self, tails: &Tails) {
        for place in tails
            .sets
            .into_iter()
            .map(usize::from)
            .flat_map(|set| set * self.stride..(set + 1) * self.stride)
        {
            self.spills.extend(std::iter::repeat_n(
                (self.number, place),
                usize::from(self.values[place] >> self.spill_bits),
            ));
            self.values[place] &= (1 << self.spill_bits) - 1;
        }
    }
}
