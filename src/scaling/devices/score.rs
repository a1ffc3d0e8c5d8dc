//! Timing devices, one after another.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::host::Host;
use super::walks::{self, LARGE, Walks};
use crate::checkpoint::Notice;
use crate::device::Devices;
use crate::engine::{Candidate, Engine, Halt, Hardware, Purpose, Watcher, cpu_time};
use crate::error::Error;
use crate::machine::Cpu;
use crate::method::Method;
use crate::scaling::result::{DeviceScore, Scaling};
use crate::scaling::timing::{self, Lap, Timing};
use crate::scaling::workload::Workload;

/// Runs of the fixed work go on for this long, so that a card reaches its lasting clock.
const TIMED: Duration = Duration::from_secs(20);
/// By default no run begins that would end later than the first, from the device's start. One that
/// is still at its first run at the second is given up.
const DEADLINES: [Duration; 2] = [Duration::from_secs(110), Duration::from_secs(130)];
const RUNS_OF_A_BOARD: usize = 3;

pub(crate) fn score(
    (devices, hardware): (&Devices, &Hardware),
    (size, runs): (Option<usize>, Option<usize>),
    watcher: &mut Watcher<'_>,
    tell: &mut dyn FnMut(&Notice),
) -> Result<Vec<Result<Scaling, Error>>, Error> {
    let mut host = Host { hardware, watcher, tell, start: Instant::now(), progress: [0, 0] };
    host.for_each(devices, |host, device| {
        host.progress = [0, 0];
        let scaling = match size {
            Some(size) => board(host, device, size, runs.unwrap_or(RUNS_OF_A_BOARD)),
            None => fixed_work(host, device, runs),
        };
        scaling.map_err(|error| match error {
            Error::WrongCount { .. } => Error::DeviceWrong { device: device.name.to_string() },
            error => error,
        })
    })
}

fn board(
    host: &mut Host<'_, '_>,
    device: &Candidate,
    size: usize,
    runs: usize,
) -> Result<Scaling, Error> {
    let mut workload = Workload::new(Some(size), Method::Checkerboard, host.hardware)?;
    let units = workload.units(1);
    let worker =
        host.open(device, &workload.plan, Purpose::Count { units: &units, time_limit: None })?;
    let (engine, mut laps) = (Engine::new(&workload.plan, vec![worker], None)?, Vec::new());
    while laps.len() < runs {
        host.progress = [laps.len() as u64, runs as u64];
        match workload.lap(&engine, 1, || host.tick(None)) {
            Err(Error::Cancelled) if !laps.is_empty() => break,
            lap => laps.push(lap?),
        }
    }
    let complete = laps.len() == runs;
    Ok(Scaling {
        complete,
        ..summarise((&engine, device), (workload.name, units.len()), laps, None)
    })
}

fn fixed_work(
    host: &mut Host<'_, '_>,
    device: &Candidate,
    runs: Option<usize>,
) -> Result<Scaling, Error> {
    let (start, work) = (Instant::now(), host.suitable_work(device)?);
    let (plan, units) = (work.plan()?, work.units());
    // Settings that suit small cuts would be kept for large counts.
    let purpose =
        if work.name == LARGE.name { Purpose::Score { units: &units } } else { Purpose::Sample };
    let engine = Engine::new(&plan, vec![host.open(device, &plan, purpose)?], None)?;
    let (began, mut laps, mut complete) = (Instant::now(), Vec::<Lap>::new(), true);
    // The first run is a warm-up, unless there is time for no other.
    while laps.last().is_none_or(|last| match runs {
        Some(runs) => laps.len() <= runs,
        None => {
            (laps.len() < 4 || began.elapsed() < TIMED)
                && start.elapsed() + last.wall < DEADLINES[0]
        }
    }) {
        host.progress = [laps.len() as u64, runs.unwrap_or(laps.len()) as u64 + 1];
        let is_late = || laps.is_empty() && runs.is_none() && start.elapsed() > DEADLINES[1];
        match lap(
            &engine,
            work,
            || if is_late() { ControlFlow::Break(()) } else { host.tick(None) },
        ) {
            Err(Error::Cancelled) if is_late() => {
                let cause = "is too slow for a score; give a small board to time".to_owned();
                return Err(Error::Device { device: device.name.to_string(), cause });
            }
            Err(Error::Cancelled) if !laps.is_empty() => {
                complete = false;
                break;
            }
            lap => laps.push(lap?),
        }
    }
    let laps = laps.split_off(usize::from(laps.len() > 1));
    let name = (work.name.to_owned(), units.len());
    Ok(Scaling { complete, ..summarise((&engine, device), name, laps, Some(work.times_in_28)) })
}

/// Each queue takes the next walk. The engine's own dealing would cut them up by the device's speed.
fn lap(
    engine: &Engine,
    work: &Walks,
    mut tick: impl FnMut() -> ControlFlow<()>,
) -> Result<Lap, Error> {
    let (start, cpu_start, next) = (Instant::now(), cpu_time(), AtomicUsize::new(0));
    let (mut left, mut failure) = (work.units().len(), None);
    engine.pool.run_on_each(
        |_, stop, give| {
            while let Some(walk) = work.walks.get(next.fetch_add(1, Ordering::Relaxed)) {
                let counted = walks::count(engine.worker(0), walk, stop, &|item, found| {
                    let (size, expected) = (work.size, item.subtotal);
                    give(if found == expected {
                        Ok(())
                    } else {
                        Err(Error::WrongCount { size, found, expected })
                    });
                });
                match counted {
                    Ok(()) => {}
                    Err(Halt::Stopped) => return,
                    Err(Halt::Failed(error)) => return give(Err(error)),
                }
            }
        },
        |results| {
            left = left.saturating_sub(results.len());
            failure = failure.take().or(results.into_iter().find_map(Result::err));
            if failure.is_some() { ControlFlow::Break(()) } else { tick() }
        },
    );
    failure.or((left > 0).then_some(Error::Cancelled)).map_or(Ok(()), Err)?;
    Ok(Lap {
        threads: 1,
        repeats: 1,
        wall: start.elapsed(),
        cpu: cpu_time().saturating_sub(cpu_start),
    })
}

fn summarise(
    (engine, device): (&Engine, &Candidate),
    (workload, units): (String, usize),
    laps: Vec<Lap>,
    times_in_28: Option<f64>,
) -> Scaling {
    let timing = Timing { threads: 0, ..timing::summarise(laps)[0] };
    let (tuning, mut kernel_shares) =
        engine.worker(0).account().map(|it| (it.settings, it.kernel_seconds)).unwrap_or_default();
    kernel_shares.retain(|&(_, seconds)| seconds > 0.0);
    let all: f64 = kernel_shares.iter().map(|kernel| kernel.1).sum();
    kernel_shares.iter_mut().for_each(|kernel| kernel.1 /= all);
    Scaling {
        workload,
        size: engine.plan.board().size(),
        method: Method::Checkerboard,
        simd: engine.cpu().0,
        units: units as u64,
        cpu: Cpu::detect(),
        pinned: false,
        complete: true,
        timings: vec![timing],
        device: Some(DeviceScore {
            device: device.name.clone(),
            tuning,
            kernel_shares,
            projected_28_seconds: times_in_28.map(|times| times * timing.median.as_secs_f64()),
        }),
    }
}
