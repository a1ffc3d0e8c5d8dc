//! The library's counts, through its public API.

use std::thread;

use nqueens::{CancelToken, Counter, Error, Method, SimdLevel};

/// OEIS A000170.
const SOLUTIONS: [u128; 16] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596, 2_279_184];

fn assert_counts_everywhere(method: Method) {
    for level in SimdLevel::available() {
        for threads in [1, 2, 7] {
            for (size, solutions) in SOLUTIONS.into_iter().enumerate() {
                let count =
                    Counter::new(size).method(method).simd(level).threads(threads).run().unwrap();
                let found = (count.solutions, count.run.method, count.run.simd, count.run.threads);
                assert_eq!(found, (solutions, method, level, threads), "n = {size}");
            }
        }
    }
}

#[test]
fn rows_gives_the_published_counts_at_every_level_and_thread_count() {
    assert_counts_everywhere(Method::Rows);
}

#[test]
fn checkerboard_gives_the_published_counts_at_every_level_and_thread_count() {
    assert_counts_everywhere(Method::Checkerboard);
}

#[test]
fn rows_gives_the_published_counts_at_every_split_depth() {
    for (size, solutions) in SOLUTIONS.into_iter().enumerate().take(14) {
        for depth in 0..=size {
            let count = Counter::new(size).split_rows(depth).run().unwrap();
            assert_eq!((count.solutions, count.run.method), (solutions, Method::Rows));
        }
    }
}

#[test]
fn a_count_passes_32_bits() {
    assert_eq!(nqueens::count(19).unwrap(), 4_968_057_848);
}

#[test]
fn two_counts_run_at_once_and_cancel_apart() {
    let token = CancelToken::new();
    thread::scope(|scope| {
        let endless = scope.spawn(|| Counter::new(32).threads(1).cancel_token(token.clone()).run());
        let short = nqueens::count(15);
        token.cancel();
        assert_eq!(short.unwrap(), SOLUTIONS[15]);
        assert!(matches!(endless.join().unwrap(), Err(Error::Cancelled)));
    });
}

#[test]
fn a_callback_can_cancel_either_method_midway() {
    for method in [Method::Rows, Method::Checkerboard] {
        let (token, mut calls) = (CancelToken::new(), 0);
        let counter =
            Counter::new(28).method(method).cancel_token(token.clone()).on_progress(|_| {
                calls += 1;
                if calls == 3 {
                    token.cancel();
                }
            });
        assert!(matches!(counter.run(), Err(Error::Cancelled)));
    }
}

#[test]
fn progress_rises_from_nothing_to_every_unit() {
    let mut seen = Vec::new();
    let count = Counter::new(17)
        .on_progress(|progress| seen.push((progress.done, progress.total)))
        .run()
        .unwrap();
    assert!(seen.is_sorted());
    assert_eq!(
        (seen[0], seen[seen.len() - 1]),
        ((0, count.run.units), (count.run.units, count.run.units))
    );
}

#[test]
fn impossible_settings_are_typed_errors() {
    assert!(matches!(Counter::new(33).run(), Err(Error::BoardTooLarge { size: 33, .. })));
    assert!(matches!(Counter::new(8).threads(0).run(), Err(Error::ThreadCount { .. })));
    assert!(matches!(Counter::new(8).threads(usize::MAX).run(), Err(Error::ThreadCount { .. })));
    assert!(matches!(Counter::new(8).split_rows(9).run(), Err(Error::SplitTooDeep { .. })));
    assert!(matches!(Counter::new(32).split_rows(32).run(), Err(Error::SplitTooFine { .. })));
    assert!(matches!(
        Counter::new(8).split_rows(2).method(Method::Checkerboard).run(),
        Err(Error::SplitNeedsRows)
    ));
    let missing =
        [SimdLevel::Neon, SimdLevel::Avx2].into_iter().find(|level| !level.is_available()).unwrap();
    assert!(
        matches!(Counter::new(8).simd(missing).run(), Err(Error::SimdUnavailable(level)) if level == missing)
    );
}

#[test]
fn unique_and_symmetric_counts_are_the_published_ones() {
    // OEIS A002562.
    let unique = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752, 285_053];
    for size in 0..=21 {
        let symmetric = Counter::new(size).run_symmetric().unwrap();
        assert!(symmetric.matches_published(), "{symmetric:?}");
        if let Some((&solutions, &unique)) = SOLUTIONS.get(size).zip(unique.get(size)) {
            assert_eq!(symmetric.unique(solutions), Some(unique));
            assert_eq!(symmetric.unique(solutions + 4), None);
        }
    }
}
