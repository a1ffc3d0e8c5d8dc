//! What a benchmark times: a whole board, or a basket again and again.

use std::iter::repeat_n;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::basket::Basket;
use super::timing::Lap;
use crate::board::Board;
use crate::error::Error;
use crate::machine::Memory;
use crate::method::{Method, Plan, PlanId};
use crate::run::{Engine, Event, Published};
use crate::search::SimdLevel;
use crate::worker::{Fit, Threads};

/// Long enough for a CPU to leave its idle clock.
const WARM_UP: Duration = Duration::from_secs(1);

pub(super) struct Workload {
    pub(super) name: String,
    pub(super) plan: Arc<Plan>,
    fit: Fit,
    pub(super) basket: Option<&'static Basket>,
    /// A whole board's count. With no published one, each must equal the first.
    expected: Option<u128>,
}

impl Workload {
    /// The method's basket if there is no `size`. It fits in memory on so many `threads`.
    pub(super) fn new(size: Option<usize>, method: Method, threads: usize) -> Result<Self, Error> {
        let (name, plan, basket) = match size {
            Some(size) => {
                let board = Board::new(size)?;
                let id = PlanId::choose(&board, method, None)?;
                (format!("board-{size}-{}", id.method()), Plan::new(board, id)?, None)
            }
            None => {
                let basket = Basket::of(method);
                (basket.name.to_owned(), basket.plan()?, Some(basket))
            }
        };
        let fit = Fit::within(&plan, Threads::Exactly(threads), &Memory::limits(None), 0)?;
        let expected = size.and_then(Published::for_size).map(|known| known.solutions);
        Ok(Self { name, plan: Arc::new(plan), fit, basket, expected })
    }

    pub(super) fn engine(&self, threads: usize, level: Option<SimdLevel>) -> Result<Engine, Error> {
        Engine::fast(&self.plan, self.fit.with_threads(threads), level)
    }

    /// A basket's longest units come first, so that the threads end together.
    pub(super) fn units(&self, repeats: usize) -> Vec<u64> {
        match self.basket {
            Some(basket) => {
                basket.items.iter().flat_map(|item| repeat_n(item.unit, repeats)).collect()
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
        engine.count(&self.units(engine.stints_at_once()), |_| {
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
        if let Some(basket) = self.basket {
            // New threads fault their tables in, which a long count does not notice.
            let first = vec![basket.items[0].unit; engine.stints_at_once().min(2 * repeats)];
            self.count(engine, &first, &mut tick)?;
        }
        let units = self.units(repeats);
        let (start, cpu_start) = (Instant::now(), ProcessTime::try_now());
        self.count(engine, &units, tick)?;
        let cpu = cpu_start.and_then(|start| start.try_elapsed()).unwrap_or_default();
        Ok(Lap { threads: engine.stints_at_once(), repeats, wall: start.elapsed(), cpu })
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
        let wrong = match self.basket {
            Some(basket) => basket.items.iter().find_map(|item| {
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
        let mut workload = Workload::new(None, Method::Rows, 1).unwrap();
        let item = &workload.basket.unwrap().items[1];
        assert!(workload.verify(&[(item.unit, item.subtotal); 2]).is_ok());
        let wrong =
            workload.verify(&[(item.unit, item.subtotal + 1), (item.unit, item.subtotal - 1)]);
        assert!(
            matches!(wrong, Err(Error::WrongCount { found, .. }) if found == item.subtotal + 1)
        );

        let mut board = Workload::new(Some(8), Method::Auto, 1).unwrap();
        assert!(board.verify(&[(0, 90), (1, 2)]).is_ok() && board.verify(&[(0, 91)]).is_err());
    }
}
