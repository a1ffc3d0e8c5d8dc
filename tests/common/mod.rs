//! What several test programs share.

#![allow(dead_code, reason = "each program uses only some of it")]

use std::fs;
use std::path::Path;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

/// Rewrites the subtotal of each unit record, with a checksum to match. It goes by the
/// documented format alone.
pub fn forge(path: &Path, mut subtotal: impl FnMut(u64, u128) -> u128) {
    let text = fs::read_to_string(path).unwrap();
    let job = &text[text.find("n=").unwrap()..text.find(" shard=").unwrap()];
    let forged = text.lines().map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        ["unit", unit, old, run, millis, _] => {
            let new = subtotal(unit.parse().unwrap(), old.parse().unwrap());
            let record = format!("unit {unit} {new} {run} {millis}");
            format!("{record} {:08x}\n", crc32fast::hash(format!("{job} {record}").as_bytes()))
        }
        _ => format!("{line}\n"),
    });
    fs::write(path, forged.collect::<String>()).unwrap();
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
