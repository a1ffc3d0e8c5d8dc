//! One case for each rule about devices.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::cards::{Card, Truth};
use crate::board::{Board, Square};
use crate::checkpoint::{Checkpoints, LARGEST_FILE_IN_TESTS, Notice, Shard};
use crate::error::Error;

const SOUND: Card = Card { number: 0, wrong_after: None, lost_after: None, slips_every: None };

fn published() -> (Arc<Truth>, TempDir) {
    (Truth::of(Board::new(12).unwrap(), "checkerboard-1"), TempDir::new().unwrap())
}

/// It has more than 300 units.
fn unpublished() -> (Arc<Truth>, TempDir) {
    let board = Board::new(17).unwrap().with_block(Square::new(9, 9)).unwrap();
    (Truth::of(board, "checkerboard-2"), TempDir::new().unwrap())
}

fn read(folder: &Path) -> Checkpoints {
    Checkpoints::read(Checkpoints::files_in(folder).unwrap()).unwrap()
}

fn half(index: u32) -> Shard {
    Shard::new(index, 2).unwrap()
}

/// As if the CPU had never got round to its checks.
fn forget_checks(file: &Path) {
    let text = fs::read_to_string(file).unwrap();
    let checks = Vec::from_iter(
        text.lines().filter(|line| line.contains("role=check")).map(|line| &line[4..16]),
    );
    let lines =
        text.split_inclusive('\n').filter(|line| !checks.iter().any(|run| line.contains(run)));
    fs::write(file, lines.collect::<String>()).unwrap();
}

#[test]
fn a_card_that_goes_wrong_and_is_lost_keeps_only_what_a_later_test_vouched_for() {
    let (truth, folder) = published();
    let (card, file) = (
        Card { wrong_after: Some(18), lost_after: Some(20), ..SOUND },
        folder.path().join("f.ckpt"),
    );
    let error = truth.counter(&[card]).checkpoint(&file).run().unwrap_err();
    assert_eq!(truth.errors.lock().unwrap().len(), 2);
    // The CPU may have drawn one of the two.
    if !matches!(error, Error::DeviceDiffers { .. }) {
        assert!(read(folder.path()).status().units_done >= 16, "{error}");
    }
    assert_eq!(
        truth.counter(&[]).checkpoint(folder.path()).run().unwrap().solutions,
        truth.total()
    );
}

#[test]
fn a_caught_card_loses_its_earlier_runs_and_is_left_out_but_no_other_is() {
    for wrong_after in [0, 3] {
        let (truth, folder) = published();
        let count = |cards: &[Card], index| {
            truth.counter(cards).checkpoint(folder.path()).run_shard(Shard::new(index, 3).unwrap())
        };
        count(&[SOUND], 1).unwrap();
        count(&[Card { number: 1, ..SOUND }], 2).unwrap();
        Checkpoints::files_in(folder.path()).unwrap().iter().for_each(|file| forget_checks(file));
        count(&[Card { wrong_after: Some(wrong_after), ..SOUND }], 3).unwrap_err();
        assert_eq!(read(folder.path()).missing_shards().unwrap().indices, [1, 3]);

        let mut notices = Vec::new();
        let again = truth
            .counter(&[SOUND])
            .checkpoint(folder.path())
            .on_notice(|it| notices.push(it.clone()));
        assert_eq!(again.run().unwrap().solutions, truth.total());
        assert!(notices.contains(&Notice::CpuTakesOver), "{notices:?}");
    }
}

#[test]
fn the_cpu_takes_over_no_large_count() {
    let (truth, folder) = published();
    let large = |card: Card| {
        truth
            .counter(&[card])
            .on_board(&Board::new(27).unwrap())
            .plan("checkerboard-2")
            .checkpoint(folder.path())
    };
    assert!(matches!(
        large(Card { wrong_after: Some(0), ..SOUND }).run(),
        Err(Error::SelfTest { .. })
    ));
    assert!(matches!(large(SOUND).run(), Err(Error::DeviceCaught { .. })));
}

#[test]
fn a_total_from_devices_rests_on_300_recounts_and_a_shard_makes_its_share() {
    let (truth, folder) = unpublished();
    let whole = truth.counter(&[SOUND]).run().unwrap();
    assert!(whole.run.units > 300 && whole.run.units_checked >= 300, "{whole:?}");

    let files = [1, 2].map(|index| folder.path().join(format!("{index}.ckpt")));
    for (index, file) in (1..).zip(&files) {
        assert!(
            truth
                .counter(&[SOUND])
                .checkpoint(file)
                .run_shard(half(index))
                .unwrap()
                .run
                .units_checked
                >= 150
        );
    }
    assert_eq!(read(folder.path()).solutions().unwrap(), truth.total());
    files.iter().for_each(|file| forget_checks(file));
    let all = read(folder.path());
    assert!(matches!(all.solutions(), Err(Error::Unchecked { missing: 300 })));
    assert_eq!(
        (all.status().unchecked_runs.len(), all.missing_shards().unwrap().indices),
        (2, vec![1, 2])
    );
    assert!(!all.status().is_complete());
    // It needs no device.
    let resumed = truth.counter(&[]).checkpoint(folder.path()).run().unwrap();
    assert_eq!((resumed.solutions, resumed.run.units_checked), (truth.total(), 300));
}

#[test]
fn a_card_with_rare_errors_is_caught_by_those_recounts() {
    let (truth, _) = unpublished();
    let outcome = truth.counter(&[Card { slips_every: Some(8), ..SOUND }]).run();
    assert!(matches!(outcome, Err(Error::DeviceDiffers { .. })), "{outcome:?}");
}

#[test]
fn a_difference_reaches_the_file_however_full_the_disk_is() {
    let (truth, folder) = published();
    let (file, mut made_room) = (folder.path().join("f.ckpt"), 0);
    // The card's first run saves only right units, so its second is what shows the doubt.
    truth.counter(&[Card { lost_after: Some(40), ..SOUND }]).checkpoint(&file).run().unwrap_err();
    forget_checks(&file);
    let text = fs::read_to_string(&file).unwrap();
    for room in (0..3000).step_by(150) {
        fs::write(&file, &text).unwrap();
        truth.errors.lock().unwrap().clear();
        LARGEST_FILE_IN_TESTS.set((text.len() + room) as u64);
        let counter = truth.counter(&[Card { slips_every: Some(1), ..SOUND }]).checkpoint(&file);
        let outcome = counter
            .on_notice(|it| made_room += usize::from(matches!(it, Notice::MadeRoom { .. })))
            .run();
        LARGEST_FILE_IN_TESTS.set(u64::MAX);
        if let Err(Error::DeviceDiffers { .. }) = outcome {
            assert!(
                matches!(read(folder.path()).solutions(), Err(Error::Disputed { .. })),
                "{room}"
            );
        }
    }
    assert!(made_room > 0);
}
