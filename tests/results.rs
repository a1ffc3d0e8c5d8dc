//! The checkpoints in `results/` still open, and give what their reports say.
//!
//! The packaged crate leaves out both those checkpoints and this test.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use lzma_rust2::XzReader;
use nqueens::Checkpoints;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const RESULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results");

/// The checkpoints, by the name of their report. The reports' commands unpack copies beside them.
fn checkpoints_by_report() -> BTreeMap<String, Vec<PathBuf>> {
    let mut reports: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in fs::read_dir(RESULTS).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if let Some((stem, _)) = name.split_once(".ckpt") {
            let report = format!("{}.md", stem.trim_end_matches("-audit"));
            reports.entry(report).or_default().push(path);
        }
    }
    reports
}

fn unpacked(path: &Path, folder: &Path) -> PathBuf {
    if path.extension().unwrap() != "xz" {
        return path.to_owned();
    }
    let copy = folder.join(path.file_stem().unwrap());
    let mut packed = XzReader::new(BufReader::new(File::open(path).unwrap()), true);
    io::copy(&mut packed, &mut File::create(&copy).unwrap()).unwrap();
    copy
}

fn sha256(path: &Path) -> String {
    Sha256::digest(fs::read(path).unwrap()).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn each_checkpoint_gives_the_total_of_its_report() {
    let reports = checkpoints_by_report();
    assert!(reports.len() >= 4, "results/ has lost checkpoints: {reports:?}");
    for (name, paths) in reports {
        let report = fs::read_to_string(Path::new(RESULTS).join(&name)).expect(&name);
        let folder = TempDir::new().unwrap();
        let files = Vec::from_iter(paths.iter().map(|path| unpacked(path, folder.path())));
        for file in &files {
            assert!(report.contains(&sha256(file)), "{name} is not about {file:?}");
        }

        let all = Checkpoints::read(&files).unwrap();
        assert_eq!(all.notices(), [], "{name}");
        let (total, title) = (all.solutions().unwrap(), report.lines().next().unwrap());
        assert!(title.ends_with(&format!(" = {total}")), "{name}: {total}");
        assert!(all.status().published.is_none_or(|it| it.solutions == total), "{name}: {total}");

        let audits = all.audits();
        assert!(!audits.is_empty(), "{name}");
        for audit in audits {
            let finding =
                format!("{} units, and found {} wrong", audit.recounted, audit.corrections);
            // A report rounds its bound up.
            let bound =
                format!("at most {:.2}%", (1e4 * audit.bad_share_bound.unwrap()).ceil() / 100.0);
            assert!(report.contains(&finding) && report.contains(&bound), "{name}: {audit:?}");
        }
    }
}
