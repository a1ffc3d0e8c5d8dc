//! Counting on OpenCL's first device, and on ones with faults. Without one, only the refusals are tested.

#![cfg(target_os = "linux")]

use crate::mock::{SOON, faulty, home, runs, start_faulty};
use crate::support::{Home, Ran, run, signal, wait_until};

fn is_pocl() -> bool {
    let is_pocl = run("--list-devices")
        .out
        .lines()
        .next()
        .is_some_and(|it| it.contains("Portable Computing Language"));
    assert!(
        is_pocl || std::env::var_os("NQUEENS_REQUIRE_DEVICE").is_none(),
        "device 0 is not PoCL's"
    );
    is_pocl
}

fn with(home: &Home, variables: &[(&str, &str)], arguments: &str) -> Ran {
    Ran::wait(home.command(arguments).envs(variables.iter().copied()).spawn().unwrap())
}

#[test]
fn with_no_device_it_says_what_to_install_and_counts_nothing() {
    let home = Home::new();
    std::fs::create_dir(home.path("none")).unwrap();
    let none = home.path("none");
    let hidden = [("OCL_ICD_VENDORS", none.to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
    with(&home, &hidden, "--list-devices").gives(0, "").says("install");
    for choice in ["--gpu", "--devices all", "--devices 0"] {
        with(&home, &hidden, &format!("8 {choice}")).refuses("nvidia.icd");
    }
    with(&home, &hidden, "8").gives(0, "92\n");
    run("8 --gpu --method rows").refuses("only by the method checkerboard");
    run("8 --gpu --split-rows 2").refuses("only by the method checkerboard");
    run("8 --devices one").refuses("numbers from --list-devices");
    run("8 --device-memory 1G").refuses("--gpu");
}

#[test]
fn a_device_serves_ranges_boards_shards_and_dry_runs() {
    let Some(home) = home() else { return };
    let name = home.run("--list-devices --format json").json_lines()[0]["name"].clone();
    home.run("12..13 --devices 0 --unique").gives(0, "12 1787\n13 9233\n");
    let board = "15 --queen 2,5 --block diagonals";
    home.run(&format!("{board} --devices 0"))
        .gives(0, &home.run(&format!("{board} --method rows")).out);
    let shard = home.run("14 --devices 0 --shard 1/2 --checkpoint a --format json").json();
    assert_eq!((&shard["devices"][0], &shard["method"]), (&name, &"checkerboard".into()));
    home.run("14 --method checkerboard --shard 2/2 --checkpoint b").gives(0, "");
    home.run("merge a b").gives(0, "365596\n");
    let dry = home.run("16 --devices 0,0 --dry-run --sample-time 1s --format json").json();
    let [seconds, hours] =
        ["projected_seconds", "device_hours"].map(|key| dry[key].as_f64().unwrap());
    assert!(dry["devices"][1] == name && (3600.0 * hours / seconds - 2.0).abs() < 1e-6, "{dry}");
}

#[test]
fn a_file_resumes_from_the_cpu_to_a_device_and_back() {
    let Some(home) = home() else { return };
    home.run("16 --plan checkerboard-3 --checkpoint f").gives(0, "14772512\n");
    let text = std::fs::read_to_string(home.path("f")).unwrap();
    std::fs::write(home.path("f"), text.split_inclusive('\n').take(30).collect::<String>())
        .unwrap();
    let count = home.command("16 --devices 0 -j 1 --checkpoint f").spawn().unwrap().into();
    wait_until(|| home.units_in("f") > 40);
    // A driver's compiler would swallow this one.
    signal(&count, "USR1");
    Ran::wait(count).gives(138, "").says("saved");
    home.run("16 --checkpoint f").gives(0, "14772512\n").says("resumed");
}

#[test]
fn each_reason_for_not_starting_is_named() {
    let Some(home) = home() else { return };
    home.run("8 --devices 99").refuses("there is no device 99");
    home.run("28 --devices 0 --device-memory 50M")
        .refuses("MB of device memory for this board, but may take 50 MB");
    with(&home, &[("NQUEENS_TUNING", "group=5")], "8 --devices 0").refuses("'group=5'");
    faulty(&home, "full 0", "16 --devices 0").refuses("ran out of memory");
    faulty(&home, "gpu", "8 --gpu").gives(0, "92\n");
    if !home.run("--list-devices").out.contains(" gpu ") {
        home.run("8 --gpu").refuses("OpenCL has no GPU");
    }
    if is_pocl() {
        let broken = [("POCL_EXTRA_BUILD_FLAGS", "-Dtranspose=7")];
        with(&home, &broken, "8 --devices 0").gives(2, "").says("cannot build the kernels");
    }
}

#[test]
fn a_device_that_fails_its_self_test_saves_nothing() {
    let Some(home) = home() else { return };
    faulty(&home, "wrong 0", "16 --devices 0 --checkpoint f")
        .gives(1, "")
        .says("failed its self-test");
    assert!(!home.path("f").exists());
    with(&home, &[], "16 --devices 0 --checkpoint f --time-limit 1ns").gives(3, "");
    assert!(home.path("f").exists(), "a sound device makes the file before its first unit");
}

#[test]
#[ignore = "it builds the kernels again; .ci/run runs it"]
fn a_miscompiled_kernel_fails_the_self_test() {
    let Some(home) = home().filter(|_| is_pocl()) else { return };
    let miscompiled = [("POCL_EXTRA_BUILD_FLAGS", "-D_cl_popcount=_cl_clz")];
    with(&home, &miscompiled, "16 --devices 0 --checkpoint f")
        .gives(1, "")
        .says("failed its self-test");
    assert!(!home.path("f").exists());
}

#[test]
fn a_lost_device_saves_its_units_and_is_no_time_limit() {
    let Some(home) = home() else { return };
    let lost = faulty(
        &home,
        &format!("lost {SOON}"),
        "16 --plan checkerboard-3 --devices 0 --time-limit 1h",
    );
    assert!(!lost.gives(2, "").says("was lost").says("saved").err.contains("time limit"));
    home.run("16 --plan checkerboard-3").gives(0, "14772512\n").says("resumed");
}

#[test]
fn a_count_on_a_hung_device_can_be_stopped() {
    let Some(home) = home() else { return };
    let count = start_faulty(
        &home,
        &format!("hung {SOON}"),
        "16 --plan checkerboard-3 --devices 0 --checkpoint f",
    );
    wait_until(|| home.path("hung").exists());
    signal(&count, "INT");
    Ran::wait(count).gives(130, "").says("saved");
}

#[test]
fn the_others_take_the_units_of_a_lost_device() {
    let Some(home) = home() else { return };
    faulty(&home, &format!("lost {SOON}"), "16 --plan checkerboard-3 --devices 0,0 --checkpoint f")
        .gives(0, "14772512\n")
        .says("the other devices take its units");
    let (runs, status) = (runs(&home, "f"), home.run("status f --format json").json());
    assert!(runs.iter().all(|run| run["state"] == "ended"), "{runs:?}");
    let hours = |run: &serde_json::Value, key: &str| run[key].as_f64().unwrap();
    let (devices, checks): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run["check"] == false);
    let [first, second] = Vec::from_iter(devices.iter().map(|run| hours(run, "device_hours")))[..]
    else {
        panic!("{runs:?}")
    };
    assert!(first != second && checks.iter().any(|run| hours(run, "core_hours") > 0.0), "{runs:?}");
    // Runs side by side count once. A check of the lost device may follow them.
    let total = hours(&status, "total_seconds") / 3600.0;
    assert!(first.max(second) < 1.000_001 * total && total < first + second, "{runs:?} {status}");
}

#[test]
fn a_device_that_goes_wrong_is_stopped_and_the_advice_ends_in_the_right_count() {
    let Some(home) = home() else { return };
    let stopped = faulty(&home, "slips 10", "16 --plan checkerboard-3 --devices 0 --checkpoint f");
    let stopped = stopped.gives(1, "").says("device 0 (").says("and the CPU disagree on unit");
    assert_eq!(home.run("merge f").status, 1);
    let advice = stopped.err.split("run: nqueens ").nth(1).unwrap().lines().next().unwrap();
    assert!(home.run(advice).out.contains("differs: run "));
    home.run("16 --checkpoint f").gives(0, "14772512\n");
}

#[test]
fn an_audit_whose_device_failed_its_self_test_goes_on_in_the_same_file() {
    let Some(home) = home() else { return };
    home.run("14 --plan checkerboard-3 --checkpoint f").gives(0, "365596\n");
    let audit = "audit f --devices 0 --sample 5 --checkpoint a";
    faulty(&home, "wrong 0", audit).gives(1, "").says("failed its self-test");
    let ran = home.run(audit);
    assert!(ran.status == 0 && ran.out.contains("all agree"), "{ran:?}");
}

#[test]
fn an_audit_on_a_device_leaves_the_last_word_to_the_plain_search() {
    let Some(home) = home() else { return };
    home.run("14 --plan checkerboard-3 --checkpoint f").gives(0, "365596\n");
    assert!(home.run("audit f --devices 0 --sample 30 --checkpoint a").out.contains("all agree"));
    let report = home.run("report f a --format json").json();
    let (audit, hours) = (&report["audits"][0], report["device_hours"].as_f64().unwrap());
    let [kernels, neither] = ["other_kernels", "neither"].map(|key| audit[key].as_u64().unwrap());
    // The units that are too small for a device were recounted by the CPU's kernels.
    assert!(hours > 0.0 && kernels > 0 && neither > 0 && kernels + neither == 30, "{report}");

    let ran =
        faulty(&home, &format!("wrong {SOON}"), "audit f --devices 0 --sample 100% --checkpoint b");
    assert!(ran.status == 1 && ran.out.contains("differs"), "{ran:?}");
    home.run("merge f b").gives(0, "365596\n");
    // One plain recount catches the card, and the count is not blamed.
    let text = std::fs::read_to_string(home.path("b")).unwrap();
    let plain =
        Vec::from_iter(text.lines().filter(|it| it.contains("simd=plain")).map(|it| &it[4..16]));
    assert!(
        plain.len() == 1
            && text.lines().filter(|it| it.starts_with("unit ") && it.contains(plain[0])).count()
                == 1
    );
    let page = home.run("report f b").out;
    assert!(page.contains("found 0 wrong") && page.contains("1 of its own recounts"), "{page}");
}
