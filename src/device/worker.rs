//! A device, as a worker: a thread for each of its queues.

use std::sync::Arc;
use std::time::Instant;

use super::failure::Failure;
use super::list::{self, Found};
use super::opencl::Program;
use super::room::Room;
use super::self_test::SelfTest;
use super::station::Station;
use super::tuning::Tuning;
use super::{Devices, signals};
use crate::board::bits;
use crate::error::Error;
use crate::method::checkerboard::colours::have_tails;
use crate::method::{Piece, Plan};
use crate::search::CancelToken;
use crate::worker::{
    Candidate, DeviceName, DeviceSource, Fast, Fit, Give, Halt, PerThread, Probe, Profile, Search,
    Stint, Worker, count_in_step,
};

/// The host's memory for a queue: its tables, the CPU's kernels for small units, and a share of the driver's.
const HOST_BYTES_PER_QUEUE: u64 = 128 << 20;

pub(super) struct Card {
    plan: Arc<Plan>,
    name: DeviceName,
    pub(super) room: Room,
    pub(super) stations: PerThread<Station>,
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
        let candidate = |(found, room): (Found, Room)| {
            let (name, plan, test) = (found.name(), Arc::clone(&plan), Arc::clone(&test));
            let open = move || signals::kept(|| Card::open(&plan, &found, room, &tuning, test));
            Candidate { name, open: Box::new(|| Ok(Box::new(open()?))) }
        };
        Ok(chosen.into_iter().map(candidate).collect())
    }
}

impl Devices {
    /// The chosen devices, each with its memory divided for the plan.
    pub(super) fn fit(&self, plan: &Plan, tuning: &Tuning) -> Result<Vec<(Found, Room)>, Error> {
        let layout = (plan.board().size(), plan.layout().ok_or(Error::DeviceNeedsCheckerboard)?);
        let all = list::find()?;
        let picked = self.pick(&all)?;
        let fit = |&found: &&Found| {
            let (number, memory) = (found.device.number, found.device.memory_bytes);
            let sharers = picked.iter().filter(|other| other.device.number == number).count();
            let bytes =
                self.memory.map_or(memory / 5 * 4, |asked| asked.min(memory)) / sharers as u64;
            let room = Room::within(layout, tuning.queues, bytes, found.largest_buffer);
            Ok((found.clone(), room.map_err(|it| it.error(&found.name()))?))
        };
        picked.iter().map(fit).collect()
    }

    /// The first chosen device, opened.
    pub(super) fn first(&self, plan: &Arc<Plan>, tuning: &Tuning) -> Result<Card, Error> {
        let (found, room) = self.fit(plan, tuning)?.swap_remove(0);
        Card::open(plan, &found, room, tuning, Arc::new(SelfTest::new()?))
    }
}

impl Card {
    /// Builds the kernels on the device, and tests them there.
    fn open(
        plan: &Arc<Plan>,
        found: &Found,
        room: Room,
        tuning: &Tuning,
        test: Arc<SelfTest>,
    ) -> Result<Self, Error> {
        let fail = |failure: Failure| failure.error(&found.name());
        let program = Arc::new(Program::build(found.handle, tuning).map_err(fail)?);
        let card = Self::new(plan, (found.name(), &program), room, tuning, test)?;
        card.test.run(&mut card.stations.mine(), &CancelToken::new()).map_err(fail)?;
        Ok(card)
    }

    pub(super) fn new(
        plan: &Arc<Plan>,
        (name, program): (DeviceName, &Arc<Program>),
        room: Room,
        tuning: &Tuning,
        test: Arc<SelfTest>,
    ) -> Result<Self, Error> {
        let stations = (0..room.queues).map(|_| Station::new(program, room, tuning));
        let stations = stations.collect::<Result<_, Failure>>().map_err(|it| it.error(&name))?;
        let cpu = Fast::new(plan, Fit::roomy(plan, room.queues), None)?;
        Ok(Self { plan: Arc::clone(plan), name, room, stations, test, cpu })
    }

    pub(super) fn suits_kernels(&self, piece: &Piece) -> bool {
        let light = match piece {
            Piece::Subtree(_) => 0,
            Piece::Tile(tile) => tile.odd_queens,
            Piece::Cut(cut) => bits::len(cut.even_rows),
        };
        have_tails(self.plan.board().size(), light)
    }

    pub(super) fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Halt> {
        let (board, suits) = (self.plan.board(), self.suits_kernels(piece));
        let subtotal = match piece {
            Piece::Tile(tile) if suits => self.stations.mine().count_tile(board, tile, stop),
            Piece::Cut(cut) if suits => self.stations.mine().count_cut(board, cut, stop),
            _ => Ok(self.cpu.count_alone(piece.clone(), stop)?),
        };
        match subtotal {
            // That is the piece's fault, if the device is sound. The CPU has no such limit.
            Err(Failure::Overflow) => {
                self.test(stop)?;
                self.stations.mine().forget_all();
                let cpu = Fast::new(&self.plan, Fit::least(&self.plan, 1), None)?;
                Ok(cpu.count_alone(piece.clone(), stop)?)
            }
            subtotal => subtotal.map_err(|failure| failure.halt(&self.name)),
        }
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        if self.stations.mine().is_hung() {
            std::mem::forget(std::mem::replace(&mut self.stations, PerThread::from_iter([])));
        }
    }
}

impl Worker for Card {
    fn profile(&self) -> Profile {
        let threads = self.stations.len();
        Profile {
            search: Search::Device(self.name.clone()),
            threads,
            stints_at_once: threads,
            bytes: threads as u64 * HOST_BYTES_PER_QUEUE,
            device_bytes: Some(self.room.bytes()),
        }
    }

    fn stint(&self, first: u64) -> Stint {
        let is_whole = self.plan.cut_shape(first).map(|shape| self.room.holds(shape));
        is_whole.map_or(Stint::SINGLE, |is_whole| Stint::along_walk(&self.plan, first, is_whole))
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        if self.suits_kernels(piece) {
            self.room.split(self.plan.board().size(), piece)
        } else {
            self.cpu.split(piece)
        }
    }

    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        count_in_step((self, &self.plan), units, |piece| self.count_piece(piece, stop), give)
    }

    fn test(&self, stop: &CancelToken) -> Result<(), Halt> {
        let mut station = self.stations.mine();
        if station.is_hung() {
            stop.check()?;
            return Err(Failure::Hung.halt(&self.name));
        }
        self.test.run(&mut station, stop).map_err(|failure| failure.halt(&self.name))
    }

    /// A GPU counts any piece in moments, so it times a whole one.
    fn probe(&self, piece: &Piece, probe: Probe, stop: &CancelToken) -> Result<f64, Halt> {
        if !self.suits_kernels(piece) {
            return self.cpu.probe(piece, probe, stop);
        }
        self.stations.mine().forget_all();
        if let (Piece::Cut(cut), true) = (piece, probe.is_warm) {
            self.count_piece(piece, stop)?;
            // As if the cut had just passed the row at one edge.
            let size = self.plan.board().size();
            self.stations.mine().forget(cut, size, 1 << (probe.seed as usize % 2 * (size - 1)));
        }
        let start = Instant::now();
        self.count_piece(piece, stop).map(|_| start.elapsed().as_secs_f64())
    }
}
