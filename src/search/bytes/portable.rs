//! The operations, and how any level of fearless_simd does them.

use fearless_simd::prelude::*;

/// Proof that this CPU can work on [`LANES`](Self::LANES) bytes at once.
pub(crate) trait ByteVectors: Copy {
    type Bytes: Copy;
    const LANES: usize;
    const WORDS: usize = Self::LANES / 8;

    /// Runs `work` in a function of its own, compiled with these instructions.
    fn outlined<T>(self, work: impl FnOnce() -> T) -> T;
    /// Reads the first lanes of `bytes`.
    fn load(self, bytes: &[u8]) -> Self::Bytes;
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]);
    fn and(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn or(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn xor(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn wrapping_add(self, one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    fn is_zero(self, vector: Self::Bytes) -> bool;
    /// A bit for each lane whose top bit was set `before`, and is not `after`.
    fn lost_top_bits(self, before: Self::Bytes, after: Self::Bytes) -> u64;
    /// How many low bits of a byte [`popcount`](Self::popcount) counts in one instruction.
    fn countable_bits(self) -> usize;
    /// No other bits may be set.
    fn popcount(self, vector: Self::Bytes) -> Self::Bytes;

    fn load_words(self, words: &[u64]) -> Self::Bytes;
    /// A negative `by` shifts to the right.
    fn shift_words(self, vector: Self::Bytes, by: i32) -> Self::Bytes;
    /// The words of both in turn: the first half of them, and the second.
    fn interleave_words(self, one: Self::Bytes, other: Self::Bytes) -> (Self::Bytes, Self::Bytes);
    /// Writes a vector to `words` that begins with the words that have no bit of `mask`, and counts those.
    fn store_disjoint(self, vector: Self::Bytes, mask: u64, words: &mut [u64]) -> u32;
}

/// A lookup table, repeated for each 16 lanes.
pub(super) const NIBBLE_POPCOUNTS: [u8; 64] = {
    let (mut table, mut lane) = ([0; 64], 0);
    while lane < table.len() {
        table[lane] = (lane % 16).count_ones() as u8;
        lane += 1;
    }
    table
};

/// A level's own vectors.
#[derive(Clone, Copy)]
pub(crate) struct Native<S>(pub(crate) S);

impl<S: Simd> ByteVectors for Native<S> {
    type Bytes = S::u8s;
    const LANES: usize = S::u8s::LEN;

    #[inline(always)]
    fn outlined<T>(self, work: impl FnOnce() -> T) -> T {
        outlined(self.0, work)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> S::u8s {
        S::u8s::from_slice(self.0, &bytes[..Self::LANES])
    }

    #[inline(always)]
    fn store(self, vector: S::u8s, bytes: &mut [u8]) {
        vector.store_slice(&mut bytes[..Self::LANES]);
    }

    #[inline(always)]
    fn and(self, one: S::u8s, other: S::u8s) -> S::u8s {
        one & other
    }

    #[inline(always)]
    fn or(self, one: S::u8s, other: S::u8s) -> S::u8s {
        one | other
    }

    #[inline(always)]
    fn wrapping_add(self, one: S::u8s, other: S::u8s) -> S::u8s {
        one + other
    }

    #[inline(always)]
    fn xor(self, one: S::u8s, other: S::u8s) -> S::u8s {
        one ^ other
    }

    #[inline(always)]
    fn is_zero(self, vector: S::u8s) -> bool {
        vector.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn lost_top_bits(self, before: S::u8s, after: S::u8s) -> u64 {
        let lost = (before & !after).bitcast::<S::i8s>().simd_lt(0);
        // NEON tests a mask much faster than it packs one.
        if cfg!(target_arch = "aarch64") && !lost.any_true() { 0 } else { lost.to_bitmask() }
    }

    #[inline(always)]
    fn countable_bits(self) -> usize {
        match self.0.level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Sse4_2(_) | fearless_simd::Level::Avx2(_) => 4,
            _ => 8,
        }
    }

    #[inline(always)]
    fn popcount(self, vector: S::u8s) -> S::u8s {
        match self.countable_bits() {
            4 => self.load(&NIBBLE_POPCOUNTS).swizzle_dyn_within_blocks(vector),
            _ => vector.count_ones(),
        }
    }

    #[inline(always)]
    fn load_words(self, words: &[u64]) -> S::u8s {
        S::u64s::from_slice(self.0, &words[..Self::WORDS]).bitcast()
    }

    #[inline(always)]
    fn shift_words(self, vector: S::u8s, by: i32) -> S::u8s {
        let (words, distance) = (vector.bitcast::<S::u64s>(), by.unsigned_abs());
        if by < 0 { words >> distance } else { words << distance }.bitcast()
    }

    #[inline(always)]
    fn interleave_words(self, one: S::u8s, other: S::u8s) -> (S::u8s, S::u8s) {
        let (first, second) = one.bitcast::<S::u64s>().interleave(other.bitcast::<S::u64s>());
        (first.bitcast(), second.bitcast())
    }

    #[inline(always)]
    fn store_disjoint(self, vector: S::u8s, mask: u64, words: &mut [u64]) -> u32 {
        let vector: S::u64s = vector.bitcast();
        let kept = (vector & mask).simd_eq(0);
        vector.compress(kept).store_slice(&mut words[..Self::WORDS]);
        kept.to_bitmask().count_ones()
    }
}

/// Runs vector code in a function of its own, so that its loops get all the registers.
#[inline(never)]
pub(crate) fn outlined<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}
