//! What the records say of one run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::Shard;
use super::format::{Record, RunId, field};
use crate::error::printable;
use crate::machine::{self, random_seed};

/// How often a run says that it is alive. One unit can take an hour.
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(60);
/// A run that is silent for longer has stalled. It allows for clocks that differ a little.
pub(crate) const LONGEST_SILENCE: Duration = HEARTBEAT.saturating_mul(5);
/// What the plain search gives as its vector level.
pub(crate) const PLAIN: &str = "plain";
/// And what a device does.
pub(crate) const OPENCL: &str = "opencl";
/// The number of the rule of trust that runs are made under. Before it, they named none.
const RULE: u32 = 3;
/// From this rule on, a device's units give no total until the CPU has recounted its share of them.
const RULE_OF_RECOUNTS: u32 = 3;
/// A shard of an audit draws one of these seeds for itself, so that shards need not agree on one.
const SEEDS_OF_SHARDS: Range<u64> = 1 << 52..(1 << 52) + (1 << 48);
/// Keeps a line short, whatever a host or a job is called.
const LONGEST_WORD: usize = 80;
/// In free text these, and all that is not ASCII, are written as in a URL.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'=');

/// What a run says of itself. All of it is missing if that line was damaged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunInfo {
    pub(crate) version: Option<String>,
    pub(crate) rule: Option<u32>,
    pub(crate) search: Option<String>,
    pub(crate) threads: Option<u32>,
    pub(crate) shard: Option<Shard>,
    /// The shard's units that it left to other files.
    pub(crate) skipped: Option<u64>,
    pub(crate) role: Role,
    /// The first of the runs that one process made side by side, unless this is that one.
    pub(crate) beside: Option<RunId>,
    pub(crate) device: Option<String>,
    pub(crate) device_number: Option<usize>,
    pub(crate) device_kind: Option<String>,
    pub(crate) driver: Option<String>,
    pub(crate) address: Option<String>,
    pub(crate) label: Option<String>,
    pub(crate) host: Option<String>,
    pub(crate) job: Option<String>,
    /// Unix time.
    pub(crate) started: Option<u64>,
    pub(crate) cpu: Option<String>,
}

/// What a run was made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Count,
    /// It counts some units of devices again.
    Check,
    /// It recounts saved units. A plain run that settles a count's dispute has no details.
    Audit(Option<AuditInfo>),
}

/// What the runs of one audit have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AuditKey {
    pub(crate) seed: u64,
    pub(crate) sample: u64,
    pub(crate) parts: u32,
    /// Whether fast kernels recount its sample, and the plain search only what differs.
    pub(crate) is_fast: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AuditInfo {
    pub(crate) key: AuditKey,
    pub(crate) seed_source: Option<SeedSource>,
    pub(crate) part: Shard,
    /// The units of that part, and those of them that were drawn and that no other audit had recounted.
    pub(crate) planned: u64,
    pub(crate) fresh: u64,
    /// A checksum of the subtotals that it drew from.
    pub(crate) basis: u32,
    /// How many those were.
    pub(crate) drawn_from: Option<u64>,
}

/// Where an audit's seed came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SeedSource {
    /// Whoever ran the audit gave it.
    Chosen,
    /// It was drawn at random.
    Drawn,
}

impl fmt::Display for SeedSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Chosen { "chosen" } else { "drawn" })
    }
}

pub(crate) fn unix_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

fn value<T: FromStr>(text: &str, key: &str) -> Option<T> {
    field(text, key)?.parse().ok()
}

fn free_text(text: &str, key: &str) -> Option<String> {
    Some(printable(&percent_decode_str(field(text, key)?).decode_utf8_lossy()))
}

impl RunInfo {
    /// A run that starts here and now, by this `search`.
    pub(crate) fn starting(search: &str, threads: usize) -> Self {
        Self {
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            rule: Some(RULE),
            search: Some(search.to_owned()),
            threads: threads.try_into().ok(),
            shard: Some(Shard::WHOLE),
            host: machine::host(),
            job: machine::job(),
            started: Some(unix_time()),
            cpu: Some(machine::cpu_name()),
            ..Self::default()
        }
    }

    /// As its line would read, where long names are cut.
    pub(crate) fn as_written(&self) -> Self {
        Self::parse(&self.to_string())
    }

