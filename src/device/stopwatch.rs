//! Timing launches by the host's clock.
//!
//! A driver's own times may be in another unit, zero, or refused. So they only say how a flight's
//! time is shared among its launches, and only while they are plausible.

use std::ops::Range;

/// The scale may rise by this factor in a flight, so that one freak reading is forgotten.
const DRIFT: f64 = 1.01;
/// Two sound clocks differ by less than this factor.
const TOLERANCE: f64 = 1.05;

#[derive(Default)]
pub(super) struct Stopwatch {
    /// The host's seconds for each of the driver's. It is the least seen, since the host's time for a
    /// flight also holds the work of other queues.
    scale: Option<f64>,
}

/// The seconds of one flight.
pub(super) struct Times {
    launches: Option<Vec<f64>>,
    /// From its first launch until the host saw the last one end.
    pub(super) wall: f64,
}

impl Stopwatch {
    pub(super) fn time(&mut self, reported: Option<Vec<f64>>, wall: f64) -> Times {
        let scaled = |reported: Vec<f64>| {
            let ratio = wall / reported.iter().sum::<f64>();
            (ratio.is_finite() && ratio * TOLERANCE >= 1.0).then(|| {
                let scale =
                    *self.scale.insert(self.scale.map_or(ratio, |it| ratio.min(DRIFT * it)));
                reported.iter().map(|seconds| scale * seconds).collect()
            })
        };
        Times { launches: reported.and_then(scaled), wall }
    }
}

impl Times {
    /// Those of the launches in these places, if the driver's clock tells.
    pub(super) fn of(&self, places: Range<usize>) -> Option<f64> {
        Some(self.launches.as_ref()?[places].iter().sum()).filter(|&seconds| seconds > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_in_any_unit_gives_true_times_even_while_other_queues_lengthen_the_flight() {
        for unit in [1.0, 41.67] {
            let (mut stopwatch, reported) = (Stopwatch::default(), vec![0.01 / unit, 0.03 / unit]);
            for wall in [0.04, 0.12] {
                let seconds = stopwatch.time(Some(reported.clone()), wall).of(1..2).unwrap();
                assert!((seconds / 0.03 - 1.0).abs() < 0.02, "{seconds}");
            }
        }
    }

    #[test]
    fn times_that_are_zero_or_refused_or_longer_than_the_flight_are_not_used() {
        for reported in [Some(vec![0.0]), None, Some(vec![1e9])] {
            assert_eq!(Stopwatch::default().time(reported, 0.04).of(0..1), None);
        }
    }
}
