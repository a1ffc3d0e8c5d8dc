//! Saving, resuming, merging and auditing, through the library.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::forge;
use nqueens::{Checkpoints, Count, Counter, Error, FileProblem, Method, Notice, Shard, SimdLevel};
use proptest::prelude::*;
use tempfile::{TempDir, tempdir};

/// Written by the first release, and stopped with half of its units done. Never change it.
const VERSION_1: &[u8] = include_bytes!("fixtures/version-1.ckpt");

fn file_with(contents: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("count.ckpt");
    fs::write(&path, contents).unwrap();
    (folder, path)
}

fn resume(size: usize, path: &Path) -> (Result<Count, Error>, Vec<Notice>) {
    let mut notices = Vec::new();
    let result = Counter::new(size)
        .threads(1)
        .checkpoint(path)
        .on_notice(|notice| notices.push(notice.clone()))
        .run();
    (result, notices)
}

fn problem(size: usize, contents: &[u8]) -> FileProblem {
    let (_folder, path) = file_with(contents);
    let Err(Error::Checkpoint { problem, .. }) = resume(size, &path).0 else {
        panic!("it was not refused")
    };
    assert_eq!(fs::read(&path).unwrap(), contents, "a refused file must stay as it is");
    problem
}

fn finished(size: usize, method: Method) -> Vec<u8> {
    let (_folder, path) = file_with(b"");
    let counter = Counter::new(size).method(method).checkpoint(&path);
    if method == Method::Rows { counter } else { counter.plan("checkerboard-1") }.run().unwrap();
    fs::read(path).unwrap()
}

#[test]
fn a_version_1_file_resumes_by_its_own_plan_at_any_level() {
    for level in SimdLevel::available() {
        let (_folder, path) = file_with(VERSION_1);
        let before = Checkpoints::read([&path]).unwrap();
        assert_eq!(
            (before.status().units_done, before.status().units, before.notices()),
            (12, 23, &[][..])
        );
        let count = Counter::new(8).simd(level).threads(3).checkpoint(&path).run().unwrap();
        assert_eq!(
            (count.solutions, &*count.run.plan, count.run.resumed),
            (92, "checkerboard-1", true)
        );
        assert_eq!(count.run.total_elapsed, count.run.elapsed + before.status().elapsed);
        assert!(fs::read(&path).unwrap().starts_with(VERSION_1));
        assert_eq!(
            Checkpoints::read([&path]).unwrap().status().units_confirmed,
            0,
            "no unit is counted twice"
        );
    }
}

#[test]
fn a_file_cut_at_any_byte_resumes_to_the_right_count() {
    for method in [Method::Rows, Method::Checkerboard] {
        let whole = finished(5, method);
        for len in 0..=whole.len() {
            let (_folder, path) = file_with(&whole[..len]);
            assert_eq!(resume(5, &path).0.unwrap().solutions, 10, "{len} bytes");
            assert_eq!(Checkpoints::read([&path]).unwrap().solutions().unwrap(), 10, "{len} bytes");
        }
    }
}

#[test]
fn a_changed_byte_is_reported_or_refused_and_never_miscounted() {
    let whole = finished(5, Method::Checkerboard);
    let header_end = whole.iter().position(|&byte| byte == b'\n').unwrap();
    for at in 0..whole.len() {
        for byte in [whole[at] ^ 1, whole[at] ^ 0xff, if whole[at] == b'\n' { 0 } else { b'\n' }] {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            let (_folder, path) = file_with(&damaged);
            match resume(5, &path) {
                (Ok(count), notices) => {
                    assert_eq!(count.solutions, 10, "byte {at}");
                    let is_blank_end = at == whole.len() - 1 && byte == 0x0b;
                    assert!(is_blank_end || notices.iter().any(Notice::is_warning), "byte {at}");
                }
                (Err(_), _) => {
                    assert!(at <= header_end && fs::read(&path).unwrap() == damaged, "byte {at}")
                }
            }
        }
    }
}

#[test]
fn copies_as_editors_save_them_resume() {
    let text = String::from_utf8(VERSION_1.to_vec()).unwrap();
    let copies = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("\n{}", text.replace('\n', " \n\n")),
        text.trim_end().to_owned(),
        text.repeat(2),
    ];
    for copy in copies {
        let (_folder, path) = file_with(copy.as_bytes());
        let (count, notices) = resume(8, &path);
        assert_eq!(count.unwrap().solutions, 92);
        assert!(matches!(notices[..], [Notice::Resumed { done: 12, .. }]), "{notices:?}");
        assert_eq!(Checkpoints::read([&path]).unwrap().notices(), []);
    }
}

