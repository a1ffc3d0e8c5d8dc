//! Filling cells: choosing batches, sending many at once, and going on from one that did not fit.
//!
//! ```text
//! for each fill:
//!     grow the lists of all lanes, on the rows of the even columns
//!     for each part of the family, and each batch of lanes:
//!         grow the lists of their heads
//!         join them with every tail
//! ```

use std::ops::Range;
use std::time::Instant;

use bytemuck::Zeroable;

use super::columns::{Columns, Way};
use super::pace::{Pace, is_tight};
use super::task::Task;
use crate::board::bits::{self, EVEN};
use crate::board::{Board, MAX_SIZE};
use crate::device::budget::{ARENAS, Budget};
use crate::device::failure::Failure;
use crate::device::kernels::{ARENA_FULL, Batch, CELL_WRAPPED, Kernel, Level};
use crate::device::opencl::{Argument, Buffer, Landing, MOST_LAUNCHES, Queue, value};
use crate::device::tables::Part;
use crate::search::CancelToken;

const MOST_QUEENS: usize = MAX_SIZE / 2;
/// No further task joins a flight of this many launches. A few hundred hide the wait.
const LONGEST_FLIGHT: usize = MOST_LAUNCHES - 2 * MOST_QUEENS;
/// The arena for the lanes' lists, and one more that holds only the placement of no queens.
const LANES: usize = ARENAS - 1;
const ROOT: usize = ARENAS;

/// The cells of one set of rows for the lanes, and of some members. They must start at zero.
pub(super) struct Fill<'a> {
    pub(super) columns: &'a Columns,
    pub(super) lane_rows: u32,
    pub(super) parts: &'a [Part],
    pub(super) first_value: usize,
    pub(super) stride: usize,
}

#[derive(Default)]
struct Arena {
    placements: Buffer,
    lists: Buffer,
}

/// A task that has been sent.
struct Sent {
    /// It, and what was left after it: where to go on from, should it fail.
    task: Task,
    rest: Vec<Task>,
    /// The places of its launches, and the seconds that they were expected to take.
    launches: Range<usize>,
    expected: f64,
}

pub(super) struct Filler {
    arenas: [Arena; ARENAS + 1],
    budget: Budget,
    batch_seconds: f64,
    /// By the queens in the even columns: for the lanes' lists, and for heads.
    pub(super) paces: [[Pace; 2]; MOST_QUEENS + 1],
    /// For a trial: when to stop, and the work that it has done.
    pub(super) deadline: Option<Instant>,
    pub(super) lanes_joined: f64,
    #[cfg(test)]
    pub(super) full_arenas: usize,
}

impl Fill<'_> {
    /// Its rows in the order of filling, their columns' parity, and its ladder.
    fn route(&self, part: Option<usize>, size: usize) -> (Vec<usize>, usize, &Way) {
        match part {
            None => (bits::centre_out(self.lane_rows, size), 0, &self.columns.to_lanes),
            Some(part) => (self.parts[part].head_rows.clone(), 1, &self.columns.to_heads),
        }
    }

    fn task(&self, board: &Board, fill: usize, part: Option<usize>, share: f64) -> Task {
        let ((rows, parity, _), mut open) = (self.route(part, board.size()), [0; MOST_QUEENS]);
        for (open, row) in open.iter_mut().zip(rows) {
            *open = open_columns(board, row, parity) as u16;
        }
        let lanes = part.map_or(1, |_| self.columns.to_lanes.ladder.sets());
        Task { fill, part, lanes: 0..lanes, open, share }
    }
}

fn open_columns(board: &Board, row: usize, parity: usize) -> u32 {
    bits::pack(board.open_in_row(row) & EVEN << parity)
}

