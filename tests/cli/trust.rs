//! Once an error has been seen, no command can be talked out of it.

use std::fs;

use crate::common::{forge, rewrite};
use crate::support::Home;

const B: &str = "12 --block 1,2";
const RIGHT: &str = "13394\n";

fn spoil(home: &Home, file: &str, units: &[u64]) {
    forge(&home.path(file), |unit, subtotal| subtotal + 8 * u128::from(units.contains(&unit)));
}

/// The file `f` has a count of B with these units spoilt.
fn counted(spoilt: &[u64]) -> Home {
    let home = Home::new();
    home.run(&format!("{B} --checkpoint f")).gives(0, RIGHT);
    spoil(&home, "f", spoilt);
    home
}

fn first_run(home: &Home, file: &str) -> String {
    let text = fs::read_to_string(home.path(file)).unwrap();
    text.split_once("\nrun ").unwrap().1[..12].to_owned()
}

#[test]
fn an_audit_whose_run_was_dropped_really_recounts() {
    let (home, audit) = (counted(&[3]), "audit f --sample 1000 --seed 1 --checkpoint a");
    assert_eq!(home.run(audit).status, 1);
    home.run(&format!("merge f a --drop-run {} -o f", first_run(&home, "a"))).gives(1, "");
    let (before, again) = (home.units_in("a"), home.run(audit));
    assert!(again.status == 1 && again.out.starts_with("unit 3 differs"), "{again:?}");
    assert!(home.units_in("a") >= 2 * before - 1);
}

#[test]
fn losing_any_one_line_clears_no_run() {
    let home = counted(&[3, 5]);
    assert_eq!(home.run("audit f --unit 3 -o m --checkpoint a").status, 1);
    for (file, beside) in [("m", ""), ("a", "f")] {
        let text = fs::read_to_string(home.path(file)).unwrap();
        let is_telling = |line: &str| !line.starts_with("unit ") || line.starts_with("unit 3 ");
        for (at, _) in text
            .match_indices('\n')
            .filter(|&(at, _)| at + 1 < text.len() && is_telling(&text[at + 1..]))
        {
            fs::write(home.path("damaged"), format!("{}?{}", &text[..=at], &text[at + 2..]))
                .unwrap();
            home.run(&format!("merge damaged {beside}")).gives(1, "");
        }
    }
    home.run(&format!("{B} --checkpoint m")).gives(0, RIGHT);
}

#[test]
fn an_audit_can_be_wrong_too() {
    for advice in ["audit f a --sample 0 -o a", "audit f --unit 3 --checkpoint a"] {
        let home = counted(&[]);
        assert_eq!(home.run("audit f --unit 3 --checkpoint a").status, 0);
        spoil(&home, "a", &[3]);
        home.run("merge f a").gives(1, "").says("an audit recounts");
        let blame = format!("unit 3 differs: run {} saved", first_run(&home, "a"));
        assert!(home.run(advice).out.starts_with(&blame));
        home.run("merge f a").gives(0, RIGHT);
    }
}

#[test]
fn a_resumed_audit_saves_what_a_new_file_shows() {
    let home = counted(&[]);
    assert_eq!(home.run("audit f --unit 3 --checkpoint a").status, 0);
    home.run(&format!("{B} --checkpoint g")).gives(0, RIGHT);
    spoil(&home, "g", &[3]);
    assert_eq!(home.run("audit f g --unit 3 --checkpoint a").status, 1);
    assert!(fs::read_to_string(home.path("a")).unwrap().contains("\nvoid 3 "));
    home.run("merge f g a").gives(0, RIGHT);
}

#[test]
fn a_dropped_runs_units_are_not_skipped() {
    let home = counted(&[3]);
    home.run(&format!("merge f --drop-run {} -o merged", first_run(&home, "f"))).gives(3, "");
    home.run(&format!("{B} --shard 1/1 --checkpoint merged --skip-done f")).gives(0, "");
    home.run("merge merged").gives(0, RIGHT);
}

#[test]
fn a_verdict_that_reaches_the_file_during_a_count_is_heeded() {
    let home = counted(&[3, 5]);
    assert_eq!(home.run("audit f --unit 3 --checkpoint a").status, 1);
    let mut verdict =
        Some([fs::read(home.path("f")).unwrap(), fs::read(home.path("a")).unwrap()].concat());
    let board = nqueens::Board::new(12).unwrap().with_block(nqueens::Square::new(1, 2)).unwrap();
    let count = nqueens::Counter::for_board(&board)
        .checkpoint(home.path("f"))
        .on_progress(|_| {
            verdict.take().into_iter().for_each(|text| fs::write(home.path("f"), text).unwrap())
        })
        .run();
    assert_eq!(count.unwrap().solutions, 13394);
    home.run("merge f").gives(0, RIGHT);
}

#[test]
fn files_from_before_the_third_count_still_give_their_total() {
    let home = counted(&[3]);
    assert_eq!(home.run("audit f --sample 1000 --checkpoint a").status, 1);
    let audit = first_run(&home, "a");
    rewrite(&home.path("a"), |record| {
        if record.contains(&audit) { record.to_owned() } else { format!("stop {audit} 0") }
    });
    home.run("merge f a").gives(1, "");
    for file in ["f", "a"] {
        rewrite(&home.path(file), |record| record.replace(" rule=3", ""));
    }
    home.run("merge f a -o m").gives(0, RIGHT);
    assert_eq!(home.run("audit m --unit 1 -o m").status, 0);
    home.run(&format!("{B} --checkpoint m")).gives(0, RIGHT);
}

