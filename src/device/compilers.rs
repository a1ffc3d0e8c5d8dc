//! The kernels, as clang builds them for real cards. It needs no GPU, but the tools that `.ci/run` installs.

use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::kernels::{SOURCE, Variant, local_bytes};
use super::tuning::GROUP_SIZES;

/// Everything that it prints. It must succeed.
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}

/// Writes the assembly to `kernels.s`. A loop that could not be unrolled is a warning, and so an error.
fn compile(folder: &Path, variant: Variant, target: &str) {
    std::fs::write(folder.join("kernels.cl"), SOURCE).unwrap();
    // Clang does not see that one work-item sets a local variable for its whole group.
    let warnings = "-Wall -Wextra -Werror -Wno-sometimes-uninitialized";
    let options = format!("-O3 {warnings} -S kernels.cl {} {target}", variant.options());
    output(Command::new("clang-19").current_dir(folder).args(options.split_whitespace()));
}

/// The numbers that the pattern's group finds. There is at least one.
fn figures(text: &str, pattern: &str) -> Vec<u64> {
    let pattern = Regex::new(pattern).unwrap();
    let figures = Vec::from_iter(pattern.captures_iter(text).map(|it| it[1].parse().unwrap()));
    assert!(!figures.is_empty(), "no {pattern}");
    figures
}

fn variants() -> impl Iterator<Item = Variant> {
    GROUP_SIZES.into_iter().map(|group| Variant::within(u64::MAX, group, group == 64).unwrap())
}

#[test]
#[ignore = "it needs clang, libclc and ptxas; .ci/run runs it"]
fn nothing_spills_on_nvidia_and_four_groups_fit() {
    const TARGET: &str = "-target nvptx64-nvidia-nvcl -march=sm_89 -Xclang -target-feature -Xclang +ptx78 \
        -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc -Wno-linker-warnings";
    let folder = tempfile::tempdir().unwrap();
    for variant in variants() {
        compile(folder.path(), variant, TARGET);
        let log = output(Command::new("ptxas").current_dir(&folder).args([
            "-v",
            "-arch=sm_89",
            "kernels.s",
        ]));
        assert!(figures(&log, "([0-9]+) bytes (?:spill|stack)").iter().all(|&it| it == 0), "{log}");
        let local = figures(&log, "([0-9]+) bytes smem").into_iter().max().unwrap();
        assert_eq!(local, local_bytes(variant.steps));
        // A compute unit has 100 KiB, of which each group needs one more than it asks for.
        assert!(4 * (local + 1024) <= 100 * 1024);
    }
}

#[test]
#[ignore = "it needs clang and ROCm's device libraries; .ci/run runs it"]
fn nothing_spills_on_amd_and_two_waves_fit() {
    let (folder, libraries) = (tempfile::tempdir().unwrap(), std::env::var("AMD_BITCODE").unwrap());
    for (variant, gpu) in variants().flat_map(|it| [(it, "gfx90a"), (it, "gfx1030")]) {
        let target =
            format!("-target amdgcn-amd-amdhsa -mcpu={gpu} --rocm-device-lib-path={libraries}");
        compile(folder.path(), variant, &target);
        let assembly = std::fs::read_to_string(folder.path().join("kernels.s")).unwrap();
        assert!(
            figures(&assembly, "; ScratchSize: ([0-9]+)").iter().all(|&it| it == 0),
            "{gpu} {variant:?}"
        );
        let waves = figures(&assembly, "; Occupancy: ([0-9]+)").into_iter().min().unwrap();
        assert!(waves >= 2 || variant.group < 128, "{gpu} {variant:?}");
    }
}
