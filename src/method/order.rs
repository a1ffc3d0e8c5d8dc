//! The well-mixed order in which units are numbered.
//!
//! A method lists its work with like costs together. Stepping through that list by the
//! golden ratio spreads every run of consecutive units evenly over it, so that any prefix
//! and any shard is a fair sample.

/// The golden ratio's fractional part, as a fraction of 2⁶⁴.
const GOLDEN: u128 = 0x9e37_79b9_7f4a_7c15;
/// Steps tried on each side of the golden one. Every length has a good step that near.
const NEARBY: u64 = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    len: u64,
    step: u64,
}

impl Order {
    pub(crate) fn new(len: u64) -> Self {
        let golden = ((u128::from(len) * GOLDEN) >> 64) as u64;
        let steps = golden.saturating_sub(NEARBY).max(1)..len.min(golden + NEARBY);
        let best = steps.filter_map(|step| Some((unevenness(len, step)?, step))).min();
        Self { len, step: best.map_or(1, |(_, step)| step) }
    }

    /// Where `unit` is in the method's own list.
    pub(crate) fn position(self, unit: u64) -> u64 {
        unit * self.step % self.len
    }
}

/// The sum of the continued fraction of `step / len`, which bounds how unevenly the steps
/// fall. `None` if they would not reach every position.
fn unevenness(mut len: u64, mut step: u64) -> Option<u64> {
    let mut sum = 0;
    while step > 0 {
        sum += len / step;
        (len, step) = (step, len % step);
    }
    (len == 1).then_some(sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_is_visited_once() {
        for len in (1..700).chain([30030, 65536]) {
            let order = Order::new(len);
            let mut positions: Vec<_> = (0..len).map(|unit| order.position(unit)).collect();
            positions.sort_unstable();
            assert!(positions.into_iter().eq(0..len), "{len}");
        }
    }

    #[test]
    fn a_run_of_units_samples_every_part_of_the_list() {
        let order = Order::new(100_000);
        for first in [0, 12_345, 99_000] {
            let mut per_tenth = [0; 10];
            (first..first + 1000)
                .for_each(|unit| per_tenth[order.position(unit) as usize / 10_000] += 1);
            assert!(per_tenth.iter().all(|hits| (96..=104).contains(hits)), "{per_tenth:?}");
        }
    }
}
