//! An audit tells the truth, and survives a cluster.

use serde_json::json;

use crate::common::forge;
use crate::support::Home;

fn with_shards(count: u32) -> Home {
    let home = Home::new();
    for index in 1..=count {
        home.run(&format!("15 --shard {index}/{count} --checkpoint {index}")).gives(0, "");
    }
    home
}

#[test]
fn a_run_caught_in_an_error_is_suspect_until_it_is_counted_again() {
    let home = with_shards(4);
    forge(&home.path("2"), |_, subtotal| subtotal + 8);
    let first = home.run("audit 1 2 3 4 --sample 20 --seed 1 -o all --format json").json();
    let run = &first["corrections"][0]["run"];
    for again in ["--sample 20 --seed 1", "--sample 1 --seed 2"] {
        let ran = home.run(&format!("audit all {again} --format json"));
        assert_eq!(
            (ran.status, &ran.json()["bad_share_bound"], &ran.json()["suspect_runs"]),
            (1, &json!(null), &json!([run]))
        );
    }
    home.run("merge all").gives(1, "").says(run.as_str().unwrap());
    assert!(home.run("status all").out.contains("SUSPECT"));
    assert!(home.run("status --runs all").out.contains("suspect"));
    let report = home.run("report all --format json");
    assert_eq!((report.status, &report.json()["solutions"]), (1, &json!(null)));

    home.run(&format!("merge all --drop-run {}", run.as_str().unwrap())).gives(3, "");
    home.run("15 --checkpoint all").gives(0, "2279184\n");
    home.run("merge all 2").gives(0, "2279184\n");
    assert!(home.run("report all --format json").json()["audits"][0]["bad_share_bound"].is_null());
}

#[test]
fn a_bound_rests_only_on_units_that_were_not_chosen_before() {
    let home = with_shards(1);
    let audit =
        |options: &str| home.run(&format!("audit 1 --seed 1 {options} --format json")).json();
    let bound_of_ten = audit("--sample 10 -o 1")["bad_share_bound"].clone();
    assert!(bound_of_ten.is_f64() && audit("--sample 10")["bad_share_bound"].is_null());
    assert_eq!(audit("--sample 20")["bad_share_bound"], bound_of_ten);
}

#[test]
fn one_small_faulty_run_cannot_hide() {
    let home = Home::new();
    home.run("15 --shard 7/100 --checkpoint small").gives(0, "");
    home.run("15 --shard 1/1 --checkpoint rest --skip-done small").gives(0, "");
    forge(&home.path("small"), |_, subtotal| subtotal + 8);
    for seed in 0..3 {
        assert_eq!(home.run(&format!("audit rest small --sample 1 --seed {seed}")).status, 1);
    }
}

#[test]
fn an_audit_saves_resumes_shards_and_projects() {
    let home = Home::new();
    // A blocked square spares each report its estimate.
    home.run("15 --block 1,1 --checkpoint 1").gives(0, "2209668\n");
    let shard = |index| format!("audit 1 --sample 30 --shard {index}/2 --checkpoint a{index}");
    let bound = |files: &str| {
        home.run(&format!("report 1 {files} --format json")).json()["audits"][0]["bad_share_bound"]
            .clone()
    };
    home.run(&format!("{} --time-limit 1ns", shard(1))).gives(3, "").says("same command");
    assert_eq!(home.run(&format!("{} --dry-run --format json", shard(1))).json()["units"], 15);
    assert_eq!(home.run(&shard(1)).says("resumed").status, 0);
    assert!(home.run("status a1").out.contains("an audit, 15/15 units"));
    assert_eq!(home.run(&shard(1)).says("15 of 15 units done").status, 0);
    assert!(home.units_in("a1") == 15 && bound("a1").is_null());

    assert_eq!(home.run(&shard(2)).status, 0);
    assert_eq!(
        bound("a1 a2"),
        home.run("audit 1 --sample 30 --format json").json()["bad_share_bound"]
    );
    home.run("merge 1 a1 a2")
        .gives(0, "2209668\n")
        .says("agree on 30 of")
        .says("0 of them on different hosts");
    for other in ["--checkpoint 1", "--checkpoint a1", "--checkpoint a1 --shard 1/2 --seed 5"] {
        home.run(&format!("audit 1 {other}")).refuses("name a new file");
    }
}

#[test]
fn an_audits_own_file_carries_its_corrections_and_an_automatic_one_resumes() {
    let home = with_shards(1);
    home.run("audit 1 --sample 5 --time-limit 1ns").gives(3, "").says("audit-");
    assert!(home.run("status").out.contains("audit-"));
    assert_eq!(home.run("audit 1 --sample 5").status, 0);
    home.run("status").gives(0, "");

    forge(&home.path("1"), |unit, subtotal| subtotal + u128::from(unit == 9));
    for _ in 0..2 {
        assert!(home.run("audit 1 --unit 9 --checkpoint a").out.starts_with("unit 9 differs"));
    }
    home.run("merge 1 a").gives(1, "").says("caught in an error");
}

/// A stopped audit finds its file by this name, so no release may change it.
#[test]
fn an_audits_automatic_file_keeps_its_name() {
    let home = Home::new();
    std::fs::write(home.path("v"), include_str!("../fixtures/version-1.ckpt")).unwrap();
    for (options, name) in
        [("", "3ae22328"), ("--sample 5 --seed 7 --unit 1 --unit 2 --fast", "476f5851")]
    {
        home.run(&format!("audit v {options} --time-limit 1ns"))
            .gives(3, "")
            .says(&format!("audit-{name}-n8-checkerboard-1.ckpt"));
    }
}
