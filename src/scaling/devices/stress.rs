//! Keeping several devices on verified work at once.

use std::time::Instant;

use super::host::Host;
use super::walks::{self, Walks};
use crate::checkpoint::Notice;
use crate::device::Devices;
use crate::engine::{Candidate, DeviceName, Halt, Hardware, Pool, Purpose, Worker};
use crate::error::Error;
use crate::scaling::intervals::{Finding, Interval, Subject, TimedRun};
use crate::search::CancelToken;

struct Stressed {
    name: DeviceName,
    /// Or why it failed as it was opened.
    ready: Result<(Box<dyn Worker>, &'static Walks), String>,
}

pub(crate) fn stress(
    (devices, hardware): (&Devices, &Hardware),
    timed: &mut TimedRun<'_>,
    tell: &mut dyn FnMut(&Notice),
) -> Result<Vec<Interval>, Error> {
    let progress = [0, timed.time.as_secs()];
    let mut host =
        Host { hardware, watcher: &mut timed.watcher, tell, start: Instant::now(), progress };
    let all =
        host.for_each(devices, open)?.into_iter().collect::<Result<Vec<Stressed>, Error>>()?;
    host.watcher.cancel.check().or(Err(Error::Cancelled))?;
    let subjects = Vec::from_iter(all.iter().map(|it| Subject {
        device: Some(it.name.clone()),
        cpus: vec![None; it.ready.as_ref().map_or(1, |(worker, _)| worker.profile().threads)],
    }));
    let pool = Pool::new(Some(subjects.iter().map(|it| it.cpus.len()).sum()))?;
    let mut wholes =
        timed.run((&pool, &subjects), |[device, queue], stop, give| match &all[device].ready {
            Ok((worker, work)) => {
                if let Err(Halt::Failed(error)) = keep_busy((&**worker, work), queue, stop, give) {
                    give(Finding::Failure(error.to_string()));
                }
            }
            Err(reason) => give(Finding::Failure(reason.clone())),
        });
    // A test may end before the driver's silence has lasted long enough to lose the device.
    for (whole, Stressed { name, ready }) in wholes.iter_mut().zip(&all) {
        if whole.failure.is_none() && ready.as_ref().is_ok_and(|(worker, _)| worker.has_hung()) {
            whole.fail(format!("{name} no longer answers; check the card and its driver"));
        }
    }
    Ok(wholes)
}

fn open(host: &mut Host<'_, '_>, device: &Candidate) -> Result<Stressed, Error> {
    let opened = host
        .suitable_work(device)
        .and_then(|work| Ok((host.open(device, &work.plan()?, Purpose::Stress)?, work)));
    let ready = match opened {
        Err(error) if error.is_wrong_result() => Err(error.to_string()),
        opened => Ok(opened?),
    };
    if let Ok((worker, work)) = &ready {
        let megabytes = worker.profile().device_bytes.unwrap_or(0) / 1_000_000;
        let _ = host
            .tick(Some(format!("{} counts {}, and fills {megabytes} MB", device.name, work.name)));
    }
    Ok(Stressed { name: device.name.clone(), ready })
}

/// The first queue also checks the ballast, and the kernels that no walk reaches.
fn keep_busy(
    (worker, work): (&dyn Worker, &Walks),
    queue: usize,
    stop: &CancelToken,
    give: &dyn Fn(Finding),
) -> Result<(), Halt> {
    // The shortest come first, so that a short test ends on time.
    for walk in work.walks.iter().rev().cycle().skip(queue) {
        if queue == 0 {
            worker.test(stop)?;
            let errors = worker.test_memory(stop)?;
            (0..errors).for_each(|_| give(Finding::Result { points: 0, is_right: false }));
        }
        walks::count(worker, walk, stop, &|item, found| {
            give(Finding::Result { points: item.points, is_right: found == item.subtotal });
        })?;
    }
    Ok(())
}
