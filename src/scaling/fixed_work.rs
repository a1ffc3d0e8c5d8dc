//! Fixed work that is the same on every machine. Other units would need another name.

use crate::board::Board;
use crate::error::Error;
use crate::method::{Edition, Method, Plan, PlanId};

/// A few real units of an open board, varied in class and size, with the longest first.
pub(super) struct FixedWork {
    pub(super) name: &'static str,
    size: usize,
    plan: PlanId,
    pub(super) items: &'static [Item],
}

pub(super) struct Item {
    pub(super) unit: u64,
    /// What each count of it is compared with.
    pub(super) subtotal: u128,
    /// Its rough share of the fixed work's time, in thousandths, to score part of the fixed work by.
    pub(super) points: u64,
}

pub(super) const fn item(unit: u64, subtotal: u128, points: u64) -> Item {
    Item { unit, subtotal, points }
}

const CHECKERBOARD: FixedWork = FixedWork {
    name: "basket-1",
    size: 24,
    plan: PlanId::Checkerboard(Edition::numbered(2)),
    items: &[
        item(6, 2_342_566_272, 214),
        item(15, 10_003_645_256, 156),
        item(40, 1_892_835_116, 132),
        item(23, 9_038_900_492, 106),
        item(38, 1_401_367_216, 95),
        item(10, 3_170_116_524, 80),
        item(8, 55_931_548, 68),
        item(19, 432_431_608, 62),
        item(5, 2_779_102_104, 39),
        item(35, 129_163_952, 27),
        item(17, 66_570_604, 15),
        item(0, 41_447_148, 6),
    ],
};

/// The start of one walk, which a stress test counts in order, as the longest counts do. On AVX-512 it takes
/// the pooled kernel. Its points are on the scale of `basket-1`.
pub(super) const WALK: FixedWork = FixedWork {
    name: "walk-2",
    size: 24,
    plan: PlanId::Checkerboard(Edition::numbered(3)),
    items: &[
        item(281, 315_471_868, 55),
        item(282, 428_154_694, 50),
        item(283, 425_455_542, 37),
        item(284, 352_785_070, 5),
    ],
};

const ROWS: FixedWork = FixedWork {
    name: "rows-basket-1",
    size: 18,
    plan: PlanId::Rows { split: 2 },
    items: &[
        item(4, 7_105_796, 200),
        item(5, 3_373_924, 170),
        item(3, 5_008_320, 170),
        item(2, 2_782_766, 170),
        item(1, 1_176_184, 165),
        item(0, 1_060_204, 125),
    ],
};

impl FixedWork {
    pub(super) fn of(method: Method) -> &'static Self {
        if method == Method::Rows { &ROWS } else { &CHECKERBOARD }
    }

    pub(super) fn plan(&self) -> Result<Plan, Error> {
        Plan::new(Board::new(self.size)?, self.plan)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::Mutex;

    use super::super::timing::POINTS;
    use super::*;
    use crate::engine::{Engine, Event};
    use crate::method::Piece;
    use crate::method::checkerboard::Budget;
    use crate::method::checkerboard::kernel::walk::{CountCut, Workspace};
    use crate::method::checkerboard::kernel::{Chooser, KernelChoice, Quarter, Strategy, fastest};
    use crate::search::{Backend, CancelToken, SimdLevel};

    #[test]
    fn all_the_fixed_work_scores_a_thousand() {
        for fixed in [CHECKERBOARD, ROWS] {
            assert_eq!(fixed.items.iter().map(|item| item.points).sum::<u64>() as f64, POINTS);
        }
    }

    #[test]
    fn the_walk_takes_the_pooled_kernel_and_the_bulk_one() {
        static CHOSEN: Mutex<Vec<Strategy>> = Mutex::new(Vec::new());
        let plan = WALK.plan().unwrap();
        let choice = Budget::most(WALK.size, plan.layout().unwrap()).choice();
        let choose: Chooser = |quarter| {
            CHOSEN.lock().unwrap().push(fastest(Quarter { can_pool: true, ..quarter }));
            fastest(quarter)
        };
        let Piece::Cut(cut) = &plan.unit(WALK.items[0].unit) else { panic!() };
        let found = Backend::new(SimdLevel::best()).unwrap().run(CountCut {
            board: plan.board(),
            cut,
            choice: KernelChoice { choose, ..choice },
            workspace: &mut Workspace::default(),
            cancel: &CancelToken::new(),
        });
        assert!(choice.arena_bytes > 0 && found == Ok(WALK.items[0].subtotal));
        let chosen = CHOSEN.lock().unwrap();
        assert!(
            chosen.contains(&Strategy::Pooled) && chosen.contains(&Strategy::Bulk(3)),
            "{chosen:?}"
        );
    }

    #[test]
    #[ignore = "it takes the plain search a few minutes"]
    fn the_plain_search_gives_the_same_subtotals() {
        for fixed in [CHECKERBOARD, WALK, ROWS] {
            let (units, mut found) =
                (Vec::from_iter(fixed.items.iter().map(|item| item.unit)), Vec::new());
            let engine = Engine::plain(
                &fixed.plan().unwrap().into(),
                crate::machine::default_threads().unwrap(),
            )
            .unwrap();
            engine
                .count(&units, |events| {
                    found.extend(
                        events
                            .iter()
                            .filter_map(Event::finished)
                            .map(|unit| (unit.unit, unit.subtotal)),
                    );
                    ControlFlow::Continue(())
                })
                .unwrap();
            assert!(
                fixed.items.iter().all(|item| found.contains(&(item.unit, item.subtotal))),
                "{found:?}"
            );
        }
    }
}
