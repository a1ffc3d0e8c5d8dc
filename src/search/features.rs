//! Naming the CPU features that keep a vector level away.

/// Those of the listed features that this CPU lacks, or that its system hides.
#[cfg(target_arch = "x86_64")]
macro_rules! lacking {
    ($($feature:tt)*) => {
        [$(($feature, is_x86_feature_detected!($feature))),*]
            .into_iter()
            .filter_map(|(feature, is_there)| (!is_there).then_some(feature))
            .collect()
    };
}

/// What fearless_simd asks for its AVX-512 level: all that Ice Lake has, used or not.
#[cfg(target_arch = "x86_64")]
pub(super) fn lacking_for_avx512() -> Vec<&'static str> {
    lacking!(
        "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512bitalg" "avx512ifma" "avx512vbmi"
        "avx512vbmi2" "avx512vnni" "avx512vpopcntdq" "gfni" "vaes" "vpclmulqdq" "adx" "aes" "bmi1"
        "bmi2" "cmpxchg16b" "fma" "fxsr" "lzcnt" "movbe" "pclmulqdq" "popcnt" "rdrand" "rdseed" "sha"
        "xsave" "xsavec" "xsaveopt" "xsaves"
    )
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn lacking_for_avx512() -> Vec<&'static str> {
    Vec::new()
}
