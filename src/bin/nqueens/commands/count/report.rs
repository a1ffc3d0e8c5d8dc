//! Writing out a count, or its projection.

use std::io;

use nqueens::{Confirmation, Count, Projection, Published};
use serde_json::json;

use crate::exit::Exit;
use crate::terminal::{self, Notes, Records, human};

pub fn count(
    count: &Count,
    names_size: bool,
    records: &mut Records,
    notes: Notes,
) -> io::Result<Exit> {
    let Count { size, solutions, method, simd, threads, .. } = *count;
    let seconds = count.elapsed.as_secs_f64();
    let fields = json!({
        "n": size,
        "solutions": solutions.to_string(),
        "method": method.to_string(),
        "simd": simd.to_string(),
        "threads": threads,
        "seconds": seconds,
        "total_seconds": seconds,
        "resumed": false,
        "units": count.units,
        "plan": count.plan,
        "published": match count.matches_published() {
            Some(true) => "match",
            Some(false) => "mismatch",
            None => "none",
        },
    });
    records.write(
        if names_size { format!("{size} {solutions}") } else { solutions.to_string() },
        &fields,
    )?;
    let (time, threads) = (human::seconds(seconds), human::plural(threads, "thread"));
    let line = format!(
        "n = {size}: {time}, {method}, {simd}, {threads}; {}",
        verdict(solutions, count.published)
    );
    if count.matches_published() == Some(false) {
        terminal::warn(line);
        return Ok(Exit::No);
    }
    notes.tell(line);
    Ok(Exit::Done)
}

fn verdict(solutions: u128, published: Option<Published>) -> String {
    let Some(published) = published else { return "no published value to compare with".to_owned() };
    let source = match published.confirmation {
        Confirmation::Oeis => "OEIS A000170",
        Confirmation::TwoProjects => "two projects agree on it",
        _ => "from one project, not yet confirmed",
    };
    if solutions == published.solutions {
        format!("matches the published value ({source})")
    } else {
        format!("MISMATCH with the published value {} ({source})", published.solutions)
    }
}

pub fn projection(size: usize, projection: &Projection, records: &mut Records) -> io::Result<Exit> {
    let Projection { method, simd, threads, units, samples, .. } = *projection;
    let fields = json!({
        "n": size,
        "method": method.to_string(),
        "simd": simd.to_string(),
        "threads": threads,
        "units": units,
        "plan": projection.plan,
        "projected_seconds": projection.seconds,
        "projected_memory_bytes": projection.memory_bytes,
        "margin": projection.margin,
        "samples": samples,
        "thin": projection.thin,
    });
    let time = projection.seconds.map_or_else(
        || "unknown".to_owned(),
        |seconds| format!("{} ± {:.0}%", human::seconds(seconds), 100.0 * projection.margin),
    );
    let text = format!(
        "n = {size}: projected time {time} on {}, memory up to {} ({}, plan {}, {simd})",
        human::plural(threads, "thread"),
        human::bytes(projection.memory_bytes),
        human::plural(units, "unit"),
        projection.plan,
    );
    records.write(text, &fields)?;
    if projection.thin {
        let samples = human::plural(samples, "piece");
        terminal::warn(format_args!(
            "the sample of {samples} is too thin to give more than the order of magnitude"
        ));
    }
    Ok(Exit::Done)
}
