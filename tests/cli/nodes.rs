//! Counting on mixed and faulty nodes.

use serde_json::json;

use crate::common::forge;
use crate::support::{Home, Ran};

#[test]
fn a_stalled_shard_is_cut_up_with_nothing_counted_twice() {
    let home = Home::new();
    home.run("15 --shard 2/2 --checkpoint done").gives(0, "");
    home.run("15 --shard 1/7 --checkpoint stalled").gives(0, "");
    let part =
        |index| format!("15 --shard {index}/6 --checkpoint {index} --skip-done stalled done");
    home.run(&part(1)).gives(0, "").says("in the skipped files");
    home.run(&part(3)).gives(0, "");
    assert!(home.run("status 1").out.contains("the rest is in other files"));

    let ran = home.run("merge done stalled 1 3 --format json").says("missing shards of 6: 2\n");
    let object = ran.json();
    assert_eq!((ran.status, object.get("solutions")), (3, None));
    assert_eq!((&object["complete"], &object["missing_shards"]), (&json!(false), &json!([2])));
    home.run("merge done stalled 1 3 --shards 2").says("missing shards of 2: 1\n");

    home.run(&part(2)).gives(0, "");
    home.run("merge done stalled 1 2 3").gives(0, "2279184\n").says("agree on 0 of");
    home.run("14 --shard 1/2 --checkpoint x --skip-done done")
        .refuses("this checkpoint is of n = 15");
}

#[test]
fn a_bad_nodes_run_is_named_dropped_for_good_and_counted_again() {
    let home = Home::new();
    home.run("15 --shard 1/2 --checkpoint good").gives(0, "");
    let mut bad = home.command("15 --shard 2/2 --checkpoint bad");
    Ran::wait(bad.env("SLURM_JOB_ID", "=77").spawn().unwrap()).gives(0, "");
    forge(&home.path("bad"), |_, subtotal| subtotal + 8);

    let runs = home.run("status --runs good bad --format json").json_lines();
    let run = runs.iter().find(|run| run["job"] == "=77").unwrap();
    assert!(runs.len() == 2 && run["host"].is_string() && run["state"] == "ended");
    assert_eq!(run["units_done"], home.units_in("bad"));
    assert!(home.run("status --runs bad --format csv").out.contains(",'=77,"));

    home.run("merge good bad --drop-run abc").refuses("no run 'abc'");
    home.run(&format!("merge good bad --drop-run {} -o all", run["run"].as_str().unwrap()))
        .gives(3, "");
    home.run("merge bad all").gives(3, "").says("missing shards of 2: 2");
    home.run("15 --shard 2/2 --checkpoint bad --skip-done all").gives(0, "");
    home.run("merge good bad").gives(0, "2279184\n");
}

#[test]
fn a_run_that_has_long_been_silent_has_stalled_until_its_shard_is_complete() {
    let home = Home::new();
    let old = include_str!("../fixtures/version-1.ckpt");
    let job = &old[old.find("n=").unwrap()..old.find(" shard=").unwrap()];
    let record = "run 000000000001 threads=4 started=1000000000 cpu=old";
    let checksum = crc32fast::hash(format!("{job} {record}").as_bytes());
    std::fs::write(home.path("f"), format!("{old}{record} {checksum:08x}\n")).unwrap();
    home.run("merge f -o f").gives(3, "");
    let runs = home.run("status --runs f --format json").json_lines();
    assert_eq!((&runs[0]["state"], &runs[1]["state"]), (&json!("stalled"), &json!("ended")));
    assert_eq!(runs[0]["last_seen"], "2001-09-09T01:46:40Z");
    let size = &job[2..job.find(' ').unwrap()];
    assert_eq!(home.run(&format!("{size} --checkpoint f")).status, 0);
    assert_eq!(home.run("status --runs f --format json").json_lines()[0]["state"], "lost");
}
