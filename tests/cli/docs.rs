//! Runs the commands in the README and the docs.
//!
//! In a `console` block, each `$` line must print what follows it. In an `sh` block, each line
//! that starts with `nqueens` must succeed. A page's commands share one folder.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::support::{Home, Ran};

/// Long runs are tried on a smaller scale.
const SMALLER: [(&str, &str); 6] = [
    ("nqueens 24", "nqueens 15"),
    ("--sample-time 10m", "--sample-time 100ms"),
    ("nqueens 18", "nqueens 14"),
    ("nqueens bench 19", "nqueens bench 12"),
    ("nqueens bench --", "nqueens bench 10 --"),
    ("--time 10s", "--time 10ms"),
];

fn shell(home: &Home, line: &str) -> Ran {
    let script = format!("nqueens() {{ \"$0\" \"$@\"; }}; {line}");
    Ran::wait(home.wrapped(&["sh", "-c", &script], "").spawn().unwrap())
}

fn run_page(path: &Path) -> usize {
    let (text, home, mut commands) = (fs::read_to_string(path).unwrap(), Home::new(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(block) = block.strip_prefix("console") {
            for example in block.split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let ran = shell(&home, line);
                assert!(
                    ran.status < 2 && ran.out.trim_end() == expected.trim_end(),
                    "{path:?}: {line}: {ran:?}"
                );
                commands += 1;
            }
        // scripts/test-cluster.sh runs the blocks that need a cluster.
        } else if block.starts_with("sh\n")
            && !block.contains("| parallel")
            && !block.contains("slurm-count")
        {
            for line in block.lines().filter(|line| line.starts_with("nqueens ")) {
                let line = SMALLER
                    .iter()
                    .fold(line.to_owned(), |line, (long, short)| line.replace(long, short));
                let ran = shell(&home, &line);
                assert_eq!(ran.status, 0, "{path:?}: {line}: {ran:?}");
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn every_documented_command_works() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(run_page(&root.join("README.md")) >= 5);
    assert!(pages.map(|page| run_page(&page)).sum::<usize>() >= 20);
}
