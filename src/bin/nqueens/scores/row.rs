//! One thread count of a benchmark, or one device.

use std::time::SystemTime;

use crate::terminal::human;
use nqueens::{Scaling, Timing};
use serde::{Deserialize, Serialize};

/// A shorter run mostly measures waking threads and touching fresh memory.
pub const SHORTEST_SECONDS: f64 = 0.1;

/// Results that version 0.1.0 saved end at `version`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub n: usize,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub spread: f64,
    pub cpu_seconds: f64,
    pub speedup: f64,
    pub efficiency: f64,
    pub method: String,
    pub simd: String,
    #[serde(skip_deserializing)]
    pub pinned: bool,
    pub cpu: String,
    pub physical_cores: usize,
    pub logical_cores: usize,
    pub version: String,
    pub score: Option<f64>,
    pub workload: Option<String>,
    pub run_seconds: Option<f64>,
    pub date: Option<String>,
    pub os: Option<String>,
    pub baseline: Option<usize>,
    pub serial_fraction: Option<f64>,
    /// The most threads that had a core each, if more could share cores.
    pub smt_after: Option<usize>,
    /// Those that the process was allowed.
    pub usable_cpus: Option<usize>,
    pub label: Option<String>,
    /// A device's row has 0 threads. Only it has this and the rest.
    pub device: Option<String>,
    pub address: Option<String>,
    pub driver: Option<String>,
    pub tuning: Option<String>,
    pub grow_share: Option<f64>,
    pub join_share: Option<f64>,
    pub clear_share: Option<f64>,
    pub multiply_share: Option<f64>,
    pub projected_28_seconds: Option<f64>,
}

impl Row {
    /// The columns that have fractions.
    pub const FIGURES: [&str; 13] = [
        "median_seconds",
        "spread",
        "cpu_seconds",
        "speedup",
        "efficiency",
        "score",
        "run_seconds",
        "serial_fraction",
        "grow_share",
        "join_share",
        "clear_share",
        "multiply_share",
        "projected_28_seconds",
    ];

    pub fn all(scaling: &Scaling, label: Option<&str>) -> Vec<Self> {
        let (cpu, date) = (&scaling.cpu, humantime::format_rfc3339_seconds(SystemTime::now()));
        let os = sysinfo::System::long_os_version().unwrap_or(std::env::consts::OS.to_owned());
        let score = scaling.device.as_ref();
        let share = |kernel: &str| {
            let shares = &score.filter(|it| !it.kernel_shares.is_empty())?.kernel_shares;
            Some(
                shares.iter().filter(|it| it.0.starts_with(kernel)).fold(0.0, |sum, it| sum + it.1),
            )
        };
        let row = |timing: &Timing| Self {
            n: scaling.size,
            threads: timing.threads,
            runs: timing.runs,
            median_seconds: timing.median.as_secs_f64(),
            spread: timing.spread,
            cpu_seconds: timing.cpu_time.as_secs_f64(),
            speedup: timing.speedup,
            efficiency: timing.efficiency,
            method: scaling.method.to_string(),
            simd: scaling.simd.to_string(),
            pinned: scaling.pinned,
            cpu: cpu.name.clone(),
            physical_cores: cpu.physical_cores,
            logical_cores: cpu.logical_cores,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            score: Some(timing.score),
            workload: Some(scaling.workload.clone()),
            run_seconds: Some(timing.run_time.as_secs_f64()),
            date: Some(date.to_string()),
            os: Some(os.clone()),
            baseline: scaling.timings.first().map(|first| first.threads),
            serial_fraction: timing.serial_fraction,
            smt_after: Some(cpu.usable_cores).filter(|&cores| cores < cpu.usable),
            usable_cpus: Some(cpu.usable),
            label: label.map(str::to_owned),
            device: score.map(|it| it.device.name.clone()),
            address: score.and_then(|it| it.device.address.clone()),
            driver: score.map(|it| it.device.driver.clone()),
            tuning: score.map(|it| it.tuning.clone()),
            grow_share: share("grow"),
            join_share: share("join"),
            clear_share: share("clear"),
            multiply_share: share("multiply"),
            projected_28_seconds: score.and_then(|it| it.projected_28_seconds),
        };
        scaling.timings.iter().map(row).collect()
    }

    pub fn score(&self) -> f64 {
        self.score.unwrap_or(1000.0 / self.median_seconds)
    }

    pub fn workload(&self) -> String {
        self.workload.clone().unwrap_or_else(|| format!("board-{}-{}", self.n, self.method))
    }

    /// The CPU or the device, with any label.
    pub fn subject(&self) -> String {
        let label = self.label.iter().map(|label| format!("{}: ", human::line(label)));
        label.chain([self.device.as_ref().unwrap_or(&self.cpu).clone()]).collect()
    }

    /// The vector level, or a device's way to count.
    pub fn level(&self) -> &str {
        if self.device.is_some() { "opencl" } else { &self.simd }
    }

    pub fn machine(&self) -> String {
        if self.device.is_some() {
            let details = [&self.address, &self.driver].into_iter().flatten();
            return details.fold(self.subject(), |text, detail| format!("{text}, {detail}"));
        }
        let usable = self.usable_cpus.filter(|&usable| usable < self.logical_cores);
        format!(
            "{}, {} physical and {} logical cores{}",
            self.subject(),
            self.physical_cores,
            self.logical_cores,
            usable.map(|usable| format!(", {usable} usable")).unwrap_or_default()
        )
    }

    /// Whether it kept every CPU of its machine at work, or had no use for them.
    pub fn uses_all_cpus(&self) -> bool {
        self.device.is_some() || self.busy_cpus() >= self.logical_cores
    }

    pub fn busy_cpus(&self) -> usize {
        self.threads.min(self.usable_cpus.unwrap_or(self.logical_cores)).max(1)
    }

    /// The least share of their time for which any row's threads had a CPU. A small board leaves
    /// many threads idle by itself, so there only the fewest threads tell.
    pub fn cpu_share(rows: &[Self]) -> f64 {
        let telling = rows.iter().enumerate().filter(|(number, row)| {
            let is_long = row.run_seconds.unwrap_or(row.median_seconds) >= SHORTEST_SECONDS;
            is_long
                && row.device.is_none()
                && (*number == 0 || row.workload().contains("basket") || row.median_seconds >= 1.0)
        });
        telling
            .map(|(_, row)| row.cpu_seconds / row.median_seconds / row.busy_cpus() as f64)
            .fold(1.0, f64::min)
    }
}
