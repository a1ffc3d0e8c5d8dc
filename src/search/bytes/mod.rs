//! The few operations on vectors of bytes, and of 64-bit words, that the bulk kernel needs.
//!
//! Every level of fearless_simd has them, and so does one that it lacks: AVX-512BW.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use self::portable::{ByteVectors, Native, outlined};
#[cfg(target_arch = "x86_64")]
pub(crate) use self::x86::{Avx512Bw, prefetch};

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch(_: &[u8], _: usize) {}
