//! Who has done what.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::{Duration, SystemTime};

use super::Trust;
use crate::checkpoint::record::{LONGEST_SILENCE, RunId, RunRecord, Shard};

/// One run in some [`Checkpoints`](crate::Checkpoints). Its own words are `None` if it left none.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q8.ckpt");
/// let count = nqueens::Counter::new(8).checkpoint(&path).run()?;
/// let runs = nqueens::Checkpoints::read([&path])?.runs();
/// assert_eq!((runs[0].units_done, runs[0].state), (count.run.units, nqueens::RunState::Ended));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunStatus {
    /// Its id.
    pub run: String,
    /// The machine's name.
    pub host: Option<String>,
    /// The id of its Slurm job.
    pub job: Option<String>,
    /// The CPU's name.
    pub cpu: Option<String>,
    /// The version of nqueens.
    pub version: Option<String>,
    /// The shard that it worked on.
    pub shard: Option<Shard>,
    /// Whether it recounted for an audit.
    pub is_audit: bool,
    /// Its subtotals that are not void.
    pub units_done: u64,
    /// Its subtotals that an audit found wrong.
    pub corrections: u64,
    /// Its threads times its hours.
    pub core_hours: f64,
    /// When it last wrote.
    pub last_seen: Option<SystemTime>,
    /// Whether it is still at work.
    pub state: RunState,
    /// The name of the device that it counted on.
    pub device: Option<String>,
    /// That device's number, as the run saw it.
    pub device_number: Option<usize>,
    /// Its hours, if it was on a device. It then has no core-hours.
    pub device_hours: f64,
    /// Whether it counted a device's units again, while that device worked.
    pub is_check: bool,
    /// Who or what ran it, in the user's words.
    pub label: Option<String>,
    /// Its device's UUID or PCI address, where the driver gave one.
    pub address: Option<String>,
    /// Whether it or its device was caught in an error, so that no unit rests on it.
    pub is_caught: bool,
}

/// Whether a run is still at work, as far as its records show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunState {
    /// It has written within five minutes.
    Running,
    /// It has not, and never said that it ended: it is killed, suspended or cut off.
    Stalled,
    /// It stalled, but other runs have finished its shard, so nothing waits for it.
    Lost,
    /// It ended in good order.
    Ended,
    /// Its subtotals are void.
    Dropped,
    /// It or its device was caught in an error, and its other units have not all been counted again.
    Suspect,
    /// Its clock or this machine's is off: its times lie in the future, or are old while it is
    /// plainly at work.
    ClockOff,
}

impl fmt::Display for RunState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Running => "running",
            Self::Stalled => "stalled",
            Self::Lost => "lost",
            Self::Ended => "ended",
            Self::Dropped => "dropped",
            Self::Suspect => "suspect",
            Self::ClockOff => "clock off",
        })
    }
}

impl Trust {
    /// In the order of their starts. `now` is the Unix time, and `at_work` are known to be writing.
    pub(crate) fn runs(&self, now: u64, at_work: &[RunId]) -> Vec<RunStatus> {
        let sound = self.records.entries.iter().filter(|entry| !self.is_wrong(entry));
        let (done, corrected) =
            (tally(sound.map(|it| it.run)), tally(self.wrong.keys().map(|it| it.run)));
        let suspect = self.suspect_runs();
        let mut runs: Vec<(&RunId, &RunRecord)> = self.records.runs.iter().collect();
        runs.sort_by_key(|(_, run)| run.info.order());
        let mut shards = HashMap::new();
        let mut is_complete = |run: &RunRecord| {
            let shard = run.info.shard.unwrap_or(self.records.header.shard);
            !run.info.is_audit()
                && *shards.entry(shard).or_insert_with(|| self.has_all_units(shard))
        };
        let status = |(id, run): (&RunId, &RunRecord)| RunStatus {
            run: id.to_string(),
            host: run.info.host.clone(),
            job: run.info.job.clone(),
            cpu: run.info.cpu.clone(),
            version: run.info.version.clone(),
            shard: run.info.shard,
            is_audit: run.info.is_audit(),
            units_done: done.get(id).copied().unwrap_or(0),
            corrections: corrected.get(id).copied().unwrap_or(0),
            core_hours: f64::from(run.info.threads.unwrap_or(1))
                * (run.elapsed.as_secs_f64() / 3600.0),
            device: run.info.device.clone(),
            device_number: run.info.device_number,
            device_hours: run
                .info
                .device
                .as_ref()
                .map_or(0.0, |_| run.elapsed.as_secs_f64() / 3600.0),
            is_check: run.info.is_check(),
            label: run.info.label.clone(),
            address: run.info.address.clone(),
            is_caught: self.caught.contains(id),
            last_seen: run.last_seen().and_then(date),
            state: if suspect.contains(&id.to_string()) {
                RunState::Suspect
            } else {
                match state(run, now, at_work.contains(id)) {
                    RunState::Stalled if is_complete(run) => RunState::Lost,
                    state => state,
                }
            },
        };
        runs.into_iter().map(status).collect()
    }
}

/// `None` for a time that no calendar takes.
fn date(unix_time: u64) -> Option<SystemTime> {
    const YEAR_9000: u64 = 221_845_392_000;
    (unix_time < YEAR_9000).then(|| SystemTime::UNIX_EPOCH + Duration::from_secs(unix_time))
}

fn tally(runs: impl Iterator<Item = RunId>) -> BTreeMap<RunId, u64> {
    let mut counts = BTreeMap::new();
    runs.for_each(|run| *counts.entry(run).or_default() += 1);
    counts
}

fn state(run: &RunRecord, now: u64, is_at_work: bool) -> RunState {
    let last_seen = run.last_seen().unwrap_or(0);
    match run {
        RunRecord { is_dropped: true, .. } => RunState::Dropped,
        RunRecord { has_ended: true, .. } => RunState::Ended,
        _ if now.abs_diff(last_seen) <= LONGEST_SILENCE.as_secs() => RunState::Running,
        _ if last_seen > now || is_at_work => RunState::ClockOff,
        _ => RunState::Stalled,
    }
}
