//! The real kernels against the CPU, unit by unit, on the first device that OpenCL has.
//!
//! With no device they pass, and say so, unless `NQUEENS_REQUIRE_DEVICE` is set.

use std::cell::RefCell;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::ballast::Ballast;
use super::budget::Budget;
use super::failure::Failure;
use super::guard::{Guarded, Pulse};
use super::kernels::Variant;
use super::opencl::{Compiler, Program, Queue};
use super::self_test::{SelfTest, long_tile};
use super::tuning::{GROUP_SIZES, Tuning};
use super::worker::{DeviceWorker, Opened};
use super::workspace::Workspace;
use super::{Devices, list};
use crate::board::Board;
use crate::board::bits::{self, ODD};
use crate::engine::{Fast, Finished, Fit, Worker};
use crate::method::checkerboard::Cut;
use crate::method::{Piece, Plan};
use crate::search::{CancelToken, plain};

const AMPLE: Budget = Budget { queues: 1, values: 1 << 22, placements: 1 << 20 };

/// Batches go by room alone, so that a slow emulator is given the same ones.
fn tuning() -> Tuning {
    Tuning { batch_seconds: 1e6, silence: Duration::MAX, ..Tuning::default() }
}

fn device() -> Option<&'static Opened> {
    static DEVICE: OnceLock<Option<Opened>> = OnceLock::new();
    let open = || match list::find(&tuning(), &mut |_| ControlFlow::Continue(())) {
        Ok(mut all) => {
            let (found, stop) = (all.found.swap_remove(0), &CancelToken::new());
            let compiler =
                Guarded::start(tuning().patience(stop), move |_| Compiler::new(found.handle));
            Some(Opened {
                found,
                compiler: compiler.unwrap().into(),
                test: SelfTest::new().unwrap().into(),
            })
        }
        Err(error) => {
            assert!(std::env::var_os("NQUEENS_REQUIRE_DEVICE").is_none(), "{error}");
            // The harness would hide what `eprintln!` writes.
            writeln!(
                std::io::stderr(),
                "left out: the tests of the kernels, as OpenCL has no device"
            )
            .unwrap();
            None
        }
    };
    DEVICE.get_or_init(open).as_ref()
}

fn program(device: &Opened) -> Arc<Program> {
    device.program(tuning(), &CancelToken::new()).unwrap()
}

fn workspace(device: &Opened, budget: Budget) -> Workspace {
    Workspace::new(program(device), budget, &tuning(), Pulse::default()).unwrap()
}

fn on<R: Send + 'static>(
    worker: &DeviceWorker,
    work: impl FnOnce(&mut Workspace) -> R + Send + 'static,
) -> R {
    worker.on_queue(&CancelToken::new(), |it, _| Ok(work(it))).unwrap()
}

fn plan(board: Board, edition: usize) -> Arc<Plan> {
    Arc::new(Plan::new(board, format!("checkerboard-{edition}").parse().unwrap()).unwrap())
}

fn open(size: usize, edition: usize) -> Arc<Plan> {
    plan(Board::new(size).unwrap(), edition)
}

fn worker(device: &Opened, plan: &Arc<Plan>, budget: Budget) -> DeviceWorker {
    DeviceWorker::new(plan, device, (budget, tuning()), &CancelToken::new()).unwrap()
}

/// Counts each segment on the worker and on the CPU, and returns the sum.
fn compare<'a>(
    worker: &DeviceWorker,
    plan: &Arc<Plan>,
    segments: impl IntoIterator<Item = &'a [u64]>,
) -> u128 {
    let (cpu, stop) = (Fast::new(plan, Fit::ample(plan, 1), None).unwrap(), &CancelToken::new());
    let mut sum = 0;
    for segment in segments {
        let found = RefCell::new(Vec::new());
        let keep = |it: Finished| {
            found.borrow_mut().push((it.unit, it.subtotal));
            Ok(())
        };
        worker.count(segment, stop, &keep).unwrap();
        let on_cpu = |&unit: &u64| (unit, cpu.count_alone(plan.unit(unit), stop).unwrap());
        assert_eq!(
            *found.borrow(),
            Vec::from_iter(segment.iter().map(on_cpu)),
            "{plan:?} on {:?}",
            plan.board()
        );
        sum += found.borrow().iter().map(|it| it.1).sum::<u128>();
    }
    sum
}

