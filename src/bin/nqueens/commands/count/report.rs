//! Writing out a count, a shard or a projection.

use std::path::Path;

use nqueens::{Count, PartialCount, Projection, Published, Run, Symmetric, Verdict};
use serde_json::{Map, Value, json};

use crate::exit::Exit;
use crate::terminal::{self, Monitor, Records, human};

pub struct Report<'a> {
    pub records: Records,
    pub monitor: &'a Monitor,
    /// Whether text names n before its count.
    pub names_size: bool,
}

/// A whole count, however it was made.
pub struct Total {
    pub size: usize,
    pub solutions: u128,
    pub published: Option<Published>,
    pub symmetric: Option<Symmetric>,
    /// How it was made, as fields and in words.
    pub making: (Value, String),
    pub last_fields: Value,
}

fn making(run: &Run) -> (Value, String) {
    let Run { method, simd, threads, resumed, .. } = *run;
    let (seconds, total_seconds) = (run.elapsed.as_secs_f64(), run.total_elapsed.as_secs_f64());
    let fields = json!({
        "method": method.to_string(),
        "simd": simd.to_string(),
        "threads": threads,
        "seconds": seconds,
        "total_seconds": total_seconds,
        "resumed": resumed,
        "units": run.units,
        "plan": run.plan,
    });
    let in_all = if resumed {
        format!(" (resumed; {} in all)", human::seconds(total_seconds))
    } else {
        String::new()
    };
    (
        fields,
        format!(
            "{}{in_all}, {method}, {simd}, {}",
            human::seconds(seconds),
            human::plural(threads, "thread")
        ),
    )
}

fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects
        .into_iter()
        .filter_map(|object| serde_json::from_value::<Map<String, Value>>(object).ok());
    Value::Object(fields.flatten().collect())
}

impl Report<'_> {
    pub fn count(&mut self, count: &Count, symmetric: Option<Symmetric>) -> anyhow::Result<Exit> {
        let Count { solutions, published, ref run, .. } = *count;
        self.total(Total {
            size: run.size,
            solutions,
            published,
            symmetric,
            making: making(run),
            last_fields: json!({}),
        })
    }

    pub fn total(&mut self, total: Total) -> anyhow::Result<Exit> {
        let Total { size, solutions, published, symmetric, making: (making, how), last_fields } =
            total;
        let verdict = Verdict::of(solutions, published);
        let answer = symmetric.map_or(Some(solutions), |symmetric| symmetric.unique(solutions));
        let turns = symmetric.map(|symmetric| {
            json!({
                "unique": answer.map(|unique| unique.to_string()),
                "half_turn": symmetric.half_turn.to_string(),
                "quarter_turn": symmetric.quarter_turn.to_string(),
            })
        });
        let fields = [
            json!({ "n": size, "solutions": solutions.to_string() }),
            making,
            json!({ "published": verdict.name() }),
        ];
        let text = answer.map(|answer| {
            if self.names_size { format!("{size} {answer}") } else { answer.to_string() }
        });
        self.records.write(
            text.unwrap_or_default(),
            &joined(fields.into_iter().chain(turns).chain([last_fields])),
        )?;

        let mut findings = vec![(!verdict.is_mismatch(), format!("{how}; {verdict}"))];
        if let Some(symmetric @ Symmetric { half_turn, quarter_turn, .. }) = symmetric {
            let fault = match (answer, symmetric.matches_published()) {
                (None, _) => "; Q + H + 2T is NOT a multiple of 8",
                (_, false) => "; MISMATCH with the published H or T",
                _ => "",
            };
            findings.push((fault.is_empty(), format!("Q = {solutions}, half turn H = {half_turn}, quarter turn T = {quarter_turn}{fault}")));
        }
        let mut exit = Exit::Done;
        for (is_well, finding) in findings {
            if is_well {
                self.monitor.note(format_args!("n = {size}: {finding}"));
            } else {
                terminal::warn(format_args!("n = {size}: {finding}"));
                exit = Exit::No;
            }
        }
        Ok(exit)
    }

    pub fn shard(&mut self, count: &PartialCount) -> anyhow::Result<Exit> {
        let (PartialCount { partial_sum, shard, run, .. }, (making, how)) =
            (count, making(&count.run));
        let fields = json!({ "n": run.size, "shard": shard.to_string(), "partial_sum": partial_sum.to_string() });
        let file = run.checkpoint.as_deref().map(Path::to_string_lossy);
        let place = json!({ "checkpoint": file, "units_skipped": run.units_skipped });
        self.records.write("", &joined([fields, making, place]))?;
        let skipped = match run.units_skipped {
            0 => String::new(),
            units => format!(", but for {} in the skipped files", human::plural(units, "unit")),
        };
        self.monitor.note(format_args!(
            "n = {}: shard {shard} is done, in {}{skipped}: {how}; 'nqueens merge' adds up the shards",
            run.size,
            file.unwrap_or_default(),
        ));
        Ok(Exit::Done)
    }

    pub fn projection(&mut self, size: usize, projection: &Projection) -> anyhow::Result<Exit> {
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
            "low_seconds": projection.interval_seconds.map(|(low, _)| low),
            "high_seconds": projection.interval_seconds.map(|(_, high)| high),
            "unit_seconds": projection.unit_seconds,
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
        self.records.write(text, &fields)?;
        if let Some(((low, high), unit)) = projection.interval_seconds.zip(projection.unit_seconds)
        {
            let [low, high, unit] = [low, high, unit].map(human::seconds);
            self.monitor.note(format_args!(
                "expect {low} to {high}, by {}; the longest unit takes about {unit}",
                human::plural(samples, "sample")
            ));
        }
        if projection.thin {
            let samples = human::plural(samples, "piece");
            terminal::warn(format_args!(
                "the sample of {samples} is too thin to give more than the order of magnitude; try a longer --sample-time"
            ));
        }
        Ok(Exit::Done)
    }
}
