use std::cell::RefCell;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::{KERNELS, NARROW_KERNELS, ample};
use crate::board::{Board, bits};
use crate::method::checkerboard::budget::held_bytes;
use crate::method::checkerboard::kernel::walk::{CountCut, Workspace, held_cells};
use crate::method::checkerboard::kernel::{Chooser, KernelChoice, Strategy, fastest};
use crate::method::checkerboard::layout::Walks;
use crate::method::checkerboard::terms::{Ranks, ring};
use crate::method::checkerboard::{Budget, Cut, Edition, Layout, recount};
use crate::search::{Backend, CancelToken, SimdLevel};

fn walks(size: usize) -> Walks {
    let layout = Edition::numbered(3).lay_out(&Board::new(size).unwrap());
    let Layout::Cuts(walks) = layout else { panic!() };
    walks
}

fn all_cuts(size: usize) -> Vec<Cut> {
    let walks = walks(size);
    (0..walks.cuts()).map(|unit| walks.cut(unit)).collect()
}

/// Counts the cuts in their order, with each kernel on each back end, and gives the subtotals.
fn checked_counts(
    size: usize,
    cuts: &[Cut],
    kernels: &[(&str, KernelChoice)],
) -> (Vec<u128>, Workspace) {
    let (board, cancel) = (&Board::new(size).unwrap(), &CancelToken::new());
    let plainly =
        |cut: &Cut| cut.tiles().iter().map(|tile| recount(board, tile, cancel).unwrap()).sum();
    let (expected, mut workspace) =
        (Vec::from_iter(cuts.iter().map(plainly)), Workspace::default());
    for backend in Backend::all() {
        for &(name, choice) in kernels {
            workspace = Workspace::default();
            for (cut, &expected) in cuts.iter().zip(&expected) {
                let found =
                    backend.run(CountCut { board, cut, choice, workspace: &mut workspace, cancel });
                assert_eq!(
                    found,
                    Ok(expected),
                    "n = {size}, {name}, {backend:?}, {:?}",
                    cut.odd_rows
                );
            }
        }
    }
    (expected, workspace)
}

/// Small boards are mostly symmetric bracelets and ties.
#[test]
fn every_cut_of_a_small_board_equals_the_plain_search() {
    for (size, solutions) in
        [(2, 0), (4, 2), (6, 4), (8, 92), (10, 724), (12, 14_200), (14, 365_596)]
    {
        assert_eq!(
            checked_counts(size, &all_cuts(size), &KERNELS).0.iter().sum::<u128>(),
            solutions
        );
    }
}

#[test]
fn a_subtotal_does_not_depend_on_the_cuts_before_it() {
    let (mut cuts, random) = (all_cuts(16), &mut Pcg64::seed_from_u64(1));
    let mut reordered = Vec::from_iter(cuts.iter().rev().cloned());
    // First within walks, where held cells are nearly right, and then across them.
    for stretch in [5, 24, usize::MAX] {
        cuts.chunks_mut(stretch).for_each(|cuts| cuts.shuffle(random));
        reordered.extend_from_slice(&cuts[..200]);
    }
    let (subtotals, _) = checked_counts(16, &reordered, &KERNELS[..2]);
    assert_eq!(subtotals[..cuts.len()].iter().sum::<u128>(), 14_772_512);
}

/// Three cuts of a walk whose only columns are the bracelets of `even_rows` and of its family.
fn short_walk(size: usize, even_rows: u32, family: &[u32]) -> Vec<Cut> {
    let bracelet =
        |set: u32| Vec::from_iter(ring::arc(set, size).map(|at| ring::cut(set, at, size)));
    let bracelets = family.iter().map(|rows| rows >> 1).chain([even_rows]).map(bracelet);
    let ranks = Arc::new(Ranks::new(size, bracelets.collect()));
    let cut = |at| Cut {
        even_rows: ring::cut(even_rows, at, size),
        odd_rows: family.iter().map(|&rows| ring::cut(rows, at, size)).collect(),
        own_weight: 2,
        ranks: Arc::clone(&ranks),
        even_ranks: 0..1,
    };
    (0..3).rev().map(cut).collect()
}