#[test]
fn files_that_are_not_this_count_are_refused_and_left_alone() {
    let text = String::from_utf8(VERSION_1.to_vec()).unwrap();
    assert!(matches!(problem(9, VERSION_1), FileProblem::OtherJob { .. }));
    assert!(matches!(
        problem(8, &[VERSION_1, &finished(5, Method::Rows)].concat()),
        FileProblem::OtherJob { .. }
    ));
    assert!(matches!(
        problem(8, text.replace("point 1", "point 2").as_bytes()),
        FileProblem::NewerFormat(2)
    ));
    assert!(matches!(problem(8, text.replace('\n', "\r").as_bytes()), FileProblem::DamagedHeader));
    assert!(matches!(problem(8, b"\xff\xfen\0q\0"), FileProblem::Utf16));
    for foreign in [&b"notes"[..], b"my thesis\n", b"\n", &[0; 100_000], &[b'\n'; 100_000]] {
        assert!(matches!(problem(8, foreign), FileProblem::NotACheckpoint));
    }
}

#[test]
fn another_jobs_records_are_damage() {
    let other = String::from_utf8(finished(9, Method::Checkerboard)).unwrap();
    let (_folder, path) =
        file_with(&[VERSION_1, other.split_once('\n').unwrap().1.as_bytes()].concat());
    let (count, notices) = resume(8, &path);
    assert_eq!(count.unwrap().solutions, 92);
    assert!(matches!(notices[0], Notice::Damaged { records: 52, .. }), "{notices:?}");
}

#[test]
fn sums_pass_64_bits_in_a_merge_and_a_resume() {
    let (_folder, path) = file_with(&finished(8, Method::Checkerboard));
    forge(&path, |unit, _| u128::from(u64::MAX) + u128::from(unit));
    let expected = 23 * u128::from(u64::MAX) + 23 * 22 / 2;
    assert_eq!(Checkpoints::read([&path]).unwrap().solutions().unwrap(), expected);
    let count = resume(8, &path).0.unwrap();
    assert_eq!(
        (count.solutions, nqueens::Verdict::of(count.solutions, count.published).is_mismatch()),
        (expected, true)
    );
}

#[test]
fn an_audit_settles_a_dispute_for_good() {
    let ((folder, good), (_other, bad)) =
        (file_with(&finished(10, Method::Rows)), file_with(&finished(10, Method::Rows)));
    forge(&bad, |unit, subtotal| subtotal + u128::from(unit == 7));
    let mut checkpoints = Checkpoints::read([&bad, &good]).unwrap();
    assert!(matches!(checkpoints.solutions(), Err(Error::Disputed { units, .. }) if units == [7]));

    let report = checkpoints.audit().sample(0).run().unwrap();
    assert!(
        matches!(&report.corrections[..], [only] if only.unit == 7 && only.saved == only.recounted + 1)
    );
    let corrected = folder.path().join("corrected.ckpt");
    checkpoints.write(&corrected).unwrap();
    assert_eq!(Checkpoints::read([&bad, &corrected]).unwrap().solutions().unwrap(), 724);
}

#[test]
fn an_audits_seed_fixes_its_sample() {
    let (_folder, path) = file_with(&finished(12, Method::Checkerboard));
    forge(&path, |_, subtotal| subtotal + 1);
    let sample = |seed| {
        let report =
            Checkpoints::read([&path]).unwrap().audit().sample(4).seed(seed).run().unwrap();
        assert_eq!(report.bad_share_bound, None);
        report.corrections.iter().map(|correction| correction.unit).collect::<Vec<_>>()
    };
    assert_eq!(sample(1), [87, 109, 110, 122]);
    assert_ne!(sample(1), sample(2));
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn automatic(contents: &[u8]) -> (Count, TempDir) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("n8-checkerboard-1.ckpt"), contents).unwrap();
    (
        Counter::new(8).method(Method::Checkerboard).auto_checkpoint(folder.path()).run().unwrap(),
        folder,
    )
}

