//! Fitting the fast search into memory: by smaller pieces, and then by fewer threads.

use crate::error::Error;
use crate::machine::{Memory, check_threads};
use crate::method::Plan;
use crate::method::checkerboard::{Budget, Layout};

/// What a run needs besides its tables, with room to spare.
const BASE_BYTES: u64 = 8 << 20;
const BYTES_PER_THREAD: u64 = 2 << 20;
const BYTES_PER_UNIT: u64 = 100;
/// That allows for one line of this many bytes in a checkpoint.
const FILE_BYTES_PER_UNIT: u64 = 45;

/// How many threads a count is to have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Threads {
    Exactly(usize),
    UpTo(usize),
}

impl Threads {
    pub(crate) fn most(self) -> usize {
        let (Self::Exactly(threads) | Self::UpTo(threads)) = self;
        threads
    }
}

/// The fast search's threads, and the memory of each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    pub(crate) threads: usize,
    /// It would have these, if they all fitted.
    pub(crate) wanted_threads: usize,
    pub(super) budget: Budget,
    /// What the process needs whatever its threads.
    base_bytes: u64,
}

impl Fit {
    fn new(plan: &Plan, threads: usize, budget: impl FnOnce(usize, &Layout) -> Budget) -> Self {
        let budget = plan.layout().map(|layout| budget(plan.board().size(), layout));
        let base_bytes = BASE_BYTES + plan.units() * BYTES_PER_UNIT;
        Self { threads, wanted_threads: threads, budget: budget.unwrap_or_default(), base_bytes }
    }

    /// With all the memory that gains any speed.
    pub(crate) fn ample(plan: &Plan, threads: usize) -> Self {
        Self::new(plan, threads, Budget::most)
    }

    /// With the smallest pieces that are worth counting.
    pub(crate) fn least(plan: &Plan, threads: usize) -> Self {
        Self::new(plan, threads, Budget::least)
    }

    /// With the largest pieces that fit under all `limits`, beside the `other_bytes`.
    pub(crate) fn within(
        plan: &Plan,
        threads: Threads,
        limits: &[Memory],
        other_bytes: u64,
    ) -> Result<Self, Error> {
        let (fewest, most) = match threads {
            Threads::Exactly(threads) => (threads, threads),
            Threads::UpTo(threads) => (1, threads),
        };
        check_threads(most)?;
        let least = Self::least(plan, 1);
        let (base, least) = (least.base_bytes + other_bytes, least.bytes_per_thread());
        let share = |limit: &Memory, threads: usize| {
            limit.bytes.saturating_sub(base + limit.overhead(threads)) / threads as u64
        };
        let tightest = |threads: usize| limits.iter().min_by_key(|limit| share(limit, threads));
        let budget = |threads: usize| tightest(threads).map_or(u64::MAX, |it| share(it, threads));
        let threads = (fewest..=most).rfind(|&threads| budget(threads) >= least).unwrap_or(fewest);
        if let Some(limit) = tightest(threads).filter(|_| budget(threads) < least) {
            let needed = base + limit.overhead(threads) + threads as u64 * least;
            return Err(Error::NotEnoughMemory {
                needed,
                available: limit.bytes,
                limit: limit.source,
                threads,
            });
        }
        let bytes = budget(threads) - BYTES_PER_THREAD;
        let fit = Self::new(plan, threads, |size, layout| Budget::within(size, layout, bytes));
        Ok(Self { base_bytes: base, wanted_threads: most, ..fit })
    }

    /// The extra memory for reading checkpoints whose lengths add up to `bytes`. Records are held twice
    /// while they are judged.
    pub(crate) fn bytes_for_files(plan: &Plan, bytes: u64) -> u64 {
        bytes.saturating_sub(plan.units() * FILE_BYTES_PER_UNIT).saturating_mul(2)
    }

    pub(crate) fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub(crate) fn bytes_per_thread(self) -> u64 {
        BYTES_PER_THREAD + self.budget.bytes()
    }

    /// An upper estimate of a whole run's memory.
    pub(crate) fn bytes(self) -> u64 {
        self.base_bytes + self.threads as u64 * self.bytes_per_thread()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, MAX_SIZE};
    use crate::method::{MAX_UNITS, Method, PlanId};

    #[test]
    fn units_and_the_memory_allowance_are_within_their_limits() {
        for size in 17..=MAX_SIZE {
            let board = Board::new(size).unwrap();
            let id = PlanId::choose(&board, Method::Checkerboard, None).unwrap();
            let plan = Plan::new(board, id).unwrap();
            let fewest = if size >= 22 { 5_000 } else { 100 };
            assert!((fewest..=MAX_UNITS as u64).contains(&plan.units()), "n = {size}");
            let most = match size {
                28 => 1_000_000_000,
                30 => 2_000_000_000,
                _ => 500_000_000,
            };
            let ample = Fit::ample(&plan, 1);
            assert!(ample.bytes_per_thread() < most, "n = {size}");
            assert!(Fit::least(&plan, 2).bytes() < 256_000_000 || size > 28);
            let mut cuts = (0..plan.units()).step_by(101).filter_map(|unit| plan.cut_shape(unit));
            assert!(cuts.all(|shape| ample.budget.holds(shape)), "n = {size}");
            assert_eq!(plan.shares_work(), [22, 24, 26, 28, 30].contains(&size));
        }
    }
}
