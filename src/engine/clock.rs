//! A clock that stands still while the process is suspended.

use std::ops::Range;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// Ticks come many times a second. A longer gap between two is a suspension, or a slow disk.
const LONGEST_GAP: Duration = Duration::from_millis(500);

pub(crate) struct Clock {
    start: Instant,
    last_tick: Instant,
    last_cpu_time: Duration,
    suspensions: Vec<Range<Instant>>,
}

pub(crate) fn cpu_time() -> Duration {
    ProcessTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

impl Clock {
    pub(crate) fn start() -> Self {
        let start = Instant::now();
        Self { start, last_tick: start, last_cpu_time: cpu_time(), suspensions: Vec::new() }
    }

    /// Call it often, and while threads are at work.
    pub(crate) fn tick(&mut self) {
        self.tick_at(Instant::now(), cpu_time());
    }

    fn tick_at(&mut self, now: Instant, cpu_time: Duration) {
        // Behind a slow disk the threads work on, which the CPU time shows.
        let awake_until = self.last_tick + cpu_time.saturating_sub(self.last_cpu_time);
        if now > awake_until + LONGEST_GAP {
            self.suspensions.push(awake_until..now);
        }
        (self.last_tick, self.last_cpu_time) = (now, cpu_time);
    }

    /// Up to the last tick.
    pub(crate) fn elapsed(&self) -> Duration {
        self.awake(&(self.start..self.last_tick))
    }

    pub(crate) fn awake(&self, during: &Range<Instant>) -> Duration {
        let overlap = |gap: &Range<Instant>| gap.end.min(during.end) - gap.start.max(during.start);
        (during.end - during.start).saturating_sub(self.suspensions.iter().map(overlap).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_is_left_out_and_a_slow_disk_is_not() {
        let mut clock = Clock::start();
        let (start, cpu_time, seconds) = (clock.start, clock.last_cpu_time, Duration::from_secs);
        clock.tick_at(start + seconds(10), cpu_time + seconds(20));
        assert_eq!(clock.elapsed(), seconds(10));
        clock.tick_at(start + seconds(100), cpu_time + seconds(21));
        assert_eq!(clock.elapsed(), seconds(11));
        assert_eq!(clock.awake(&(start + seconds(5)..start + seconds(103))), seconds(9));
        assert_eq!(clock.awake(&(start..start + seconds(3))), seconds(3));
    }
}
