//! A folder as the checkpoint of counts and audits.

use std::fs;

use serde_json::{Value, json};

use crate::common::{forge, rewrite, sealed};
use crate::support::{Home, Ran};

const BOARD: &str = "15 --block 1,1";
const RIGHT: &str = "2209668\n";

fn shard(index: u32) -> String {
    format!("{BOARD} --shard {index}/3 --checkpoint q/")
}

fn counted() -> Home {
    let home = Home::new();
    (1..=3).for_each(|index| drop(home.run(&shard(index)).gives(0, "").says("is done, in q/")));
    home
}

fn files(home: &Home, part_of_name: &str) -> Vec<std::path::PathBuf> {
    let all = fs::read_dir(home.path("q")).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.file_name().unwrap().to_str().unwrap().contains(part_of_name)).collect()
}

#[test]
fn each_run_writes_a_file_of_its_own_and_heeds_the_others() {
    let home = Home::new();
    home.run(&format!("{} --time-limit 1ns", shard(1))).gives(3, "").says("same command again\n");
    let twins = [(); 2].map(|()| home.start(&shard(2)));
    twins.into_iter().for_each(|twin| drop(Ran::wait(twin).gives(0, "")));
    let before = files(&home, "");
    let again = home.run(&format!("{} --format json", shard(2))).says("resumed from q/").json();
    assert_eq!(
        (&again["resumed"], &again["units_skipped"], files(&home, "")),
        (&json!(true), &json!(0), before)
    );
    assert_eq!(home.run(&format!("{} --dry-run --format json", shard(2))).json()["units"], 0);

    home.run(&format!("{BOARD} --checkpoint q")).gives(0, RIGHT).says("resumed");
    assert_eq!(home.run("merge q --format json").json()["solutions"], RIGHT.trim());
    home.run("14 --checkpoint q").refuses("this checkpoint is of n = 15");
}

#[test]
fn the_same_command_sees_an_audit_and_recounts_what_is_suspect() {
    let home = counted();
    forge(&files(&home, "shard-2")[0], |_, subtotal| subtotal + 8);
    assert_eq!(home.run("audit q --sample 2 --checkpoint q/").status, 1);
    let merge = home.run("merge q --format json").says("missing shards of 3: 2\n");
    assert_eq!(
        (merge.status, &merge.json()["missing_shards"], &merge.json()["complete"]),
        (1, &json!([2]), &json!(false))
    );
    home.run(&shard(2)).gives(0, "");
    home.run("merge q").gives(0, RIGHT);
}

#[test]
fn the_same_command_settles_a_dispute() {
    let home = counted();
    home.run(&format!("{BOARD} --shard 3/3 --checkpoint q/second.ckpt")).gives(0, "");
    forge(&files(&home, "shard-3")[0], |unit, subtotal| subtotal + u128::from(unit % 9 == 0));
    let merge = home.run("merge q --format json").says("disagree");
    assert_eq!((merge.status, &merge.json()["missing_shards"]), (1, &json!([3])));
    home.run(&shard(3)).gives(0, "");
    home.run("merge q").gives(0, RIGHT);
    let plain = home
        .run("status --runs q --format json")
        .json_lines()
        .into_iter()
        .filter(|run| run["audit"] == true);
    assert_eq!(Vec::from_iter(plain.map(|run| run["units_done"].clone())), [1]);
}

#[test]
fn an_audit_resumes_until_it_is_finished_and_the_next_has_new_seeds() {
    let home = counted();
    let audit = |part: u32, more: &str| {
        home.run(&format!(
            "audit q --sample 20 --shard {part}/2 --checkpoint q/ --format json {more}"
        ))
    };
    let audits = || home.run("report q --format json").json()["audits"].as_array().unwrap().clone();
    audit(1, "--time-limit 1ns").gives(3, "");
    let first = [audit(1, "").says("resumed"), audit(1, "").says("10 of 10"), audit(2, "")]
        .map(|it| it.json()["seed"].clone());
    assert!(first[0] == first[1] && first[0] != first[2], "{first:?}");
    assert!(matches!(&audits()[..], [one] if one["recounted"] == 20 && one["seed_was"] == "drawn"));

    let second = [1, 2].map(|part| audit(part, "").json()["seed"].clone());
    assert!(second.iter().all(|seed| !first.contains(seed)));
    assert_eq!(Vec::from_iter(audits().iter().map(|it| it["bad_share_bound"].is_f64())), [true; 2]);
    // Anyone can repeat a shard by its seed.
    let repeat = home.run(&format!(
        "audit q --sample 20 --shard 2/2 --checkpoint r --format json --seed {}",
        first[2]
    ));
    assert_eq!((&repeat.json()["sampled"], &repeat.json()["fresh"]), (&json!(10), &json!(0)));
}

