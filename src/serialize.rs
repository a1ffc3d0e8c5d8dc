//! The keys and values of each result, as the command's JSON and CSV have them. Keys are only ever
//! added, and at the end.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::board::Verdict;
use crate::checkpoint::{AuditSummary, Independence, RunStatus, Status};
use crate::engine::Projection;
use crate::explore::Estimate;
use crate::job::{AuditReport, Correction, Count, PartialCount, Run};
use crate::method::{Unit, WeightedColumns};
use crate::report::{FileDigest, Report};

/// Written as a string. Counts are, since Q(28) does not survive a double.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// Implements `Serialize` as a map, with its keys in this order. A key with an `if` may be left out.
macro_rules! keys {
    ($kind:ty, |$it:ident| { $($key:ident $(if $is_there:expr)? => $value:expr,)* }) => {
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let ($it, mut map) = (self, serializer.serialize_map(None)?);
                $($(if $is_there)? { map.serialize_entry(stringify!($key), &$value)?; })*
                map.end()
            }
        }
    };
}

fn seconds(time: Duration) -> f64 {
    time.as_secs_f64()
}

fn has_devices(run: &Run) -> bool {
    !run.devices.is_empty() || run.units_checked > 0
}

keys!(Count, |it| {
    n => it.run.size,
    solutions => Text(it.solutions),
    method => Text(it.run.method),
    simd => Text(it.run.simd),
    threads => it.run.threads,
    seconds => seconds(it.run.elapsed),
    total_seconds => seconds(it.run.total_elapsed),
    resumed => it.run.resumed,
    units => it.run.units,
    plan => it.run.plan,
    published => Verdict::of(it.solutions, it.published).name(),
    devices => it.run.devices,
    units_checked if has_devices(&it.run) => it.run.units_checked,
});

keys!(PartialCount, |it| {
    n => it.run.size,
    shard => Text(it.shard),
    partial_sum => Text(it.partial_sum),
    method => Text(it.run.method),
    simd => Text(it.run.simd),
    threads => it.run.threads,
    seconds => seconds(it.run.elapsed),
    total_seconds => seconds(it.run.total_elapsed),
    resumed => it.run.resumed,
    units => it.run.units,
    plan => it.run.plan,
    checkpoint => it.run.checkpoint.as_deref().map(Path::to_string_lossy),
    units_skipped => it.run.units_skipped,
    devices => it.run.devices,
    units_checked if has_devices(&it.run) => it.run.units_checked,
});

keys!(Projection, |it| {
    n => it.size,
    method => Text(it.method),
    simd => Text(it.simd),
    threads => it.threads,
    units => it.units,
    plan => it.plan,
    projected_seconds => it.seconds,
    projected_memory_bytes => it.memory_bytes,
    margin => it.margin,
    samples => it.samples,
    thin => it.thin,
    low_seconds => it.interval_seconds.map(|(low, _)| low),
    high_seconds => it.interval_seconds.map(|(_, high)| high),
    unit_seconds => it.unit_seconds,
    core_hours => it.core_hours,
    devices => it.devices,
    device_hours => it.device_hours,
    device_memory_bytes => it.device_memory_bytes,
    audit_seconds => it.audit_seconds,
    fast_audit_seconds => it.fast_audit_seconds,
});

keys!(Estimate, |it| {
    n => it.size,
    log10 => it.log10,
    log10_low => it.log10_low,
    log10_high => it.log10_high,
    samples => it.samples,
    hits => it.hits,
    effective_samples => it.effective_samples,
    reliable => it.reliable,
    seed => it.seed,
    method => Text(it.sampling),
    threads => it.threads,
    seconds => seconds(it.elapsed),
});

#[cfg(feature = "gpu")]
keys!(crate::device::Device, |it| {
    number => it.number,
    name => it.name,
    kind => it.kind,
    memory_bytes => it.memory_bytes,
    driver => it.driver,
    address => it.address,
});

keys!(Status, |it| {
    n => it.size,
    method => Text(it.method),
    plan => it.plan,
    shard => it.shard.map(Text),
    units => it.units,
    units_done => it.units_done,
    units_confirmed => it.units_confirmed,
    units_disputed => it.units_disputed,
    complete => it.is_complete(),
    total_seconds => seconds(it.elapsed),
    remaining_seconds => it.remaining.map(seconds),
    units_skipped => it.units_skipped,
    units_confirmed_across_hosts => it.units_confirmed_across_hosts,
    units_suspect => it.units_suspect,
    suspect_runs => it.suspect_runs,
    units_to_audit => it.units_to_audit,
    units_to_check => it.units_to_check,
});

