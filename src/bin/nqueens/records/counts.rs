//! Counts, shards, projections and estimates.

use std::borrow::Cow;
use std::path::Path;

use nqueens::{
    Device, Estimate, Method, PartialCount, Projection, Run, Sampling, Shard, SimdLevel, Symmetric,
};
use serde::Serialize;

use super::{MergeDetails, Text};

/// How a count was made. A merge has no level or threads.
#[derive(Serialize)]
pub struct Making<'a> {
    pub method: Text<Method>,
    pub simd: Option<Text<SimdLevel>>,
    pub threads: Option<usize>,
    pub seconds: f64,
    pub total_seconds: f64,
    pub resumed: bool,
    pub units: u64,
    pub plan: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units_confirmed: Option<u64>,
}

impl<'a> Making<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self {
            method: Text(run.method),
            simd: Some(Text(run.simd)),
            threads: Some(run.threads),
            seconds: run.elapsed.as_secs_f64(),
            total_seconds: run.total_elapsed.as_secs_f64(),
            resumed: run.resumed,
            units: run.units,
            plan: &run.plan,
            units_confirmed: None,
        }
    }
}

#[derive(Serialize)]
pub struct TotalRecord<'a> {
    pub n: usize,
    pub solutions: Text<u128>,
    #[serde(flatten)]
    pub making: Making<'a>,
    pub published: &'static str,
    #[serde(flatten)]
    pub turns: Option<Turns>,
    #[serde(flatten)]
    pub merge: Option<MergeDetails>,
    pub devices: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units_checked: Option<u64>,
}

#[derive(Serialize)]
pub struct Turns {
    unique: Option<Text<u128>>,
    half_turn: Text<u128>,
    quarter_turn: Text<u128>,
}

impl Turns {
    pub fn new(symmetric: Symmetric, solutions: u128) -> Self {
        Self {
            unique: symmetric.unique(solutions).map(Text),
            half_turn: Text(symmetric.half_turn),
            quarter_turn: Text(symmetric.quarter_turn),
        }
    }
}

#[derive(Serialize)]
pub struct ShardRecord<'a> {
    n: usize,
    shard: Text<Shard>,
    partial_sum: Text<u128>,
    #[serde(flatten)]
    making: Making<'a>,
    checkpoint: Option<Cow<'a, str>>,
    units_skipped: u64,
    devices: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    units_checked: Option<u64>,
}

impl<'a> ShardRecord<'a> {
    pub fn new(count: &'a PartialCount, units_checked: Option<u64>) -> Self {
        Self {
            n: count.run.size,
            shard: Text(count.shard),
            partial_sum: Text(count.partial_sum),
            making: Making::new(&count.run),
            checkpoint: count.run.checkpoint.as_deref().map(Path::to_string_lossy),
            units_skipped: count.run.units_skipped,
            devices: &count.run.devices,
            units_checked,
        }
    }
}

#[derive(Serialize)]
pub struct ProjectionRecord<'a> {
    n: usize,
    method: Text<Method>,
    simd: Text<SimdLevel>,
    threads: usize,
    units: u64,
    plan: &'a str,
    projected_seconds: Option<f64>,
    projected_memory_bytes: u64,
    margin: f64,
    samples: u64,
    thin: bool,
    low_seconds: Option<f64>,
    high_seconds: Option<f64>,
    unit_seconds: Option<f64>,
    core_hours: Option<f64>,
    devices: &'a [String],
    device_hours: Option<f64>,
    device_memory_bytes: Option<u64>,
    audit_seconds: Option<f64>,
    fast_audit_seconds: Option<f64>,
}

impl<'a> ProjectionRecord<'a> {
    pub fn new(n: usize, projection: &'a Projection) -> Self {
        Self {
            n,
            method: Text(projection.method),
            simd: Text(projection.simd),
            threads: projection.threads,
            units: projection.units,
            plan: &projection.plan,
            projected_seconds: projection.seconds,
            projected_memory_bytes: projection.memory_bytes,
            margin: projection.margin,
            samples: projection.samples,
            thin: projection.thin,
            low_seconds: projection.interval_seconds.map(|(low, _)| low),
            high_seconds: projection.interval_seconds.map(|(_, high)| high),
            unit_seconds: projection.unit_seconds,
            core_hours: projection.core_hours,
            devices: &projection.devices,
            device_hours: projection.device_hours,
            device_memory_bytes: projection.device_memory_bytes,
            audit_seconds: projection.audit_seconds,
            fast_audit_seconds: projection.fast_audit_seconds,
        }
    }
}

#[derive(Serialize)]
pub struct EstimateRecord {
    n: usize,
    log10: Option<f64>,
    log10_low: Option<f64>,
    log10_high: Option<f64>,
    samples: u64,
    hits: u64,
    effective_samples: f64,
    reliable: bool,
    seed: u64,
    method: Text<Sampling>,
    threads: usize,
    seconds: f64,
}

impl EstimateRecord {
    pub fn new(n: usize, estimate: &Estimate, sampling: Sampling, threads: usize) -> Self {
        Self {
            n,
            log10: estimate.log10,
            log10_low: estimate.log10_low,
            log10_high: estimate.log10_high,
            samples: estimate.samples,
            hits: estimate.hits,
            effective_samples: estimate.effective_samples,
            reliable: estimate.reliable,
            seed: estimate.seed,
            method: Text(sampling),
            threads,
            seconds: estimate.elapsed.as_secs_f64(),
        }
    }
}

#[derive(Serialize)]
pub struct DeviceRecord<'a> {
    number: usize,
    name: &'a str,
    kind: &'a str,
    memory_bytes: u64,
    driver: &'a str,
    address: Option<&'a str>,
}

impl<'a> DeviceRecord<'a> {
    pub fn new(device: &'a Device) -> Self {
        let Device { number, ref name, kind, memory_bytes, ref driver, .. } = *device;
        Self { number, name, kind, memory_bytes, driver, address: device.address.as_deref() }
    }
}
