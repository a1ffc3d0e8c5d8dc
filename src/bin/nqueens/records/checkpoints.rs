//! The state of checkpoints, and of the runs in them.

use std::borrow::Cow;
use std::path::Path;

use nqueens::{Method, RunState, RunStatus, Shard, Status};
use serde::Serialize;

use super::Text;

/// With no file, it is of all files together.
#[derive(Serialize)]
pub struct StatusRecord<'a> {
    file: Option<Cow<'a, str>>,
    n: usize,
    method: Text<Method>,
    plan: &'a str,
    shard: Option<Text<Shard>>,
    units: u64,
    units_done: u64,
    units_confirmed: u64,
    units_disputed: u64,
    complete: bool,
    total_seconds: f64,
    remaining_seconds: Option<f64>,
    units_skipped: u64,
    units_confirmed_across_hosts: u64,
    units_suspect: u64,
    suspect_runs: &'a [String],
    units_to_audit: &'a [u64],
    units_to_check: u64,
}

impl<'a> StatusRecord<'a> {
    pub fn new(file: Option<&'a Path>, status: &'a Status) -> Self {
        Self {
            file: file.map(Path::to_string_lossy),
            n: status.size,
            method: Text(status.method),
            plan: &status.plan,
            shard: status.shard.map(Text),
            units: status.units,
            units_done: status.units_done,
            units_confirmed: status.units_confirmed,
            units_disputed: status.units_disputed,
            complete: status.is_complete(),
            total_seconds: status.elapsed.as_secs_f64(),
            remaining_seconds: status.remaining.map(|left| left.as_secs_f64()),
            units_skipped: status.units_skipped,
            units_confirmed_across_hosts: status.units_confirmed_across_hosts,
            units_suspect: status.units_suspect,
            suspect_runs: &status.suspect_runs,
            units_to_audit: &status.units_to_audit,
            units_to_check: status.units_to_check,
        }
    }
}

#[derive(Serialize)]
pub struct RunRecord<'a> {
    run: &'a str,
    host: Option<&'a str>,
    job: Option<&'a str>,
    cpu: Option<&'a str>,
    units_done: u64,
    core_hours: f64,
    pub last_seen: Option<String>,
    corrections: u64,
    state: Text<RunState>,
    shard: Option<Text<Shard>>,
    audit: bool,
    device: Option<&'a str>,
    device_number: Option<usize>,
    device_hours: f64,
    check: bool,
    label: Option<&'a str>,
    address: Option<&'a str>,
}

impl<'a> RunRecord<'a> {
    pub fn new(run: &'a RunStatus) -> Self {
        Self {
            run: &run.run,
            host: run.host.as_deref(),
            job: run.job.as_deref(),
            cpu: run.cpu.as_deref(),
            units_done: run.units_done,
            core_hours: run.core_hours,
            last_seen: run
                .last_seen
                .map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            corrections: run.corrections,
            state: Text(run.state),
            shard: run.shard.map(Text),
            audit: run.is_audit,
            device: run.device.as_deref(),
            device_number: run.device_number,
            device_hours: run.device_hours,
            check: run.is_check,
            label: run.label.as_deref(),
            address: run.address.as_deref(),
        }
    }
}

/// What a merge adds to a count's record.
#[derive(Serialize)]
pub struct MergeDetails {
    pub complete: bool,
    pub units_confirmed_across_hosts: u64,
}

#[derive(Serialize)]
pub struct UnfinishedMerge<'a> {
    pub n: Option<usize>,
    pub complete: bool,
    pub missing_shards: Option<&'a [u32]>,
    pub shards: Option<u32>,
    pub units_done: u64,
    pub units: Option<u64>,
    pub plan: Option<String>,
    pub units_suspect: u64,
    pub units_disputed: u64,
    pub units_checked: u64,
}
