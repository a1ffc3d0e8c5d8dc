//! Finding a device's best settings, by timing them on pieces of the count at hand.
//!
//! ```text
//! for each setting, and each of its other values, while there is time:
//!     build the best kernels so far with that value, and have them pass the self-test
//!     count the same pieces for a moment
//!     keep the value if it was clearly faster
//! ```

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::tuning::Tuning;
use super::watch::Tell;
use super::worker::DeviceWorker;
use super::workspace::Trial;
use crate::engine::Worker;
use crate::method::{Piece, Plan};
use crate::search::CancelToken;

const LONGEST_TUNING: Duration = Duration::from_secs(30);
/// Many batches, and yet all trials together leave most of the time for building.
const TRIAL_TIME: Duration = Duration::from_millis(1500);
/// A smaller gain may be noise.
const CLEARLY_FASTER: f64 = 1.03;
/// The units to draw pieces from. A quick device goes round them several times.
const SAMPLE: usize = 64;

/// Those that are likeliest to matter come first.
const CHANGES: [fn(&mut Tuning); 8] = [
    |it| it.is_rolled = true,
    |it| it.group = Some(256),
    |it| it.group = Some(128),
    |it| it.group = Some(64),
    |it| it.groups_per_unit = 4,
    |it| it.groups_per_unit = 16,
    |it| it.groups_per_unit = 32,
    |it| it.group = Some(32),
];

pub(super) struct Tuner<'a> {
    worker: &'a mut DeviceWorker,
    plan: &'a Arc<Plan>,
    pieces: Arc<[Piece]>,
    /// The model's seconds for each.
    costs: Vec<f64>,
    stop: &'a CancelToken,
    start: Instant,
}

impl<'a> Tuner<'a> {
    /// It takes a piece each of the costlier half of some `units`, as the count's time goes there.
    pub(super) fn new(
        worker: &'a mut DeviceWorker,
        (plan, units): (&'a Arc<Plan>, &[u64]),
        stop: &'a CancelToken,
    ) -> Self {
        let spread = units.iter().copied().step_by(units.len().div_ceil(SAMPLE).max(1));
        let mut sample = Vec::from_iter(spread.filter(|&unit| plan.suits_devices(unit)));
        sample.sort_by(|&one, &other| plan.cost(one).total_cmp(&plan.cost(other)));
        let piece_of = |&unit: &u64| {
            let (mut piece, mut cost) = (plan.unit(unit), plan.cost(unit));
            while let Some(mut pieces) = worker.split(&piece) {
                cost /= pieces.len() as f64;
                piece = pieces.pop()?;
            }
            Some((piece, cost))
        };
        let (pieces, costs): (Vec<Piece>, _) =
            sample[sample.len() / 2..].iter().filter_map(piece_of).unzip();
        Self { worker, plan, pieces: pieces.into(), costs, stop, start: Instant::now() }
    }

    /// Warms the device up, and gives its seconds for one of the model's. `None` if it is too slow to
    /// time, or has nothing to count.
    pub(super) fn pace(&self) -> Result<Option<f64>, Failure> {
        let trial = self.trial()?;
        let cost: f64 = self.costs.iter().cycle().take(trial.subtotals.len().max(1)).sum();
        Ok((trial.lanes_per_second > 0.0).then_some(trial.seconds / cost))
    }

    /// Leaves the worker with the best settings, tested. `build_time` is what the first kernels took.
    pub(super) fn run(mut self, build_time: Duration, tell: Tell<'_>) -> Result<Tuning, Failure> {
        let (name, limit) = (self.worker.opened.found.name(), LONGEST_TUNING.as_secs());
        tell(format!("tuning {name} for at most {limit} s, once for this model and driver"));
        let (usual, first) = (self.worker.tuning, self.trial()?);
        let (mut best, mut best_speed, mut longest_build) = (usual, 1.0, build_time);
        for (number, change) in (1..).zip(CHANGES) {
            let (mut tuning, began) = (best, Instant::now());
            change(&mut tuning);
            let needs_build = tuning.groups_per_unit == best.groups_per_unit;
            let time = 2 * TRIAL_TIME + if needs_build { longest_build } else { Duration::ZERO };
            if tuning == best || tuning == usual || self.start.elapsed() + time > LONGEST_TUNING {
                continue;
            }
            let trial = self.try_out(tuning)?;
            longest_build = longest_build.max(began.elapsed().saturating_sub(TRIAL_TIME));
            let heading = format!("tuning, step {number} of {}: {}", CHANGES.len(), tuning.words());
            let Some(trial) = trial else {
                tell(format!("{heading} does not work on this device"));
                continue;
            };
            if trial
                .subtotals
                .iter()
                .zip(&first.subtotals)
                .any(|both| matches!(both, (Some(one), Some(other)) if one != other))
            {
                return Err(Failure::SelfTest);
            }
            let speed = trial.lanes_per_second / first.lanes_per_second;
            tell(format!("{heading} has {:.0}% of the usual speed", 100.0 * speed));
            if speed > CLEARLY_FASTER * best_speed {
                (best, best_speed) = (tuning, speed);
            }
        }
        self.worker.retune(best, self.stop)?;
        self.worker.first_test(self.stop)?;
        tell(format!("{name} takes {}", best.words()));
        Ok(best)
    }

    /// `None` if the device cannot run these settings. If it is lost, the last self-test shows that.
    fn try_out(&mut self, tuning: Tuning) -> Result<Option<Trial>, Failure> {
        let stop = self.stop;
        match self.worker.retune(tuning, stop).and_then(|()| self.worker.first_test(stop)) {
            Ok(()) => self.trial().map(Some),
            // Kernels that were miscompiled fail every time. It is the card that fails only now and then.
            Err(failure) if failure.is_wrong_result() => match self.worker.first_test(stop) {
                Err(again) if again.is_wrong_result() => Ok(None),
                _ => Err(failure),
            },
            Err(failure @ (Failure::Stopped | Failure::Hung)) => Err(failure),
            Err(_) => Ok(None),
        }
    }

    fn trial(&self) -> Result<Trial, Failure> {
        let (plan, pieces) = (Arc::clone(self.plan), Arc::clone(&self.pieces));
        self.worker.on_queue(self.stop, move |it, stop| {
            it.trial((plan.board(), &pieces), TRIAL_TIME, stop)
        })
    }
}
