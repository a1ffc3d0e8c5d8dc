//! Fitting the machine, and projecting for it.

use crate::support::{Home, Ran, run};

#[test]
fn a_count_that_cannot_fit_is_refused_with_the_figure_that_would_do() {
    let ran = run("26 -j 64 --memory 100M");
    let needed = ran.err.split_once("needs ").unwrap().1.split_once(" MB").unwrap().0.to_owned();
    ran.refuses("fewer threads");
    run(&format!("26 -j 64 --memory {needed}M --time-limit 1ns")).gives(3, "");
    run("8 --memory lots").refuses("8G");
}

#[test]
fn threads_give_way_to_memory_unless_they_were_asked_for() {
    let home = Home::new();
    let mut command = home.command("18 --format json");
    command.env("SLURM_CPUS_PER_TASK", "64").env("SLURM_MEM_PER_NODE", "40");
    let object = Ran::wait(command.spawn().unwrap()).says("of 64 threads").json();
    assert!(
        (1..64).contains(&object["threads"].as_u64().unwrap())
            && object["solutions"] == "666090624"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_heeded() {
    let home = Home::new();
    let mut limited =
        home.wrapped(&["sh", "-c", "ulimit -v 1000000; exec \"$0\" \"$@\""], "26 -j 64");
    Ran::wait(limited.spawn().unwrap()).refuses("the ulimit");
}

#[test]
#[cfg(target_os = "linux")]
fn the_resident_memory_stays_under_the_limit() {
    let home = Home::new();
    let child = home.start("25 -j 2 --memory 70M --checkpoint f");
    crate::support::wait_until(|| home.units_in("f") >= 3);
    assert!((10_000_000..70_000_000).contains(&peak_bytes(&child)), "{}", peak_bytes(&child));
}

#[test]
#[cfg(target_os = "linux")]
fn the_resident_memory_stays_under_its_projection() {
    let home = Home::new();
    let projected = home.run("24 -j 1 --dry-run --sample-time 1ms --format json").json();
    let child = home.start("24 -j 1 --checkpoint f");
    // These units include a large walk.
    crate::support::wait_until(|| home.units_in("f") > 150);
    let most = projected["projected_memory_bytes"].as_u64().unwrap();
    assert!((most / 10..most).contains(&peak_bytes(&child)), "{} of {most}", peak_bytes(&child));
}

#[cfg(target_os = "linux")]
fn peak_bytes(child: &crate::support::Running) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    peak.parse::<u64>().unwrap() * 1024
}

#[test]
fn a_thin_sample_gives_a_wide_interval_and_a_long_unit_a_warning() {
    let ran = run("27 --dry-run --sample-time 2s --time-limit 1ms --format json");
    let (object, is_warned) = (ran.json(), ran.err.contains("too thin"));
    ran.says("longer than the time limit");
    let [low, seconds, high, unit, samples] =
        ["low_seconds", "projected_seconds", "high_seconds", "unit_seconds", "samples"]
            .map(|key| object[key].as_f64().unwrap());
    // Any interval has a quarter each way. Each sample too few adds to that.
    let least_factor = (3.0 / samples).hypot(1.25f64.ln()).exp();
    assert!(
        unit < low && least_factor * low < seconds && least_factor * seconds < high,
        "{object}"
    );
    assert!(object["thin"] == is_warned && (is_warned || samples >= 30.0), "{object}");
    let whole = run("10 --dry-run --format json").json();
    assert!(
        whole["thin"] == false && (whole["margin"].as_f64().unwrap() - 0.25).abs() < 1e-9,
        "{whole}"
    );
    run("30 --no-checkpoint --time-limit 1ms").gives(3, "").says("longer than the time limit");
}
