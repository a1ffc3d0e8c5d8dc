//! A device's subtotals are provisional until it has passed a later self-test.
//!
//! A card that has gone wrong often dies soon after. What it counted in between must not be saved.

use std::time::Duration;

use super::Finished;

/// A thread tests its device after as much work as it has saved, but within these limits. The upper
/// one is what a crash can cost. The lower one keeps the tests' share of a short count small.
const WORK_BETWEEN_TESTS: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(30));

/// What one thread has finished since its last test.
#[derive(Default)]
pub(super) struct Provisional {
    units: Vec<Finished>,
    work: Duration,
    earlier_work: Duration,
}

impl Provisional {
    pub(super) fn add(&mut self, unit: Finished) {
        self.work += unit.during.end - unit.during.start;
        self.units.push(unit);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub(super) fn is_due(&self) -> bool {
        self.work >= self.earlier_work.clamp(WORK_BETWEEN_TESTS.0, WORK_BETWEEN_TESTS.1)
    }

    pub(super) fn take(&mut self) -> Vec<Finished> {
        self.earlier_work += std::mem::take(&mut self.work);
        std::mem::take(&mut self.units)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn tests_come_soon_at_first_and_then_every_half_minute() {
        let (mut provisional, start) = (Provisional::default(), Instant::now());
        let batches = (0..130).filter_map(|unit| {
            provisional.add(Finished {
                unit,
                subtotal: 0,
                during: start..start + Duration::from_secs(1),
            });
            provisional.is_due().then(|| provisional.take().len())
        });
        assert_eq!(Vec::from_iter(batches), [2, 2, 4, 8, 16, 30, 30, 30]);
    }
}
