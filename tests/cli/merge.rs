use std::fs;

use crate::common::forge;
use crate::support::Home;

fn with_shards(indices: &[u32], count: u32) -> Home {
    let home = Home::new();
    for index in indices {
        home.run(&format!("15 --plan checkerboard-1 --shard {index}/{count} --checkpoint {index}"))
            .gives(0, "");
    }
    home
}

#[test]
fn a_shard_has_a_partial_sum_and_no_count() {
    let object = Home::new().run("8 --shard 1/1 --checkpoint f --format json").json();
    assert_eq!((&object["partial_sum"], object.get("solutions")), (&"92".into(), None));
}

#[test]
fn merge_prints_the_count_as_count_does() {
    let home = with_shards(&[1, 2, 3], 3);
    home.run("merge 3 1 2 1").gives(0, "2279184\n").says("agree on 0 of 278").says("matches");
    home.run("merge 1 2 3 --unique").gives(0, "285053\n");
    let (merged, counted) =
        (home.run("merge 1 2 3 --format json").json(), home.run("15 --format json").json());
    assert!(counted.as_object().unwrap().keys().all(|key| merged.get(key).is_some()));

    fs::write(
        home.path("joined"),
        ["1", "2", "3"].map(|name| fs::read(home.path(name)).unwrap()).concat(),
    )
    .unwrap();
    home.run("15 --checkpoint joined").gives(0, "2279184\n").says("278 of 278");

    home.run("15 --plan checkerboard-1 --shard 1/2 --checkpoint half").gives(0, "");
    home.run("merge 1 2 3 half").says("agree on 139 of 278");
}

#[test]
fn merge_names_the_missing_shards_for_sbatch() {
    let home = with_shards(&[1, 2, 4, 8], 9);
    fs::write(home.path("3"), "nqueens-checkp").unwrap();
    home.run("merge 1 2 3 4 8 -o all").gives(3, "").says("missing shards of 9: 3,5-7,9\n");
    home.run("merge all").gives(3, "").says("missing shards of 9: 3,5-7,9\n");
    home.run("merge 3").gives(3, "");
    home.run("15 --checkpoint all").gives(0, "2279184\n");
}

#[test]
fn merge_refuses_other_files_and_never_overwrites_them() {
    let home = with_shards(&[1, 2], 2);
    home.run("14 --checkpoint other").gives(0, "365596\n");
    home.run("merge 1 other").refuses("other: this checkpoint is of n = 14");
    home.run("merge 1 absent").refuses("absent");
    for command in ["merge", "audit"] {
        home.run(&format!("{command} 1 2 -o other")).refuses("not among the inputs");
    }
    home.run("merge other").gives(0, "365596\n");
    home.run("merge 1 2 -o ./1").gives(0, "2279184\n");
    home.run("merge 1").gives(0, "2279184\n");
    assert_eq!(home.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn status_gives_each_file_and_then_all() {
    let home = with_shards(&[1, 2], 4);
    let out = home.run("status 1 2 --format json").out;
    let objects = out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let found: Vec<_> = objects
        .map(|object| {
            format!("{} {} {}", object["units_done"], object["units"], object["complete"])
        })
        .collect();
    assert_eq!(found, ["69 69 true", "70 70 true", "139 278 false"]);
    assert!(home.run("status 1 2").out.contains("all files: n = 15, 139/278 units (50.0%)"));

    let ran = home.run("status absent 1").says("absent");
    assert!(ran.status == 2 && ran.out.contains("shard 1/4"));
}

#[test]
fn a_forged_subtotal_is_a_mismatch_that_an_audit_names_and_corrects() {
    let home = with_shards(&[1, 2], 2);
    let clean = home.run("audit 1 2 --sample 59 --seed 7");
    assert!(
        clean.status == 0
            && clean.out.contains("seed 7: all agree")
            && clean.out.contains("at most 4.96%"),
        "{clean:?}"
    );

    forge(&home.path("2"), |unit, subtotal| subtotal + u128::from(unit == 200));
    home.run("merge 1 2 -q").gives(1, "2279185\n").says("MISMATCH");
    home.run("merge 1 2 --unique").gives(1, "").says("NOT a multiple of 8");
    for choice in ["--unit 200", "--sample 1000 -o fixed"] {
        let ran = home.run(&format!("audit 1 2 {choice}"));
        assert!(ran.status == 1 && ran.out.starts_with("unit 200 differs"), "{ran:?}");
    }
    home.run("merge fixed 2").gives(0, "2279184\n").says("agree on 278 of 278");
    home.run("audit 1 --unit 200").refuses("unit 200 is not in");
}

#[test]
fn files_that_disagree_give_no_count_until_an_audit() {
    let home = with_shards(&[1], 1);
    home.run("15 --plan checkerboard-1 --shard 1/9 --checkpoint faulty").gives(0, "");
    forge(&home.path("faulty"), |unit, subtotal| subtotal + u128::from(unit == 3 || unit == 5));
    home.run("merge 1 faulty -o both").gives(1, "").says("units 3, 5");
    home.run("15 --checkpoint both").gives(1, "").says("units 3, 5");
    let object = home.run("audit both --sample 0 -o both --format json").json();
    assert_eq!((&object["recounted"], &object["corrections"][1]["unit"]), (&2.into(), &5.into()));
    home.run("15 --checkpoint both").gives(0, "2279184\n");
}
