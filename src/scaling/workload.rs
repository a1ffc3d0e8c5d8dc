//! What a benchmark times: a whole board, or the fixed work again and again.

use std::iter::repeat_n;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::fixed_work::FixedWork;
use super::timing::Lap;
use crate::board::{Board, Published};
use crate::engine::{Engine, Event, Fit, Hardware};
use crate::error::Error;
use crate::method::{Method, Plan, PlanId};

/// Long enough for a CPU to leave its idle clock.
const WARM_UP: Duration = Duration::from_secs(1);

pub(super) struct Workload {
    pub(super) name: String,
    pub(super) plan: Arc<Plan>,
    fit: Fit,
    pub(super) fixed: Option<&'static FixedWork>,
    /// A whole board's count. With no published one, each must equal the first.
    expected: Option<u128>,
}

impl Workload {
    /// The method's fixed work if there is no `size`. It fits in memory on all the threads of the `hardware`.
    pub(super) fn new(
        size: Option<usize>,
        method: Method,
        hardware: &Hardware,
    ) -> Result<Self, Error> {
        let (name, plan, fixed) = match size {
            Some(size) => {
                let board = Board::new(size)?;
                let id = PlanId::choose(&board, method, None)?;
                (format!("board-{size}-{}", id.method()), Plan::new(board, id)?, None)
            }
            None => {
                let fixed = FixedWork::of(method);
                (fixed.name.to_owned(), fixed.plan()?, Some(fixed))
            }
        };
        let fit = hardware.fit(&plan, &[], 0)?;
        let expected = size.and_then(Published::for_size).map(|known| known.solutions);
        Ok(Self { name, plan: Arc::new(plan), fit, fixed, expected })
    }

    /// Any number of threads takes the same pieces, so that their times compare.
    pub(super) fn engine(&self, hardware: &Hardware, threads: usize) -> Result<Engine, Error> {
        Engine::fast(&self.plan, self.fit.with_threads(threads), hardware.simd)
    }

    /// The fixed work's longest units come first, so that the threads end together.
    pub(super) fn units(&self, repeats: usize) -> Vec<u64> {
        match self.fixed {
            Some(fixed) => {
                fixed.items.iter().flat_map(|item| repeat_n(item.unit, repeats)).collect()
            }
            None => (0..self.plan.units()).collect(),
        }
    }

    /// Works for a moment, untimed.
    pub(super) fn warm_up(
        &self,
        engine: &Engine,
        mut tick: impl FnMut() -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let end = Instant::now() + WARM_UP;
        engine.count(&self.units(engine.segments_at_once()), |_| {
            if Instant::now() < end { tick() } else { ControlFlow::Break(()) }
        })
    }

    /// Times one run, and verifies it.
    pub(super) fn lap(
        &mut self,
        engine: &Engine,
        repeats: usize,
        mut tick: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Lap, Error> {
        if let Some(fixed) = self.fixed {
            // New threads fault their tables in, which a long count does not notice.
            let first = vec![fixed.items[0].unit; engine.segments_at_once().min(2 * repeats)];
            self.count(engine, &first, &mut tick)?;
        }
        let units = self.units(repeats);
        let (start, cpu_start) = (Instant::now(), ProcessTime::try_now());
        self.count(engine, &units, tick)?;
        let cpu = cpu_start.and_then(|start| start.try_elapsed()).unwrap_or_default();
        Ok(Lap { threads: engine.segments_at_once(), repeats, wall: start.elapsed(), cpu })
    }

    fn count(
        &mut self,
        engine: &Engine,
        units: &[u64],
        mut tick: impl FnMut() -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut subtotals = Vec::with_capacity(units.len());
        engine.count(units, |events| {
            subtotals.extend(
                events.iter().filter_map(Event::finished).map(|unit| (unit.unit, unit.subtotal)),
            );
            tick()
        })?;
        if subtotals.len() < units.len() { Err(Error::Cancelled) } else { self.verify(&subtotals) }
    }

    fn verify(&mut self, subtotals: &[(u64, u128)]) -> Result<(), Error> {
        let wrong = match self.fixed {
            Some(fixed) => fixed.items.iter().find_map(|item| {
                let is_wrong =
                    |&&(unit, found): &&(u64, u128)| unit == item.unit && found != item.subtotal;
                subtotals.iter().find(is_wrong).map(|&(_, found)| (found, item.subtotal))
            }),
            None => {
                let found = subtotals.iter().map(|(_, subtotal)| subtotal).sum();
                Some((found, *self.expected.get_or_insert(found)))
                    .filter(|(found, expected)| found != expected)
            }
        };
        let size = self.plan.board().size();
        wrong.map_or(Ok(()), |(found, expected)| Err(Error::WrongCount { size, found, expected }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_result_is_an_error_even_if_the_sum_is_right() {
        let mut workload = Workload::new(None, Method::Rows, &Hardware::default()).unwrap();
        let item = &workload.fixed.unwrap().items[1];
        assert!(workload.verify(&[(item.unit, item.subtotal); 2]).is_ok());
        let wrong =
            workload.verify(&[(item.unit, item.subtotal + 1), (item.unit, item.subtotal - 1)]);
        assert!(
            matches!(wrong, Err(Error::WrongCount { found, .. }) if found == item.subtotal + 1)
        );

        let mut board = Workload::new(Some(8), Method::Auto, &Hardware::default()).unwrap();
        assert!(board.verify(&[(0, 90), (1, 2)]).is_ok() && board.verify(&[(0, 91)]).is_err());
    }
}
