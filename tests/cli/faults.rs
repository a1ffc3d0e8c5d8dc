//! No work is lost, whatever happens to a checkpoint or to the output.

use std::fs;
use std::io::Write;

use crate::support::{Home, Ran, wait_until};

/// Does `mischief` to the file `a` of a running shard, which stands still meanwhile.
#[cfg(target_os = "linux")]
fn disturbed(mischief: impl FnOnce(&Home)) -> (Home, Ran) {
    let home = Home::new();
    home.run("8 --checkpoint other").gives(0, "92\n");
    let child = home.start("20 -j 1 --shard 1/12 --checkpoint a");
    wait_until(|| home.units_in("a") > 0);
    crate::support::signal(&child, "STOP");
    wait_until(|| {
        fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap().contains(") T")
    });
    mischief(&home);
    crate::support::signal(&child, "CONT");
    let ran = Ran::wait(child).gives(0, "");
    (home, ran)
}

#[cfg(target_os = "linux")]
fn is_complete(home: &Home, name: &str) -> bool {
    home.run(&format!("status {name} --format json")).json()["complete"] == true
}

#[test]
#[cfg(target_os = "linux")]
fn a_deleted_replaced_or_emptied_file_is_written_again() {
    let mischiefs: [fn(&Home); 4] = [
        |home| fs::remove_file(home.path("a")).unwrap(),
        |home| fs::rename(home.path("a"), home.path("b")).unwrap(),
        |home| fs::write(home.path("a"), "").unwrap(),
        |home| {
            fs::copy(home.path("a"), home.path("t")).unwrap();
            fs::rename(home.path("t"), home.path("a")).unwrap();
        },
    ];
    for mischief in mischiefs {
        let (home, ran) = disturbed(mischief);
        ran.says("warning: a was deleted or changed").says("is done, in a:");
        assert!(is_complete(&home, "a"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn another_jobs_file_is_left_alone_and_the_work_saved_beside_it() {
    let mischiefs: [fn(&Home); 2] = [
        |home| drop(fs::copy(home.path("other"), home.path("a"))),
        |home| {
            fs::remove_file(home.path("a")).unwrap();
            fs::copy(home.path("other"), home.path("a")).unwrap();
        },
    ];
    for mischief in mischiefs {
        let (home, ran) = disturbed(mischief);
        assert_eq!(fs::read(home.path("a")).unwrap(), fs::read(home.path("other")).unwrap());
        let (_, rest) = ran.err.split_once("is done, in ").unwrap();
        assert!(is_complete(&home, rest.split_once(':').unwrap().0), "{ran:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_writer_that_the_lock_did_not_stop_is_noticed() {
    let (home, ran) = disturbed(|home| {
        home.run("20 --shard 1/12 --checkpoint b --time-limit 1ns").gives(3, "");
        let mut file = fs::File::options().append(true).open(home.path("a")).unwrap();
        file.write_all(&fs::read(home.path("b")).unwrap()).unwrap();
    });
    ran.says("another process has written");
    assert!(is_complete(&home, "a"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_suspension_is_not_time_spent() {
    let start = std::time::Instant::now();
    let (home, _) = disturbed(|_| std::thread::sleep(std::time::Duration::from_secs(2)));
    let spent = home.run("status a --format json").json()["total_seconds"].as_f64().unwrap();
    assert!(spent < start.elapsed().as_secs_f64() - 1.5);
}

#[test]
#[cfg(target_os = "linux")]
fn a_checkpoint_stays_until_the_result_is_out() {
    let home = Home::new();
    home.run("16 --time-limit 1ns").gives(3, "");
    let full = fs::File::create("/dev/full").unwrap();
    Ran::wait(home.command("16").stdout(full).spawn().unwrap()).gives(2, "").says("14772512");
    assert_eq!(home.run("status --format json").json()["complete"], true);
    home.run("16").gives(0, "14772512\n").says("resumed");
    home.run("status").gives(0, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_stopped_range_resumes_and_prints_in_full() {
    let home = Home::new();
    let stop_at_19 = home.start("15..19 -j 1");
    wait_until(|| {
        let io = fs::read_to_string(format!("/proc/{}/io", stop_at_19.id())).unwrap();
        io.lines().any(|line| {
            line.strip_prefix("syscw: ").is_some_and(|writes| writes.parse::<u32>().unwrap() >= 4)
        })
    });
    crate::support::signal(&stop_at_19, "INT");
    assert_eq!(Ran::wait(stop_at_19).status, 130);

    let results = home.run("15..19 --format json").json_lines();
    assert_eq!((results.len(), &results[4]["solutions"]), (5, &"4968057848".into()));
    assert_eq!(
        (&results[1]["solutions"], &results[1]["resumed"]),
        (&"14772512".into(), &true.into())
    );
    home.run("status").gives(0, "");
}

#[test]
fn a_torn_shard_does_not_swallow_the_next_ones_header() {
    let home = Home::new();
    let [first, second] = [1, 2].map(|index| {
        home.run(&format!("8 --shard {index}/2 --checkpoint {index}")).gives(0, "");
        fs::read(home.path(&index.to_string())).unwrap()
    });
    let whole = &first[..first.len() - 1];
    let zeros = |len| [whole, &vec![0; len]].concat();
    for torn in
        [whole, &whole[..whole.len() - 9], &[whole, b"\xff"].concat(), &zeros(9), &zeros(4000)]
    {
        fs::write(home.path("joined"), [torn, &second].concat()).unwrap();
        home.run("merge joined -o joined").gives(0, "92\n");
        assert!(home.run("status joined --format json").json()["shard"].is_null());
    }
    fs::write(home.path("joined"), [&first[..30], &second].concat()).unwrap();
    home.run("merge joined 1").gives(0, "92\n");
}

#[test]
fn a_restart_waits_for_a_dying_process_to_let_go() {
    let home = Home::new();
    let held = fs::File::create(home.path("f")).unwrap();
    held.lock().unwrap();
    let restart = home.start("8 --checkpoint f");
    std::thread::sleep(std::time::Duration::from_millis(500));
    drop(held);
    Ran::wait(restart).gives(0, "92\n");
}

#[test]
#[cfg(unix)]
fn a_failed_output_leaves_no_temporary_file() {
    let home = Home::new();
    home.run("15 --checkpoint f").gives(0, "2279184\n");
    for command in ["merge f -o out", "audit f --sample 1 -o out"] {
        let mut limited = home.wrapped(&["sh", "-c", "ulimit -f 1; exec \"$0\" \"$@\""], command);
        assert_eq!(Ran::wait(limited.spawn().unwrap()).says("out: ").status, 2);
        assert_eq!(home.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_changes_no_status_and_hides_no_mismatch() {
    let home = Home::new();
    home.run("8 --checkpoint wrong").gives(0, "92\n");
    home.run("8 --shard 1/2 --checkpoint half").gives(0, "");
    crate::common::forge(&home.path("wrong"), |_, subtotal| subtotal + 8);
    for (command, status, words) in [
        ("8", 0, ""),
        ("8 --checkpoint wrong", 1, "MISMATCH"),
        ("merge wrong", 1, "MISMATCH"),
        ("report wrong", 1, ""),
        ("merge half --format json", 3, "missing"),
        ("merge half wrong --format json", 1, "disagree"),
        ("status absent half", 2, "absent"),
        ("audit wrong", 1, ""),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        Ran::wait(home.command(command).stdout(closed).spawn().unwrap())
            .gives(status, "")
            .says(words);
    }
}
