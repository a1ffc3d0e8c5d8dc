//! OpenCL's first device, behind the mock driver in `tests/fixtures/faulty_opencl.rs`.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;

use crate::support::{Home, Ran, Running, run};

/// More than the self-test makes, and far fewer than a count of n = 16 does.
pub const SOON: usize = 1000;

fn has_device() -> bool {
    static HAS: OnceLock<bool> = OnceLock::new();
    *HAS.get_or_init(|| {
        let has = !run("--list-devices").out.is_empty();
        assert!(has || std::env::var_os("NQUEENS_REQUIRE_DEVICE").is_none());
        if !has {
            // The harness would hide what `eprintln!` writes.
            let note = b"left out: the tests of counts on a device, as OpenCL has none\n";
            std::io::stderr().write_all(note).unwrap();
        }
        has
    })
}

pub fn home() -> Option<Home> {
    has_device().then(Home::new)
}

pub fn faulty(home: &Home, fault: &str, arguments: &str) -> Ran {
    Ran::wait(start_faulty(home, fault, arguments))
}

pub fn start_faulty(home: &Home, fault: &str, arguments: &str) -> Running {
    command(home, fault, arguments).spawn().unwrap().into()
}

pub fn command(home: &Home, fault: &str, arguments: &str) -> Command {
    static LIBRARY: OnceLock<PathBuf> = OnceLock::new();
    let library = LIBRARY.get_or_init(|| {
        let library = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("faulty_opencl.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/faulty_opencl.rs");
        let mut rustc = Command::new("rustc");
        assert!(
            rustc
                .args(["--edition=2024", "--crate-type=cdylib", source, "-o"])
                .arg(&library)
                .status()
                .unwrap()
                .success()
        );
        library
    });
    let mut command = home.command(arguments);
    command.env("OPENCL_DYLIB_PATH", library).env("FAULT", fault);
    command
}

pub fn runs(home: &Home, files: &str) -> Vec<Value> {
    home.run(&format!("status --runs {files} --format json")).json_lines()
}
