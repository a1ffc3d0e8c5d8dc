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
    DeviceName, Fast, Finished, Fit, Halt, PerThread, Probe, Profile, Search, Stint, Worker,
    count_in_step,
};

/// The host's memory for a queue: its tables, the CPU's kernels for small units, and a share of the driver's.
const HOST_BYTES_PER_QUEUE: u64 = 128 << 20;

pub(super) struct Card {
    plan: Arc<Plan>,
    name: DeviceName,
    pub(super) room: Room,
    pub(super) stations: PerThread<Station>,
    /// For units that are too small for the kernels.
    cpu: Fast,
}

impl Devices {
    /// Builds the kernels on each device, and tests them there.
    pub(crate) fn open(&self, plan: &Arc<Plan>) -> Result<Vec<Box<dyn Worker>>, Error> {
        // It is asked first, as a forked process may find any lock taken for good.
        list::check_process()?;
        let cards = signals::kept(|| self.cards(plan, &Tuning::from_environment()?))?;
        Ok(cards.into_iter().map(|card| Box::new(card) as Box<dyn Worker>).collect())
    }

    pub(super) fn cards(&self, plan: &Arc<Plan>, tuning: &Tuning) -> Result<Vec<Card>, Error> {
        let layout = (plan.board().size(), plan.layout().ok_or(Error::DeviceNeedsCheckerboard)?);
        let all = list::find()?;
        let picked = self.pick(&all)?;
        let room = |found: &&Found| {
            let (number, memory) = (found.device.number, found.device.memory_bytes);
            let sharers = picked.iter().filter(|other| other.device.number == number).count();
            let bytes =
                self.memory.map_or(memory / 5 * 4, |asked| asked.min(memory)) / sharers as u64;
            Room::within(layout, tuning.queues, bytes, found.largest_buffer)
                .map_err(|it| it.error(&found.name()))
        };
        let rooms = picked.iter().map(room).collect::<Result<Vec<Room>, Error>>()?;
        let test = SelfTest::new()?;
        let open = |(found, room): (&&Found, Room)| {
            let fail = |failure: Failure| failure.error(&found.name());
            let program = Arc::new(Program::build(found.handle, tuning).map_err(fail)?);
            let card = Card::new(plan, found.name(), &program, room, tuning)?;
            let passes = test.passes(&mut card.stations.mine()).map_err(fail)?;
            passes
                .then_some(card)
                .ok_or_else(|| Error::SelfTest { device: found.name().to_string() })
        };
        picked.iter().zip(rooms).map(open).collect()
    }
}

impl Card {
    pub(super) fn new(
        plan: &Arc<Plan>,
        name: DeviceName,
        program: &Arc<Program>,
        room: Room,
        tuning: &Tuning,
    ) -> Result<Self, Error> {
        let stations = (0..room.queues).map(|_| Station::new(program, room, tuning));
        let stations = stations.collect::<Result<_, Failure>>().map_err(|it| it.error(&name))?;
        let cpu = Fast::new(plan, Fit::roomy(plan, room.queues), None)?;
        Ok(Self { plan: Arc::clone(plan), name, room, stations, cpu })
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
        subtotal.map_err(|failure| failure.halt(&self.name))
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

    fn count(
        &self,
        units: &[u64],
        stop: &CancelToken,
        give: &dyn Fn(Finished),
    ) -> Result<(), Halt> {
        count_in_step((self, &self.plan), units, |piece| self.count_piece(piece, stop), give)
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
