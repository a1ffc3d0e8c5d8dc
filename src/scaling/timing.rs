//! What the runs on one number of threads come to.

use std::time::Duration;

/// One timed count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lap {
    pub(super) threads: usize,
    pub(super) wall: Duration,
    pub(super) cpu: Duration,
}

/// The runs on one number of threads. [`Benchmark`](super::Benchmark) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The number of threads.
    pub threads: usize,
    /// The runs that were timed.
    pub runs: usize,
    /// Their median wall time.
    pub median: Duration,
    /// The slowest less the fastest, as a share of the median.
    pub spread: f64,
    /// The median CPU time of the whole process, user and system.
    pub cpu_time: Duration,
    /// The median on one thread, divided by this one.
    pub speedup: f64,
    /// The speed-up for each thread.
    pub efficiency: f64,
}

fn sorted(times: impl Iterator<Item = Duration>) -> Vec<Duration> {
    let mut times: Vec<Duration> = times.collect();
    times.sort_unstable();
    times
}

fn median(sorted: &[Duration]) -> Duration {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2
}

/// By threads, in ascending order. If there are any laps, some must be on one thread.
pub(super) fn summarise(mut laps: Vec<Lap>) -> Vec<Timing> {
    laps.sort_by_key(|lap| lap.threads);
    let mut on_one_thread = None;
    let timing = |laps: &[Lap]| {
        let (walls, threads) = (sorted(laps.iter().map(|lap| lap.wall)), laps[0].threads);
        let middle = median(&walls);
        let speedup = on_one_thread.get_or_insert(middle).div_duration_f64(middle);
        Timing {
            threads,
            runs: laps.len(),
            median: middle,
            spread: (walls[walls.len() - 1] - walls[0]).div_duration_f64(middle),
            cpu_time: median(&sorted(laps.iter().map(|lap| lap.cpu))),
            speedup,
            efficiency: speedup / threads as f64,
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
}
