//! What several test programs share.

#![allow(dead_code, reason = "each program uses only some of it")]

use std::fs;
use std::path::Path;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

/// A record's line, in a checkpoint of this job.
pub fn sealed(job: &str, record: &str) -> String {
    format!("{record} {:08x}\n", crc32fast::hash(format!("{job} {record}").as_bytes()))
}

/// Rewrites each record, with a checksum to match. It goes by the documented format alone.
pub fn rewrite(path: &Path, mut change: impl FnMut(&str) -> String) {
    let text = fs::read_to_string(path).unwrap();
    let job = &text[text.find("n=").unwrap()..text.find(" shard=").unwrap()];
    let (header, records) = text.split_once('\n').unwrap();
    let records =
        records.lines().map(|line| sealed(job, &change(line.rsplit_once(' ').unwrap().0)));
    fs::write(path, format!("{header}\n{}", records.collect::<String>())).unwrap();
}

/// Changes the subtotal of each unit record.
pub fn forge(path: &Path, mut subtotal: impl FnMut(u64, u128) -> u128) {
    rewrite(path, |record| match record.split(' ').collect::<Vec<_>>()[..] {
        ["unit", unit, old, run, millis] => {
            format!(
                "unit {unit} {} {run} {millis}",
                subtotal(unit.parse().unwrap(), old.parse().unwrap())
            )
        }
        _ => record.to_owned(),
    });
}

/// Seeded, so that every run tries the same cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
