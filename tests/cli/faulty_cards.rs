//! No fault of a card or of its driver ends in a wrong total.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::common::rewrite;
use crate::mock::{faulty, home, runs};
use crate::support::Home;

/// No published value checks it.
const BOARD: &str = "15 --block diagonals";
const RIGHT: &str = "77672\n";

fn subtotals(home: &Home, file: &str) -> BTreeSet<String> {
    let text = fs::read_to_string(home.path(file)).unwrap();
    let units = text.lines().filter(|line| line.starts_with("unit "));
    units.map(|line| Vec::from_iter(line.split(' ').take(3)).join(" ")).collect()
}

#[test]
fn what_a_failing_card_counted_last_is_not_saved() {
    let Some(home) = home() else { return };
    home.run(&format!("{BOARD} --checkpoint cpu")).gives(0, RIGHT);
    for (file, fault, status, words) in [
        ("a", "spoilt 19, dies 20", 2, "was lost"),
        ("b", "spoilt 19, noise 20", 1, "gave noise"),
        ("c", "fill 20", 2, "was lost"),
        ("d", "short 20", 2, "a launch was cut short"),
    ] {
        let ran = faulty(&home, fault, &format!("{BOARD} --devices 0 -j 1 --checkpoint {file}"));
        // The CPU's checks may be quicker than the card's end.
        if fault.starts_with("spoilt") && ran.err.contains("disagree") {
            home.run(&format!("merge {file}")).gives(1, "");
            continue;
        }
        ran.gives(status, "").says(words);
        assert!(subtotals(&home, file).is_subset(&subtotals(&home, "cpu")), "{fault}");
        home.run(&format!("{BOARD} --checkpoint {file}")).gives(0, RIGHT);
    }
}

#[test]
fn an_overflow_loses_no_card() {
    let Some(home) = home() else { return };
    let ran = faulty(&home, "overflows 40", &format!("{BOARD} --devices 0")).gives(0, RIGHT);
    assert!(!ran.err.contains("warning"), "{ran:?}");
}

#[test]
fn a_caught_card_is_known_by_its_address_in_every_run() {
    let Some(home) = home() else { return };
    let uuid = "00000000-0000-0000-0000-000000000007";
    assert_eq!(faulty(&home, "uuid 7", "--list-devices --format json").json()["address"], uuid);
    let shard =
        |index| format!("14 --plan checkerboard-1 --devices 0 --shard {index}/3 --checkpoint q/");
    faulty(&home, "uuid 7", &shard(1)).gives(0, "");
    faulty(&home, "uuid 8", &shard(2)).gives(0, "");
    // As if the card had outrun the CPU, and had been in another machine.
    let checks = Vec::from_iter(runs(&home, "q").into_iter().filter(|run| run["check"] == true));
    for file in fs::read_dir(home.path("q")).unwrap() {
        rewrite(&file.unwrap().path(), |record| {
            match checks.iter().find(|run| record.contains(run["run"].as_str().unwrap())) {
                Some(run) if record.starts_with("unit ") => {
                    format!("stop {} 0", run["run"].as_str().unwrap())
                }
                _ => record.replace(" host=", " host=elsewhere was="),
            }
        });
    }
    let unchecked = home.run("report q --format json").json()["unchecked_runs"].clone();
    assert_eq!(unchecked.as_array().unwrap().len(), 2);
    assert!(home.run("report q").out.contains(unchecked[1].as_str().unwrap()));

    // A published copy has other names for the same runs.
    home.run("report q -o q/published");
    faulty(&home, "uuid 7, wrong 0", &shard(3)).gives(1, "").says("failed its self-test");
    let suspect =
        Vec::from_iter(runs(&home, "q").into_iter().filter(|run| run["state"] == "suspect"));
    assert!(suspect.len() == 1 && suspect[0]["address"] == uuid, "{suspect:?}");
    let merge = home.run("merge q --format json");
    assert_eq!((merge.status, &merge.json()["missing_shards"]), (1, &json!([1, 3])));
    for index in [1, 3] {
        faulty(&home, "uuid 7", &shard(index)).gives(0, "").says("is left out");
    }
    home.run("merge q").gives(0, "365596\n").says("confirmed no unit of these runs");
    assert!(home.run("report q").out.contains("| caught in an error | 1 |"));
    assert!(!home.run("report q -o out --format json").out.contains("00000000-"));
    assert!(!fs::read_to_string(home.path("out/q14.ckpt")).unwrap().contains("00000000-"));
}

#[test]
fn a_result_says_how_many_units_were_recounted_and_rare_errors_reach_none() {
    let Some(home) = home() else { return };
    let ran = faulty(&home, "gpu", &format!("{BOARD} --gpu --format json"));
    let units = ran.json()["units"].as_u64().unwrap();
    assert!(units < 300 && ran.json()["units_checked"] == units, "{ran:?}");
    ran.says(&format!("the CPU recounted {units} of {units} units"));
    assert!(home.run(&format!("{BOARD} --format json")).json().get("units_checked").is_none());

    let count = format!("{BOARD} --gpu --checkpoint q/");
    faulty(&home, "gpu, slips 50", &count).gives(1, "").says("run the same command again");
    faulty(&home, "gpu, slips 50", &count).gives(0, RIGHT).says("is left out");
}

#[test]
fn a_card_neither_confirms_itself_nor_escapes_its_recounts_by_losing_its_line() {
    let Some(home) = home() else { return };
    home.run(&format!("{BOARD} --devices 0 --checkpoint f")).gives(0, RIGHT);
    let text = fs::read_to_string(home.path("f")).unwrap();
    let card = &text.split_once("\nrun ").unwrap().1[..12];
    let lines =
        text.split_inclusive('\n').filter(|line| !line.starts_with("unit ") || line.contains(card));
    let unchecked: String = lines.collect();
    fs::write(home.path("lost"), unchecked.replacen(" version=", " XXrsion=", 1)).unwrap();
    home.run("merge lost").gives(3, "").says("must still recount");

    // A second run of the card, from which a damaged line differs.
    fs::write(home.path("a"), unchecked.clone() + "unit 7 1 000000000001 0 00000000\n").unwrap();
    fs::write(home.path("b"), unchecked).unwrap();
    rewrite(&home.path("b"), |record| record.replace(card, "000000000002"));
    home.run("merge a b").gives(1, "").says("1 units rest on one run");
    assert_eq!(
        home.run("audit a b --devices 0 --unit 7 -o c --format json").json()["recounted"],
        1
    );
    assert_eq!(home.run("status c --format json").json()["units_suspect"], 0);
}
