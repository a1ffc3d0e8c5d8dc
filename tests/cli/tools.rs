use std::fs;

use serde_json::Value;

use crate::support::{Home, Ran, run};

#[test]
fn bench_has_a_row_for_each_thread_count_and_always_one() {
    let out =
        run("bench 13 --threads 3,2,3 --runs 2 --method checkerboard --simd scalar --format json")
            .out;
    let rows: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (row, threads) in rows.iter().zip([1, 2, 3]) {
        let settings =
            ["n", "threads", "runs", "method", "simd"].map(|key| row[key].to_string()).join(" ");
        assert_eq!(settings, format!("13 {threads} 2 \"checkerboard\" \"scalar\""));
        let figure = |row: &Value, key: &str| row[key].as_f64().unwrap();
        let speedup = figure(&rows[0], "median_seconds") / figure(row, "median_seconds");
        assert!((figure(row, "speedup") - speedup).abs() < 1e-6);
        assert!((figure(row, "efficiency") - speedup / f64::from(threads)).abs() < 1e-6);
    }
    assert_eq!(rows.len(), 3);
}

#[test]
fn bench_writes_a_table_csv_and_a_plot_but_no_checkpoint() {
    let home = Home::new();
    let table = home.run("bench 10 --threads 2 --plot plot.svg").out;
    assert!(
        table.starts_with("n = 10, rows, ")
            && table.contains("logical cores")
            && table.lines().count() == 6,
        "{table}"
    );
    assert!(fs::read_to_string(home.path("plot.svg")).unwrap().contains("ideal"));
    assert_eq!(home.path("").read_dir().unwrap().count(), 1);

    let csv = run("bench 10 --threads 2 --format csv").out;
    let columns: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    let promised = [
        "n",
        "threads",
        "median_seconds",
        "speedup",
        "efficiency",
        "method",
        "simd",
        "cpu",
        "version",
    ];
    assert!(promised.iter().all(|column| columns.contains(column)) && csv.lines().count() == 3);
}

#[test]
fn bench_warns_of_too_many_threads_and_too_small_a_board() {
    let threads = num_cpus::get() + 20;
    run(&format!("bench 15 -q --runs 1 --threads {threads}")).says("exceed").says("too small");
    run("bench 8 --threads 0").refuses("1 to 4096");
    run("bench 8 --runs 0").refuses("--runs");
}

#[test]
#[cfg(target_os = "linux")]
fn bench_pins_and_keeps_its_results_when_stopped() {
    let home = Home::new();
    let child = home.start("bench 16 --threads 1 --runs 10000 --pin --format json");
    // Each run has a thread of its own, so a fourth one means that a timed run is done.
    let mut seen = std::collections::HashSet::new();
    crate::support::wait_until(|| {
        seen.extend(
            fs::read_dir(format!("/proc/{}/task", child.id()))
                .unwrap()
                .flatten()
                .map(|task| task.file_name()),
        );
        seen.len() > 3
    });
    crate::support::signal(&child, "INT");
    let ran = Ran::wait(child).says("stopped early");
    assert_eq!((ran.status, &ran.json()["pinned"]), (130, &true.into()));
}

#[test]
fn help_completions_and_the_manual_know_every_command() {
    let commands =
        ["count", "list", "find", "check", "show", "estimate", "status", "merge", "audit", "bench"];
    for request in [
        "--help",
        "man",
        "completions bash",
        "completions zsh",
        "completions fish",
        "completions powershell",
    ] {
        let ran = run(request);
        assert!(
            ran.status == 0
                && commands.iter().all(|command| ran.out.to_lowercase().contains(command)),
            "{request}"
        );
    }
    assert!(run("--help").out.lines().take(4).any(|line| line.starts_with("  nqueens 16")));
    run("--version").gives(0, concat!("nqueens ", env!("CARGO_PKG_VERSION"), "\n"));
}
