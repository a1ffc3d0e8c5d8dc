//! Projecting a count's time from a sample.
//!
//! Units are drawn in proportion to their modelled cost, so the time goes where the count's
//! would. Each sample goes down to one piece at random, and times that. A piece of a large board
//! takes minutes, so it is *probed*: a random part of its work is timed, and scaled up. The model
//! only steadies the estimate. All threads sample at once, so that their contention shows.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::clock::Clock;
use super::pool::take_tasks;
use super::run::Duty;
use super::{Engine, Progress, Segments, Watcher};
use super::{Halt, Probe, Search, Worker};
use crate::error::Error;
use crate::method::Method;
use crate::search::{CancelToken, SimdLevel, Stopped};

pub(crate) const DEFAULT_SAMPLE_TIME: Duration = Duration::from_secs(26);
/// By default sampling stops at this margin, once it has outlasted the warm-up.
const GOOD_MARGIN: f64 = 0.04;
const WARM_UP: Duration = Duration::from_secs(3);
/// No sample starts in this last share of the time, or the slow ones would be left out.
const WIND_DOWN: f64 = 0.05;
/// A piece is timed whole if a fast core could do this many like it in the time.
const WHOLE_PIECES: f64 = 1000.0;
/// Every unit is timed, in order, if a fast core could do them this many times over.
const WHOLE_COUNTS: f64 = 30.0;
/// With fewer samples than this, the margin itself is a guess.
const ENOUGH_SAMPLES: usize = 30;
/// A wider margin than this makes a sample thin.
const THIN_MARGIN: f64 = 0.25;
/// The error that no sample shows: a machine's speed drifts, and a probe meets other caches
/// than a count does.
const HIDDEN_MARGIN: f64 = 0.25;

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
    /// The board's size, n.
    pub size: usize,
    /// The wall time, or `None` if no sample finished.
    pub seconds: Option<f64>,
    /// The ends of an interval that should hold the true time. It allows for the sampling error,
    /// at 95%, and for a quarter more that no sample shows.
    pub interval_seconds: Option<(f64, f64)>,
    /// The time of all threads together, in hours.
    pub core_hours: Option<f64>,
    /// The share of their time for which the threads had a CPU, if the sample was long enough to
    /// tell. Well below 1, the machine was shared, and the times are too long for an idle one.
    pub cpu_share: Option<f64>,
    /// The longest that one unit is expected to take, from its start until it is saved.
    pub unit_seconds: Option<f64>,
    /// How far the interval reaches above `seconds`, as a share of that.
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
    /// The threads that were timed, or that would check the devices.
    pub threads: usize,
    /// The names of the devices that were timed.
    pub devices: Vec<String>,
    /// The time of all those devices together, in hours.
    pub device_hours: Option<f64>,
    /// An upper estimate of the most memory that one of them gives up.
    pub device_memory_bytes: Option<u64>,
    /// For a count, the rough wall time of an audit of 1,000 units by the plain search, on the same threads.
    pub audit_seconds: Option<f64>,
    /// And that of a [fast](crate::Audit::fast) one, on the same threads or devices.
    pub fast_audit_seconds: Option<f64>,
}

impl Projection {
    /// With more work after it, which the CPU does.
    pub(crate) fn followed_by(self, next: &Self) -> Self {
        let sum = |one: Option<f64>, other: Option<f64>| Some(one? + other?);
        let intervals = self.interval_seconds.zip(next.interval_seconds);
        let (seconds, interval_seconds) = (
            sum(self.seconds, next.seconds),
            intervals.map(|(one, other)| (one.0 + other.0, one.1 + other.1)),
        );
        let margin = seconds.zip(interval_seconds).map(|(seconds, (_, high))| high / seconds - 1.0);
        Self {
            seconds,
            interval_seconds,
            core_hours: sum(self.core_hours, next.core_hours),
            unit_seconds: self
                .unit_seconds
                .zip(next.unit_seconds)
                .map(|(one, other)| one.max(other)),
            margin: margin.filter(|margin| margin.is_finite()).unwrap_or(self.margin),
            thin: self.thin || next.thin,
            memory_bytes: self.memory_bytes.max(next.memory_bytes),
            units: self.units + next.units,
            samples: self.samples + next.samples,
            ..self
        }
    }
}

struct Sample {
    /// An unbiased estimate for the whole unit, on one thread, over its modelled cost.
    pace: f64,
    /// The share of the count that it stands for, on any scale.
    weight: f64,
    is_whole_unit: bool,
}

/// Shorter samples than this, in all, are within the grain of the system's clocks.
const SHORTEST_FOR_A_SHARE: Duration = Duration::from_millis(500);

