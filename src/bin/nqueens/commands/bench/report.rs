//! Writing out a benchmark, and what to beware of in it.

use std::io;

use nqueens::{Scaling, Timing};

use crate::scores::{Plot, Row, SHORTEST_SECONDS};
use crate::terminal::{self, Format, Output, human};

/// Below this, efficiency is said to have fallen off.
const GOOD_EFFICIENCY: f64 = 0.9;
/// A wider spread than this makes runs noisy.
const NOISY_SPREAD: f64 = 0.1;
/// With fewer units than this for each thread, some threads idle at the end.
const UNITS_PER_THREAD: u64 = 16;

fn is_basket(scaling: &Scaling) -> bool {
    scaling.workload.contains("basket")
}

/// What was counted, and with what.
fn title(scaling: &Scaling) -> String {
    let Scaling { workload, size, method, simd, .. } = scaling;
    let (pinned, version) =
        (if scaling.pinned { ", pinned" } else { "" }, env!("CARGO_PKG_VERSION"));
    let what = if is_basket(scaling) {
        format!("workload {workload}")
    } else {
        format!("n = {size}, {method}")
    };
    format!("{what}, {simd}{pinned}, nqueens {version}")
}

fn machine(rows: &[Row]) -> String {
    rows.first().map(Row::machine).unwrap_or_default()
}

pub fn table(scaling: &Scaling, rows: &[Row]) -> String {
    let mut text = format!(
        "{}\n{}\n\nthreads  runs  wall time  spread   CPU time  speed-up  efficiency    score  serial",
        title(scaling),
        machine(rows)
    );
    let first_shared =
        rows.iter().position(|row| row.smt_after.is_some_and(|cores| row.threads > cores));
    for (number, row) in rows.iter().enumerate() {
        let Row { threads, runs, speedup, .. } = row;
        text += &format!(
            "\n{threads:>7}  {runs:>4}  {:>9}  {:>5.1}%  {:>9}  {speedup:>8.2}  {:>9.1}%  {:>7}  {:>6}{}",
            human::seconds(row.median_seconds),
            100.0 * row.spread,
            human::seconds(row.cpu_seconds),
            100.0 * row.efficiency,
            human::score(row.score()),
            row.serial_fraction.map_or("-".to_owned(), |share| format!("{:.2}%", 100.0 * share)),
            if first_shared == Some(number) { "  SMT begins" } else { "" },
        );
    }
    if is_basket(scaling) {
        let ends = rows.first().into_iter().chain(rows.iter().skip(1).next_back());
        let scores = ends.map(|row| {
            format!("{} on {}", human::score(row.score()), human::plural(row.threads, "thread"))
        });
        text += &format!("\n\nscore: {}", Vec::from_iter(scores).join(", "));
    }
    text
}

pub fn write(scaling: &Scaling, rows: &[Row], format: Format) -> io::Result<()> {
    let mut output = Output::new(format);
    output.heading(&table(scaling, rows))?;
    rows.iter().try_for_each(|row| output.write("", row))
}

/// The serial fraction, where each thread has a core, and where efficiency falls off.
pub fn findings(scaling: &Scaling) -> Vec<String> {
    let (timings, good) = (&scaling.timings, 100.0 * GOOD_EFFICIENCY);
    let on_own_cores = timings.iter().rfind(|timing| timing.threads <= scaling.cpu.usable_cores);
    let serial = on_own_cores.and_then(|&Timing { threads, serial_fraction, .. }| {
        Some(format!(
            "the serial fraction is {:.2}%, by Amdahl's law at {threads} threads",
            100.0 * serial_fraction?
        ))
    });
    let falling =
        match (timings.iter().find(|timing| timing.efficiency < GOOD_EFFICIENCY), &timings[..]) {
            (Some(first), _) => {
                Some(format!("efficiency falls below {good}% at {} threads", first.threads))
            }
            (None, [_, .., last]) => {
                Some(format!("efficiency stays above {good}% up to {} threads", last.threads))
            }
            (None, _) => None,
        };
    serial.into_iter().chain(falling).collect()
}

pub fn plot(scaling: &Scaling, rows: &[Row]) -> Plot {
    Plot {
        title: title(scaling),
        subtitle: machine(rows),
        points: rows.iter().map(|row| (row.threads, row.speedup)).collect(),
        smt_after: rows.first().and_then(|row| row.smt_after),
    }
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
            !is_basket(scaling) && (has_few_units || most.median.as_secs_f64() < SHORTEST_SECONDS),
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
