//! What fearless_simd lacks on x86-64: a prefetch, and 512-bit vectors on CPUs such as Skylake.
//!
//! This is the CPU's only `unsafe` code. An [`Avx512Bw`] exists only if the CPU has AVX-512F,
//! AVX-512BW and POPCNT, which is all that its intrinsics need.

#![allow(unsafe_code, reason = "docs/performance.md has what it gains")]

use std::arch::x86_64::*;

use super::portable::{ByteVectors, NIBBLE_POPCOUNTS};

/// Asks for `values[at]` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], at: usize) {
    // SAFETY: every x86-64 has this instruction, and it faults at no address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(at).cast()) }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512Bw(());

impl Avx512Bw {
    pub(crate) fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("popcnt");
        is_there.then_some(Self(()))
    }
}

impl ByteVectors for Avx512Bw {
    type Bytes = __m512i;
    const LANES: usize = size_of::<__m512i>();

    #[inline(always)]
    fn outlined<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,popcnt")]
        fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the CPU has the three features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and the slice is cut to the 64 bytes that are read.
        unsafe { _mm512_loadu_si512(bytes[..Self::LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512F, and the slice is cut to the 64 bytes that are written.
        unsafe { _mm512_storeu_si512(bytes[..Self::LANES].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn and(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe { _mm512_and_si512(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe { _mm512_or_si512(one, other) }
    }

    #[inline(always)]
    fn wrapping_add(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512BW, and this touches no memory.
        unsafe { _mm512_add_epi8(one, other) }
    }

    #[inline(always)]
    fn xor(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe { _mm512_xor_si512(one, other) }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe { _mm512_test_epi64_mask(vector, vector) == 0 }
    }

    #[inline(always)]
    fn lost_top_bits(self, before: __m512i, after: __m512i) -> u64 {
        // SAFETY: `self` proves AVX-512BW, and this touches no memory.
        unsafe { _mm512_movepi8_mask(_mm512_andnot_si512(after, before)) }
    }

    #[inline(always)]
    fn countable_bits(self) -> usize {
        4
    }

    #[inline(always)]
    fn popcount(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512BW, and this touches no memory.
        unsafe { _mm512_shuffle_epi8(self.load(&NIBBLE_POPCOUNTS), vector) }
    }

    #[inline(always)]
    fn load_words(self, words: &[u64]) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and the slice is cut to the 8 words that are read.
        unsafe { _mm512_loadu_si512(words[..Self::WORDS].as_ptr().cast()) }
    }

    #[inline(always)]
    fn shift_words(self, vector: __m512i, by: i32) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe {
            let distance = _mm_cvtsi32_si128(by.abs());
            if by < 0 {
                _mm512_srl_epi64(vector, distance)
            } else {
                _mm512_sll_epi64(vector, distance)
            }
        }
    }

    #[inline(always)]
    fn interleave_words(self, one: __m512i, other: __m512i) -> (__m512i, __m512i) {
        let first = self.load_words(&[0, 8, 1, 9, 2, 10, 3, 11]);
        let second = self.load_words(&[4, 12, 5, 13, 6, 14, 7, 15]);
        // SAFETY: `self` proves AVX-512F, and this touches no memory.
        unsafe {
            (
                _mm512_permutex2var_epi64(one, first, other),
                _mm512_permutex2var_epi64(one, second, other),
            )
        }
    }

    #[inline(always)]
    fn store_disjoint(self, vector: __m512i, mask: u64, words: &mut [u64]) -> u32 {
        // SAFETY: `self` proves AVX-512F, and the slice is cut to the 8 words that are written.
        unsafe {
            let kept = _mm512_testn_epi64_mask(vector, self.load_words(&[mask; 8]));
            let packed = _mm512_maskz_compress_epi64(kept, vector);
            _mm512_storeu_si512(words[..Self::WORDS].as_mut_ptr().cast(), packed);
            kept.count_ones()
        }
    }
}