    pub(super) fn parse(line: &str) -> Self {
        let (text, cpu) =
            line.split_once(" cpu=").map_or((line, None), |(text, cpu)| (text, Some(cpu)));
        let role = match AuditInfo::parse(text) {
            audit if audit.is_some() || field(text, "simd") == Some(PLAIN) => Role::Audit(audit),
            _ if field(text, "role") == Some("check") => Role::Check,
            _ => Role::Count,
        };
        Self {
            version: value(text, "version"),
            rule: value(text, "rule"),
            search: value(text, "simd"),
            threads: value(text, "threads"),
            shard: value(text, "shard"),
            skipped: value(text, "skipped"),
            role,
            beside: field(text, "beside").and_then(RunId::parse),
            device: free_text(text, "device"),
            device_number: value(text, "device_number"),
            device_kind: value(text, "device_kind"),
            driver: free_text(text, "driver"),
            address: value(text, "address"),
            label: free_text(text, "label"),
            host: value(text, "host"),
            job: value(text, "job"),
            started: value(text, "started"),
            cpu: cpu.map(str::to_owned),
        }
    }

    /// Runs are listed by their starts, and a process's devices before their checks.
    pub(crate) fn order(&self) -> impl Ord + use<> {
        (self.started, self.is_check(), self.device_number)
    }

    /// Whether it is known to have counted on the CPU.
    pub(crate) fn is_on_cpu(&self) -> bool {
        self.search.as_deref().is_some_and(|search| search != OPENCL)
    }

    /// Whether it is of a count on devices that gives no total without the CPU's recounts.
    pub(crate) fn owes_recounts(&self) -> bool {
        (self.is_on_device() || self.is_check()) && self.rule >= Some(RULE_OF_RECOUNTS)
    }

    pub(crate) fn is_on_device(&self) -> bool {
        self.search.as_deref() == Some(OPENCL)
    }

    /// Its device's address, with the host if that is a PCI address. A UUID needs none.
    pub(super) fn card(&self) -> Option<(Option<&str>, &str)> {
        let address = self.address.as_deref()?;
        Some((self.host.as_deref().filter(|_| address.contains(':')), address))
    }

    /// Whether both ran on one device, as far as their words can tell.
    pub(crate) fn shares_device(&self, other: &Self) -> bool {
        self.is_on_device()
            && other.is_on_device()
            && match self.card().zip(other.card()) {
                Some((one, other)) => one == other,
                None => {
                    (&self.host, &self.device, self.device_number)
                        == (&other.host, &other.device, other.device_number)
                }
            }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.search.as_deref() == Some(PLAIN)
    }

    /// Whether it recounted an audit's sample, rather than settle a difference.
    pub(crate) fn is_recount(&self) -> bool {
        self.is_plain() != self.audit().is_some_and(|audit| audit.key.is_fast)
    }

    pub(crate) fn is_count(&self) -> bool {
        self.role == Role::Count
    }

    pub(crate) fn is_check(&self) -> bool {
        self.role == Role::Check
    }

    pub(crate) fn is_audit(&self) -> bool {
        matches!(self.role, Role::Audit(_))
    }

    pub(crate) fn audit(&self) -> Option<AuditInfo> {
        if let Role::Audit(audit) = self.role { audit } else { None }
    }
}

impl AuditKey {
    /// A random seed for an audit of this many `parts`.
    pub(crate) fn draw_seed(parts: u32) -> u64 {
        random_seed() + if parts > 1 { SEEDS_OF_SHARDS.start } else { 0 }
    }

    /// Whether the seed is that of one shard alone, which draws from its own part of the units.
    pub(crate) fn is_of_one_shard(self) -> bool {
        self.parts > 1 && SEEDS_OF_SHARDS.contains(&self.seed)
    }
}

impl AuditInfo {
    fn parse(text: &str) -> Option<Self> {
        let part: Shard = value(text, "part")?;
        let mut sources = [SeedSource::Chosen, SeedSource::Drawn].into_iter();
        Some(Self {
            key: AuditKey {
                seed: value(text, "seed")?,
                sample: value(text, "sample")?,
                parts: part.count(),
                is_fast: field(text, "recount") == Some("fast"),
            },
            seed_source: sources
                .find(|source| field(text, "seed_was") == Some(&source.to_string())),
            part,
            planned: value(text, "planned")?,
            fresh: value(text, "fresh")?,
            basis: value(text, "basis")?,
            drawn_from: value(text, "drawn_from"),
        })
    }
}

