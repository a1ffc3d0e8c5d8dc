//! Writing out a count, a shard or a projection.

use nqueens::{Count, PartialCount, Projection, Published, Run, Symmetric, Verdict};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::terminal::{self, Monitor, Output, human};

pub struct Printer<'a> {
    pub output: Output,
    pub monitor: &'a Monitor,
    /// Whether text names n before its count.
    pub names_size: bool,
}

/// A whole count, however it was made.
pub struct Total {
    pub size: usize,
    pub solutions: u128,
    pub published: Option<Published>,
    /// How it was made, in words.
    pub how: String,
    pub record: Value,
}

fn how(run: &Run) -> String {
    let [time, total] =
        [run.elapsed, run.total_elapsed].map(|time| human::seconds(time.as_secs_f64()));
    let in_all = if run.resumed { format!(" (resumed; {total} in all)") } else { String::new() };
    let threads = human::plural(run.threads, "thread");
    match (&run.devices[..], run.threads) {
        ([], 0) => format!("{time}{in_all}, {}", run.method),
        ([], _) => format!("{time}{in_all}, {}, {}, {threads}", run.method, run.simd),
        (devices, _) => format!(
            "{time}{in_all}, {}, on {}, checked by {threads}",
            run.method,
            human::tally(devices)
        ),
    }
}

pub fn recounts(checked: u64, units: u64) -> String {
    if checked > 0 {
        format!("; the CPU recounted {checked} of {units} units")
    } else {
        String::new()
    }
}

/// Their keys follow `published`.
fn add_turns(record: &mut Value, symmetric: Symmetric, solutions: u128) {
    let Some(record) = record.as_object_mut() else { return };
    let after = record.keys().position(|key| key == "published").map_or(0, |place| place + 1);
    let turns = [
        ("unique", symmetric.unique(solutions)),
        ("half_turn", Some(symmetric.half_turn)),
        ("quarter_turn", Some(symmetric.quarter_turn)),
    ];
    for (place, (key, count)) in (after..).zip(turns) {
        record.shift_insert(place, key.to_owned(), json!(count.map(|it| it.to_string())));
    }
}

impl Printer<'_> {
    pub fn count(&mut self, count: &Count, symmetric: Option<Symmetric>) -> anyhow::Result<Exit> {
        let Count { solutions, published, ref run, .. } = *count;
        let how = how(run) + &recounts(run.units_checked, run.units);
        self.total(
            Total { size: run.size, solutions, published, how, record: json!(count) },
            symmetric,
        )
    }

    pub fn total(&mut self, total: Total, symmetric: Option<Symmetric>) -> anyhow::Result<Exit> {
        let Total { size, solutions, published, how, mut record } = total;
        let verdict = Verdict::of(solutions, published);
        let answer = symmetric.map_or(Some(solutions), |symmetric| symmetric.unique(solutions));
        symmetric.inspect(|&symmetric| add_turns(&mut record, symmetric, solutions));
        let text = answer.map(|answer| {
            if self.names_size { format!("{size} {answer}") } else { answer.to_string() }
        });
        let written = self.output.write(text.unwrap_or_default(), &record);

        let mut findings = vec![(!verdict.is_mismatch(), format!("{how}; {verdict}"))];
        if let Some(symmetric @ Symmetric { half_turn, quarter_turn, .. }) = symmetric {
            let fault = match (answer, symmetric.matches_published()) {
                (None, _) => "; Q + H + 2T is NOT a multiple of 8",
                (_, false) => "; MISMATCH with the published H or T",
                _ => "",
            };
            findings.push((fault.is_empty(), format!("Q = {solutions}, half turn H = {half_turn}, quarter turn T = {quarter_turn}{fault}")));
        }
        for (is_well, finding) in findings {
            if !is_well {
                terminal::warn(format_args!("n = {size}: {finding}"));
                self.monitor.decide(Exit::No);
            } else if written.is_ok() {
                self.monitor.note(format_args!("n = {size}: {finding}"));
            }
        }
        Ok(written.map(|()| self.monitor.verdict())?)
    }

    pub fn shard(&mut self, count: &PartialCount) -> anyhow::Result<Exit> {
        let PartialCount { shard, run, .. } = count;
        let how = how(run) + &recounts(run.units_checked, run.units);
        self.output.write("", count)?;
        let skipped = match run.units_skipped {
            0 => String::new(),
            units => format!(", but for {} in the skipped files", human::plural(units, "unit")),
        };
        self.monitor.note(format_args!(
            "n = {}: shard {shard} is done, in {}{skipped}: {how}; 'nqueens merge' adds up the shards",
            run.size,
            run.checkpoint.as_deref().map(human::path).unwrap_or_default(),
        ));
        Ok(Exit::Done)
    }

    pub fn projection(&mut self, projection: &Projection) -> anyhow::Result<Exit> {
        let Projection { size, simd, threads, units, samples, .. } = *projection;
        let time = projection.seconds.map_or_else(
            || "unknown".to_owned(),
            |seconds| format!("{} ± {:.0}%", human::seconds(seconds), 100.0 * projection.margin),
        );
        let (memory, units, plan) =
            (human::bytes(projection.memory_bytes), human::plural(units, "unit"), &projection.plan);
        let text = match projection.device_memory_bytes {
            None => format!(
                "n = {size}: projected time {time} on {}, memory up to {memory} ({units}, plan {plan}, {simd})",
                human::plural(threads, "thread"),
            ),
            Some(bytes) => format!(
                "n = {size}: projected time {time} on {}, memory up to {memory}, and {} of a device's ({units}, plan {plan})",
                human::tally(&projection.devices),
                human::bytes(bytes),
            ),
        };
        self.output.write(text, projection)?;
        if let Some(((low, high), unit)) = projection.interval_seconds.zip(projection.unit_seconds)
        {
            let [low, high, unit] = [low, high, unit].map(human::seconds);
            let (hours, kind) = match projection.device_hours {
                Some(hours) => (hours, "device"),
                None => (projection.core_hours.unwrap_or_default(), "core"),
            };
            self.monitor.note(format_args!(
                "that is {} {kind}-hours; expect {low} to {high}, by {}; the longest unit takes about {unit}",
                human::three_digits(hours),
                human::plural(samples, "sample")
            ));
        }
        if projection.audit_seconds.or(projection.fast_audit_seconds).is_some() {
            let about = |seconds: Option<f64>| {
                seconds.map_or("an unknown time".to_owned(), |it| {
                    format!("about {}", human::seconds(it))
                })
            };
            self.monitor.note(format_args!(
                "an audit of up to 1,000 units would take {} by the plain search on {}, and {} {}",
                about(projection.audit_seconds),
                human::plural(threads, "thread"),
                about(projection.fast_audit_seconds),
                if projection.devices.is_empty() { "with --fast" } else { "on the same devices" },
            ));
        }
        projection
            .cpu_share
            .into_iter()
            .for_each(|share| terminal::warn_if_starved("the threads", share));
        if projection.thin {
            let samples = human::plural(samples, "piece");
            terminal::warn(format_args!(
                "the sample of {samples} is too thin to give more than the order of magnitude; try a longer --sample-time"
            ));
        }
        Ok(Exit::Done)
    }
}
