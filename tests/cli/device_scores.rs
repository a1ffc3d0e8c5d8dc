//! Tuning, scoring and stressing OpenCL's first device.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::mock::{SOON, faulty, home};
use crate::support::{Home, Ran, Running, signal};

#[test]
fn a_device_is_timed_on_a_board_and_compares_with_the_cpu() {
    let Some(home) = home() else { return };
    let ran =
        faulty(&home, "uuid 7", "bench 13 --devices 0,0 --runs 2 --format csv --plot own.svg");
    fs::write(home.path("devices"), &ran.out).unwrap();
    fs::write(home.path("cpu"), home.run("bench 12 -j 1 --runs 1 --format json").out).unwrap();
    let ran =
        home.run("compare cpu devices --format json --plot all.svg").says("the workloads differ");
    let name = &home.run("--list-devices --format json").json_lines()[0]["name"];
    let [cpu, first, second] = &ran.json_lines()[..] else { panic!("{ran:?}") };
    assert_eq!([&cpu["device"], &first["device"], &second["device"]], [&json!(null), name, name]);
    let [of_cpu, score, ratio] =
        [&cpu["score"], &first["score"], &first["ratio"]].map(|it| it.as_f64().unwrap());
    assert!((ratio * of_cpu / score - 1.0).abs() < 1e-9);
    assert!(
        !ran.err.contains("vector levels")
            && home.run("compare devices").out.contains("000000000007")
    );
    for plot in ["own.svg", "all.svg"] {
        assert_eq!(fs::read_to_string(home.path(plot)).unwrap().matches("opencl: ").count(), 2);
    }

    faulty(&home, "slips 3", "bench 13 --devices 0").gives(1, "").says("gave a wrong count");
    home.run("bench --devices 0 --method rows").refuses("only by the method checkerboard");
    for command in ["bench", "stress"] {
        home.run(&format!("{command} --gpu -j 2")).refuses("cannot be used with");
    }
}

#[test]
#[ignore = "it takes a minute; .ci/run runs it"]
fn a_slow_device_is_scored_on_the_small_work() {
    let Some(home) = home() else { return };
    let row = home.run("bench --devices 0 --runs 1 --format json").json();
    let figure = |key: &str| row[key].as_f64().unwrap();
    let shares: f64 =
        ["grow", "join", "clear", "multiply"].map(|it| figure(&format!("{it}_share"))).iter().sum();
    assert!(
        (shares - 1.0).abs() < 1e-6 && figure("projected_28_seconds") > figure("median_seconds"),
        "{row}"
    );
    assert_eq!((&row["workload"], &row["runs"]), (&json!("walks-22"), &json!(1)));
}

#[test]
#[ignore = "it takes a minute; .ci/run runs it"]
fn a_stress_test_names_only_the_faulty_card_by_its_address() {
    let Some(home) = home() else { return };
    for fault in ["slips 1".to_owned(), format!("lost {}", SOON / 2)] {
        let arguments = "stress --devices 0,0 --device-memory 1G --time 5s --format json";
        let ran = faulty(&home, &format!("uuid 7,{fault}"), arguments)
            .says("000000000007); do not trust");
        let wholes =
            Vec::from_iter(ran.json_lines().into_iter().filter(|line| line["whole"] == true));
        assert_eq!((ran.status, wholes.len(), &wholes[0]["errors"]), (1, 2, &json!(0)), "{ran:?}");
        assert!(wholes[1]["faulty"][0].as_str().unwrap().contains("000000000007"), "{ran:?}");
    }
}

/// What a long count says until it has begun to count.
fn start_up(home: &Home, tuning: &str) -> String {
    let mut count = home.command("24 --devices 0 --no-checkpoint");
    let mut count = count
        .env("XDG_CACHE_HOME", home.path("cache"))
        .env("NQUEENS_TUNING", tuning)
        .spawn()
        .unwrap();
    let lines = BufReader::new(count.stderr.take().unwrap()).lines().map(Result::unwrap);
    let (count, mut said) = (Running::from(count), String::new());
    for line in lines {
        said += &line;
        if line.contains(") takes group=")
            || line.contains(" units in ") && !said.contains("tuning")
        {
            break;
        }
    }
    // The cache is written just after, and before any stop is heeded.
    signal(&count, "TERM");
    Ran::wait(count).gives(143, "");
    said
}

#[test]
#[ignore = "it takes two minutes; .ci/run runs it"]
fn a_long_count_tunes_its_device_once_and_the_variable_overrules_that() {
    let Some(home) = home() else { return };
    assert!(start_up(&home, "").contains("% of the usual speed"));
    let file = home.path("cache/nqueens").read_dir().unwrap().next().unwrap().unwrap().path();
    let in_use = |tuning: &str| {
        let mut bench = home.command("bench 12 --devices 0 --runs 1 --format json");
        bench.env("XDG_CACHE_HOME", home.path("cache")).env("NQUEENS_TUNING", tuning);
        Ran::wait(bench.spawn().unwrap()).json()["tuning"].as_str().unwrap().to_owned()
    };
    assert_eq!(in_use("queues=2"), fs::read_to_string(&file).unwrap().trim());
    fs::write(&file, "group=128 groups=5 rolled=0").unwrap();
    assert_eq!(
        [in_use(""), in_use("groups=6")],
        ["group=128 groups=5 rolled=0", "group=128 groups=6 rolled=0"]
    );
    assert!(!start_up(&home, "").contains("tuning"));
    fs::write(&file, b"\xff").unwrap();
    assert_eq!(in_use(""), "group=128 groups=8 rolled=0");
}