/// The mean pace, and the logarithm of the factor by which it may be off.
fn mean_pace(samples: &[Sample]) -> (f64, f64) {
    let weight: f64 = samples.iter().map(|sample| sample.weight).sum();
    let mean = samples.iter().map(|sample| sample.pace * sample.weight).sum::<f64>() / weight;
    let squares: f64 =
        samples.iter().map(|sample| (sample.weight * (sample.pace - mean)).powi(2)).sum();
    // Paces are skewed, so a few samples understate their own scatter.
    (mean, 2.0 * squares.sqrt() / (mean * weight) + 3.0 / samples.len() as f64)
}

struct Sampler<'a> {
    engine: &'a Engine,
    units: &'a [u64],
    /// The places of the units that begin a segment, in order.
    segment_starts: Vec<u32>,
    /// The cost of the units up to each. Empty if they are all taken in order.
    running_cost: Vec<f64>,
    longest_whole_piece: f64,
}

impl Sampler<'_> {
    fn sample(
        &self,
        worker: &dyn Worker,
        number: usize,
        stop: &CancelToken,
    ) -> Result<Sample, Halt> {
        let (plan, mut random) = (&self.engine.plan, Pcg64::seed_from_u64(number as u64));
        let (place, weight) = match self.running_cost.last() {
            Some(total) => {
                let drawn = total * random.random::<f64>();
                (self.running_cost.partition_point(|&cost| cost < drawn), 1.0)
            }
            None => (number, plan.cost(self.units[number])),
        };
        let unit = self.units[place];
        let (mut piece, cost, mut scale) = (plan.unit(unit), plan.cost(unit), 1.0);
        while let Some(mut pieces) = worker.split(&piece) {
            if pieces.is_empty() {
                return Ok(Sample { pace: 0.0, weight, is_whole_unit: false });
            }
            scale *= pieces.len() as f64;
            piece = pieces.swap_remove(random.random_range(0..pieces.len()));
        }
        // Counted whole and by itself, a unit in the midst of a segment would take too long.
        let is_warm = self.segment_starts.binary_search(&(place as u32)).is_err();
        let is_whole = !is_warm && cost / scale <= self.longest_whole_piece;
        let seconds =
            worker.probe(&piece, Probe { seed: random.next_u64(), is_warm, is_whole }, stop)?;
        Ok(Sample { pace: seconds * scale / cost, weight, is_whole_unit: scale == 1.0 && is_whole })
    }

    /// With `stop_early`, only until the margin is good. It also gives the threads' share of their CPUs.
    fn run(
        &self,
        time: Duration,
        stop_early: bool,
        watcher: &mut Watcher<'_>,
    ) -> Result<(Vec<Sample>, Option<f64>), Error> {
        let (mut clock, enough, mut samples) = (Clock::start(), CancelToken::new(), Vec::new());
        let samples_at_most =
            if self.running_cost.is_empty() { self.units.len() } else { usize::MAX };
        let (mut wall, mut on_cpu) = (Duration::ZERO, Duration::ZERO);
        let (next, mut failure) = (AtomicUsize::new(0), None);
        self.engine.pool.run_on_each(
            |thread, stop, give| {
                let (Duty::Count { worker } | Duty::Steal { worker }) = self.engine.duties[thread]
                else {
                    return;
                };
                take_tasks(&next, samples_at_most, &enough, |number| {
                    stop.check()?;
                    let (start, cpu_start) = (Instant::now(), ThreadTime::try_now());
                    let sample = match self.sample(&*self.engine.workers[worker], number, stop) {
                        Err(Halt::Failed(error)) => {
                            give(Err(error));
                            Err(Halt::Stopped)
                        }
                        sample => sample,
                    }?;
                    let cpu = cpu_start.and_then(|start| start.try_elapsed());
                    give(Ok((sample, start..Instant::now(), cpu.unwrap_or(start.elapsed()))));
                    Ok::<(), Halt>(())
                });
            },
            |new| {
                clock.tick();
                for (sample, during, cpu) in
                    new.into_iter().flat_map(|it| it.map_err(|it| failure = Some(it)))
                {
                    if clock.awake(&during) == during.end - during.start {
                        (wall, on_cpu) = (wall + clock.awake(&during), on_cpu + cpu);
                        samples.push(sample);
                    }
                }
                let elapsed = clock.elapsed();
                if elapsed >= time.mul_f64(1.0 - WIND_DOWN)
                    || stop_early && elapsed >= WARM_UP && mean_pace(&samples).1 <= GOOD_MARGIN
                {
                    enough.cancel();
                }
                let (done, total) = (elapsed.min(time).as_secs(), time.as_secs());
                watcher.report(Progress { done, total, elapsed, remaining: None })?;
                if elapsed < time && failure.is_none() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        );
        let share = (wall >= SHORTEST_FOR_A_SHARE).then(|| on_cpu.div_duration_f64(wall));
        failure.map_or(Ok((samples, share)), Err)
    }
}