#[test]
fn a_plain_audit_recounts_its_sample_alone_and_other_runs_fast_and_once() {
    let home = Home::new();
    (1..=12).for_each(|index| {
        drop(home.run(&format!("{BOARD} --shard {index}/12 --checkpoint q/")).gives(0, ""))
    });
    let audit = |more: &str| {
        home.run(&format!("audit q --sample 1 --checkpoint q/ --format json {more}")).json()
    };
    assert_eq!(audit("--dry-run --sample-time 100ms")["units"], 12);
    assert_eq!([audit(""), audit("")].map(|it| it["recounted"].clone()), [12, 1]);
    let plain = home.run("report q --format json").json()["audits"].clone();
    assert_eq!([&plain[0]["recounted"], &plain[1]["recounted"]], [1, 1]);
}

/// A finished count of n = 28, with made-up subtotals, in this many files.
fn large(home: &Home, shards: u64) {
    const JOB: &str = "n=28 board=open method=checkerboard plan=checkerboard-3 units=739156";
    fs::create_dir(home.path("q")).unwrap();
    for index in 1..=shards {
        let header = format!("nqueens-checkpoint 1 {JOB} shard={index}/{shards}");
        let run = format!(
            "run {index:012x} simd=opencl threads=0 shard={index}/{shards} device=x address=card{} cpu=x",
            index % 10
        );
        let units = (739_156 * (index - 1) / shards..739_156 * index / shards)
            .map(|unit| format!("unit {unit} 8{unit} {index:012x} 1"));
        let records: String =
            [run].into_iter().chain(units).map(|record| sealed(JOB, &record)).collect();
        let checksum = crc32fast::hash(header.as_bytes());
        fs::write(
            home.path(&format!("q/{index}.ckpt")),
            format!("{header} {checksum:08x}\n{records}"),
        )
        .unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_shard_reads_only_what_bears_on_it_and_no_reader_aborts_for_memory() {
    let home = Home::new();
    large(&home, 40);
    // Only a whole reading of a file meets this line.
    let damage = |index: u32| {
        let file = home.path(&format!("q/{index}.ckpt"));
        let mut bytes = fs::read(&file).unwrap();
        bytes.splice(100_000..100_000, *b"\n\n");
        fs::write(file, bytes).unwrap();
    };
    [7, 8].into_iter().for_each(damage);
    let left = |index: u32| -> (Value, Ran) {
        let ran = home.run(&format!(
            "28 --shard {index}/40 --checkpoint q/ --dry-run --sample-time 1ns --format json"
        ));
        (ran.json()["units"].clone(), ran)
    };
    let (units, ran) = left(7);
    assert!(units == 1 && ran.err.contains("7.ckpt") && !ran.err.contains("8.ckpt"), "{ran:?}");
    rewrite(&home.path("q/13.ckpt"), |record| {
        if record.starts_with("unit 240224 ") {
            format!("fault {:012x}", 13)
        } else {
            record.to_owned()
        }
    });
    assert_eq!([3, 4].map(|index| left(index).0), [18_479, 0]);

    for command in ["merge q", "status q", "report q", "audit q --time-limit 1ns --checkpoint a"] {
        let mut limited =
            home.wrapped(&["sh", "-c", "ulimit -v 60000; exec \"$0\" \"$@\""], command);
        assert_eq!(Ran::wait(limited.spawn().unwrap()).says("the ulimit").status, 2, "{command}");
    }
    home.run("audit q --memory 20M").refuses("the limit asked for");
}