fn word(text: &str) -> String {
    text.chars().filter(char::is_ascii_graphic).take(LONGEST_WORD).collect()
}

/// Writes `key=value` and a space, if there is a value.
fn put(out: &mut fmt::Formatter<'_>, key: &str, value: Option<impl ToString>) -> fmt::Result {
    let word = word(&value.map(|value| value.to_string()).unwrap_or_default());
    if word.is_empty() { Ok(()) } else { write!(out, "{key}={word} ") }
}

/// The same for text that may have any character.
fn put_text(out: &mut fmt::Formatter<'_>, key: &str, text: Option<&str>) -> fmt::Result {
    let text: String = text.unwrap_or_default().chars().take(LONGEST_WORD).collect();
    if text.is_empty() {
        Ok(())
    } else {
        write!(out, "{key}={} ", utf8_percent_encode(&text, ESCAPED))
    }
}

impl fmt::Display for RunInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        put(out, "version", self.version.as_ref())?;
        put(out, "simd", self.search.as_ref())?;
        put(out, "threads", self.threads)?;
        put(out, "shard", self.shard)?;
        put(out, "skipped", self.skipped)?;
        if let Some(AuditInfo {
            key: AuditKey { seed, sample, is_fast, .. },
            seed_source,
            part,
            planned,
            fresh,
            basis,
            drawn_from,
        }) = self.audit()
        {
            write!(
                out,
                "seed={seed} sample={sample} part={part} planned={planned} fresh={fresh} basis={basis} "
            )?;
            put(out, "seed_was", seed_source)?;
            put(out, "drawn_from", drawn_from)?;
            put(out, "recount", is_fast.then_some("fast"))?;
        }
        put(out, "rule", self.rule)?;
        put(out, "beside", self.beside)?;
        put(out, "role", self.is_check().then_some("check"))?;
        put_text(out, "device", self.device.as_deref())?;
        put(out, "device_number", self.device_number)?;
        put(out, "device_kind", self.device_kind.as_ref())?;
        put_text(out, "driver", self.driver.as_deref())?;
        put(out, "address", self.address.as_ref())?;
        put_text(out, "label", self.label.as_deref())?;
        put(out, "host", self.host.as_ref())?;
        put(out, "job", self.job.as_ref())?;
        put(out, "started", self.started)?;
        write!(out, "cpu={}", self.cpu.as_deref().unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunRecord {
    /// Its own words, which may have keys from a later release.
    pub(super) details: Option<String>,
    pub(crate) info: RunInfo,
    pub(crate) elapsed: Duration,
    /// The Unix time of its start, moved on by any time that it was suspended.
    pub(super) epoch: u64,
    pub(crate) has_ended: bool,
    pub(crate) is_dropped: bool,
    /// Whether it has a `fault` record.
    pub(crate) is_faulty: bool,
}

impl RunRecord {
    /// The Unix time of its last record.
    pub(crate) fn last_seen(&self) -> Option<u64> {
        (self.epoch > 0).then(|| self.epoch.saturating_add(self.elapsed.as_secs()))
    }

    /// Whether its own records are here without its `run` line. One that only a void names has no time.
    pub(crate) fn has_lost_its_line(&self) -> bool {
        self.details.is_none() && (self.has_ended || self.is_faulty || !self.elapsed.is_zero())
    }

    pub(crate) fn records(&self, run: RunId) -> impl Iterator<Item = Record> + use<> {
        let was_suspended = self.info.started.is_some_and(|started| started < self.epoch);
        let seen = Record::Seen(run, self.elapsed, self.last_seen().unwrap_or(0));
        let records = [
            self.details.clone().map(|details| Record::Run { run, details }),
            (was_suspended || !self.has_ended).then_some(seen),
            self.has_ended.then_some(Record::Stop(run, self.elapsed)),
            self.is_dropped.then_some(Record::Drop(run)),
            self.is_faulty.then_some(Record::Fault(run)),
        ];
        records.into_iter().flatten()
    }
}
