//! Options that several commands share.

use std::time::Duration;

use clap::{Args, ValueEnum};
use nqueens::{Counter, MAX_THREADS, Method, SimdLevel};

use crate::terminal::human;

#[derive(Args)]
pub struct Threads {
    /// Threads [default: RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK, else all usable CPUs]
    #[arg(short = 'j', long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    pub threads: Option<usize>,
}

pub fn thread_count(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("the number of threads must be from 1 to {MAX_THREADS}"))
}

impl Threads {
    pub fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        self.threads.into_iter().fold(counter, Counter::threads)
    }
}

#[derive(Args)]
pub struct Label {
    /// Say in the results who or what ran it, in up to 80 characters
    #[arg(long, value_name = "TEXT", value_parser = label)]
    pub label: Option<String>,
}

fn label(text: &str) -> Result<String, String> {
    const LONGEST: usize = 80;
    let is_fit = (1..=LONGEST).contains(&text.trim().chars().count()) && human::line(text) == text;
    is_fit
        .then(|| text.trim().to_owned())
        .ok_or_else(|| format!("a label is one line of 1 to {LONGEST} characters"))
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodArg {
    Auto,
    Rows,
    Checkerboard,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdArg {
    Auto,
    Scalar,
    Avx2,
    Avx512bw,
    Avx512,
    Neon,
}

#[derive(Args)]
pub struct KernelArgs {
    /// How to count; auto is the fastest for the board
    #[arg(long, value_name = "METHOD", default_value = "auto")]
    method: MethodArg,
    /// Vector instructions; auto is the best that this CPU has
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    simd: SimdArg,
}

impl KernelArgs {
    pub fn method(&self) -> Method {
        match self.method {
            MethodArg::Auto => Method::Auto,
            MethodArg::Rows => Method::Rows,
            MethodArg::Checkerboard => Method::Checkerboard,
        }
    }

    /// A note for a CPU that would run `avx512` but for features that the count does not use.
    pub fn lost_speed(&self) -> Option<String> {
        let missing = SimdLevel::Avx512.missing_features();
        let is_hidden = !missing.is_empty() && !missing.iter().any(|name| name.starts_with("avx"));
        (matches!(self.simd, SimdArg::Auto) && is_hidden).then(|| {
            format!(
                "this system hides {} of its CPU, so the count runs {}, not the faster avx512; docs/commands.md says how to get that",
                missing.join(", "),
                SimdLevel::best()
            )
        })
    }

    pub fn simd(&self) -> SimdLevel {
        match self.simd {
            SimdArg::Auto => SimdLevel::best(),
            SimdArg::Scalar => SimdLevel::Scalar,
            SimdArg::Avx2 => SimdLevel::Avx2,
            SimdArg::Avx512 => SimdLevel::Avx512,
            SimdArg::Avx512bw => SimdLevel::Avx512Bw,
            SimdArg::Neon => SimdLevel::Neon,
        }
    }
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    if text.split(|it: char| !it.is_alphabetic()).any(|unit| unit == "M") {
        return Err("M could mean minutes or months; write m for minutes".to_owned());
    }
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration =
        seconds.or_else(|| slurm_time(text)).or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "give a time above zero, such as 90s, 45m, 12h or 2-12:00:00".to_owned())
}

/// `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
fn slurm_time(text: &str) -> Option<Duration> {
    const DAY_TO_SECOND: [u64; 4] = [86_400, 3600, 60, 1];
    let (days, clock) = text
        .trim()
        .split_once('-')
        .map_or((None, text.trim()), |(days, clock)| (Some(days), clock));
    let fields = Vec::from_iter(days.into_iter().chain(clock.split(':')));
    let units = match (days, fields.len()) {
        (Some(_), 2..=4) => &DAY_TO_SECOND[..],
        (None, len @ 2..=3) => &DAY_TO_SECOND[4 - len..],
        _ => return None,
    };
    let seconds = fields
        .iter()
        .zip(units)
        .map(|(field, unit)| Some(u64::from(field.parse::<u32>().ok()?) * unit));
    seconds.sum::<Option<u64>>().map(Duration::from_secs)
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let size = text.parse().ok().map(|size: bytesize::ByteSize| size.as_u64());
    size.filter(|&bytes| bytes > 0).ok_or_else(|| "give a size such as 500M, 8G or 8GiB".to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_is_read_as_slurm_reads_it_but_a_bare_number_is_seconds() {
        let seconds = |text: &str| super::duration(text).ok().map(|time| time.as_secs());
        let times = ["90", "30:00", "24:00:00", "2-12", "2-12:30", "2-12:00:05"].map(seconds);
        assert_eq!(times, [90, 1800, 86_400, 216_000, 217_800, 216_005].map(Some));
        assert_eq!(["1:2:3:4", "0:00", "-1:00", "1-", "1:x", "1-2-3"].map(seconds), [None; 6]);
    }
}
