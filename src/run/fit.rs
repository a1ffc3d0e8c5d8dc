//! Fitting a count into memory: by smaller pieces, and then by fewer threads.

use super::Pool;
use crate::error::Error;
use crate::machine::Memory;
use crate::method::Plan;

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

/// Gives the plan the largest pieces that fit under all `limits`, and returns the threads.
pub(crate) fn fit(plan: &mut Plan, threads: Threads, limits: &[Memory]) -> Result<usize, Error> {
    let (fewest, most) = match threads {
        Threads::Exactly(threads) => (threads, threads),
        Threads::UpTo(threads) => (1, threads),
    };
    Pool::check_threads(most)?;
    let (base, least) = (plan.base_bytes(), plan.least_bytes_per_thread());
    let share = |limit: &Memory, threads: usize| {
        limit.bytes.saturating_sub(base + limit.overhead(threads)) / threads as u64
    };
    let tightest = |threads: usize| limits.iter().min_by_key(|limit| share(limit, threads));
    let room = |threads: usize| tightest(threads).map_or(u64::MAX, |limit| share(limit, threads));
    let threads = (fewest..=most).rfind(|&threads| room(threads) >= least).unwrap_or(fewest);
    if let Some(limit) = tightest(threads).filter(|_| room(threads) < least) {
        let needed = base + limit.overhead(threads) + threads as u64 * least;
        return Err(Error::NotEnoughMemory {
            needed,
            available: limit.bytes,
            limit: limit.source,
            threads,
        });
    }
    plan.confine(room(threads));
    Ok(threads)
}
