//! A device, as a worker: a thread for each of its queues.

use std::sync::Arc;

use super::ballast::Ballast;
use super::budget::{Budget, HOST_BYTES_PER_QUEUE, TABLE_BYTES};
use super::failure::Failure;
use super::guard::{Guarded, Patience};
use super::kernels::NAMES;
use super::list::Found;
use super::opencl::{Compiler, Program, Queue};
use super::self_test::SelfTest;
use super::tuning::Tuning;
use super::workspace::Workspace;
use crate::board::bits;
use crate::engine::{Account, Fast, Fit, Halt, Probe, Profile, Search, Worker};
use crate::method::checkerboard::colours::have_tails;
use crate::method::checkerboard::{Cut, Shape};
use crate::method::{Piece, Plan};
use crate::search::CancelToken;

/// A device's context, and what else does not depend on its memory.
#[derive(Clone)]
pub(super) struct Opened {
    pub(super) found: Found,
    pub(super) compiler: Arc<Guarded<Compiler>>,
    pub(super) test: Arc<SelfTest>,
}

impl Opened {
    pub(super) fn program(
        &self,
        tuning: Tuning,
        stop: &CancelToken,
    ) -> Result<Arc<Program>, Failure> {
        self.compiler.call(tuning.patience_to_build(stop), move |it| it.program(&tuning))
    }
}

pub(super) struct DeviceWorker {
    plan: Arc<Plan>,
    pub(super) budget: Budget,
    /// It names the size of group that is in use.
    pub(super) tuning: Tuning,
    queues: Vec<Guarded<Workspace>>,
    /// With its bytes.
    ballast: Option<(Guarded<Ballast>, u64)>,
    /// For units that are too small for the kernels.
    cpu: Fast,
    /// It comes last, so that the context is released last, and on a guard's thread.
    pub(super) opened: Opened,
}

impl DeviceWorker {
    /// Takes its memory. It is not yet tested.
    pub(super) fn new(
        plan: &Arc<Plan>,
        opened: &Opened,
        (budget, tuning): (Budget, Tuning),
        stop: &CancelToken,
    ) -> Result<Self, Failure> {
        let program = opened.program(tuning, stop)?;
        let start = |_| {
            let program = Arc::clone(&program);
            Guarded::start(tuning.patience(stop), move |pulse| {
                Workspace::new(program, budget, &tuning, pulse)
            })
        };
        Ok(Self {
            plan: Arc::clone(plan),
            budget,
            tuning: Tuning { group: Some(program.variant.group), ..tuning },
            queues: (0..budget.queues).map(start).collect::<Result<_, Failure>>()?,
            ballast: None,
            cpu: Fast::new(plan, Fit::ample(plan, budget.queues), None)?,
            opened: opened.clone(),
        })
    }

    /// Changes every queue to these settings. They are not yet tested.
    pub(super) fn retune(&mut self, tuning: Tuning, stop: &CancelToken) -> Result<(), Failure> {
        let program = self.opened.program(tuning, stop)?;
        self.tuning = tuning;
        self.queues.iter().try_for_each(|queue| {
            let program = Arc::clone(&program);
            queue.call(tuning.patience(stop), move |it| it.load(program, &tuning))
        })
    }

    /// The self-test of kernels that have not run yet. It also shows that the tables have room to grow.
    pub(super) fn first_test(&self, stop: &CancelToken) -> Result<(), Failure> {
        let (test, spare_bytes) =
            (Arc::clone(&self.opened.test), self.budget.queues as u64 * TABLE_BYTES / 2);
        // Some drivers compile a kernel at its first launch.
        self.on_queue_with(self.tuning.patience_to_build(stop), move |workspace, stop| {
            let _spare = workspace.claim(spare_bytes)?;
            test.run(workspace, stop)
        })
    }

    /// Fills the device up to these `bytes` in all.
    pub(super) fn add_ballast(&mut self, bytes: u64, stop: &CancelToken) -> Result<(), Failure> {
        let (program, tuning, token) =
            (self.opened.program(self.tuning, stop)?, self.tuning, stop.clone());
        let (bytes, largest) =
            (bytes.saturating_sub(self.budget.bytes()), self.opened.found.largest_buffer);
        let ballast = Guarded::start(tuning.patience_to_build(stop), move |pulse| {
            Ballast::new(
                Queue::new(program, tuning.groups_per_unit, pulse)?,
                bytes,
                largest,
                &token,
            )
        })?;
        let bytes = ballast.call(tuning.patience(stop), |it| Ok(it.bytes()))?;
        self.ballast = Some((ballast, bytes));
        Ok(())
    }

    pub(super) fn suits_kernels(&self, piece: &Piece) -> bool {
        let light = match piece {
            Piece::Subtree(_) => 0,
            Piece::Tile(tile) => tile.odd_queens,
            Piece::Cut(cut) => bits::len(cut.even_rows),
        };
        have_tails(self.plan.board().size(), light)
    }

