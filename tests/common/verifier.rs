//! The standalone verifier, built once for each test program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = concat!("verify-for-", env!("CARGO_CRATE_NAME"), ".exe");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/verify.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["-Copt-level=1", "-Coverflow-checks", "--edition", "2024", source, "-o"]);
    assert!(rustc.arg(&program).status().unwrap().success());
    program
});

pub fn command() -> Command {
    Command::new(&*PROGRAM)
}