/// About `count` of the units that the kernels count, evenly spread.
fn some_units(worker: &DeviceWorker, plan: &Plan, count: usize) -> Vec<u64> {
    let all =
        Vec::from_iter((0..plan.units()).filter(|&unit| worker.suits_kernels(&plan.unit(unit))));
    all.iter().copied().step_by(all.len().div_ceil(count)).collect()
}

/// The first cuts of a walk with a large family.
fn rich_walk(plan: &Plan, members: usize, cuts: u64) -> Vec<u64> {
    let size = plan.board().size();
    let is_rich = |&unit: &u64| {
        let shape = plan.cut_shape(unit).unwrap();
        shape.odd_rows >= members
            && shape.odd_queens + 3 <= size / 2
            && plan.rest_of_walk(unit) == size
    };
    let first = (0..plan.units()).find(is_rich).unwrap();
    (first..first + cuts).collect()
}

fn cut(plan: &Plan, unit: u64) -> Cut {
    let Piece::Cut(cut) = plan.unit(unit) else { panic!() };
    cut
}

#[test]
fn every_unit_of_every_plan_equals_the_cpu() {
    let Some(device) = device() else { return };
    for (size, solutions) in
        [(0, 1), (1, 1), (5, 10), (8, 92), (12, 14_200), (13, 73_712), (14, 365_596)]
    {
        for plan in (1..=3).map(|edition| open(size, edition)) {
            let units = Vec::from_iter(0..plan.units());
            assert_eq!(compare(&worker(device, &plan, AMPLE), &plan, units.chunks(1)), solutions);
        }
    }
}

#[test]
fn random_boards_equal_the_cpu() {
    let (Some(device), mut random) = (device(), Pcg64::seed_from_u64(1)) else { return };
    for size in 13..=18 {
        let mut rows = vec![bits::lowest(size); size];
        for _ in 0..2 * size {
            rows[random.random_range(0..size)] &= !(1 << random.random_range(0..size));
        }
        if size % 3 == 0 {
            rows[random.random_range(0..size)] = 1 << random.random_range(0..size);
        }
        let plan = plan(Board::new(size).unwrap().with_rows(&rows).unwrap(), 1 + size / 2 % 2);
        let worker = worker(device, &plan, AMPLE);
        assert!(compare(&worker, &plan, some_units(&worker, &plan, 6).chunks(1)) > 0, "n = {size}");
    }
}

#[test]
fn a_walk_can_start_at_any_cut_and_go_in_any_order() {
    let (Some(device), plan) = (device(), open(18, 3)) else { return };
    let (worker, mut walk) = (worker(device, &plan, AMPLE), rich_walk(&plan, 21, 18));
    for pair in walk.windows(2) {
        on(&worker, |it| it.forget_all());
        assert!(compare(&worker, &plan, [pair]) > 0);
    }
    walk.extend(some_units(&worker, &plan, 8));
    walk.shuffle(&mut Pcg64::seed_from_u64(1));
    compare(&worker, &plan, walk.chunks(1));
}

#[test]
fn full_arenas_change_nothing() {
    let Some(device) = device() else { return };
    for (plan, placements) in
        [(open(18, 3), 2000), (open(17, 2), 200), (open(14, 3), 8), (open(13, 1), 8)]
    {
        let worker = worker(device, &plan, Budget { placements, ..AMPLE });
        let units =
            if plan.shares_work() { rich_walk(&plan, 9, 2) } else { some_units(&worker, &plan, 2) };
        on(&worker, |it| it.reset_paces(f64::MAX));
        assert!(compare(&worker, &plan, units.chunks(if plan.shares_work() { 2 } else { 1 })) > 0);
        assert!(on(&worker, |it| it.full_arenas()) > 0, "{plan:?}");
    }
}

#[test]
fn a_unit_in_pieces_has_the_same_subtotal() {
    let Some(device) = device() else { return };
    for plan in [open(18, 3), open(19, 2)] {
        let worker = worker(device, &plan, Budget { values: 5000, ..AMPLE });
        let has_pieces = |&unit: &u64| {
            worker.suits_kernels(&plan.unit(unit)) && worker.split(&plan.unit(unit)).is_some()
        };
        let units = if plan.shares_work() {
            rich_walk(&plan, 21, 2)
        } else {
            Vec::from_iter((0..plan.units()).find(has_pieces))
        };
        assert!(units.iter().all(has_pieces) && compare(&worker, &plan, [&units[..]]) > 0);
    }
}

