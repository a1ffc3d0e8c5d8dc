//! Audits, reports and units: what a stranger checks a count by.

use std::borrow::Cow;
use std::collections::BTreeSet;

use nqueens::{
    AuditReport, AuditSummary, Correction, Estimate, FileDigest, Independence, Report, SeedSource,
    Unit, Verdict, WeightedColumns,
};
use serde::Serialize;

use super::{RunRecord, Text};

#[derive(Serialize)]
pub struct AuditRecord<'a> {
    n: usize,
    seed: u64,
    sampled: u64,
    recounted: u64,
    units_done: u64,
    corrections: Vec<CorrectionRecord<'a>>,
    bad_share_bound: Option<f64>,
    fresh: u64,
    suspect_runs: &'a [String],
    disputed: &'a [u64],
    #[serde(flatten)]
    independence: Shares,
}

impl<'a> AuditRecord<'a> {
    pub fn new(n: usize, report: &'a AuditReport) -> Self {
        Self {
            n,
            seed: report.seed,
            sampled: report.sampled,
            recounted: report.recounted,
            units_done: report.saved,
            corrections: report.corrections.iter().map(CorrectionRecord::new).collect(),
            bad_share_bound: report.bad_share_bound,
            fresh: report.fresh,
            suspect_runs: &report.suspect_runs,
            disputed: &report.disputed,
            independence: report.independence.into(),
        }
    }
}

#[derive(Serialize)]
struct Shares {
    agreeing: u64,
    other_kernels: u64,
    other_hardware: u64,
    neither: u64,
}

impl From<Independence> for Shares {
    fn from(
        Independence { units, other_kernels, other_hardware, neither, .. }: Independence,
    ) -> Self {
        Self { agreeing: units, other_kernels, other_hardware, neither }
    }
}

#[derive(Serialize)]
struct CorrectionRecord<'a> {
    unit: u64,
    run: &'a str,
    saved: Text<u128>,
    recounted: Text<u128>,
}

impl<'a> CorrectionRecord<'a> {
    fn new(correction: &'a Correction) -> Self {
        Self {
            unit: correction.unit,
            run: &correction.run,
            saved: Text(correction.saved),
            recounted: Text(correction.recounted),
        }
    }
}

#[derive(Serialize)]
pub struct ReportRecord<'a> {
    n: usize,
    solutions: Option<Text<u128>>,
    obstacle: Option<&'a str>,
    published: Option<&'static str>,
    plan: &'a str,
    units: u64,
    units_done: u64,
    units_confirmed: u64,
    units_confirmed_across_hosts: u64,
    suspect_runs: &'a [String],
    core_hours: f64,
    files: Vec<FileRecord<'a>>,
    runs: Vec<RunRecord<'a>>,
    audits: Vec<PastAudit>,
    mod_8: Option<bool>,
    estimate: Option<EstimateCheck>,
    device_hours: f64,
    second_count: Shares,
    device_checks: Shares,
    units_to_audit: &'a [u64],
    units_checked: u64,
    unchecked_runs: &'a [String],
}

impl<'a> ReportRecord<'a> {
    pub fn new(report: &'a Report) -> Self {
        let (status, distance) = (&report.status, report.distance_from_estimate());
        Self {
            n: status.size,
            solutions: report.solutions.map(Text),
            obstacle: report.obstacle.as_deref(),
            published: report.verdict.map(Verdict::name),
            plan: &status.plan,
            units: status.units,
            units_done: status.units_done,
            units_confirmed: status.units_confirmed,
            units_confirmed_across_hosts: status.units_confirmed_across_hosts,
            suspect_runs: &status.suspect_runs,
            core_hours: report.core_hours(),
            files: report.files.iter().map(FileRecord::new).collect(),
            runs: report.runs.iter().map(RunRecord::new).collect(),
            audits: report.audits.iter().map(PastAudit::new).collect(),
            device_hours: report.device_hours(),
            second_count: report.second_count.into(),
            device_checks: report.device_checks.into(),
            units_to_audit: &status.units_to_audit,
            units_checked: status.units_checked,
            unchecked_runs: &status.unchecked_runs,
            mod_8: report.passes_mod_8(),
            estimate: report
                .estimate
                .as_ref()
                .map(|estimate| EstimateCheck::new(estimate, distance)),
        }
    }
}

