//! Setting up a count.

use std::time::Instant;

use super::Count;
use crate::board::Board;
use crate::method::{Plan, PlanId};
use crate::run::{self, Engine, Forecast, Watcher};
use crate::{CancelToken, Error, Method, Progress, Projection, Published, SimdLevel};

/// Sets up a count. Each one has its own threads, so several can run at once.
///
/// ```
/// use nqueens::{Counter, Method, SimdLevel};
///
/// let count = Counter::new(12)
///     .method(Method::Rows)
///     .threads(2)
///     .simd(SimdLevel::Scalar)
///     .on_progress(|progress| eprintln!("{} of {}", progress.done, progress.total))
///     .run()?;
/// assert_eq!(count.solutions, 14_200);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[must_use = "a counter does nothing until it is run"]
pub struct Counter<'a> {
    size: usize,
    method: Method,
    split_rows: Option<usize>,
    threads: Option<usize>,
    simd: Option<SimdLevel>,
    watcher: Watcher<'a>,
}

impl<'a> Counter<'a> {
    /// A count for the open board of this size. Settings are checked when it is run.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            method: Method::Auto,
            split_rows: None,
            threads: None,
            simd: None,
            watcher: Watcher::default(),
        }
    }

    /// The default is [`Method::Auto`].
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// How many first rows define a subtree. It selects [`Method::Rows`].
    ///
    /// The default is 2 up to n = 20, 3 up to n = 23, and then 4.
    pub fn split_rows(self, rows: usize) -> Self {
        Self { split_rows: Some(rows), ..self }
    }

    /// The default is one for each CPU that this process may use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The default is [`SimdLevel::best`].
    pub fn simd(self, level: SimdLevel) -> Self {
        Self { simd: Some(level), ..self }
    }

    /// Calls `callback` on the calling thread: at the start, many times a second, and at
    /// the end.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// Stops the count, within about a second, once `token` is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Counts.
    ///
    /// # Errors
    ///
    /// If a setting is impossible, or the count is cancelled.
    pub fn run(mut self) -> Result<Count, Error> {
        let start = Instant::now();
        let (plan, engine) = self.prepare()?;
        let units: Vec<u64> = (0..plan.units()).collect();
        let mut forecast = Forecast::new(&plan, &units, engine.threads());
        let mut solutions = 0;
        engine.count(&plan, &units, |finished| {
            for unit in &finished {
                solutions += unit.subtotal;
                forecast.add(unit);
            }
            self.watcher.report(forecast.progress())
        });
        if forecast.progress().done < plan.units() {
            return Err(Error::Cancelled);
        }
        Ok(Count {
            size: self.size,
            solutions,
            published: Published::for_size(self.size),
            method: plan.id().method(),
            plan: plan.id().to_string(),
            units: plan.units(),
            simd: engine.level(),
            threads: engine.threads(),
            elapsed: start.elapsed(),
        })
    }

    /// Times a sample for at most 30 s, and projects the whole count from it.
    /// Progress is in seconds.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project(mut self) -> Result<Projection, Error> {
        let (plan, engine) = self.prepare()?;
        let units: Vec<u64> = (0..plan.units()).collect();
        run::project(&engine, &plan, &units, &mut self.watcher)
    }

    fn prepare(&self) -> Result<(Plan, Engine), Error> {
        let board = Board::new(self.size)?;
        let id = PlanId::choose(&board, self.method, self.split_rows)?;
        Ok((Plan::new(board, id)?, Engine::new(self.threads, self.simd)?))
    }
}