#[test]
fn a_stop_in_mid_fill_leaves_no_half_filled_cells() {
    let (Some(device), plan, stopped) = (device(), open(16, 3), CancelToken::new()) else {
        return;
    };
    let worker = worker(device, &plan, AMPLE);
    stopped.cancel();
    for unit in rich_walk(&plan, 9, 4) {
        // A stop is seen only after the first flight, which with a cautious pace is part of a fill.
        on(&worker, |it| it.reset_paces(0.25));
        let launches = on(&worker, |it| it.usage().launches);
        assert!(worker.count_piece(&plan.unit(unit), &stopped).is_err());
        assert!(on(&worker, |it| it.usage().launches) > launches);
        compare(&worker, &plan, [&[unit][..]]);
    }
}

#[test]
fn a_sum_that_outgrows_its_width_is_refused() {
    let (Some(device), plan, stop) = (device(), open(16, 3), &CancelToken::new()) else { return };
    let (mut workspace, board) = (workspace(device, AMPLE), plan.board());
    let cut = cut(&plan, rich_walk(&plan, 9, 1)[0]);
    workspace.count_cut(board, &cut, stop).unwrap();
    workspace.spoil_cells(1 << 20);
    assert!(workspace.count_cut(board, &cut, stop).unwrap() > 1 << 48);
    workspace.spoil_cells(u32::MAX);
    assert!(matches!(workspace.count_cut(board, &cut, stop), Err(Failure::Overflow)));
}

#[test]
fn the_self_test_has_lists_of_several_chunks_and_no_empty_answer() {
    let ((board, tile), mut lengths) = (long_tile().unwrap(), std::collections::BTreeMap::new());
    let shared = tile.odd_rows.iter().fold(!0, |shared, rows| shared & rows);
    let row =
        |index: usize, columns: u32| plain::Row { index, open: board.open_in_row(index) & columns };
    let lanes = bits::members(tile.even_rows[0]).map(|index| row(index, tile.even_columns[0]));
    let heads = bits::centre_out(shared, board.size()).into_iter().take(tile.odd_queens - 3);
    let rows =
        Vec::from_iter(lanes.chain(heads.map(|index| row(index, ODD & !tile.weights.window()))));
    plain::for_each_placement(&rows, &CancelToken::new(), &mut |columns| {
        *lengths.entry(columns).or_insert(0) += 1
    })
    .unwrap();
    let steps = Variant::within(u64::MAX, 256, false).unwrap().steps;
    assert!(lengths.values().any(|&len| len > 2 * 64 * steps), "{lengths:?}");
    let subtotals = SelfTest::new().unwrap().subtotals();
    assert!(subtotals.len() == 4 && !subtotals.contains(&0), "{subtotals:?}");
}

#[test]
fn a_self_test_in_mid_walk_passes_even_after_a_stop_and_leaves_the_cells_held() {
    let (Some(device), plan, stop) = (device(), open(16, 3), CancelToken::new()) else { return };
    let (worker, unit) = (worker(device, &plan, AMPLE), &rich_walk(&plan, 9, 1)[..]);
    compare(&worker, &plan, [unit]);
    stop.cancel();
    worker.test(&stop).unwrap();
    let launches = on(&worker, |it| it.usage().launches);
    compare(&worker, &plan, [unit]);
    assert_eq!(on(&worker, |it| it.usage().launches), launches + 1, "it has only to multiply");
}

#[test]
fn the_cpu_counts_a_piece_that_overflows_and_the_device_goes_on() {
    let (Some(device), plan) = (device(), open(16, 3)) else { return };
    let (worker, walk) = (worker(device, &plan, AMPLE), rich_walk(&plan, 9, 2));
    compare(&worker, &plan, [&walk[..1]]);
    on(&worker, |it| it.spoil_cells(u32::MAX));
    compare(&worker, &plan, [&walk[..]]);
}

