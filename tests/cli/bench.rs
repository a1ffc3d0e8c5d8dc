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
fn bench_takes_ranges_and_a_baseline() {
    let rows = run("bench 13 --threads 1..3,5 --baseline 2 --runs 1 --format json").json_lines();
    let column =
        |key: &str| rows.iter().map(|row| row[key].as_f64().unwrap_or(-1.0)).collect::<Vec<_>>();
    assert_eq!(column("threads"), [2.0, 3.0, 5.0]);
    assert_eq!(
        [column("speedup")[0], column("efficiency")[0], column("serial_fraction")[0]],
        [1.0, 1.0, -1.0]
    );
    assert!((column("efficiency")[2] - column("speedup")[2] * 0.4).abs() < 1e-9);
    run("bench 8 --threads 3..2").refuses("backwards");
}

#[test]
fn bench_scores_the_same_work_everywhere() {
    let row = run("bench --threads 1 --runs 1 --format json").json();
    let figure = |key: &str| row[key].as_f64().unwrap();
    assert_eq!(row["workload"], "basket-1");
    assert!(
        (figure("score") * figure("median_seconds") - 1000.0).abs() < 1e-3
            && figure("run_seconds") >= 1.0
    );
    assert!(row["date"].as_str().unwrap().ends_with('Z') && row["os"].is_string());
}

#[test]
fn a_picture_goes_only_where_it_can_and_may() {
    let home = Home::new();
    home.run("bench 32 --plot nowhere/plot.svg").refuses("cannot write");
    home.run("bench 32 --plot .").refuses("cannot write");
    home.run("show 1 --svg x.png").gives(0, "").says("will be an SVG");
    for page in ["<!DOCTYPE html><svg></svg>", "<html><body><svg></svg>", "# Notes\n<svg></svg>"] {
        fs::write(home.path("page"), page).unwrap();
        home.run("show 1 --svg page").refuses("no SVG");
    }
    fs::write(home.path("page"), "<?xml version='1.0'?>\n<!-- mine -->\n<svg/>").unwrap();
    home.run("show 1 --svg page").gives(0, "");
    for command in ["show 1 --svg -", "list 4 --svg -", "bench 4 --runs 1 --plot -"] {
        let out = home.run(command).out;
        assert!(out.starts_with("<svg") && out.trim_end().ends_with("</svg>"), "{out}");
    }
    assert!(!home.path("-").exists());
}

/// As version 0.1.0 wrote it, with made-up figures.
const OLD_CSV: &str = "\
n,threads,runs,median_seconds,spread,cpu_seconds,speedup,efficiency,method,simd,pinned,cpu,physical_cores,logical_cores,version
19,1,3,4.0,0.01,4.0,1.0,1.0,checkerboard,avx2,false,=Old <b> & Co,2,4,0.1.0
19,4,3,2.0,0.01,8.0,2.0,0.5,checkerboard,avx2,false,=Old <b> & Co,2,4,0.1.0
";
const OLD_JSON: &str = r#"{"n":19,"threads":1,"runs":3,"median_seconds":1.0,"spread":0.0,"cpu_seconds":1.0,"speedup":1.0,"efficiency":1.0,"method":"checkerboard","simd":"avx2","pinned":false,"cpu":"Fast","physical_cores":1,"logical_cores":1,"version":"0.1.0"}"#;

#[test]
fn compare_gives_ratios_of_old_results_however_they_were_saved() {
    let home = Home::new();
    fs::write(home.path("b"), OLD_JSON).unwrap();
    let utf16 = format!("\u{feff}{OLD_CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spreadsheet = format!("Mine\n{}", OLD_CSV.replace(',', ";")).into_bytes();
    for copy in [
        OLD_CSV.into(),
        format!("# mine\n\n{OLD_CSV}\n").replace('\n', "\r\n").into_bytes(),
        utf16,
        spreadsheet,
        OLD_CSV
            .replace(',', ";")
            .replace(".0", ",0")
            .replace("0.1,0", "0.1.0")
            .replace("0.5", "0,5")
            .into_bytes(),
    ] {
        fs::write(home.path("a"), copy).unwrap();
        let ran = home.run("compare a b --plot both.svg");
        let table = "threads  a      b\n1        250.0  1000 (4.00×)\n4        500.0  -\nall      500.0  1000 (2.00×)\n";
        assert!(ran.out.ends_with(table) && ran.err.is_empty(), "{ran:?}");
    }
    assert!(fs::read_to_string(home.path("both.svg")).unwrap().contains("=Old &lt;b&gt; &amp; Co"));
    assert!(home.run("compare a --format csv").out.contains(",'=Old"));

    fs::write(home.path("twice"), OLD_CSV.repeat(2)).unwrap();
    assert_eq!(home.run("compare twice --format json").json_lines()[3]["file"], "twice #2");
    for (text, cause) in [
        ("", "no result"),
        ("hello", "no result"),
        ("{\"n\":1}", "threads"),
        (&OLD_CSV.replace("4.0,0.01", "4,0,0,01"), "decimal comma"),
        (&OLD_CSV.replace("4.0,0.01", "\"4,000\",0.01"), "line 2"),
        (&OLD_CSV.replace("4.0,0.01", "0,0.01"), "impossible"),
    ] {
        fs::write(home.path("bad"), text).unwrap();
        home.run("compare a bad").refuses(cause);
    }
}

#[test]
fn compare_warns_of_what_differs() {
    let home = Home::new();
    fs::write(home.path("old"), OLD_JSON).unwrap();
    for format in ["json", "csv"] {
        fs::write(
            home.path("new"),
            home.run(&format!("bench 8 --runs 1 --simd scalar --format {format}")).out,
        )
        .unwrap();
        assert_eq!(
            home.run("compare old new")
                .says("workloads differ")
                .says("versions differ")
                .says("levels differ")
                .status,
            0
        );
    }
}

#[test]
fn the_shortest_stress_test_gives_one_interval_that_is_the_whole() {
    let ran = run("stress --time 1ms -j 3 --format json");
    let [interval, whole] = &ran.json_lines()[..] else { panic!("{ran:?}") };
    assert_eq!(
        (ran.status, &interval["whole"], &whole["whole"], &whole["errors"]),
        (0, &false.into(), &true.into(), &0.into())
    );
    assert!(
        whole["units"].as_u64().unwrap() >= 3 && whole["units"] == interval["units"],
        "{whole}"
    );
    // The shortest unit has 6 of the workload's 1,000 points, and the longest 214.
    let [score, seconds, units] =
        ["score", "end_seconds", "units"].map(|key| whole[key].as_f64().unwrap());
    assert!((5.9..=214.1).contains(&(score * seconds / units)), "{whole}");
}

#[test]
fn a_time_that_may_be_months_is_refused() {
    for command in ["8 --time-limit 45M", "stress --time 30M", "8 --dry-run --sample-time 1h30M5s"]
    {
        run(command).gives(2, "").says("write m for minutes");
    }
    run("8 --time-limit 45m").gives(0, "92\n");
}