    /// Runs `work` on the calling thread's queue.
    pub(super) fn on_queue<R: Send + 'static>(
        &self,
        stop: &CancelToken,
        work: impl FnOnce(&mut Workspace, &CancelToken) -> Result<R, Failure> + Send + 'static,
    ) -> Result<R, Failure> {
        self.on_queue_with(self.tuning.patience(stop), work)
    }

    fn on_queue_with<R: Send + 'static>(
        &self,
        patience: Patience<'_>,
        work: impl FnOnce(&mut Workspace, &CancelToken) -> Result<R, Failure> + Send + 'static,
    ) -> Result<R, Failure> {
        // A worker's threads are neighbours in their pool, so each finds a queue of its own.
        let queue = rayon::current_thread_index().unwrap_or(0) % self.queues.len();
        let stop = patience.stop.clone();
        self.queues[queue].call(patience, move |workspace| work(workspace, &stop))
    }

    /// After a stop, a device that hangs has lost no more than the stop would have cost.
    fn halt(&self, failure: Failure, stop: &CancelToken) -> Halt {
        match failure {
            Failure::Hung if stop.is_cancelled() => Halt::Stopped,
            failure => failure.halt(&self.opened.found.name()),
        }
    }

    /// Has the queue forget the members of this `cut` that have one of some rows, or else all its cells.
    fn forget(&self, cut: Option<(Cut, u32)>, stop: &CancelToken) -> Result<(), Halt> {
        let size = self.plan.board().size();
        let forget = move |workspace: &mut Workspace, _: &CancelToken| {
            match cut {
                Some((cut, rows)) => workspace.forget(&cut, size, rows),
                None => workspace.forget_all(),
            }
            Ok(())
        };
        self.on_queue(stop, forget).map_err(|it| self.halt(it, stop))
    }
}

impl Worker for DeviceWorker {
    fn profile(&self) -> Profile {
        let (threads, found) = (self.queues.len(), &self.opened.found);
        let device_bytes = self.budget.bytes() + self.ballast.as_ref().map_or(0, |it| it.1);
        Profile {
            search: Search::Device(found.name()),
            threads,
            segments_at_once: threads,
            bytes: threads as u64 * HOST_BYTES_PER_QUEUE
                + if found.is_built_in { device_bytes } else { 0 },
            device_bytes: Some(device_bytes),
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
        if !self.suits_kernels(piece) {
            return self.cpu.count_alone(piece.clone(), stop);
        }
        let (plan, sent) = (Arc::clone(&self.plan), piece.clone());
        match self.on_queue(stop, move |workspace, stop| workspace.count(plan.board(), &sent, stop))
        {
            // That is the piece's fault, if the device is sound. The CPU has no such limit.
            Err(Failure::Overflow) => {
                self.test(stop)?;
                self.forget(None, stop)?;
                let cpu = Fast::new(&self.plan, Fit::least(&self.plan, 1), None)?;
                cpu.count_alone(piece.clone(), stop)
            }
            subtotal => subtotal.map_err(|it| self.halt(it, stop)),
        }
    }

    fn test(&self, stop: &CancelToken) -> Result<(), Halt> {
        let test = Arc::clone(&self.opened.test);
        self.on_queue(stop, move |workspace, stop| test.run(workspace, stop))
            .map_err(|it| self.halt(it, stop))
    }

    fn test_memory(&self, stop: &CancelToken) -> Result<u64, Halt> {
        let (Some((ballast, _)), token) = (&self.ballast, stop.clone()) else { return Ok(0) };
        ballast
            .call(self.tuning.patience(stop), move |it| it.check(&token))
            .map_err(|it| self.halt(it, stop))
    }

    fn has_hung(&self) -> bool {
        self.queues.iter().any(Guarded::is_given_up)
            || self.ballast.iter().any(|it| it.0.is_given_up())
    }

    fn account(&self) -> Option<Account> {
        let (mut kernel_seconds, stop) = (NAMES.map(|name| (name, 0.0)), &CancelToken::new());
        for queue in &self.queues {
            let usage = queue.call(self.tuning.patience(stop), |it| Ok(it.usage())).ok()?;
            kernel_seconds.iter_mut().zip(usage.seconds).for_each(|(sum, more)| sum.1 += more);
        }
        Some(Account { settings: self.tuning.words(), kernel_seconds: kernel_seconds.to_vec() })
    }

    /// A GPU counts any piece in moments, so it times a whole one.
    fn probe(&self, piece: &Piece, probe: Probe, stop: &CancelToken) -> Result<f64, Halt> {
        if !self.suits_kernels(piece) {
            return self.cpu.probe(piece, probe, stop);
        }
        self.forget(None, stop)?;
        if let (Piece::Cut(cut), true) = (piece, probe.is_warm) {
            self.count_piece(piece, stop)?;
            // As if the cut had just passed the row at one edge.
            let edge = 1 << (probe.seed as usize % 2 * (self.plan.board().size() - 1));
            self.forget(Some((cut.clone(), edge)), stop)?;
        }
        self.time(piece, stop)
    }
}
