//! Sizing batches by the time and the room that the last ones took.
//!
//! A batch's *size* is its lanes. A size below 1 is part of one lane.

/// A batch is at most this many times the size of the largest that has gone well.
const GROWTH: f64 = 4.0;
/// Part of a lane has shorter lists, which waste work. So a whole lane may take this many times a batch's
/// time, which is still well below the 2 s at which a display's watchdog fires.
const LANE_PATIENCE: f64 = 8.0;
/// Smaller parts of a lane take no less time, as they still visit every list.
const SMALLEST_FOR_TIME: f64 = 1.0 / 64.0;
/// The share of an arena to aim at. More means fewer launches, and more of them done twice.
const FULLNESS: f64 = 0.6;
/// A list that is not counted first is given about this many times the room that it keeps.
const LOOSENESS: f64 = 8.0;
/// What is remembered of the greediest lanes, from one batch to the next.
const MEMORY: f64 = 0.75;

/// Whether a batch counts its lists before placing them, which is better than cutting up a lane.
pub(super) fn is_tight(size: f64) -> bool {
    size <= 1.0
}

#[derive(Clone, Copy)]
pub(super) struct Pace {
    largest: f64,
    seconds_per_lane: Option<f64>,
    /// The share of an arena that one lane takes, if it is tight.
    fullness_per_lane: f64,
}

impl Pace {
    /// Nothing is known of the device, so the first batch is one lane.
    pub(super) const CAUTIOUS: Self = Self::starting_at(1.0);

    pub(super) const fn starting_at(size: f64) -> Self {
        Self { largest: size, seconds_per_lane: None, fullness_per_lane: 0.0 }
    }

    /// The size for the next batch, if it is to take these `seconds`.
    pub(super) fn size(&self, seconds: f64) -> f64 {
        let in_time = seconds / self.seconds_per_lane.unwrap_or(0.0);
        let in_time = in_time.max((LANE_PATIENCE * in_time).clamp(SMALLEST_FOR_TIME, 1.0));
        let tight = FULLNESS / self.fullness_per_lane;
        self.largest.min(in_time).min((tight / LOOSENESS).max(tight.min(1.0)))
    }

    pub(super) fn seconds(&self, size: f64) -> f64 {
        size * self.seconds_per_lane.unwrap_or(f64::INFINITY)
    }

    /// A batch took so long, and this share of an arena.
    pub(super) fn note(&mut self, size: f64, seconds: f64, fullness: f64) {
        self.largest = self.largest.max(GROWTH * size);
        self.seconds_per_lane = Some(seconds / size);
        self.fullness_per_lane = per_lane(size, fullness).max(MEMORY * self.fullness_per_lane);
    }

    /// A batch did not fit. The next is smaller, until one does.
    pub(super) fn note_full(&mut self, size: f64) {
        self.largest = if is_tight(size) { size / 2.0 } else { (size / 2.0).max(1.0) };
        self.fullness_per_lane = per_lane(size, 1.0);
    }
}

fn per_lane(size: f64, fullness: f64) -> f64 {
    fullness / size / if is_tight(size) { 1.0 } else { LOOSENESS }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes of twenty batches, on a device where a lane takes so long, and this share of an arena.
    fn sizes(seconds: f64, fullness: f64) -> Vec<f64> {
        let mut pace = Pace::CAUTIOUS;
        let batch = |_| {
            let size = pace.size(0.05);
            let taken = size * fullness * if is_tight(size) { 1.0 } else { 6.0 };
            if taken > 1.0 {
                pace.note_full(size)
            } else {
                pace.note(size, size * seconds, taken)
            }
            size
        };
        (0..20).map(batch).collect()
    }

    #[test]
    fn batches_settle_at_their_time_or_their_room_and_never_overshoot_the_time() {
        for (seconds, fullness, settled) in [
            (1e-4, 1e-6, 500.0),
            (1e-4, 1e-3, 100.0),
            (0.2, 0.5, 1.0),
            (0.8, 0.0, 0.5),
            (1e-4, 60.0, 0.01),
        ] {
            let sizes = sizes(seconds, fullness);
            assert!((sizes[19] / settled - 1.0).abs() < 0.01, "{sizes:?}");
            assert!(sizes[1..].iter().all(|size| size * seconds < 0.41), "{sizes:?}");
        }
    }
}