impl Filler {
    pub(super) fn new(
        queue: &mut Queue,
        budget: Budget,
        batch_seconds: f64,
    ) -> Result<Self, Failure> {
        let mut arenas = <[Arena; ARENAS + 1]>::default();
        for Arena { placements, lists } in &mut arenas[..ROOT] {
            queue.claim(placements, budget.placements * size_of::<u64>())?;
            queue.claim(lists, budget.lists() * size_of::<[u32; 2]>())?;
        }
        queue.upload(&mut arenas[ROOT].placements, &[0u64])?;
        queue.upload(&mut arenas[ROOT].lists, &[0u32, 1])?;
        Ok(Self {
            arenas,
            budget,
            batch_seconds,
            paces: [[Pace::CAUTIOUS; 2]; MOST_QUEENS + 1],
            deadline: None,
            lanes_joined: 0.0,
            #[cfg(test)]
            full_arenas: 0,
        })
    }

    pub(super) fn set_paces(&mut self, pace: Pace) {
        self.paces = [[pace; 2]; MOST_QUEENS + 1];
    }

    fn pace(&mut self, fills: &[Fill<'_>], task: &Task) -> &mut Pace {
        &mut self.paces[bits::len(fills[task.fill].lane_rows)][usize::from(task.part.is_some())]
    }

    pub(super) fn fill(
        &mut self,
        queue: &mut Queue,
        board: &Board,
        (fills, cells): (&[Fill<'_>], &Buffer),
        stop: &CancelToken,
    ) -> Result<(), Failure> {
        // A stack, so that the heads of one fill are done before the next overwrites the lanes' lists.
        let tasks = fills.iter().enumerate().filter(|(_, fill)| !fill.parts.is_empty());
        let mut tasks =
            Vec::from_iter(tasks.map(|(number, fill)| fill.task(board, number, None, 1.0)));
        while !tasks.is_empty() {
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Failure::Stopped);
            }
            let (mut flight, mut seconds) = (Vec::new(), 0.0);
            while seconds < self.batch_seconds
                && queue.launches_in_flight() < LONGEST_FLIGHT
                && let Some(task) = self.next_batch(fills, &mut tasks)
            {
                let (fill, rest) = (&fills[task.fill], tasks.clone());
                let launches = self.send(queue, board, (fill, &task), cells)?;
                if task.part.is_none() {
                    tasks.extend(
                        (0..fill.parts.len())
                            .map(|part| fill.task(board, task.fill, Some(part), task.share)),
                    );
                }
                let expected = self.pace(fills, &task).seconds(task.size());
                seconds += expected;
                flight.push(Sent { task, rest, launches, expected });
            }
            tasks = self.land(fills, flight, &queue.finish(stop)?)?.unwrap_or(tasks);
        }
        Ok(())
    }

    /// Takes the top task, cut to size.
    fn next_batch(&mut self, fills: &[Fill<'_>], tasks: &mut Vec<Task>) -> Option<Task> {
        let (mut task, seconds) = (tasks.pop()?, self.batch_seconds);
        let size = self.pace(fills, &task).size(seconds);
        let most_lanes = self.budget.lists() / fills[task.fill].columns.to_heads.ladder.widest();
        while let Some([first, rest]) = task.cut(size, most_lanes) {
            tasks.push(rest);
            task = first;
        }
        Some(task)
    }

    /// Learns from a flight. If an arena was full, it returns the tasks from the one that failed.
    fn land(
        &mut self,
        fills: &[Fill<'_>],
        flight: Vec<Sent>,
        Landing { outcomes, times }: &Landing,
    ) -> Result<Option<Vec<Task>>, Failure> {
        let all_expected: f64 = flight.iter().map(|sent| sent.expected).sum();
        for Sent { task, mut rest, launches, expected } in flight {
            let own = &outcomes[launches.clone()];
            let grown = &own[..own.len() - usize::from(task.part.is_some())];
            let fullness = grown.iter().map(|it| it.cursor).max().unwrap_or(0) as f64
                / self.budget.placements as f64;
            match own[own.len() - 1].fault {
                0 => {
                    // Without the driver's times, the host's is shared out as it was expected to be.
                    let share =
                        Some(times.wall * expected / all_expected).filter(|it| it.is_normal());
                    let seconds = times.of(launches).or(share).unwrap_or(expected.min(times.wall));
                    self.lanes_joined += task.part.map_or(0.0, |_| task.size());
                    self.pace(fills, &task).note(task.size(), seconds, fullness);
                }
                // A task that cannot be cut fits any arena, unless the device is faulty.
                ARENA_FULL if task.cut(0.0, 1).is_some() => {
                    #[cfg(test)]
                    (self.full_arenas += 1);
                    self.pace(fills, &task).note_full(task.size());
                    rest.push(task);
                    return Ok(Some(rest));
                }
                CELL_WRAPPED if task.may_wrap() => return Err(Failure::Overflow),
                _ => return Err(Failure::Noise),
            }
        }
        Ok(None)
    }

    fn send(
        &self,
        queue: &mut Queue,
        board: &Board,
        (fill, task): (&Fill<'_>, &Task),
        cells: &Buffer,
    ) -> Result<Range<usize>, Failure> {
        let (size, first_launch) = (board.size(), queue.launches_in_flight());
        let (rows, parity, way) = fill.route(task.part, size);
        let mut from = if task.part.is_some() { LANES } else { ROOT };
        let (mut first_list, mut lists_per_lane) = (task.lanes.start as u32, 1);
        for (level, (&row, rung)) in rows.iter().zip(&way.ladder.rungs).enumerate() {
            let to = if task.part.is_none() && level + 1 == rows.len() { LANES } else { level % 2 };
            let step = Level {
                first_list,
                lists_per_lane,
                parents: level as u32 + 1,
                first_parent: rung.first_parent as u32,
                sets: rung.sets as u32,
                left: ((row + parity) / 2) as u32,
                right: ((size - 1 - row + parity) / 2) as u32,
                open: task.open[level].into(),
                is_tight: is_tight(task.size()).into(),
            };
            queue.launch(
                Kernel::Grow,
                task.lanes.len() * rung.sets,
                &[
                    value(&step),
                    Argument::Buffer(&way.parents),
                    Argument::Buffer(&self.arenas[from].placements),
                    Argument::Buffer(&self.arenas[from].lists),
                    Argument::Buffer(&self.arenas[to].placements),
                    Argument::Buffer(&self.arenas[to].lists),
                    value(&(self.budget.placements as u32)),
                ],
            )?;
            (from, first_list, lists_per_lane) = (to, 0, step.sets);
        }
        if let Some(part) = task.part {
            let batch = Batch { first_list, ..batch(board, fill, &fill.parts[part], task) };
            let groups = queue.groups_in_flight.min(task.lanes.len() * way.ladder.sets());
            queue.launch(
                Kernel::Join,
                groups,
                &[
                    value(&batch),
                    Argument::Buffer(&self.arenas[from].placements),
                    Argument::Buffer(&self.arenas[from].lists),
                    Argument::Buffer(&fill.columns.tails),
                    Argument::Buffer(&fill.columns.tail_ends),
                    Argument::Buffer(cells),
                ],
            )?;
        }
        Ok(first_launch..queue.launches_in_flight())
    }
}

fn batch(board: &Board, fill: &Fill<'_>, part: &Part, task: &Task) -> Batch {
    let mut batch = Batch {
        first_lane: task.lanes.start as u32,
        lanes: task.lanes.len() as u32,
        heads: fill.columns.to_heads.ladder.sets() as u32,
        first_value: fill.first_value as u32,
        stride: fill.stride as u32,
        full_lanes: fill.columns.full_lanes as u32,
        sets: fill.columns.sets.len() as u32,
        edge_sets: fill.columns.edge_sets as u32,
        size: board.size() as u32,
        pairs: part.pairs.len() as u32,
        may_wrap: task.may_wrap().into(),
        ..Batch::zeroed()
    };
    for (slot, row) in batch.slot.iter_mut().zip(bits::members(part.tail_rows)) {
        *slot = row as u32 | open_columns(board, row, 1) << 8;
    }
    batch.pair[..part.pairs.len()].copy_from_slice(&part.pairs);
    batch
}
