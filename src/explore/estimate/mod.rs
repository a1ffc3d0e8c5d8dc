//! Estimating the count of a board that is too large to count.

mod guided;
mod uniform;
mod weights;

use std::collections::BTreeMap;
use std::f64::consts::LN_10;
use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use self::guided::Guided;
use self::weights::Weights;
use crate::board::Board;
use crate::engine::{Pool, Progress, Watcher};
use crate::error::Error;
use crate::machine::random_seed;
use crate::search::{Backend, CancelToken, SimdLevel};

/// The largest board that can be estimated.
pub const MAX_ESTIMATE_SIZE: usize = 1000;

/// With fewer effective samples than this, the weights' spread is itself a guess.
const ENOUGH_EFFECTIVE_SAMPLES: f64 = 100.0;
/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

/// How an [`Estimator`] draws boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// Row by row, preferring squares that leave the other rows most open.
    #[default]
    Guided,
    /// n queens on n distinct random squares. It rarely sees a solution above n = 10.
    Uniform,
}

impl fmt::Display for Sampling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Guided => "guided",
            Self::Uniform => "uniform",
        })
    }
}

/// Sets up an estimate. The same seed and number of samples give the same answer on any
/// number of threads.
///
/// ```
/// let estimate = nqueens::Estimator::new(20).samples(10_000).seed(1).run()?;
/// let truth = 39_029_188_884_f64.log10();
/// assert!(estimate.log10_low.unwrap() < truth && truth < estimate.log10_high.unwrap());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[must_use = "an estimator does nothing until it is run"]
pub struct Estimator<'a> {
    size: usize,
    /// `None` is the open board, which may be larger than a [`Board`] can.
    board: Option<Board>,
    sampling: Sampling,
    budget: Option<Budget>,
    seed: u64,
    threads: Option<usize>,
    watcher: Watcher<'a>,
}

#[derive(Clone, Copy)]
enum Budget {
    Samples(u64),
    Time(Duration),
}

/// An estimated count. [`Estimator`] has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The board's size, n.
    pub size: usize,
    /// The decimal logarithm of the estimate, or `None` if no sample was a solution.
    pub log10: Option<f64>,
    /// The same of the lower end of a 95% interval.
    pub log10_low: Option<f64>,
    /// The same of its upper end. Uniform sampling has one even with no hit.
    pub log10_high: Option<f64>,
    /// The boards drawn.
    pub samples: u64,
    /// Those that were solutions.
    pub hits: u64,
    /// How many samples of equal weight would be worth as much.
    pub effective_samples: f64,
    /// False if so few samples carry the weight that the interval cannot be trusted.
    pub reliable: bool,
    /// With `samples`, this repeats the estimate.
    pub seed: u64,
    /// How the boards were drawn.
    pub sampling: Sampling,
    /// The threads that drew them.
    pub threads: usize,
    /// The wall time.
    pub elapsed: Duration,
}