#[test]
fn a_run_that_stopped_within_a_millisecond_is_resumed() {
    let (_folder, path) = file_with(&finished(8, Method::Checkerboard));
    common::rewrite(&path, |_| "stop 245ba9d84bd3 0".to_owned());
    let (count, notices) = resume(8, &path);
    assert!(count.unwrap().run.resumed);
    assert!(matches!(notices[..], [Notice::Resumed { done: 0, .. }]), "{notices:?}");
}

#[test]
fn an_automatic_file_is_resumed_and_then_removed() {
    let (count, folder) = automatic(VERSION_1);
    assert_eq!((count.solutions, count.run.resumed, files_in(folder.path())), (92, true, vec![]));
}

#[test]
fn a_finished_count_is_never_answered_from_an_automatic_file() {
    let (_folder, path) = file_with(&finished(8, Method::Checkerboard));
    forge(&path, |_, _| 1);
    let (count, _) = automatic(&fs::read(path).unwrap());
    assert_eq!((count.solutions, count.run.resumed), (92, false));
}

#[test]
fn an_automatic_file_is_kept_after_a_mismatch_or_much_work() {
    let (_folder, path) = file_with(VERSION_1);
    forge(&path, |_, subtotal| subtotal + 1);
    let job = "n=8 board=open method=checkerboard plan=checkerboard-1 units=23";
    let with = |records: &[&str]| {
        let lines = records.iter().flat_map(|record| common::sealed(job, record).into_bytes());
        Vec::from_iter(VERSION_1.iter().copied().chain(lines))
    };
    let (long, wide) = (
        ["stop 000000000001 601000"],
        ["run 000000000001 threads=128 cpu=x", "stop 000000000001 5000"],
    );
    for contents in [fs::read(path).unwrap(), with(&long), with(&wide)] {
        let (count, folder) = automatic(&contents);
        let kept = files_in(folder.path());
        assert!(kept.len() == 1 && kept[0].to_string_lossy().contains("finished"));
        assert_eq!(Checkpoints::read(kept).unwrap().solutions().unwrap(), count.solutions);
    }
}

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn the_shards_of_any_cut_add_up(size in 0..=10usize, count in 1..=12u32, by_rows: bool) {
        let method = if by_rows { Method::Rows } else { Method::Checkerboard };
        let shard = |index| Counter::new(size).method(method).run_shard(Shard::new(index, count).unwrap()).unwrap();
        let (sum, units) = (1..=count).map(shard).fold((0, 0), |(sum, units), part| (sum + part.partial_sum, units + part.run.units));
        let whole = Counter::new(size).method(method).run().unwrap();
        prop_assert_eq!((sum, units), (whole.solutions, whole.run.units));
    }

    #[test]
    fn any_mix_of_shards_merges_to_the_count_or_names_what_is_missing(cuts in prop::collection::vec((0..60u32, 2..=5u32), 1..8)) {
        let folder = tempdir().unwrap();
        let save = |name: String, shard| {
            let path = folder.path().join(name);
            Counter::new(9).checkpoint(&path).run_shard(shard).unwrap();
            path
        };
        let shards: Vec<_> = cuts.iter().map(|&(index, count)| Shard::new(index % count + 1, count).unwrap()).collect();
        let mut files: Vec<_> = shards.iter().enumerate().map(|(number, &shard)| save(number.to_string(), shard)).collect();

        let (merged, units) = (Checkpoints::read(&files).unwrap(), 28);
        let has = |shard: &Shard, unit| (units * (shard.index() - 1) / shard.count()..units * shard.index() / shard.count()).contains(&unit);
        let copies = |unit| shards.iter().filter(|shard| has(shard, unit)).count();
        prop_assert_eq!(merged.status().units_confirmed as usize, (0..units).filter(|&unit| copies(unit) > 1).count());
        prop_assert_eq!(merged.solutions().ok(), (0..units).all(|unit| copies(unit) > 0).then_some(352));

        let rewritten = folder.path().join("merged");
        merged.write(&rewritten).unwrap();
        prop_assert_eq!(Checkpoints::read([&rewritten]).unwrap().status(), merged.status());
        let missing = merged.missing_shards().unwrap();
        files.extend(missing.indices.iter().map(|&index| save(format!("late{index}"), Shard::new(index, missing.count).unwrap())));
        prop_assert_eq!(Checkpoints::read(&files).unwrap().solutions().unwrap(), 352);
    }
}
