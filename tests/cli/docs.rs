//! Runs the commands in the README and the docs.
//!
//! In a `console` block, each `$` line must print what follows it. In an `sh` or `text` block, each line
//! that starts with `nqueens` must run. A page's commands share one folder.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use crate::support::{Home, Ran};
use crate::verify::verifier;

/// Long runs are tried on a smaller scale, and OpenCL's first device stands in for GPUs.
const SMALLER: [(&str, &str); 15] = [
    ("nqueens bench 24", "nqueens bench 12"),
    ("--time 1h", "--time 10ms --device-memory 300M"),
    ("nqueens 24", "nqueens 15"),
    ("nqueens 26", "nqueens 12"),
    ("nqueens 28", "nqueens 12"),
    ("nqueens 30", "nqueens 12"),
    ("nqueens 18", "nqueens 14"),
    ("nqueens unit 18", "nqueens unit 14"),
    ("--sample-time 10m", "--sample-time 100ms"),
    ("--shard 17/200", "--shard 1/1"),
    ("nqueens bench 19", "nqueens bench 12"),
    ("nqueens bench --", "nqueens bench 10 --"),
    ("--time 10s", "--time 10ms"),
    ("--gpu", "--devices 0"),
    ("--devices all", "--devices 0"),
];

/// The commands that end in another status than 0.
const STATUSES: [(&str, i32); 3] =
    [("check 2 4 3 1", 1), ("check --complete", 1), ("--drop-run", 3)];

#[track_caller]
fn shell(home: &Home, line: &str) -> Ran {
    let script = format!("nqueens() {{ \"$0\" \"$@\"; }}; {line}");
    let ran = Ran::wait(home.wrapped(&["sh", "-c", &script], "").spawn().unwrap());
    let status = STATUSES.iter().find(|(words, _)| line.contains(words)).map_or(0, |it| it.1);
    assert_eq!(ran.status, status, "{line}: {ran:?}");
    ran
}

fn run_page(path: &Path) -> usize {
    let (text, home, mut commands) = (fs::read_to_string(path).unwrap(), Home::new(), 0);
    // The run that an example drops.
    fs::create_dir(home.path("q28")).unwrap();
    fs::write(home.path("q28/bad.ckpt"), include_str!("../fixtures/version-1.ckpt")).unwrap();
    for block in text.split("```").skip(1).step_by(2) {
        let (kind, block) = block.split_at(block.find('\n').unwrap());
        if kind == "console" {
            for example in block.split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                assert_eq!(shell(&home, line).out.trim_end(), expected.trim_end(), "{line}");
                commands += 1;
            }
        // scripts/test-cluster.sh runs the blocks that need a cluster.
        } else if !block.contains("| parallel") && !block.contains("slurm-count") {
            for line in block.lines().map(str::trim).filter(|line| line.starts_with("nqueens ")) {
                shell(&home, &smaller(line));
                commands += 1;
            }
        }
    }
    commands
}

fn smaller(line: &str) -> String {
    let line =
        SMALLER.iter().fold(line.to_owned(), |line, (long, short)| line.replace(long, short));
    match line {
        _ if line.contains("./verify") => {
            line.replace("./verify", &format!("{:?}", verifier::command().get_program()))
        }
        _ if crate::mock::home().is_none() => {
            line.replace("--devices 0", "").replace("--device-memory 300M", "")
        }
        _ if line.ends_with("0 --dry-run") => line + " --sample-time 100ms",
        _ => line,
    }
}

#[test]
fn every_documented_command_works() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(run_page(&root.join("README.md")) >= 5);
    assert!(pages.map(|page| run_page(&page)).sum::<usize>() >= 50);
}