/// Samples for `time`, or by default until the margin is good.
pub(crate) fn project(
    engine: &Engine,
    units: &[u64],
    time: Option<Duration>,
    watcher: &mut Watcher<'_>,
) -> Result<Projection, Error> {
    let (plan, worker, devices) = (&engine.plan, &*engine.workers[0], engine.devices());
    let counting: usize = engine.profiles.iter().map(|profile| profile.threads).sum();
    let (threads, budget) = (counting as f64, time.unwrap_or(DEFAULT_SAMPLE_TIME));
    let (mut total, mut greatest) = (0.0, 0.0);
    let mut running_cost = Vec::from_iter(units.iter().map(|&unit| {
        (total, greatest) = (total + plan.cost(unit), engine.cost_until_saved(unit).max(greatest));
        total
    }));
    let is_modelled = matches!(engine.profiles[0].search, Search::Fast(_));
    if is_modelled && total * WHOLE_COUNTS <= budget.as_secs_f64() {
        running_cost.clear();
    }
    let longest_whole_piece = budget.as_secs_f64() / WHOLE_PIECES;
    let in_order = running_cost.is_empty();
    let segments = Segments::new(plan, units).all(worker, engine.segments_at_once());
    let segment_starts = segments.map(|places| places.start as u32).collect();
    let sampler = Sampler { engine, units, segment_starts, running_cost, longest_whole_piece };
    let (mut samples, cpu_share) = sampler.run(budget, time.is_none(), watcher)?;
    watcher.cancel.check().map_err(|Stopped| Error::Cancelled)?;

    let is_complete = in_order
        && samples.len() == units.len()
        && samples.iter().all(|sample| sample.is_whole_unit);
    let (pace, error) = if units.is_empty() { (0.0, 0.0) } else { mean_pace(&samples) };
    let error = if is_complete { 0.0 } else { error };
    let factor = error.hypot(HIDDEN_MARGIN.ln_1p()).exp();
    // With fewer units than threads, only pieces keep the threads busy.
    let pieces = |&unit: &u64| worker.split(&plan.unit(unit)).map_or(1, |pieces| pieces.len());
    let busy = units.iter().take(counting).map(pieces).sum::<usize>().max(1) as f64;
    let is_unshared = plan.shares_work() && engine.segments_at_once() == counting;
    let alone = if is_unshared {
        units.iter().map(|&unit| plan.cost(unit)).fold(0.0, f64::max)
    } else {
        0.0
    };
    let seconds =
        Some(pace * (total / threads.min(busy)).max(alone)).filter(|seconds| seconds.is_finite());
    samples.sort_by(|one, other| one.pace.total_cmp(&other.pace));
    let slow_pace = samples.get(samples.len() * 9 / 10).map_or(0.0, |sample| sample.pace);
    let ((simd, cpu_threads), hours) =
        (engine.cpu(), seconds.map(|_| pace * total / threads / 3600.0));
    let checker = engine.checker.as_ref().map(Worker::profile);
    Ok(Projection {
        size: plan.board().size(),
        seconds,
        interval_seconds: seconds.map(|seconds| (seconds / factor, seconds * factor)),
        core_hours: hours.map(|hours| hours * cpu_threads as f64),
        // A device's threads sleep.
        cpu_share: cpu_share.filter(|_| devices.is_empty()),
        // A cautious figure for one unit must still fit within that for them all.
        unit_seconds: seconds.map(|all| {
            (greatest * slow_pace * engine.segments_at_once() as f64 / threads).min(all)
        }),
        margin: if factor.is_finite() { factor - 1.0 } else { 1.0 },
        thin: !is_complete && (samples.len() < ENOUGH_SAMPLES || error > THIN_MARGIN),
        memory_bytes: checker.as_ref().map_or_else(
            || engine.profiles.iter().map(|it| it.bytes).sum(),
            |checker| checker.bytes,
        ),
        units: units.len() as u64,
        samples: samples.len() as u64,
        method: plan.id().method(),
        plan: plan.id().to_string(),
        simd,
        threads: cpu_threads,
        device_hours: hours
            .filter(|_| !devices.is_empty())
            .map(|hours| hours * devices.len() as f64),
        devices,
        audit_seconds: None,
        fast_audit_seconds: None,
        device_memory_bytes: engine.profiles.iter().filter_map(|it| it.device_bytes).max(),
    })
}