keys!(RunStatus, |it| {
    run => it.run,
    host => it.host,
    job => it.job,
    cpu => it.cpu,
    units_done => it.units_done,
    core_hours => it.core_hours,
    last_seen => it.last_seen.map(humantime::format_rfc3339_seconds).map(Text),
    corrections => it.corrections,
    state => Text(it.state),
    shard => it.shard.map(Text),
    audit => it.is_audit,
    device => it.device,
    device_number => it.device_number,
    device_hours => it.device_hours,
    check => it.is_check,
    label => it.label,
    address => it.address,
    caught => it.is_caught,
});

keys!(AuditReport, |it| {
    n => it.size,
    seed => it.seed,
    sampled => it.sampled,
    recounted => it.recounted,
    units_done => it.saved,
    corrections => it.corrections,
    bad_share_bound => it.bad_share_bound,
    fresh => it.fresh,
    suspect_runs => it.suspect_runs,
    disputed => it.disputed,
    agreeing => it.independence.units,
    other_kernels => it.independence.other_kernels,
    other_hardware => it.independence.other_hardware,
    neither => it.independence.neither,
});

keys!(Correction, |it| {
    unit => it.unit,
    run => it.run,
    saved => Text(it.saved),
    recounted => Text(it.recounted),
});

keys!(Independence, |it| {
    agreeing => it.units,
    other_kernels => it.other_kernels,
    other_hardware => it.other_hardware,
    neither => it.neither,
});

keys!(AuditSummary, |it| {
    seed => it.seed,
    recounted => it.recounted,
    corrections => it.corrections,
    complete => it.is_complete,
    bad_share_bound => it.bad_share_bound,
    seed_was => it.seed_source.map(Text),
    own_errors => it.own_errors,
    fast => it.is_fast,
    drawn_from => it.drawn_from,
    outdated => it.is_outdated,
    agreeing => it.independence.units,
    other_kernels => it.independence.other_kernels,
    other_hardware => it.independence.other_hardware,
    neither => it.independence.neither,
    shard_seeds => it.shard_seeds,
});

keys!(Report, |it| {
    n => it.status.size,
    solutions => it.solutions.map(Text),
    obstacle => it.obstacle,
    published => it.verdict.map(Verdict::name),
    plan => it.status.plan,
    units => it.status.units,
    units_done => it.status.units_done,
    units_confirmed => it.status.units_confirmed,
    units_confirmed_across_hosts => it.status.units_confirmed_across_hosts,
    suspect_runs => it.status.suspect_runs,
    core_hours => it.core_hours(),
    files => it.files,
    runs => it.runs,
    audits => it.audits,
    mod_8 => it.passes_mod_8(),
    estimate => it.estimate.as_ref().map(|estimate| EstimateCheck(estimate, it.distance_from_estimate())),
    device_hours => it.device_hours(),
    second_count => it.second_count,
    device_checks => it.device_checks,
    units_to_audit => it.status.units_to_audit,
    units_checked => it.status.units_checked,
    unchecked_runs => it.status.unchecked_runs,
});

/// A report's estimate, and the count's distance from it.
struct EstimateCheck<'a>(&'a Estimate, Option<(f64, f64)>);

keys!(EstimateCheck<'_>, |it| {
    log10 => it.0.log10,
    log10_low => it.0.log10_low,
    log10_high => it.0.log10_high,
    samples => it.0.samples,
    seed => it.0.seed,
    distance => it.1.map(|(share, _)| share),
    standard_errors => it.1.map(|(_, errors)| errors),
});

keys!(FileDigest, |it| {
    file => it.path.to_string_lossy(),
    bytes => it.bytes,
    sha256 => it.sha256,
});

/// A digit for each weight halves the gigabytes of a large board.
fn digits(weights: &[u8]) -> String {
    weights.iter().map(|weight| char::from(b'0' + weight)).collect()
}

keys!(WeightedColumns, |it| {
    sets => it.sets,
    weights => digits(&it.weights),
});

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Subtree { queens, weight } => {
                map.serialize_entry("queens", queens)?;
                map.serialize_entry("weight", weight)?;
            }
            Self::Tile { even_rows, odd_rows, even_columns, odd_window } => {
                map.serialize_entry("even_rows", even_rows)?;
                map.serialize_entry("odd_rows", odd_rows)?;
                map.serialize_entry("odd_window", odd_window)?;
                map.serialize_entry("even_columns", even_columns)?;
            }
            Self::Cut { even_rows, odd_rows, weights, rank, sets_by_rank } => {
                map.serialize_entry("even_rows", even_rows)?;
                map.serialize_entry("odd_rows", odd_rows)?;
                map.serialize_entry("weights", &digits(weights))?;
                map.serialize_entry("rank", rank)?;
                if !sets_by_rank.is_empty() {
                    map.serialize_entry("sets_by_rank", &sets_by_rank[..])?;
                }
            }
        }
        map.end()
    }
}