#[test]
fn a_fault_that_repeats_itself_does_not_outlast_a_lone_void() {
    let home = counted(&[3]);
    assert_eq!(home.run("audit f --unit 3 --checkpoint a").status, 1);
    home.run(&format!("{B} --shard 1/1 --checkpoint f --skip-done a")).gives(0, "");
    home.run(&format!("{B} --checkpoint g")).gives(0, RIGHT);
    spoil(&home, "g", &[3]);
    home.run("merge f g").gives(1, "").says("disagree on unit 3");
    assert_eq!(home.run("audit f g --sample 0 -o m").status, 1);
    home.run("merge m").gives(0, RIGHT);
}

#[test]
#[cfg(unix)]
fn a_merge_over_an_input_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let home = counted(&[]);
    fs::set_permissions(home.path("f"), fs::Permissions::from_mode(0o600)).unwrap();
    home.run("merge f -o f").gives(0, RIGHT);
    assert_eq!(home.path("f").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn every_command_that_saves_warns_once_if_it_cannot_sync() {
    use crate::support::Ran;

    // It stands in for the C library's two calls, and answers ENOTSUP.
    const NO_SYNC: &str = r#"
        extern "C" { fn __errno_location() -> *mut i32; }
        #[no_mangle] unsafe extern "C" fn fsync(_: i32) -> i32 { *__errno_location() = 95; -1 }
        #[no_mangle] unsafe extern "C" fn fdatasync(file: i32) -> i32 { fsync(file) }
    "#;
    let home = Home::new();
    fs::write(home.path("no_sync.rs"), NO_SYNC).unwrap();
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--crate-type", "cdylib"]).arg(home.path("no_sync.rs"));
    assert!(rustc.arg("-o").arg(home.path("no_sync.so")).status().unwrap().success());

    let count = format!("{B} --checkpoint f");
    for arguments in [&count, "merge f -o m", "audit m --unit 0 -o audited"] {
        let mut command = home.command(arguments);
        let ran = Ran::wait(command.env("LD_PRELOAD", home.path("no_sync.so")).spawn().unwrap());
        assert_eq!((ran.status, ran.err.matches("cannot be synced").count()), (0, 1), "{ran:?}");
    }
    home.run("merge audited").gives(0, RIGHT);
}

#[test]
fn large_checkpoints_count_against_the_memory() {
    let home = counted(&[]);
    let text = fs::read_to_string(home.path("f")).unwrap();
    home.run(&format!("{B} --checkpoint f --memory 20M")).gives(0, RIGHT);
    fs::write(home.path("f"), text.repeat(10_000_000 / text.len())).unwrap();
    home.run(&format!("{B} --checkpoint f --memory 20M")).refuses("allow more memory");
}

#[test]
fn an_audit_records_an_error_in_the_file_that_holds_it() {
    for audit in ["audit f --unit 3", "audit f --unit 3 --checkpoint a", "audit f --unit 3 -o m"] {
        let home = counted(&[3, 5]);
        assert_eq!(home.run(audit).says("recorded the error in f").status, 1);
        home.run("merge f").gives(1, "");
        home.run(&format!("{B} --checkpoint f")).gives(0, RIGHT);
    }
    let home = counted(&[]);
    let before = fs::read(home.path("f")).unwrap();
    assert!(home.run("audit f").status == 0 && fs::read(home.path("f")).unwrap() == before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_difference_that_a_full_disk_cannot_hold_still_bars_a_total() {
    for bytes in [300, 450, 700, 1000] {
        let home = counted(&[3]);
        fs::create_dir(home.path("q")).unwrap();
        fs::rename(home.path("f"), home.path("q/f.ckpt")).unwrap();
        let mut limited = home
            .wrapped(&["prlimit", &format!("--fsize={bytes}")], "audit q --unit 3 --checkpoint q/");
        let audit = crate::support::Ran::wait(limited.spawn().unwrap());
        // With too little room it does not begin.
        let has_begun = !audit.err.starts_with("error");
        assert!(bytes < 450 || has_begun, "{audit:?}");
        assert_eq!(home.run("merge q").out.is_empty(), has_begun, "{audit:?}");
    }
}

#[test]
fn an_audit_that_an_earlier_release_began_can_be_finished() {
    let home = Home::new();
    (1..=3).for_each(|index| {
        drop(home.run(&format!("{B} --shard {index}/3 --checkpoint {index}")).gives(0, ""))
    });
    home.run("audit 1 2 3 --sample 1 --checkpoint a --time-limit 1ns").gives(3, "");
    // It planned a plain recount for each run.
    rewrite(&home.path("a"), |it| {
        it.replace("rule=3", "rule=2")
            .replace("planned=1", "planned=3")
            .replace(" simd=", " simd=plain was=")
    });
    assert!(home.run("audit 1 2 3 --checkpoint a").out.contains("with 95%"));
}
