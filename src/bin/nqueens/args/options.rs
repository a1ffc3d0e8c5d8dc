//! Options that several commands share.

use std::time::Duration;

use anyhow::anyhow;
use clap::{Args, ValueEnum};
use nqueens::{Counter, Cpu, MAX_THREADS, Method, SimdLevel};

use crate::terminal;

#[derive(Args)]
pub struct Threads {
    /// Threads [default: RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK, else all usable CPUs]
    #[arg(short = 'j', long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    threads: Option<usize>,
}

pub fn thread_count(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("the number of threads must be from 1 to {MAX_THREADS}"))
}

impl Threads {
    pub fn get(&self) -> anyhow::Result<usize> {
        if let Some(threads) = self.threads {
            return Ok(threads);
        }
        for name in ["RAYON_NUM_THREADS", "SLURM_CPUS_PER_TASK"] {
            let value = std::env::var(name).unwrap_or_default();
            // To rayon, 0 means the default.
            if !["", "0"].contains(&value.trim()) {
                return thread_count(&value)
                    .map_err(|why| anyhow!("{name} is '{value}', but {why}"));
            }
        }
        Ok(Cpu::detect().usable)
    }

    /// Only a number that was given with `-j` must fit in memory whole.
    pub fn apply<'a>(&self, counter: Counter<'a>) -> anyhow::Result<Counter<'a>> {
        Ok(match self.threads {
            Some(threads) => counter.threads(threads),
            None => counter.max_threads(self.get()?),
        })
    }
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
pub struct Engine {
    /// How to count; auto is the fastest for the board
    #[arg(long, value_name = "METHOD", default_value = "auto")]
    method: MethodArg,
    /// Vector instructions; auto is the best that this CPU has
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    simd: SimdArg,
}

impl Engine {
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
    if text.trim_end().strip_suffix('M').is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
        || text.contains("M ")
    {
        terminal::warn(format_args!("M in '{text}' means months; minutes are m"));
    }
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "give a time above zero, such as 90s, 45m or 12h".to_owned())
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let size = text.parse().ok().map(|size: bytesize::ByteSize| size.as_u64());
    size.filter(|&bytes| bytes > 0).ok_or_else(|| "give a size such as 500M, 8G or 8GiB".to_owned())
}
