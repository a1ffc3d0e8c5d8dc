//! Writing out a benchmark, and what to beware of in it.

use std::io;

use nqueens::{Cpu, Scaling, Timing};
use serde_json::json;

use crate::terminal::{self, Format, Records, human};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A wider spread than this makes runs noisy.
const NOISY_SPREAD: f64 = 0.1;
/// With fewer units than this for each thread, some threads idle at the end.
const UNITS_PER_THREAD: u64 = 16;
/// A shorter run mostly measures waking threads and touching fresh memory.
const SHORTEST_SECONDS: f64 = 0.1;

/// What was counted, and with what.
pub fn title(scaling: &Scaling) -> String {
    let pinned = if scaling.pinned { ", pinned" } else { "" };
    format!("n = {}, {}, {}{pinned}, nqueens {VERSION}", scaling.size, scaling.method, scaling.simd)
}

pub fn machine(cpu: &Cpu) -> String {
    let Cpu { name, physical_cores, logical_cores, usable, .. } = cpu;
    let limit = if usable < logical_cores { format!(", {usable} usable") } else { String::new() };
    format!("{name}, {physical_cores} physical and {logical_cores} logical cores{limit}")
}

pub fn write(scaling: &Scaling, format: Format) -> io::Result<()> {
    let (mut records, cpu) = (Records::new(format), &scaling.cpu);
    let mut heading = format!(
        "{}\n{}\n\nthreads  runs  wall time  spread   CPU time  speed-up  efficiency\n",
        title(scaling),
        machine(cpu)
    );
    for timing in &scaling.timings {
        let Timing { threads, runs, spread, speedup, efficiency, .. } = *timing;
        let (wall, cpu_time) = (timing.median.as_secs_f64(), timing.cpu_time.as_secs_f64());
        let fields = json!({
            "n": scaling.size,
            "threads": threads,
            "runs": runs,
            "median_seconds": wall,
            "spread": spread,
            "cpu_seconds": cpu_time,
            "speedup": speedup,
            "efficiency": efficiency,
            "method": scaling.method.to_string(),
            "simd": scaling.simd.to_string(),
            "pinned": scaling.pinned,
            "cpu": cpu.name,
            "physical_cores": cpu.physical_cores,
            "logical_cores": cpu.logical_cores,
            "version": VERSION,
        });
        let row = format!(
            "{threads:>7}  {runs:>4}  {:>9}  {:>5.1}%  {:>9}  {speedup:>8.2}  {:>9.1}%",
            human::seconds(wall),
            100.0 * spread,
            human::seconds(cpu_time),
            100.0 * efficiency,
        );
        records.write(std::mem::take(&mut heading) + &row, &fields)?;
    }
    Ok(())
}

pub fn warn(scaling: &Scaling, pin: bool) {
    let Some(most) = scaling.timings.last() else { return };
    let (size, threads, usable) = (scaling.size, most.threads, scaling.cpu.usable);
    let spread = scaling.timings.iter().map(|timing| timing.spread).fold(0.0, f64::max);
    // Threads share the subtrees of `rows` piece by piece, so its few units are no limit.
    let has_few_units = scaling.method == nqueens::Method::Checkerboard
        && scaling.units < UNITS_PER_THREAD * threads as u64;
    let warnings = [
        (!scaling.complete, "stopped early; these are the runs that finished".to_owned()),
        (
            threads > usable,
            format!(
                "{threads} threads exceed the {} that this process may use",
                human::plural(usable, "CPU")
            ),
        ),
        (
            has_few_units || most.median.as_secs_f64() < SHORTEST_SECONDS,
            format!(
                "n = {size} is too small to keep {} busy; give a larger N",
                human::plural(threads, "thread")
            ),
        ),
        (
            spread > NOISY_SPREAD,
            format!(
                "the runs were noisy, with a spread of up to {:.0}%; use an idle machine, or more runs",
                100.0 * spread
            ),
        ),
        (pin && !scaling.pinned, "this system did not let the threads be pinned".to_owned()),
    ];
    warnings
        .into_iter()
        .filter(|(applies, _)| *applies)
        .for_each(|(_, warning)| terminal::warn(warning));
}
