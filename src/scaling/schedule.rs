//! Which run comes next, and how much work it gets. It reads no clock, so tests can simulate one.

use std::time::Duration;

use super::timing::Lap;

/// With the fixed work, no round begins that would end after this.
const BUDGET: Duration = Duration::from_secs(90);
/// The fixed work's rounds if they fit, and a whole board's.
const MOST_ROUNDS: usize = 5;
const BOARD_ROUNDS: usize = 3;
/// A shorter run of the fixed work is not kept: it only tells the size of the next.
const SHORTEST_RUN: Duration = Duration::from_secs(1);
/// What a run of the fixed work should take: less in a long sweep, but safely more than the shortest.
const RUN_TIMES: (Duration, Duration) = (Duration::from_millis(1500), Duration::from_secs(5));

/// Rounds of runs, each with one run on every number of threads.
pub(super) struct Schedule {
    sweep: Vec<usize>,
    usable: usize,
    /// `None` for a whole board, which is counted once in each run.
    run_time: Option<Duration>,
    rounds: usize,
    fits_budget: bool,
    /// The last run, kept or not.
    last: Option<Lap>,
    pub(super) laps: Vec<Lap>,
}

impl Schedule {
    /// `sweep` ascends, and is not empty. `usable` CPUs run it.
    pub(super) fn new(
        sweep: Vec<usize>,
        usable: usize,
        is_fixed: bool,
        rounds: Option<usize>,
    ) -> Self {
        let even_share = BUDGET / (MOST_ROUNDS * sweep.len()) as u32;
        Self {
            sweep,
            usable,
            run_time: is_fixed.then(|| even_share.clamp(RUN_TIMES.0, RUN_TIMES.1)),
            rounds: rounds.unwrap_or(if is_fixed { MOST_ROUNDS } else { BOARD_ROUNDS }),
            fits_budget: is_fixed && rounds.is_none(),
            last: None,
            laps: Vec::new(),
        }
    }

    pub(super) fn total(&self) -> usize {
        self.rounds.saturating_mul(self.sweep.len())
    }

    /// The next run's threads, and how often it repeats the workload.
    pub(super) fn next(&self) -> Option<(usize, usize)> {
        let threads = self.sweep[self.laps.len() % self.sweep.len()];
        // With less than half of the work for each CPU, some would idle beside a long unit.
        let repeats = self.run_time.map_or(1, |run_time| {
            let filling =
                self.seconds_each(threads).map_or(0.0, |each| run_time.as_secs_f64() / each);
            (filling.ceil() as usize).max(threads.min(self.usable).div_ceil(2))
        });
        (self.laps.len() < self.total()).then_some((threads, repeats))
    }

    /// `elapsed` is the time since the benchmark began.
    pub(super) fn record(&mut self, lap: Lap, elapsed: Duration) {
        self.last = Some(lap);
        if self.run_time.is_some_and(|run_time| lap.wall < SHORTEST_RUN.max(run_time / 2)) {
            return;
        }
        self.laps.push(lap);
        if self.fits_budget && self.laps.len().is_multiple_of(self.sweep.len()) {
            let done = self.laps.len() / self.sweep.len();
            let fitting = (done as f64 * BUDGET.div_duration_f64(elapsed)) as usize;
            self.rounds = fitting.clamp(done, MOST_ROUNDS);
        }
    }

    /// The time that the runs to come will take.
    pub(super) fn remaining(&self) -> Option<Duration> {
        let each = |&threads: &usize| {
            self.run_time.map(|time| time.as_secs_f64()).or(self.seconds_each(threads))
        };
        let round: Option<f64> = self.sweep.iter().map(each).sum();
        let this_round: Option<f64> =
            self.sweep[..self.laps.len() % self.sweep.len()].iter().map(each).sum();
        let rounds = self.rounds - self.laps.len() / self.sweep.len();
        Duration::try_from_secs_f64(round? * rounds as f64 - this_round?).ok()
    }

    /// The workload's time by the last run on these threads, or else by the last of all, scaled perfectly.
    fn seconds_each(&self, threads: usize) -> Option<f64> {
        let alike =
            self.last.iter().chain(self.laps.iter().rev()).find(|lap| lap.threads == threads);
        let lap = alike.or(self.last.as_ref())?;
        Some(
            lap.each().as_secs_f64() * lap.threads.min(self.usable) as f64
                / threads.min(self.usable) as f64,
        )
    }
}

/// 1, 2, 4, … threads, and as many as there are physical cores and usable CPUs.
pub(super) fn doubling(cores: usize, usable: usize) -> impl Iterator<Item = usize> {
    (0..=usable.ilog2()).map(|power| 1 << power).chain([cores, usable])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Gives the laps and the whole time, on a machine whose SMT adds a fifth and whose pace wanders.
    fn simulate(fixed_seconds: f64, cores: usize, usable: usize) -> (Vec<Lap>, f64) {
        let sweep = BTreeSet::from_iter(doubling(cores, usable));
        let (mut schedule, mut clock) =
            (Schedule::new(Vec::from_iter(sweep), usable, true, None), 1.5_f64);
        while let Some((threads, repeats)) = schedule.next() {
            let busy = threads.min(cores) as f64 + 0.2 * threads.saturating_sub(cores) as f64;
            let pace = fixed_seconds / busy.powf(0.97) * (1.0 + 0.2 * clock.sin());
            // The untimed first unit is a fifth of the fixed work.
            clock += pace * (repeats as f64 + threads as f64 / 5.0);
            let wall = Duration::from_secs_f64(pace * repeats as f64);
            schedule
                .record(Lap { threads, repeats, wall, cpu: wall }, Duration::from_secs_f64(clock));
        }
        (schedule.laps, clock)
    }

    #[test]
    fn from_a_laptop_to_512_threads_it_takes_under_two_minutes_and_no_run_under_a_second() {
        for (cores, usable) in
            [(1, 1), (2, 4), (6, 12), (14, 20), (64, 64), (96, 192), (192, 384), (256, 512)]
        {
            for fixed_seconds in [0.05, 0.3, 0.7, 2.0, 6.0, 10.0] {
                let (laps, seconds) = simulate(fixed_seconds, cores, usable);
                let machine = format!("{cores}/{usable} at {fixed_seconds} s: {seconds} s");
                assert!(seconds < 120.0, "{machine}");
                assert!(laps.iter().all(|lap| lap.wall >= Duration::from_secs(1)), "{machine}");
                for threads in [1, cores, usable] {
                    let runs = laps.iter().filter(|lap| lap.threads == threads).count();
                    assert!(runs >= if fixed_seconds <= 2.0 { 3 } else { 1 }, "{machine}");
                }
            }
        }
    }

    #[test]
    fn a_whole_board_is_counted_once_a_run_however_long_that_takes() {
        let mut schedule = Schedule::new(vec![2, 8], 4, false, None);
        assert_eq!((schedule.next(), schedule.remaining()), (Some((2, 1)), None));
        let wall = Duration::from_secs(1000);
        schedule.record(Lap { threads: 2, repeats: 1, wall, cpu: wall }, wall);
        assert_eq!((schedule.next(), schedule.total()), (Some((8, 1)), 6));
        assert_eq!(schedule.remaining(), Some(Duration::from_secs(3500)));
    }
}
