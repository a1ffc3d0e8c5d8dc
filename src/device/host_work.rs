//! Measuring what a device's units cost the host, for `benches/device.rs`.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Devices;
use super::tuning::Tuning;
use super::worker::DeviceWorker;
use crate::board::Board;
use crate::engine::{Finished, Halt, Worker};
use crate::error::Error;
use crate::method::{Method, Plan, PlanId};
use crate::search::CancelToken;

/// What one unit cost the host.
#[derive(Clone, Copy, Debug)]
pub struct HostWork {
    /// The unit's subtotal.
    pub subtotal: u128,
    /// Its wall time.
    pub elapsed: Duration,
    /// The CPU time of its queue's thread, outside its waits for the device.
    pub own: Duration,
    /// And within those.
    pub waiting: Duration,
    /// The launches that it sent.
    pub launches: u64,
    /// The times that it waited.
    pub waits: u64,
}

/// Of each walk, this many cuts are counted.
const CUTS: usize = 3;

/// Counts the start of some random `walks`, or as many tiles, on one queue. `report` is told each
/// unit, its cost, and the share of its walk that it stands for. Returns the device's bytes.
pub fn host_work(
    size: usize,
    devices: &Devices,
    walks: usize,
    mut report: impl FnMut(u64, HostWork, f64),
) -> Result<u64, Error> {
    let board = Board::new(size)?;
    let plan =
        Arc::new(Plan::new(board.clone(), PlanId::choose(&board, Method::Checkerboard, None)?)?);
    let worker = devices.first(&plan, Tuning::from_environment()?)?;
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..walks {
        let mut first = random.random_range(0..plan.units());
        while first > 0 && plan.rest_of_walk(first - 1) > 1 {
            first -= 1;
        }
        let len = plan.rest_of_walk(first);
        for step in 0..len.min(CUTS) {
            let stands_for =
                if step == 0 { 1.0 } else { (len - 1) as f64 / (len.min(CUTS) - 1) as f64 };
            let unit = first + step as u64;
            report(unit, measure(&worker, unit)?, stands_for / len as f64);
        }
    }
    Ok(worker.budget.bytes())
}

fn measure(worker: &DeviceWorker, unit: u64) -> Result<HostWork, Error> {
    let stop = &CancelToken::new();
    let so_far = || {
        let read = worker.on_queue(stop, |it, _| Ok((it.usage(), ThreadTime::now().as_duration())));
        read.map_err(|failure| failure.error(&worker.opened.found.name()))
    };
    let ((before, cpu_before), subtotal, start) = (so_far()?, Cell::new(0), Instant::now());
    let keep = |it: Finished| {
        subtotal.set(it.subtotal);
        Ok(())
    };
    if let Err(Halt::Failed(error)) = worker.count(&[unit], stop, &keep) {
        return Err(error);
    }
    let (after, cpu_after) = so_far()?;
    let waiting = after.cpu_while_waiting - before.cpu_while_waiting;
    Ok(HostWork {
        subtotal: subtotal.get(),
        own: (cpu_after - cpu_before).saturating_sub(waiting),
        elapsed: start.elapsed(),
        waiting,
        launches: after.launches - before.launches,
        waits: after.waits - before.waits,
    })
}
