use std::fs;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{Home, Ran, Running, run, wait_until};

fn saved_bytes(home: &Home, name: &str) -> u64 {
    home.path(name).metadata().map_or(0, |metadata| metadata.len())
}

#[test]
fn a_run_killed_at_many_moments_resumes_to_the_exact_count() {
    let mut random = Pcg64::seed_from_u64(5);
    for (arguments, solutions) in [("19", "4968057848\n"), ("17 --split-rows 3", "95815104\n")] {
        let home = Home::new();
        for _ in 0..8 {
            let before = home.units_in("f");
            let _killed_on_drop = home
                .start(&format!("{arguments} --checkpoint f -j {}", random.random_range(1..=3)));
            if before == 0 {
                wait_until(|| home.units_in("f") > 0);
            }
            std::thread::sleep(std::time::Duration::from_micros(random.random_range(0..100_000)));
        }
        home.run(&format!("{arguments} --checkpoint f")).gives(0, solutions).says("resumed");
        home.run("merge f").gives(0, solutions);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_saves_and_says_how_to_continue() {
    for (name, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let home = Home::new();
        let mut command =
            home.wrapped(&["env", "--default-signal=HUP"], "23 -q -j 1 --checkpoint f");
        let child = Running::from(command.spawn().unwrap());
        wait_until(|| saved_bytes(&home, "f") > 500);
        assert_eq!(home.run("status f --format json").json()["complete"], false);
        crate::support::signal(&child, name);
        Ran::wait(child).gives(status, "").says("run the same command again");
        assert!(
            fs::read_to_string(home.path("f"))
                .unwrap()
                .lines()
                .last()
                .unwrap()
                .starts_with("stop ")
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nohup_still_protects_a_run() {
    let home = Home::new();
    let child = home.wrapped(&["nohup"], "23 -j 1 --time-limit 1s").spawn().unwrap().into();
    crate::support::signal(&child, "HUP");
    Ran::wait(child).gives(3, "");
}

#[test]
fn a_time_limit_saves_by_itself_and_the_same_count_resumes() {
    let home = Home::new();
    home.run("17 --time-limit 1ns")
        .gives(3, "")
        .says("no unit finished")
        .says("n17-checkerboard-2.ckpt");
    assert_eq!(home.run("status --format json").json()["n"], 17);
    home.run("24 --time-limit 300ms").gives(3, "").says("same command");
    home.run("24 -q --time-limit 1ms").gives(3, "").says("resumed from");
    let ran = home.run("24 --no-checkpoint --time-limit 1ms").gives(3, "").says("nothing is saved");
    assert!(!ran.err.contains("resumed"));

    home.run("17").gives(0, "95815104\n");
    assert_eq!(home.run("status --format json").json()["n"], 24);
}

#[test]
fn a_short_run_and_a_dry_run_write_nothing() {
    let home = Home::new();
    home.run("15").gives(0, "2279184\n");
    assert_eq!(
        home.run("12 --dry-run --checkpoint f --shard 1/5 --format json").json()["units"],
        11
    );
    assert_eq!(home.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_resumed_run_says_so_and_a_dry_run_projects_the_rest() {
    let home = Home::new();
    home.run("15 --plan checkerboard-1 --shard 1/2 --checkpoint a").gives(0, "");
    home.run("15 --plan checkerboard-1 --shard 1/4 --checkpoint b").gives(0, "");
    home.run("merge a b -o f").gives(3, "");
    assert_eq!(home.run("15 --dry-run --checkpoint f --format json").json()["units"], 139);
    let object =
        home.run("15 -q --checkpoint f --format json").says("139 of 278 units done").json();
    assert_eq!((&object["solutions"], &object["resumed"]), (&"2279184".into(), &true.into()));
    assert!(object["total_seconds"].as_f64() > object["seconds"].as_f64());
}

#[test]
fn the_files_plan_overrides_defaults_but_not_options() {
    let home = Home::new();
    home.run("15 --split-rows 1 --checkpoint f").gives(0, "2279184\n");
    for same in ["15", "15 --method rows", "15 --plan rows-1-split1"] {
        assert_eq!(
            home.run(&format!("{same} --checkpoint f --format json")).json()["plan"],
            "rows-1-split1"
        );
    }
    for other in [
        "14",
        "15 --method checkerboard",
        "15 --split-rows 2",
        "15 --plan checkerboard-1",
        "15 --shard 1/2",
    ] {
        home.run(&format!("{other} --checkpoint f")).refuses("this checkpoint is of");
    }
}

#[test]
fn options_that_cannot_go_together_are_refused() {
    run("4..6 --checkpoint f").refuses("not a range");
    run("8 --shard 1/2").refuses("--checkpoint");
    run("8 --shard 1/2 --checkpoint f --unique").refuses("--unique");
    run("8 --checkpoint f --no-checkpoint").refuses("--no-checkpoint");
    for shard in ["0/2", "3/2", "1", "1/0", "1/1000001"] {
        run(&format!("8 --checkpoint f --shard {shard}")).refuses("I/K");
    }
    run("8 --plan fastest").refuses("no plan 'fastest'");
    run("8 --plan checkerboard-1 --method rows").refuses("another method");
    run("8 --time-limit soon").refuses("90s");
    #[cfg(unix)]
    run("8 --checkpoint /dev/null").refuses("not a regular file");
    run("8 --checkpoint missing/f").refuses("missing/f");
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_and_leaves_a_file_that_resumes() {
    let home = Home::new();
    let mut limited =
        home.wrapped(&["sh", "-c", "ulimit -f 4; exec \"$0\" \"$@\""], "16 --checkpoint f");
    Ran::wait(limited.spawn().unwrap()).refuses("cannot save");
    home.run("16 --checkpoint f").gives(0, "14772512\n").says("resumed");
}

#[test]
fn trouble_with_the_automatic_file_only_warns_unless_there_is_a_time_limit() {
    let home = Home::new();
    fs::write(home.path("state"), "a file is in the way").unwrap();
    home.run("8 --checkpoint f").gives(0, "92\n");
    for command in ["28 --time-limit 1h", "audit f --time-limit 1h"] {
        home.run(command).refuses("would save nothing");
    }
    home.run("8").gives(0, "92\n");

    let home = Home::new();
    home.run("16 --time-limit 1ns").gives(3, "");
    let held = fs::File::options()
        .write(true)
        .open(home.path("state/nqueens/n16-checkerboard-2.ckpt"))
        .unwrap();
    held.lock().unwrap();
    home.run("16 -q").gives(0, "14772512\n").says("another process");
}

#[test]
fn a_count_that_the_former_default_began_resumes_under_its_plan() {
    let home = Home::new();
    home.run("16 --plan checkerboard-1 --time-limit 1ns").gives(3, "");
    home.run("16 --plan checkerboard-1 --shard 1/2 --checkpoint f --time-limit 1ns").gives(3, "");
    for count in
        ["16", "16 --shard 1/2 --checkpoint f", "16 --shard 2/2 --checkpoint g --skip-done f"]
    {
        assert_eq!(home.run(&format!("{count} --format json")).json()["plan"], "checkerboard-1");
    }
    assert_eq!(home.run("16 --format json").json()["plan"], "checkerboard-2");
}

#[test]
fn a_large_even_board_takes_the_torus_unless_tiles_were_begun() {
    let home = Home::new();
    let plan = |count: &str| {
        home.run(&format!("{count} --dry-run --sample-time 1ns --format json")).json()["plan"]
            .clone()
    };
    assert_eq!(
        ["22", "23", "22 --block diagonals"].map(plan),
        ["checkerboard-3", "checkerboard-2", "checkerboard-2"]
    );
    home.run("22 --plan checkerboard-2 --time-limit 1ns").gives(3, "");
    assert_eq!(plan("22"), "checkerboard-2");
}

#[test]
fn shards_that_end_in_mid_walk_add_up() {
    let home = Home::new();
    for shard in 1..=7 {
        home.run(&format!(
            "16 --plan checkerboard-3 -j {shard} --shard {shard}/7 --checkpoint {shard}"
        ))
        .gives(0, "");
    }
    home.run("merge 1 2 3 4 5 6 7").gives(0, "14772512\n");
    assert_eq!(
        home.run("audit 1 2 3 4 5 6 7 --sample 20 --format json").json()["corrections"],
        serde_json::json!([])
    );
}

#[test]
fn a_live_checkpoint_can_be_read_but_not_taken() {
    let home = Home::new();
    let counting = home.start("24 -j 1 --checkpoint f");
    wait_until(|| home.units_in("f") > 0);
    assert!(home.run("status f").out.contains("n = 24"));
    let others = ["24 --checkpoint f", "merge f -o f"].map(|other| home.start(other));
    others.into_iter().for_each(|other| Ran::wait(other).refuses("another process"));
    drop(counting);
    home.run("merge f -o f").gives(3, "").says("wrote f");
}
