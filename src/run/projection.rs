//! Projecting a count's time from a sample.
//!
//! Each sample goes down from a unit to one of its pieces at random, times that, and scales
//! it by the choices on the way. Units are taken in the plan's order, which is a fair sample,
//! and on all threads at once, so that their contention shows.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Engine, Progress, Watcher};
use crate::Error;
use crate::method::{Method, Plan};
use crate::search::{CancelToken, SimdLevel, Stopped};

/// Sampling goes on at least this long, to outlast the warm-up.
const SHORTEST: Duration = Duration::from_secs(3);
/// No sample starts after this. Those in flight finish, or the slow ones would be left out.
const LAST_START: Duration = Duration::from_secs(16);
const DEADLINE: Duration = Duration::from_secs(27);
/// Sampling stops early at this margin.
const GOOD_MARGIN: f64 = 0.07;
/// With fewer samples than this, the margin itself is a guess.
const ENOUGH_SAMPLES: usize = 30;
/// A wider margin than this makes a sample thin.
const THIN_MARGIN: f64 = 0.25;

/// What a count would take on this machine, projected from a timed sample.
///
/// ```
/// let projection = nqueens::Counter::new(12).threads(1).project()?;
/// assert!(projection.seconds.is_some() && !projection.thin);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// The wall time, or `None` if no sample finished.
    pub seconds: Option<f64>,
    /// Half the width of a 95% interval for the sampling error, as a share of `seconds`.
    pub margin: f64,
    /// Whether the sample was too small to trust beyond its order of magnitude.
    pub thin: bool,
    /// An upper estimate of the peak memory of all threads together.
    pub memory_bytes: u64,
    /// The units still to count.
    pub units: u64,
    /// The pieces of units that were timed.
    pub samples: u64,
    /// The method that would run: never [`Method::Auto`].
    pub method: Method,
    /// The id of the plan that would run.
    pub plan: String,
    /// The vector level that was timed.
    pub simd: SimdLevel,
    /// The threads that were timed.
    pub threads: usize,
}

struct Sample {
    /// An unbiased estimate for the whole unit, on one thread.
    seconds: f64,
    effort: f64,
    is_whole_unit: bool,
}

/// The seconds for each unit of effort, and their margin.
fn rate(samples: &[Sample]) -> (f64, f64) {
    let seconds: f64 = samples.iter().map(|sample| sample.seconds).sum();
    let rate = seconds / samples.iter().map(|sample| sample.effort).sum::<f64>();
    let squares: f64 =
        samples.iter().map(|sample| (sample.seconds - rate * sample.effort).powi(2)).sum();
    (rate, if samples.len() > 1 { 2.0 * squares.sqrt() / seconds } else { 1.0 })
}

fn sample(
    engine: &Engine,
    plan: &Plan,
    unit: u64,
    seed: u64,
    stop: &CancelToken,
) -> Result<Sample, Stopped> {
    let (mut piece, mut scale, mut random) = (plan.unit(unit), 1.0, Pcg64::seed_from_u64(seed));
    let effort = plan.effort(unit) as f64;
    while let Some(mut pieces) = plan.split(&piece) {
        if pieces.is_empty() {
            return Ok(Sample { seconds: 0.0, effort, is_whole_unit: false });
        }
        scale *= pieces.len() as f64;
        piece = pieces.swap_remove(random.random_range(0..pieces.len()));
    }
    let start = Instant::now();
    engine.count_piece(plan, &piece, stop)?;
    Ok(Sample {
        seconds: start.elapsed().as_secs_f64() * scale,
        effort,
        is_whole_unit: scale == 1.0,
    })
}

pub(crate) fn project(
    engine: &Engine,
    plan: &Plan,
    units: &[u64],
    watcher: &mut Watcher<'_>,
) -> Result<Projection, Error> {
    let (start, enough) = (Instant::now(), CancelToken::new());
    let mut samples: Vec<Sample> = Vec::new();
    let is_complete = |samples: &[Sample]| {
        samples.len() >= units.len() && samples.iter().all(|sample| sample.is_whole_unit)
    };
    // Where units split, going round them again samples other pieces.
    let repeats = units.first().is_some_and(|&unit| plan.split(&plan.unit(unit)).is_some());
    engine.pool.run(
        if repeats { usize::MAX / 2 } else { units.len() },
        |number, stop| {
            enough.check().and_then(|()| {
                sample(engine, plan, units[number % units.len()], number as u64, stop)
            })
        },
        |new| {
            samples.extend(new);
            let elapsed = start.elapsed();
            let is_good = samples.len() >= ENOUGH_SAMPLES && rate(&samples).1 <= GOOD_MARGIN;
            if elapsed >= LAST_START || elapsed >= SHORTEST && is_good {
                enough.cancel();
            }
            let (done, total) = (elapsed.min(DEADLINE).as_secs(), DEADLINE.as_secs());
            watcher.report(Progress { done, total, elapsed, remaining: None })?;
            if elapsed < DEADLINE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    watcher.cancel.check().map_err(|Stopped| Error::Cancelled)?;

    let (rate, margin) = if units.is_empty() { (0.0, 0.0) } else { rate(&samples) };
    let time = rate * plan.total_effort(units) / engine.threads() as f64;
    let margin = if is_complete(&samples) { 0.0 } else { margin.min(1.0) };
    Ok(Projection {
        seconds: time.is_finite().then_some(time),
        margin,
        thin: !is_complete(&samples) && (samples.len() < ENOUGH_SAMPLES || margin > THIN_MARGIN),
        memory_bytes: plan.memory(engine.threads()),
        units: units.len() as u64,
        samples: samples.len() as u64,
        method: plan.id().method(),
        plan: plan.id().to_string(),
        simd: engine.level(),
        threads: engine.threads(),
    })
}
