//! A device, as a worker: a thread for each of its queues.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::budget::Budget;
use super::failure::Failure;
use super::list::{self, Found};
use super::opencl::Program;
use super::self_test::SelfTest;
use super::tuning::Tuning;
use super::workspace::Workspace;
use super::{Devices, signals};
use crate::board::bits;
use crate::engine::{
    Candidate, DeviceName, DeviceSource, Fast, Fit, Halt, Probe, Profile, Search, Worker,
};
use crate::error::Error;
use crate::method::checkerboard::Shape;
use crate::method::checkerboard::colours::have_tails;
use crate::method::{Piece, Plan};
use crate::search::CancelToken;

/// The host's memory for a queue: its tables, the CPU's kernels for small units, and a share of the driver's.
const HOST_BYTES_PER_QUEUE: u64 = 128 << 20;

pub(super) struct DeviceWorker {
    plan: Arc<Plan>,
    name: DeviceName,
    pub(super) budget: Budget,
    workspaces: Vec<Mutex<Workspace>>,
    test: Arc<SelfTest>,
    /// For units that are too small for the kernels.
    cpu: Fast,
}

impl DeviceSource for Devices {
    fn choose(&self, plan: &Arc<Plan>) -> Result<Vec<Candidate>, Error> {
        // It is asked first, as a forked process may find any lock taken for good.
        list::check_process()?;
        let (tuning, plan) = (Tuning::from_environment()?, Arc::clone(plan));
        let (chosen, test) =
            (signals::kept(|| self.fit(&plan, &tuning))?, Arc::new(SelfTest::new()?));
        let candidate = |(found, budget): (Found, Budget)| {
            let (name, plan, test) = (found.name(), Arc::clone(&plan), Arc::clone(&test));
            let open =
                move || signals::kept(|| DeviceWorker::open(&plan, &found, budget, &tuning, test));
            Candidate { name, open: Box::new(|| Ok(Box::new(open()?))) }
        };
        Ok(chosen.into_iter().map(candidate).collect())
    }
}

impl Devices {
    /// The chosen devices, each with its memory divided for the plan.
    pub(super) fn fit(&self, plan: &Plan, tuning: &Tuning) -> Result<Vec<(Found, Budget)>, Error> {
        let layout = (plan.board().size(), plan.layout().ok_or(Error::DeviceNeedsCheckerboard)?);
        let all = list::find()?;
        let picked = self.pick(&all)?;
        let fit = |&found: &&Found| {
            let (number, memory) = (found.device.number, found.device.memory_bytes);
            let sharers = picked.iter().filter(|other| other.device.number == number).count();
            let bytes =
                self.memory.map_or(memory / 5 * 4, |asked| asked.min(memory)) / sharers as u64;
            let budget = Budget::within(layout, tuning.queues, bytes, found.largest_buffer);
            Ok((found.clone(), budget.map_err(|it| it.error(&found.name()))?))
        };
        picked.iter().map(fit).collect()
    }

    /// The first chosen device, opened.
    pub(super) fn first(&self, plan: &Arc<Plan>, tuning: &Tuning) -> Result<DeviceWorker, Error> {
        let (found, budget) = self.fit(plan, tuning)?.swap_remove(0);
        DeviceWorker::open(plan, &found, budget, tuning, Arc::new(SelfTest::new()?))
    }
}

impl DeviceWorker {
    /// Builds the kernels on the device, and tests them there.
    fn open(
        plan: &Arc<Plan>,
        found: &Found,
        budget: Budget,
        tuning: &Tuning,
        test: Arc<SelfTest>,
    ) -> Result<Self, Error> {
        let fail = |failure: Failure| failure.error(&found.name());
        let program = Arc::new(Program::build(found.handle, tuning).map_err(fail)?);
        let worker = Self::new(plan, (found.name(), &program), budget, tuning, test)?;
        worker.test.run(&mut worker.workspace(), &CancelToken::new()).map_err(fail)?;
        Ok(worker)
    }