#[test]
#[ignore = "it builds the kernels many times; .ci/run runs it"]
fn every_size_of_group_equals_the_cpu() {
    for group in device().iter().flat_map(|_| GROUP_SIZES) {
        let tuning = Tuning { group: Some(group), is_rolled: group == 64, ..tuning() };
        for plan in [open(20, 3), open(19, 2)] {
            let worker = Devices::numbered([0]).first(&plan, tuning).unwrap();
            assert!(compare(&worker, &plan, some_units(&worker, &plan, 6).chunks(1)) > 0);
            if plan.shares_work() {
                compare(&worker, &plan, [&rich_walk(&plan, 30, 2)[..]]);
            }
        }
    }
}

/// Between them these reach every kernel, on as little as will do, so that Oclgrind can run them.
mod small {
    use super::*;

    fn cheapest(worker: &DeviceWorker, plan: &Plan, is_fit: impl Fn(u64) -> bool) -> u64 {
        let fit = (0..plan.units())
            .filter(|&unit| worker.suits_kernels(&plan.unit(unit)) && is_fit(unit));
        fit.min_by(|&one, &other| plan.cost(one).total_cmp(&plan.cost(other))).unwrap()
    }

    #[test]
    fn cuts_that_keep_some_members() {
        let (Some(device), plan) = (device(), open(12, 3)) else { return };
        let worker = worker(device, &plan, AMPLE);
        let first = cheapest(&worker, &plan, |unit| {
            plan.cut_shape(unit).unwrap().odd_rows > 4 && plan.rest_of_walk(unit) > 3
        });
        assert!(compare(&worker, &plan, [&[first, first + 1, first + 2][..]]) > 0);
    }

    #[test]
    fn ballast_that_is_spoilt() {
        let (Some(device), stop) = (device(), &CancelToken::new()) else { return };
        let queue = Queue::new(program(device), 1, Pulse::default()).unwrap();
        let mut ballast = Ballast::new(queue, 10_000, 3000, stop).unwrap();
        assert_eq!((ballast.bytes(), ballast.check(stop).unwrap()), (9000, 0));
        ballast.spoil(749);
        assert_eq!([(); 2].map(|()| ballast.check(stop).unwrap()), [1, 0]);
    }

    #[test]
    fn a_tile() {
        let (Some(device), plan) = (device(), open(13, 1)) else { return };
        let worker = worker(device, &plan, AMPLE);
        let cpu = Fast::new(&plan, Fit::ample(&plan, 1), None).unwrap();
        let has_solutions =
            |unit| cpu.count_alone(plan.unit(unit), &CancelToken::new()).unwrap() != 0;
        assert!(compare(&worker, &plan, [&[cheapest(&worker, &plan, has_solutions)][..]]) > 0);
    }

    #[test]
    fn a_cell_from_several_chunks_or_full_arenas_or_at_its_limit() {
        let (Some(device), board) = (device(), Board::new(32).unwrap()) else { return };
        let (rows, columns) = ([0x5400_4111, 0x8020_0002], [0x4104_1105, 0x8002_0008]);
        let in_order = |half: usize| {
            bits::members(rows[half]).map(move |index| plain::Row { index, open: columns[half] })
        };
        let placements = |rows: Vec<plain::Row>| {
            let mut found = 0;
            plain::for_each_placement(&rows, &CancelToken::new(), &mut |_| found += 1).unwrap();
            found
        };
        let (list, cell) = (
            placements(in_order(0).collect()),
            placements(in_order(0).chain(in_order(1)).collect()),
        );
        assert!(list as usize > 64 * program(device).variant.steps && cell > 0, "{list} {cell}");

        let mut ample = workspace(device, AMPLE);
        assert_eq!(ample.add_one_cell(&board, [rows, columns], 0).unwrap(), cell);
        let mut cramped = workspace(device, Budget { placements: list as usize, ..AMPLE });
        assert_eq!(
            cramped.add_one_cell(&board, [rows, columns], u32::MAX - cell).unwrap(),
            u32::MAX
        );
        assert!(cramped.full_arenas() > 0);
        let wrapped = cramped.add_one_cell(&board, [rows, columns], u32::MAX - cell + 1);
        assert!(matches!(wrapped, Err(Failure::Overflow)));
    }
}
