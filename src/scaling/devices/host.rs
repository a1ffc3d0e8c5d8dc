//! Opening a device for the fixed work that suits its speed, while the caller follows that.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::walks::{LARGE, SMALL, Walks};
use crate::checkpoint::Notice;
use crate::device::Devices;
use crate::engine::{
    Candidate, Choice, DeviceSource, Engine, Hardware, Progress, Purpose, Watcher, Worker,
};
use crate::error::Error;
use crate::method::Plan;

/// A device that counts the large work's shortest cut in this time does all of it within a minute.
const QUICK: Duration = Duration::from_secs(1);

pub(super) struct Host<'h, 'a> {
    pub(super) hardware: &'h Hardware,
    pub(super) watcher: &'h mut Watcher<'a>,
    pub(super) tell: &'h mut dyn FnMut(&Notice),
    pub(super) start: Instant,
    /// What it reports as done, and in all.
    pub(super) progress: [u64; 2],
}

impl Host<'_, '_> {
    pub(super) fn tick(&mut self, news: Option<String>) -> ControlFlow<()> {
        news.into_iter().for_each(|news| (self.tell)(&Notice::Preparing { news }));
        let ([done, total], elapsed) = (self.progress, self.start.elapsed());
        self.watcher.report(Progress { done, total, elapsed, remaining: None })
    }

    /// Gives what `with` makes of each chosen device. If one device is wanted, those that cannot be
    /// opened are passed over.
    pub(super) fn for_each<T>(
        &mut self,
        devices: &Devices,
        mut with: impl FnMut(&mut Self, &Candidate) -> Result<T, Error>,
    ) -> Result<Vec<Result<T, Error>>, Error> {
        let Choice { candidates, takes_one } = devices.choose(&mut |news| self.tick(news))?;
        let mut results = Vec::new();
        for (left, device) in (0..candidates.len()).rev().zip(&candidates) {
            match with(self, device) {
                Err(Error::Cancelled) if results.is_empty() => return Err(Error::Cancelled),
                Err(Error::Cancelled) => break,
                Err(error @ Error::Device { .. }) if takes_one && left > 0 => {
                    (self.tell)(&Notice::PassedOver { reason: error.to_string() });
                }
                result if takes_one => return Ok(vec![result]),
                result => results.push(result),
            }
        }
        Ok(results)
    }

    pub(super) fn open(
        &mut self,
        device: &Candidate,
        plan: &Arc<Plan>,
        purpose: Purpose<'_>,
    ) -> Result<Box<dyn Worker>, Error> {
        (device.open)(&self.hardware.demand(plan, purpose, 0), &mut |news| self.tick(news))
    }

    /// The large work, unless the device is too slow or too small for it.
    pub(super) fn suitable_work(&mut self, device: &Candidate) -> Result<&'static Walks, Error> {
        let plan = LARGE.plan()?;
        let worker = match self.open(device, &plan, Purpose::Sample) {
            Err(Error::Device { .. }) => return Ok(&SMALL),
            worker => worker?,
        };
        let (engine, start, mut is_quick) =
            (Engine::new(&plan, vec![worker], None)?, Instant::now(), false);
        engine.count(&[LARGE.walks[LARGE.walks.len() - 1][0].unit], |events| {
            is_quick |= events.iter().any(|event| event.finished().is_some());
            self.tick(None)?;
            if start.elapsed() < QUICK { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(if is_quick { &LARGE } else { &SMALL })
    }
}