#[derive(Serialize)]
struct FileRecord<'a> {
    file: Cow<'a, str>,
    bytes: u64,
    sha256: &'a str,
}

impl<'a> FileRecord<'a> {
    fn new(digest: &'a FileDigest) -> Self {
        Self { file: digest.path.to_string_lossy(), bytes: digest.bytes, sha256: &digest.sha256 }
    }
}

#[derive(Serialize)]
struct PastAudit {
    seed: Option<u64>,
    recounted: u64,
    corrections: u64,
    complete: bool,
    bad_share_bound: Option<f64>,
    seed_was: Option<Text<SeedSource>>,
    own_errors: u64,
    fast: bool,
    drawn_from: Option<u64>,
    outdated: bool,
    #[serde(flatten)]
    independence: Shares,
    shard_seeds: Vec<u64>,
}

impl PastAudit {
    fn new(audit: &AuditSummary) -> Self {
        Self {
            seed: audit.seed,
            recounted: audit.recounted,
            corrections: audit.corrections,
            complete: audit.is_complete,
            bad_share_bound: audit.bad_share_bound,
            seed_was: audit.seed_source.map(Text),
            own_errors: audit.own_errors,
            fast: audit.is_fast,
            drawn_from: audit.drawn_from,
            outdated: audit.is_outdated,
            independence: audit.independence.into(),
            shard_seeds: audit.shard_seeds.clone(),
        }
    }
}

#[derive(Serialize)]
struct EstimateCheck {
    log10: Option<f64>,
    log10_low: Option<f64>,
    log10_high: Option<f64>,
    samples: u64,
    seed: u64,
    distance: Option<f64>,
    standard_errors: Option<f64>,
}

impl EstimateCheck {
    fn new(estimate: &Estimate, distance: Option<(f64, f64)>) -> Self {
        Self {
            log10: estimate.log10,
            log10_low: estimate.log10_low,
            log10_high: estimate.log10_high,
            samples: estimate.samples,
            seed: estimate.seed,
            distance: distance.map(|(share, _)| share),
            standard_errors: distance.map(|(_, errors)| errors),
        }
    }
}

#[derive(Serialize)]
pub struct UnitRecord<'a> {
    pub n: usize,
    pub board: &'a str,
    pub plan: &'a str,
    pub units: u64,
    pub unit: u64,
    #[serde(flatten)]
    pub terms: Option<Terms>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Terms {
    Subtree {
        queens: Vec<usize>,
        weight: u32,
    },
    Tile {
        even_rows: Vec<u32>,
        odd_rows: Vec<u32>,
        odd_window: u32,
        even_columns: Vec<Group>,
    },
    Cut {
        even_rows: u32,
        odd_rows: Vec<u32>,
        weights: String,
        rank: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        sets_by_rank: Option<Vec<Vec<u32>>>,
    },
}

#[derive(Serialize)]
pub struct Group {
    sets: Vec<u32>,
    weights: String,
}

/// A digit for each weight halves the gigabytes of a large board.
fn digits(weights: &[u8]) -> String {
    weights.iter().map(|weight| char::from(b'0' + weight)).collect()
}

impl Terms {
    /// The ranks of a class are long, so only its first cut gives them. `ranked` holds the classes
    /// that have had theirs, by their number of even rows.
    pub fn new(unit: Unit, ranked: &mut BTreeSet<u32>) -> Option<Self> {
        let group =
            |WeightedColumns { sets, weights, .. }| Group { sets, weights: digits(&weights) };
        match unit {
            Unit::Subtree { queens, weight, .. } => Some(Self::Subtree { queens, weight }),
            Unit::Tile { even_rows, odd_rows, even_columns, odd_window, .. } => Some(Self::Tile {
                even_rows,
                odd_rows,
                odd_window,
                even_columns: even_columns.into_iter().map(group).collect(),
            }),
            Unit::Cut { even_rows, odd_rows, weights, rank, sets_by_rank, .. } => Some(Self::Cut {
                even_rows,
                odd_rows,
                weights: digits(&weights),
                rank,
                sets_by_rank: ranked.insert(even_rows.count_ones()).then(|| sets_by_rank.to_vec()),
            }),
            _ => None,
        }
    }
}
