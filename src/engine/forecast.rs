//! How long the rest of a run will take.

use std::time::Duration;

use super::clock::Clock;
use super::{Engine, Event, Finished, Progress};

/// Projects a run's length from the time that its finished units took for their modelled cost.
pub(crate) struct Forecast<'a> {
    engine: &'a Engine,
    clock: Clock,
    /// Those that take segments, and are not lost.
    threads: usize,
    /// The time that lost threads had, until then.
    lost_time: Duration,
    total: u64,
    total_cost: f64,
    greatest_cost: f64,
    fair_sample: f64,
    done: u64,
    provisional: i64,
    done_cost: f64,
    thread_time: Duration,
}

impl<'a> Forecast<'a> {
    pub(crate) fn new(engine: &'a Engine, units: &[u64]) -> Self {
        let (plan, threads) = (&engine.plan, engine.segments_at_once());
        let longest_segment = |unit: u64| engine.workers[0].segment(unit).longest;
        Self {
            engine,
            threads,
            lost_time: Duration::ZERO,
            total: units.len() as u64,
            total_cost: plan.total_cost(units.iter().copied()),
            greatest_cost: units
                .iter()
                .map(|&unit| engine.cost_until_saved(unit))
                .fold(0.0, f64::max),
            fair_sample: plan.fair_sample(units.iter().copied(), threads, longest_segment),
            done: 0,
            provisional: 0,
            done_cost: 0.0,
            thread_time: Duration::ZERO,
            clock: Clock::start(),
        }
    }

    /// Call it often, even with none.
    pub(crate) fn add(&mut self, events: &[Event]) {
        self.clock.tick();
        for event in events {
            if let Some(Finished { unit, during, .. }) = event.finished() {
                self.done += 1;
                self.done_cost += self.engine.plan.cost(*unit);
                self.thread_time += self.clock.awake(during);
            } else if let Event::Provisional(change) = event {
                self.provisional += change;
            } else if let Event::Lost { worker, .. } = *event {
                let threads = self.engine.profiles[worker].segments_at_once;
                self.threads -= threads;
                self.lost_time += self.clock.elapsed() * threads as u32;
            }
        }
    }

    /// Seconds for each unit of cost, once there is a fair sample.
    fn pace(&self) -> Option<f64> {
        (self.done_cost >= self.fair_sample)
            .then(|| self.thread_time.as_secs_f64() / self.done_cost)
    }

    /// The longest unit's time: at a fast core's pace until this one's is known. Nothing is assumed
    /// of a device.
    pub(crate) fn longest_unit(&self) -> Duration {
        let assumed = if self.engine.profiles[0].search.device().is_some() { 0.0 } else { 1.0 };
        Duration::try_from_secs_f64(self.greatest_cost * self.pace().unwrap_or(assumed))
            .unwrap_or_default()
    }

    pub(crate) fn progress(&self) -> Progress {
        let elapsed = self.clock.elapsed();
        // Scaling the threads' time, not the clock's, gives credit for the units in flight.
        let whole = |pace: f64| {
            let seconds = (pace * self.total_cost - self.lost_time.as_secs_f64()).max(0.0);
            Duration::try_from_secs_f64(seconds / self.threads as f64).ok()
        };
        let remaining = if self.done == self.total {
            Some(Duration::ZERO)
        } else {
            self.pace().and_then(whole).map(|whole| whole.saturating_sub(elapsed))
        };
        let done = self.done.saturating_add_signed(self.provisional);
        Progress { done, total: self.total, elapsed, remaining }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Instant;

    use super::*;
    use crate::board::Board;
    use crate::engine::Fit;
    use crate::method::{Plan, PlanId};

    #[test]
    fn cheap_units_that_finish_first_do_not_set_the_pace() {
        for id in PlanId::checkerboards().chain([PlanId::Rows { split: 3 }]) {
            let plan = Arc::new(Plan::new(Board::new(26).unwrap(), id).unwrap());
            let engine = Engine::fast(&plan, Fit::ample(&plan, 2), None).unwrap();
            let units = Vec::from_iter(0..plan.units());
            let mut first = units[..5000].to_vec();
            first.sort_by(|&one, &other| plan.cost(one).total_cmp(&plan.cost(other)));
            let (mut forecast, start) = (Forecast::new(&engine, &units), Instant::now());
            let time = |unit| Duration::from_secs_f64(0.01 + plan.cost(unit));
            let truth = units.iter().map(|&unit| time(unit)).sum::<Duration>() / 2;
            let shown = first.iter().find_map(|&unit| {
                let unit = Finished { unit, subtotal: 0, during: start..start + time(unit) };
                forecast.add(&[Event::Finished { worker: 0, unit }]);
                forecast.progress().remaining
            });
            let ratio = shown.unwrap().div_duration_f64(truth);
            assert!((0.9..3.0).contains(&ratio), "{id}: {ratio}");
        }
    }
}
