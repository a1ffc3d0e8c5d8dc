//! What an audit of a count would take, for its dry run.

use std::ops::ControlFlow;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::engine::{self, Engine, Progress, Projection, Watcher};
use crate::error::Error;

/// The sample that a dry run gives the cost of. It bounds the share of wrong units by 0.3%.
const AUDITED_UNITS: u64 = 1000;
/// The plain search is timed for this share of the time that the count was, within these limits.
const SHARE_OF_THE_TIME: f64 = 0.1;
const TIMES: (Duration, Duration) = (Duration::from_millis(20), Duration::from_secs(60));

/// Adds an audit's times to the projection of `units`, which took `spent` to sample.
pub(super) fn add(
    projection: &mut Projection,
    (engine, units): (&Engine, &[u64]),
    spent: Duration,
    watcher: &mut Watcher<'_>,
) -> Result<(), Error> {
    let (plan, mut random) = (&engine.plan, Pcg64::seed_from_u64(0));
    let sample: Vec<u64> = match plan.units() {
        all @ ..=AUDITED_UNITS => (0..all).collect(),
        all => (0..AUDITED_UNITS).map(|_| random.random_range(0..all)).collect(),
    };
    // An audit's cut finds no cells from the cut before it, and so costs double.
    let cost = plan.total_cost(sample.iter().copied()) * if plan.shares_work() { 2.0 } else { 1.0 };
    let share = cost / plan.total_cost(units.iter().copied());
    projection.fast_audit_seconds =
        projection.seconds.map(|all| all * share).filter(|it| it.is_finite());

    let (plain, cancel) = (Engine::plain(plan, projection.threads)?, watcher.cancel.clone());
    let time = spent.mul_f64(SHARE_OF_THE_TIME).clamp(TIMES.0, TIMES.1);
    // The caller has seen the sample end, and must still be able to stop this.
    let at_the_end = |progress: &Progress| {
        let (done, elapsed) = (spent.as_secs(), spent + progress.elapsed);
        let _: ControlFlow<()> =
            watcher.report(Progress { done, total: done, elapsed, remaining: None });
    };
    let mut watcher = Watcher { on_progress: Some(Box::new(at_the_end)), cancel };
    projection.audit_seconds = engine::project(&plain, &sample, Some(time), &mut watcher)?.seconds;
    Ok(())
}
