//! Drivers as they really are: they hang, share their cards, keep false time, and have little memory.

#![cfg(target_os = "linux")]

use crate::mock::{SOON, command, faulty, home, start_faulty};
use crate::support::{Ran, signal, wait_until};

#[test]
fn a_signal_or_the_time_limit_ends_a_count_wherever_its_driver_hangs() {
    for fault in ["stalls list", "stalls build", &format!("stuck {SOON}")] {
        let Some(home) = home() else { return };
        let count = start_faulty(&home, fault, "16 --plan checkerboard-3 --devices 0");
        wait_until(|| home.path("hung").exists());
        signal(&count, "USR1");
        let stopped = Ran::wait(count).gives(138, "");
        if fault.starts_with("stuck") {
            stopped.says("device 0 (").says("did not answer").says("saved 0 of");
        }
    }
    let Some(home) = home() else { return };
    faulty(&home, "stalls build", "16 --devices 0 --time-limit 1s").gives(3, "");
}

#[test]
fn a_hung_card_is_named_and_the_others_finish() {
    let Some(home) = home() else { return };
    // Its kernels are in the driver's cache from here on, so no build outlasts the silence.
    home.run("12 --devices 0").gives(0, "14200\n");
    let mut count =
        command(&home, &format!("uuid 7,stuck {SOON}"), "16 --plan checkerboard-3 --devices 0,0");
    Ran::wait(count.env("NQUEENS_TUNING", "silence_s=5").spawn().unwrap())
        .gives(0, "14772512\n")
        .says("000000000007) was lost (it no longer answers)");
}

#[test]
fn a_driver_that_hangs_at_the_end_withholds_no_total() {
    let Some(home) = home() else { return };
    for fault in ["stalls release", "stalls exit"] {
        faulty(&home, fault, "12 --devices 0").gives(0, "14200\n");
        std::fs::remove_file(home.path("hung")).unwrap();
    }
}

#[test]
fn a_busy_card_is_passed_over_and_an_empty_driver_is_named() {
    let Some(home) = home() else { return };
    let mut count = command(&home, "gpu,busy", "12 --gpu");
    Ran::wait(count.env("POCL_DEVICES", "pthread pthread").spawn().unwrap())
        .gives(0, "14200\n")
        .says("cannot be opened")
        .says("is passed over");
    faulty(&home, "busy", "12 --devices 0").refuses("another program may hold it");
    faulty(&home, "empty", "12 --gpu").refuses("is installed but shows no device");
}

#[test]
fn a_count_takes_less_of_a_card_that_is_partly_in_use_or_built_in() {
    let Some(home) = home() else { return };
    faulty(&home, "free 100", "14 --devices 0").gives(0, "365596\n").says("too little memory free");
    let dry = home
        .run("26 --devices 0 -j 1 --memory 900M --dry-run --sample-time 1ms --format json")
        .json();
    let [device, all] =
        ["device_memory_bytes", "projected_memory_bytes"].map(|it| dry[it].as_u64().unwrap());
    assert!(device < all && all <= 900 << 20, "{dry}");
    home.run("26 --devices 0 -j 1 --memory 250M").refuses("of the host's memory, which it shares");
}

#[test]
fn a_false_clock_changes_no_count() {
    let Some(home) = home() else { return };
    for fault in ["clock 0", "clock 42"] {
        faulty(&home, fault, "14 --plan checkerboard-3 --devices 0").gives(0, "365596\n");
    }
    faulty(&home, "local 4096", "12 --devices 0").refuses("4096 bytes of local memory");
}

#[test]
#[ignore = "it builds the kernels again; .ci/run runs it"]
fn a_card_with_little_local_memory_counts() {
    let Some(home) = home() else { return };
    faulty(&home, "local 16384", "15 --devices 0").gives(0, "2279184\n");
}
