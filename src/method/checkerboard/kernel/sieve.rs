//! The placements in the even columns, a list for each lane, sifted by a head's queens.
//!
//! A placement is kept as one word: the diagonals that it takes.

use fearless_simd::prelude::*;

use super::MAX_LANES;
use super::colour::{Beyond, BlockSearch, Colour, HALF_BITS};
use super::planes::SLOTS;
use crate::search::aligned::Aligned;
use crate::search::bytes::ByteVectors;
use crate::search::vector::{Leaves, Masks};
use crate::search::{CancelToken, Stopped};

/// Takes every diagonal, so any queen sifts it out. It pads a list to whole vectors.
const DEAD: u64 = u64::MAX;

/// The low bits of an entry of [`Lists::vectors`], which hold its lane.
const LANE_BITS: u32 = MAX_LANES.ilog2();

/// Collects the search's placements by lane.
struct Collector(Vec<Vec<u64>>);

impl Default for Collector {
    fn default() -> Self {
        Self(vec![Vec::new(); MAX_LANES])
    }
}

impl Leaves for Collector {
    #[inline(always)]
    fn take<S: Simd>(&mut self, free: Masks<S::u32s>, tags: S::u32s, live: usize) {
        for leaf in 0..live {
            let free = u64::from(free.right[leaf]) << 32 | u64::from(free.left[leaf]);
            self.0[(tags[leaf] >> HALF_BITS) as usize].push(!free);
        }
    }
}

/// Each lane's placements in the even columns, for one block.
#[derive(Default)]
pub(super) struct EvenLists {
    search: BlockSearch,
    collector: Collector,
}

impl EvenLists {
    /// Lists those that leave these `diagonals` free.
    #[inline(always)]
    pub(super) fn list<S: Simd>(
        &mut self,
        simd: S,
        block: (&Colour<'_>, usize),
        diagonals: u64,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        self.collector.0.iter_mut().for_each(Vec::clear);
        self.search.run(simd, block, Beyond { diagonals, rows: &[] }, &mut self.collector, cancel)
    }

    pub(super) fn of(&self, lane: usize) -> &[u64] {
        &self.collector.0[lane]
    }
}

/// A list for each lane.
pub(super) struct Lists {
    pub(super) words: Aligned<u64>,
    /// Lane `i` starts at word `i * stride`.
    pub(super) stride: usize,
    pub(super) lens: [u32; MAX_LANES],
    /// The start and the lane of each vector of placements. One flat loop over these has no
    /// branch at the end of each list to mispredict.
    vectors: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { words: Aligned::default(), stride: 0, lens: [0; MAX_LANES], vectors: Vec::new() }
    }
}

impl Lists {
    /// Makes room for lists of up to `longest`, and a vector's spill beyond each.
    #[inline(always)]
    fn reserve(&mut self, longest: usize) {
        // An odd number of cache lines spreads the lanes over the cache's sets.
        self.stride = ((longest.div_ceil(SLOTS) + 1) | 1) * SLOTS;
        assert!(MAX_LANES * self.stride < 1 << (u32::BITS - LANE_BITS));
        self.words.grow(MAX_LANES * self.stride);
    }

    pub(super) fn load(&mut self, even: &EvenLists) {
        self.lens = std::array::from_fn(|lane| even.of(lane).len() as u32);
        self.reserve(self.longest());
        let stride = self.stride;
        for (words, list) in self.words.chunks_exact_mut(stride).zip(&even.collector.0) {
            words[..list.len()].copy_from_slice(list);
        }
    }

    #[inline(always)]
    pub(super) fn longest(&self) -> usize {
        self.lens.iter().fold(0, |longest, &len| len.max(longest)) as usize
    }

    /// Readies the lists to be sifted.
    #[inline(always)]
    pub(super) fn checksums<S: Simd, B: ByteVectors>(&mut self, simd: S) {
        let (lanes, width, stride) = (B::LANES, B::WORDS, self.stride);
        let most = self.longest().div_ceil(width);
        let words = &mut *self.words;
        self.vectors.resize(lanes * most + S::u32s::LEN, 0);
        let (vectors, mut end) = (&mut *self.vectors, 0);
        let steps = S::u32s::from_fn(simd, |number| ((number * width) << LANE_BITS) as u32);
        for (lane, &len) in self.lens[..lanes].iter().enumerate() {
            let (start, len) = (lane * stride, len as usize);
            words[start + len..][..width].fill(DEAD);
            // Writes a whole vector of entries, even for an empty list, so as not to branch.
            let mut listed = 0;
            loop {
                let entries = steps + ((start + listed * width) << LANE_BITS | lane) as u32;
                entries.store_slice(&mut vectors[end + listed..][..S::u32s::LEN]);
                listed += S::u32s::LEN;
                if listed * width >= len {
                    break;
                }
            }
            end += len.div_ceil(width);
        }
        self.vectors.truncate(end);
    }

    /// Keeps those of the sealed `parent` that leave `diagonals` free.
    #[inline(always)]
    pub(super) fn sift<B: ByteVectors>(&mut self, bytes: B, parent: &Self, diagonals: u64) {
        self.reserve(parent.longest());
        let (width, stride) = (B::WORDS, self.stride as u32);
        let starts: [u32; MAX_LANES] = std::array::from_fn(|lane| lane as u32 * stride);
        let mut ends = starts;
        let (from, to) = (&*parent.words, &mut *self.words);
        for &vector in &parent.vectors {
            let (start, end) =
                (vector as usize >> LANE_BITS, &mut ends[vector as usize % MAX_LANES]);
            let placements = bytes.load_words(&from[start..start + width]);
            *end += bytes.store_disjoint(
                placements,
                diagonals,
                &mut to[*end as usize..*end as usize + width],
            );
        }
        self.lens = std::array::from_fn(|lane| ends[lane] - starts[lane]);
    }
}
