//! A figure says when the machine spoilt it, and a job heeds the signs of a scheduler.

use std::fs;

use serde_json::{Value, json};

use crate::common::rewrite;
use crate::support::{Home, Ran};

/// A row of an 8-core machine, without `usable_cpus`.
fn row(threads: u32, changes: Value) -> String {
    let mut row = json!({
        "n": 24, "threads": threads, "runs": 5, "median_seconds": 1.0 / f64::from(threads), "spread": 0.01, "cpu_seconds": 1.0,
        "speedup": threads, "efficiency": 1.0, "method": "checkerboard", "simd": "avx2", "cpu": "Alpha", "physical_cores": 8,
        "logical_cores": 8, "version": "0.1.1", "workload": "basket-1", "run_seconds": 1.0,
    });
    row.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{row}\n")
}

fn compare(rows: &[String], options: &str) -> Ran {
    let home = Home::new();
    fs::write(home.path("f"), rows.concat()).unwrap();
    home.run(&format!("compare f {options}"))
}

#[test]
fn compare_warns_of_a_shared_or_confined_machine() {
    let [one, eight] = [1, 8].map(|threads| row(threads, json!({})));
    let clean = compare(&[one.clone(), eight.clone(), one.clone(), eight.clone()], "");
    assert!(clean.err.is_empty() && clean.out.contains("\nall "), "{clean:?}");
    compare(&[row(1, json!({"median_seconds": 3.0}))], "").says("only 33% of the time");
    compare(&[one.clone(), eight.clone(), row(8, json!({"usable_cpus": 2}))], "")
        .says("2 of the machine's 8");
    let ran = compare(&[one.clone(), eight, one, row(2, json!({}))], "")
        .says("2 of the machine's 8 CPUs");
    let most = ran.out.split_once("\nmost ").unwrap().1;
    assert!(most.contains("8000 on 8") && most.contains("2000 on 2"), "{most}");
}

#[test]
fn two_cpus_are_two_results_with_labelled_bars() {
    let rows = [row(1, json!({})), row(8, json!({"cpu": "\tBeta <b>"}))];
    let svg = compare(&rows, "--plot -").out;
    assert!(
        ["Alpha (f #1)", "Beta &lt;b&gt; (f #2)", "1000 on 1 thread", "8000 on 8 threads"]
            .iter()
            .all(|it| svg.contains(it)),
        "{svg}"
    );
    let mixed = compare(&[row(1, json!({})), row(8, json!({"simd": "neon"}))], "--plot -").out;
    let drawn = ["avx2: Alpha", "neon: Alpha", "the vector levels differ", "used 1 of the machine"];
    assert!(drawn.iter().all(|it| mixed.contains(it)), "{mixed}");
    assert!(compare(&rows, "--format csv").out.contains(",'\tBeta"));
}

#[test]
#[cfg(target_os = "linux")]
fn threads_that_share_one_cpu_are_told_so() {
    let home = Home::new();
    let cpu = fs::read_to_string("/proc/self/stat").unwrap().split(' ').nth(38).unwrap().to_owned();
    let confined =
        |arguments| Ran::wait(home.wrapped(&["taskset", "-c", &cpu], arguments).spawn().unwrap());
    for command in ["stress -j 4 --time 1s", "22 -j 4 --dry-run --sample-time 1s"] {
        confined(command).says("had a CPU for only");
    }
    assert_eq!(confined("bench 6 --runs 1 --format json").json()["usable_cpus"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn time_suspended_is_no_stress() {
    let (home, start) = (Home::new(), std::time::Instant::now());
    let child = home.start("stress -j 1 --time 2s --format json");
    crate::support::signal(&child, "STOP");
    std::thread::sleep(std::time::Duration::from_secs(3));
    crate::support::signal(&child, "CONT");
    let worked = Ran::wait(child).json_lines().pop().unwrap()["end_seconds"].as_f64().unwrap();
    assert!(2.0 <= worked && worked < start.elapsed().as_secs_f64() - 2.0);
}

#[test]
fn a_clock_that_is_off_is_named() {
    let home = Home::new();
    let state = |started: &str, is_held: bool| {
        let _ = fs::remove_file(home.path("f"));
        home.run("8 --checkpoint f").gives(0, "92\n");
        rewrite(&home.path("f"), |record| match record.split_once(' ').unwrap() {
            ("stop", rest) => format!("seen {rest} 1"),
            _ => record.replace(" started=", &format!(" started={started} was=")),
        });
        let file = fs::File::open(home.path("f")).unwrap();
        is_held.then(|| file.lock().unwrap());
        home.run("status --runs f --format json").json()["state"].clone()
    };
    assert_eq!([state("4102444800", false), state("1000000000", false)], ["clock off", "lost"]);
    assert!(cfg!(windows) || state("1000000000", true) == "clock off");
}

#[test]
fn a_dry_run_gives_core_hours_and_no_unit_longer_than_the_whole() {
    let home = Home::new();
    home.run("18 --checkpoint f").gives(0, "666090624\n");
    for command in ["22 -j 1", "audit f --sample 1 -j 1"] {
        let object =
            home.run(&format!("{command} --dry-run --sample-time 1s --format json")).json();
        let [all, unit, hours] = ["projected_seconds", "unit_seconds", "core_hours"]
            .map(|key| object[key].as_f64().unwrap());
        assert!(unit <= all && (3600.0 * hours / all - 1.0).abs() < 1e-6, "{object}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_schedulers_warning_saves_and_stops() {
    for name in ["USR1", "USR2", "XCPU"] {
        let home = Home::new();
        let child = home.start("24 -j 1 --checkpoint f");
        crate::support::signal(&child, name);
        assert!(Ran::wait(child).says("saved").status > 128);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_data_is_not_one_on_addresses() {
    let home = Home::new();
    let limited = |arguments| {
        Ran::wait(
            home.wrapped(&["sh", "-c", "ulimit -d 100000; exec \"$0\" \"$@\""], arguments)
                .spawn()
                .unwrap(),
        )
    };
    limited("18 -j 2").gives(0, "666090624\n");
    limited("26 -j 64").refuses("the ulimit on data");
}