#[test]
fn held_cells_that_spill_still_count() {
    // Widely spread lines have many placements in both colours.
    let cuts = short_walk(28, 0x4114051, &[0x8882282, 0x2882282]);
    let (subtotals, workspace) = checked_counts(28, &cuts, &NARROW_KERNELS);
    assert!(!subtotals.contains(&0), "{subtotals:?}");
    assert!(workspace.both_colours_spilled());
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn walks_of_the_largest_boards_equal_the_plain_search() {
    for (size, even_rows, odd_rows) in
        [(30, 0x1144_1144, 0x2282_2282), (32, 0x1414_1414, 0x2222_2222)]
    {
        let (subtotals, _) =
            checked_counts(size, &short_walk(size, even_rows, &[odd_rows])[..2], &KERNELS[..2]);
        assert!(!subtotals.contains(&0));
    }
}

#[test]
fn whole_families_in_mid_walk_equal_the_plain_search() {
    for (size, queens, members) in [(20, 5, 20), (20, 6, 30), (22, 6, 30)] {
        let is_full =
            |cut: &Cut| bits::len(cut.even_rows) == queens && cut.odd_rows.len() >= members;
        let cuts = all_cuts(size).into_iter().filter(is_full).skip(3).take(4);
        let cuts = Vec::from_iter(cuts.map(|cut| Cut { even_ranks: 1..2, ..cut }));
        assert!(
            checked_counts(size, &cuts, &KERNELS[..2]).0.iter().filter(|&&it| it > 0).count() > 1
        );
    }
}

#[test]
fn a_stop_leaves_no_half_filled_cells() {
    thread_local! {
        /// It cancels the token after a number of fills.
        static FUSE: RefCell<(usize, CancelToken)> = RefCell::default();
    }
    let stop_at_a_fill: Chooser = |quarter| {
        FUSE.with_borrow_mut(|(fills, token)| match fills.checked_sub(1) {
            Some(fewer) => *fills = fewer,
            None => token.cancel(),
        });
        if quarter.members % 2 == 0 { Strategy::Pooled } else { fastest(quarter) }
    };
    let (board, cuts) = (&Board::new(16).unwrap(), &all_cuts(16)[..100]);
    let (expected, mut workspace) = checked_counts(16, cuts, &KERNELS[..2]);
    let (backend, mut stops) = (Backend::new(SimdLevel::best()).unwrap(), 0);
    let mut count = |unit: usize, choice: KernelChoice, cancel: &CancelToken| {
        backend.run(CountCut { board, cut: &cuts[unit], choice, workspace: &mut workspace, cancel })
    };
    // Stale cells would spoil the cut before the stop, and cells taken for filled the stopped one.
    for (unit, back) in (1..cuts.len()).flat_map(|unit| [(unit, 0), (unit, 1)]) {
        let (whole, token) = (&CancelToken::new(), CancelToken::new());
        count(unit - 1, KERNELS[0].1, whole).unwrap();
        FUSE.set((1, token.clone()));
        stops += usize::from(count(unit, ample(stop_at_a_fill), &token).is_err());
        assert_eq!(count(unit - back, KERNELS[0].1, whole), Ok(expected[unit - back]));
    }
    assert!(stops > 100, "{stops}");
}

#[test]
fn the_pieces_of_a_cut_fit_their_room_and_have_each_term_once() {
    for size in [24, 28] {
        let (walks, layout) = (walks(size), Layout::Cuts(walks(size)));
        let budget = Budget::least(size, &layout);
        for unit in (0..walks.cuts()).step_by(walks.cuts() as usize / 40) {
            let (mut pieces, mut terms) = (vec![walks.cut(unit)], Vec::new());
            while let Some(piece) = pieces.pop() {
                if let Some(halves) = budget.split_cut(&piece) {
                    pieces.extend(halves);
                    continue;
                }
                let bytes = 2 * held_cells(&piece, size) * piece.odd_rows.len();
                assert!(budget.holds(piece.shape()), "n = {size}, unit {unit}");
                assert!(bytes <= held_bytes(piece.shape()).max(1 << 20), "n = {size}, unit {unit}");
                terms.extend(
                    piece
                        .even_ranks
                        .flat_map(|rank| piece.odd_rows.iter().map(move |&rows| (rank, rows))),
                );
            }
            let cut = walks.cut(unit);
            let len = terms.len();
            terms.sort_unstable();
            terms.dedup();
            assert_eq!([len, terms.len()], [cut.even_ranks.len() * cut.odd_rows.len(); 2]);
        }
    }
}
