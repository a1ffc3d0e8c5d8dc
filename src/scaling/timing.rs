//! What the runs on one number of threads come to.

use std::time::Duration;

/// A score counts thousandths of the workload.
pub(super) const POINTS: f64 = 1000.0;

/// One timed run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lap {
    pub(super) threads: usize,
    /// How often it did the workload.
    pub(super) repeats: usize,
    pub(super) wall: Duration,
    pub(super) cpu: Duration,
}

impl Lap {
    /// The wall time for the workload once.
    pub(super) fn each(self) -> Duration {
        self.wall.div_f64(self.repeats as f64)
    }
}

/// The runs on one number of threads. [`Benchmark`](super::Benchmark) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The number of threads.
    pub threads: usize,
    /// The runs that were timed.
    pub runs: usize,
    /// Their median wall time, for the workload once.
    pub median: Duration,
    /// The slowest less the fastest, as a share of the median.
    pub spread: f64,
    /// The median CPU time of the whole process, user and system, for the workload once.
    pub cpu_time: Duration,
    /// The median on the baseline's threads, which are the fewest, divided by this one.
    pub speedup: f64,
    /// The speed-up, over how many times the baseline's threads these are.
    pub efficiency: f64,
    /// Thousandths of the workload in a second.
    pub score: f64,
    /// The median length of a run, with all its repeats of the workload.
    pub run_time: Duration,
    /// The share of serial work at which Amdahl's law gives this speed-up. `None` at the
    /// baseline, and where no share would.
    pub serial_fraction: Option<f64>,
}

/// Solves speed-up = (s + (1 − s) / baseline) / (s + (1 − s) / threads) for s.
fn serial_fraction(speedup: f64, baseline: usize, threads: usize) -> Option<f64> {
    let (before, after) = (1.0 / baseline as f64, 1.0 / threads as f64);
    let share = (before - speedup * after) / (speedup * (1.0 - after) - (1.0 - before));
    (threads > baseline && speedup >= 1.0).then_some(share.max(0.0))
}

fn sorted(times: impl Iterator<Item = Duration>) -> Vec<Duration> {
    let mut times: Vec<Duration> = times.collect();
    times.sort_unstable();
    times
}

fn median(sorted: &[Duration]) -> Duration {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2
}

/// By threads, in ascending order.
pub(super) fn summarise(mut laps: Vec<Lap>) -> Vec<Timing> {
    laps.sort_by_key(|lap| lap.threads);
    let mut first = None;
    let timing = |laps: &[Lap]| {
        let (walls, threads) = (sorted(laps.iter().map(|lap| lap.each())), laps[0].threads);
        let middle = median(&walls);
        let (baseline, on_baseline) = *first.get_or_insert((threads, middle));
        let speedup = on_baseline.div_duration_f64(middle);
        Timing {
            threads,
            runs: laps.len(),
            median: middle,
            spread: (walls[walls.len() - 1] - walls[0]).div_duration_f64(middle),
            cpu_time: median(&sorted(laps.iter().map(|lap| lap.cpu.div_f64(lap.repeats as f64)))),
            speedup,
            efficiency: speedup * baseline as f64 / threads as f64,
            score: POINTS / middle.as_secs_f64(),
            run_time: median(&sorted(laps.iter().map(|lap| lap.wall))),
            serial_fraction: serial_fraction(speedup, baseline, threads),
        }
    };
    laps.chunk_by(|one, other| one.threads == other.threads).map(timing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_give_the_speedup() {
        let lap = |(threads, wall)| Lap {
            threads,
            repeats: 1,
            wall: Duration::from_secs(wall),
            cpu: Duration::from_secs(wall + 1),
        };
        let timings = summarise([(1, 12), (4, 5), (1, 9), (4, 3), (1, 30)].map(lap).to_vec());
        let figures = |timing: &Timing| {
            (
                timing.median.as_secs(),
                timing.cpu_time.as_secs(),
                timing.spread,
                timing.speedup,
                timing.efficiency,
            )
        };
        assert_eq!(
            timings.iter().map(figures).collect::<Vec<_>>(),
            [(12, 13, 1.75, 1.0, 1.0), (4, 5, 0.5, 3.0, 0.75)]
        );
    }

    #[test]
    fn repeats_and_a_baseline_keep_to_amdahls_law() {
        let lap = |threads: usize| {
            let wall = Duration::from_secs_f64(threads as f64 * (0.02 + 0.98 / threads as f64));
            Lap { threads, repeats: threads, wall, cpu: wall }
        };
        let [baseline, most] = summarise(vec![lap(49), lap(7)])[..] else { panic!() };
        assert_eq!(
            (baseline.speedup, baseline.efficiency, baseline.serial_fraction),
            (1.0, 1.0, None)
        );
        let found = [
            most.speedup,
            most.efficiency,
            most.score,
            most.run_time.as_secs_f64(),
            most.serial_fraction.unwrap(),
        ];
        for (found, expected) in found.into_iter().zip([4.0, 4.0 / 7.0, 25_000.0, 1.96, 0.02]) {
            assert!((found / expected - 1.0).abs() < 1e-6, "{found} is not {expected}");
        }
    }
}
