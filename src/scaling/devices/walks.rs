//! Fixed work for devices: three cuts each of some random walks. Other cuts would need another name.

use std::sync::Arc;

use crate::board::Board;
use crate::engine::{Halt, Worker};
use crate::error::Error;
use crate::method::{Edition, Plan, PlanId};
use crate::scaling::fixed_work::{Item, item};
use crate::search::CancelToken;

pub(super) struct Walks {
    pub(super) name: &'static str,
    pub(super) size: usize,
    /// The longest first.
    pub(super) walks: &'static [&'static [Item]],
    /// The time of n = 28 over that of this work, both on the bulk kernel of one Zen 4.
    pub(super) times_in_28: f64,
}

/// A launch of these has up to hundreds of thousands of groups, which fills the largest cards.
pub(super) const LARGE: Walks = Walks {
    name: "walks-28",
    size: 28,
    walks: &[
        &[
            item(140_019, 26_054_686_447_832, 112),
            item(140_020, 24_432_976_360_478, 70),
            item(140_021, 18_610_273_589_178, 60),
        ],
        &[
            item(104_199, 23_923_244_910_088, 89),
            item(104_200, 22_921_279_399_092, 77),
            item(104_201, 16_561_822_398_404, 53),
        ],
        &[
            item(469_704, 4_987_808_819_388, 81),
            item(469_705, 4_295_107_137_796, 5),
            item(469_706, 4_744_590_832_524, 61),
        ],
        &[
            item(178_053, 12_785_922_249_296, 60),
            item(178_054, 13_012_228_411_572, 36),
            item(178_055, 18_640_272_581_028, 36),
        ],
        &[
            item(102_906, 16_151_517_182_038, 61),
            item(102_907, 13_781_339_730_986, 37),
            item(102_908, 9_254_044_957_586, 26),
        ],
        &[
            item(88_833, 13_604_520_553_236, 51),
            item(88_834, 8_850_725_306_636, 25),
            item(88_835, 13_924_323_947_164, 24),
        ],
        &[
            item(501_690, 2_864_427_080_740, 18),
            item(501_691, 1_962_821_785_976, 7),
            item(501_692, 2_707_983_141_488, 11),
        ],
    ],
    times_in_28: 29_000.0,
};

/// For a device that would take minutes over the large work.
pub(super) const SMALL: Walks = Walks {
    name: "walks-22",
    size: 22,
    walks: &[
        &[item(88, 279_139_090, 205), item(89, 227_932_094, 112), item(90, 225_316_778, 112)],
        &[item(6_663, 12_453_536, 173), item(6_664, 15_472_392, 92), item(6_665, 12_528_556, 92)],
        &[
            item(13_197, 92_179_246, 112),
            item(13_198, 88_364_496, 51),
            item(13_199, 65_349_822, 51),
        ],
    ],
    times_in_28: 50_000_000.0,
};

impl Walks {
    pub(super) fn plan(&self) -> Result<Arc<Plan>, Error> {
        Plan::new(Board::new(self.size)?, PlanId::Checkerboard(Edition::numbered(3))).map(Arc::new)
    }

    pub(super) fn units(&self) -> Vec<u64> {
        self.walks.iter().copied().flatten().map(|item| item.unit).collect()
    }
}

/// Counts a walk's cuts in a row, and gives each with what it came to.
pub(super) fn count(
    worker: &dyn Worker,
    walk: &[Item],
    stop: &CancelToken,
    give: &dyn Fn(&Item, u128),
) -> Result<(), Halt> {
    worker.count(&Vec::from_iter(walk.iter().map(|item| item.unit)), stop, &|it| {
        walk.iter().filter(|item| item.unit == it.unit).for_each(|item| give(item, it.subtotal));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Fast, Fit, Plain};

    fn assert_subtotals(worker: &dyn Worker, walks: &[&[Item]]) {
        let compare = |item: &Item, found: u128| assert_eq!(found, item.subtotal, "{}", item.unit);
        walks.iter().for_each(|walk| count(worker, walk, &CancelToken::new(), &compare).unwrap());
    }

    #[test]
    fn each_walk_is_part_of_one_and_all_score_a_thousand() {
        for work in [LARGE, SMALL] {
            let plan = work.plan().unwrap();
            assert!(work.walks.iter().all(|walk| plan.rest_of_walk(walk[0].unit) >= walk.len()));
            assert!(work.units().into_iter().all(|unit| plan.suits_devices(unit)));
            assert_eq!(
                work.walks.iter().copied().flatten().map(|item| item.points).sum::<u64>(),
                1000
            );
        }
    }

    #[test]
    #[ignore = "it takes a few minutes"]
    fn the_cpu_gives_the_same_subtotals() {
        assert_subtotals(&Plain { plan: SMALL.plan().unwrap(), threads: 1 }, SMALL.walks);
        let plan = LARGE.plan().unwrap();
        assert_subtotals(&Fast::new(&plan, Fit::ample(&plan, 1), None).unwrap(), LARGE.walks);
    }
}