impl<'a> Estimator<'a> {
    /// An estimate for the open board of this size. Settings are checked when it is run.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            board: None,
            sampling: Sampling::Guided,
            budget: None,
            seed: random_seed(),
            threads: None,
            watcher: Watcher::default(),
        }
    }

    /// An estimate for a board that may have fixed queens and blocked squares.
    pub fn for_board(board: &Board) -> Self {
        Self { board: Some(board.clone()), ..Self::new(board.size()) }
    }

    /// The default is [`Sampling::Guided`].
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// Draws this many boards, and at least one. The default takes a few seconds.
    pub fn samples(self, samples: u64) -> Self {
        Self { budget: Some(Budget::Samples(samples.max(1))), ..self }
    }

    /// Draws boards for this long instead.
    pub fn time(self, time: Duration) -> Self {
        Self { budget: Some(Budget::Time(time)), ..self }
    }

    /// The default is random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As [`Counter::threads`](crate::Counter::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress), in samples.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// As [`Counter::cancel_token`](crate::Counter::cancel_token).
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Estimates.
    ///
    /// # Errors
    ///
    /// If the size is above [`MAX_ESTIMATE_SIZE`], a setting is impossible, or it is cancelled.
    pub fn run(mut self) -> Result<Estimate, Error> {
        let (start, size, sampling, seed) = (Instant::now(), self.size, self.sampling, self.seed);
        Error::check_size(size, MAX_ESTIMATE_SIZE)?;
        let (batch, backend) = (batch_size(size, sampling), Backend::new(SimdLevel::best())?);
        let budget = self.budget.unwrap_or(Budget::Samples(default_samples(size, sampling)));
        let samples = if let Budget::Samples(samples) = budget { samples } else { u64::MAX };

        let board = self.board.as_ref();

        // Each batch has its own generator, and batches are added in order, whoever drew them.
        let (mut weights, mut waiting) = (Weights::NONE, BTreeMap::new());
        let pool = Pool::new(self.threads)?;
        pool.run(
            usize::try_from(samples.div_ceil(batch)).unwrap_or(usize::MAX).min(usize::MAX / 2),
            |number, _| {
                let first = number as u64 * batch;
                let (samples, random) = (batch.min(samples - first), &mut generator(seed, first));
                Ok(match sampling {
                    Sampling::Guided => {
                        (first, backend.run(Guided { size, board, samples, random }))
                    }
                    Sampling::Uniform => (first, uniform::sample(size, board, samples, random)),
                })
            },
            |finished| {
                waiting.extend(finished);
                while let Some(next) = waiting.remove(&weights.samples) {
                    weights.merge(next);
                }
                let (done, elapsed) = (weights.samples, start.elapsed());
                let Budget::Time(time) = budget else {
                    return self.watcher.report(Progress::at_even_pace(done, samples, elapsed));
                };
                let total = ((done as f64 * time.div_duration_f64(elapsed)) as u64).max(done + 1);
                self.watcher.report(Progress {
                    done,
                    total,
                    elapsed,
                    remaining: Some(time.saturating_sub(elapsed)),
                })?;
                if elapsed >= time && done > 0 {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        self.watcher.cancel.check().map_err(|_| Error::Cancelled)?;
        Ok(self.conclude(weights, pool.threads(), start.elapsed()))
    }

    fn conclude(&self, weights: Weights, threads: usize, elapsed: Duration) -> Estimate {
        // The interval is even in the logarithm: the weights lean to the right, and so does it.
        let bound = |errors: f64| {
            (weights.hits > 0)
                .then(|| (weights.ln_mean() + errors * weights.relative_error()) / LN_10)
        };
        // With no hit in K samples, the share of hits is under 3 / K.
        let without_hit =
            (uniform::ln_boards(self.size) + (3.0 / weights.samples as f64).ln()) / LN_10;
        Estimate {
            size: self.size,
            log10: bound(0.0),
            log10_low: bound(-Z_95),
            log10_high: bound(Z_95).or((self.sampling == Sampling::Uniform).then_some(without_hit)),
            samples: weights.samples,
            hits: weights.hits,
            effective_samples: weights.effective_samples(),
            reliable: weights.effective_samples() >= ENOUGH_EFFECTIVE_SAMPLES,
            seed: self.seed,
            sampling: self.sampling,
            threads,
            elapsed,
        }
    }
}

/// Several seconds' worth on two cores.
fn default_samples(size: usize, sampling: Sampling) -> u64 {
    match sampling {
        Sampling::Guided => (80_000_000_000 / (size as u64 + 20).pow(3)).min(1_000_000),
        Sampling::Uniform => 100_000_000,
    }
}

/// Samples in a few milliseconds. It is part of what a seed means, so it must not change.
fn batch_size(size: usize, sampling: Sampling) -> u64 {
    match sampling {
        Sampling::Guided => (64_000_000 / (size as u64 + 20).pow(3)).clamp(1, 1000),
        Sampling::Uniform => 50_000,
    }
}

fn generator(seed: u64, first_sample: u64) -> Pcg64 {
    let key = Pcg64::seed_from_u64(seed).next_u64();
    Pcg64::seed_from_u64(key.wrapping_add(first_sample))
}