    pub(super) fn new(
        plan: &Arc<Plan>,
        (name, program): (DeviceName, &Arc<Program>),
        budget: Budget,
        tuning: &Tuning,
        test: Arc<SelfTest>,
    ) -> Result<Self, Error> {
        let workspaces =
            (0..budget.queues).map(|_| Workspace::new(program, budget, tuning).map(Mutex::new));
        let workspaces =
            workspaces.collect::<Result<_, Failure>>().map_err(|it| it.error(&name))?;
        let cpu = Fast::new(plan, Fit::ample(plan, budget.queues), None)?;
        Ok(Self { plan: Arc::clone(plan), name, budget, workspaces, test, cpu })
    }

    pub(super) fn suits_kernels(&self, piece: &Piece) -> bool {
        let light = match piece {
            Piece::Subtree(_) => 0,
            Piece::Tile(tile) => tile.odd_queens,
            Piece::Cut(cut) => bits::len(cut.even_rows),
        };
        have_tails(self.plan.board().size(), light)
    }

    /// A worker's threads are neighbours in their pool, so each finds a queue of its own.
    pub(super) fn workspace(&self) -> MutexGuard<'_, Workspace> {
        let queue = rayon::current_thread_index().unwrap_or(0) % self.workspaces.len();
        self.workspaces[queue].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for DeviceWorker {
    fn drop(&mut self) {
        if self.workspace().is_hung() {
            std::mem::forget(std::mem::take(&mut self.workspaces));
        }
    }
}

impl Worker for DeviceWorker {
    fn profile(&self) -> Profile {
        let threads = self.workspaces.len();
        Profile {
            search: Search::Device(self.name.clone()),
            threads,
            segments_at_once: threads,
            bytes: threads as u64 * HOST_BYTES_PER_QUEUE,
            device_bytes: Some(self.budget.bytes()),
        }
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn holds(&self, shape: Shape) -> Option<bool> {
        Some(self.budget.holds(shape))
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        if self.suits_kernels(piece) {
            self.budget.split(self.plan.board().size(), piece)
        } else {
            self.cpu.split(piece)
        }
    }

    fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Halt> {
        let (board, suits) = (self.plan.board(), self.suits_kernels(piece));
        let subtotal = match piece {
            Piece::Tile(tile) if suits => self.workspace().count_tile(board, tile, stop),
            Piece::Cut(cut) if suits => self.workspace().count_cut(board, cut, stop),
            _ => return self.cpu.count_alone(piece.clone(), stop),
        };
        match subtotal {
            // That is the piece's fault, if the device is sound. The CPU has no such limit.
            Err(Failure::Overflow) => {
                self.test(stop)?;
                self.workspace().forget_all();
                let cpu = Fast::new(&self.plan, Fit::least(&self.plan, 1), None)?;
                cpu.count_alone(piece.clone(), stop)
            }
            subtotal => subtotal.map_err(|failure| failure.halt(&self.name)),
        }
    }

    fn test(&self, stop: &CancelToken) -> Result<(), Halt> {
        let mut workspace = self.workspace();
        if workspace.is_hung() {
            stop.check()?;
            return Err(Failure::Hung.halt(&self.name));
        }
        self.test.run(&mut workspace, stop).map_err(|failure| failure.halt(&self.name))
    }

    /// A GPU counts any piece in moments, so it times a whole one.
    fn probe(&self, piece: &Piece, probe: Probe, stop: &CancelToken) -> Result<f64, Halt> {
        if !self.suits_kernels(piece) {
            return self.cpu.probe(piece, probe, stop);
        }
        self.workspace().forget_all();
        if let (Piece::Cut(cut), true) = (piece, probe.is_warm) {
            self.count_piece(piece, stop)?;
            // As if the cut had just passed the row at one edge.
            let size = self.plan.board().size();
            self.workspace().forget(cut, size, 1 << (probe.seed as usize % 2 * (size - 1)));
        }
        self.time(piece, stop)
    }
}
