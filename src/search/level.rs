//! Choosing the vector instructions at run time. All dispatch is here.

use std::fmt;

use fearless_simd::{Fallback, Level, Simd};

#[cfg(target_arch = "x86_64")]
use super::bytes::Avx512Bw;
use super::bytes::{ByteVectors, Native, outlined};
use super::features;

/// A set of vector instructions. Every level gives the same counts.
///
/// ```
/// use nqueens::SimdLevel;
///
/// assert!(SimdLevel::Scalar.is_available());
/// assert!(SimdLevel::best().is_available());
/// assert_eq!(SimdLevel::Avx2.to_string(), "avx2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Anything below AVX2 or NEON: SSE4.2 where there is that, else portable code.
    Scalar,
    /// x86-64 from Haswell and Zen on.
    Avx2,
    /// x86-64 from Ice Lake and Zen 4 on. Older AVX-512 lacks the byte popcount, and more.
    Avx512,
    /// 64-bit Arm.
    Neon,
    /// x86-64 with any AVX-512BW, such as Skylake: AVX2, with 512 bits in the hottest loop.
    Avx512Bw,
}

impl SimdLevel {
    /// The levels that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Scalar, Self::Neon, Self::Avx2, Self::Avx512Bw, Self::Avx512]
            .into_iter()
            .filter(|level| level.is_available())
    }

    /// The fastest level that this CPU has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Scalar)
    }

    /// Whether this CPU has the level.
    pub fn is_available(self) -> bool {
        Backend::new(self).is_ok()
    }

    /// The features that keep [`Avx512`](Self::Avx512) from a CPU which has some AVX-512. It is
    /// empty for any other level or CPU.
    pub fn missing_features(self) -> Vec<&'static str> {
        let is_close = self == Self::Avx512 && Self::Avx512Bw.is_available();
        if is_close { features::lacking_for_avx512() } else { Vec::new() }
    }

    /// What this CPU lacks, in words.
    pub(crate) fn lack(self) -> String {
        match &self.missing_features()[..] {
            [] => self.to_string(),
            features => format!("{}, which the level {self} needs", features.join(", ")),
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Avx512Bw => "avx512bw",
            Self::Neon => "neon",
        })
    }
}

/// Work that is written once and compiled for every level.
///
/// `run`, and all vector code under it, must be `#[inline(always)]` or wrapped in
/// [`outlined`]: only then is it compiled with the level's instructions.
pub(crate) trait Kernel {
    type Output;

    /// `bytes` are at least as wide as the vectors of `simd`.
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output;
}

/// This CPU lacks the level.
#[derive(Debug)]
pub(crate) struct Unavailable(pub(crate) SimdLevel);

/// Proof that this CPU has a level.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(Fallback),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512Bw(fearless_simd::Avx2, Avx512Bw),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Backend {
    pub(crate) fn new(level: SimdLevel) -> Result<Self, Unavailable> {
        match level {
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Scalar if Level::new().as_sse4_2().is_some() => {
                Level::new().as_sse4_2().map(Self::Sse4)
            }
            SimdLevel::Scalar => Some(Self::Portable(Fallback::new())),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512Bw => Level::new()
                .as_avx2()
                .zip(Avx512Bw::detect())
                .map(|(simd, wide)| Self::Avx512Bw(simd, wide)),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => Level::new().as_neon().map(Self::Neon),
            _ => None,
        }
        .ok_or(Unavailable(level))
    }

    /// Every back end that this CPU can run. Under an emulator, `NQUEENS_TEST_SIMD` names the
    /// level that must be the best one, and only that is run.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        if let Ok(name) = std::env::var("NQUEENS_TEST_SIMD") {
            let best = Self::new(SimdLevel::best()).unwrap();
            assert_eq!(best.level().to_string(), name);
            return vec![best];
        }
        let mut backends = vec![Self::Portable(Fallback::new())];
        for level in SimdLevel::available() {
            let backend = Self::new(level).unwrap();
            assert_eq!(backend.level(), level);
            backends.extend(Some(backend).filter(|backend| !matches!(backend, Self::Portable(_))));
        }
        backends
    }

    /// The level that [`run`](Self::run) really uses, as a kernel sees it.
    pub(crate) fn level(self) -> SimdLevel {
        struct Identify;

        impl Kernel for Identify {
            type Output = SimdLevel;

            fn run<S: Simd, B: ByteVectors>(self, simd: S, _: B) -> SimdLevel {
                match simd.level() {
                    #[cfg(target_arch = "x86_64")]
                    Level::Avx2(_) if B::LANES == 64 => SimdLevel::Avx512Bw,
                    #[cfg(target_arch = "x86_64")]
                    Level::Avx2(_) => SimdLevel::Avx2,
                    #[cfg(target_arch = "x86_64")]
                    Level::Avx512(_) => SimdLevel::Avx512,
                    #[cfg(target_arch = "aarch64")]
                    Level::Neon(_) => SimdLevel::Neon,
                    _ => SimdLevel::Scalar,
                }
            }
        }

        self.run(Identify)
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        fn enter<S: Simd, K: Kernel>(simd: S, bytes: impl ByteVectors, kernel: K) -> K::Output {
            outlined(
                simd,
                #[inline(always)]
                || kernel.run(simd, bytes),
            )
        }

        match self {
            Self::Portable(simd) => enter(simd, Native(simd), kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(simd) => enter(simd, Native(simd), kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => enter(simd, Native(simd), kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Bw(simd, bytes) => enter(simd, bytes, kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => enter(simd, Native(simd), kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => enter(simd, Native(simd), kernel),
        }
    }
}
