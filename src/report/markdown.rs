//! A [`Report`] as Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Formatter};

use super::{ESTIMATE_SAMPLES, FileDigest, Report};
use crate::checkpoint::{AuditSummary, Independence, RunState, RunStatus, SeedSource};
use crate::error::printable;

impl fmt::Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.headline(out)?;
        self.checks(out)?;
        self.machines(out)?;
        self.files(out)?;
        self.commands(out)
    }
}

impl Report {
    fn headline(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (size, plan) = (self.status.size, &self.status.plan);
        let name = match self.board.blocked().count() {
            0 => format!("Q({size})"),
            blocked => format!("Q({size}) with {blocked} squares blocked"),
        };
        match self.solutions.zip(self.verdict) {
            Some((solutions, verdict)) => {
                let doubt = if self.passes() { "" } else { ", which fails a check" };
                writeln!(out, "# {name} = {solutions}{doubt}\n\nComparison: {verdict}.")?;
            }
            None => {
                let obstacle = self.obstacle.as_deref().unwrap_or_default();
                writeln!(out, "# {name}: no count\n\nThese files give no total: {obstacle}.")?;
            }
        }
        let (diagonals, squares) = self.blocks();
        let squares =
            Vec::from_iter(squares.iter().map(|it| format!("({}, {})", it.row, it.column)))
                .join(", ");
        let squares = (!squares.is_empty()).then(|| format!("{squares}, as (row, column) from 1"));
        let places = Vec::from_iter(
            diagonals.then(|| "both main diagonals".to_owned()).into_iter().chain(squares),
        );
        if !places.is_empty() {
            writeln!(out, "\nQueens are barred on {}.", places.join(", and on "))?;
        }
        let versions: BTreeSet<String> =
            self.runs.iter().map(|run| text(run.version.as_deref())).collect();
        writeln!(
            out,
            "\nThe plan is `{plan}`. The runs were made by nqueens {}, and this page by {}. Runs and audits are as the \
             files record them: a checksum shows damage, but not forgery.",
            Vec::from_iter(versions).join(", "),
            env!("CARGO_PKG_VERSION"),
        )
    }

    fn checks(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n## Checks\n")?;
        match (self.second_count, self.status.units) {
            (Independence { units: 0, .. }, _) => {
                writeln!(out, "- **Second count.** There is none in these files.")
            }
            (twice, units) => writeln!(
                out,
                "- **Second count.** Two counts agree on {} of {units} units. {twice}",
                twice.units
            ),
        }?;
        if self.runs.iter().any(|run| run.device.is_some() && !run.is_audit) {
            self.checks_of_devices(out)?;
        }
        if self.audits.is_empty() {
            writeln!(out, "- **Audit.** These files record none.")?;
        }
        for audit in &self.audits {
            let source = match audit.seed_source {
                Some(SeedSource::Chosen) => "which was chosen by whoever ran it",
                Some(SeedSource::Drawn) => "which was drawn at random",
                None => "which may have been chosen",
            };
            let others = match audit.shard_seeds.len() {
                0 | 1 => String::new(),
                shards => format!(" for the first of {shards} shards, each with a seed of its own"),
            };
            let seed = audit
                .seed
                .map(|seed| format!(" with seed {seed}, {source}{others}"))
                .unwrap_or_default();
            let AuditSummary { recounted, own_errors, independence, .. } = audit;
            let corrections = audit.corrections - own_errors;
            let own = (*own_errors > 0).then(|| {
                format!(" It was itself faulty in at least {own_errors} of its own recounts.")
            });
            writeln!(
                out,
                "- **Audit{seed}.** {} recounted {recounted} units, and found {corrections} wrong.{} {} {independence}",
                if audit.is_fast { "Fast kernels" } else { "The plain search" },
                own.unwrap_or_default(),
                proof(audit, self.status.units_done),
            )?;
        }
        match self.symmetric.zip(self.passes_mod_8()) {
            Some((symmetric, passes)) => writeln!(
                out,
                "- **Modulo 8.** A half turn keeps H = {} solutions, and a quarter turn T = {}. They {} the count, \
                 by Burnside's lemma. This cannot see an error that is a multiple of 8.",
                symmetric.half_turn,
                symmetric.quarter_turn,
                if passes { "fit" } else { "**DO NOT fit**" },
            )?,
            None => writeln!(out, "- **Modulo 8.** Not checked here.")?,
        }
        let Some(log10) = self.estimate.as_ref().and_then(|estimate| estimate.log10) else {
            return writeln!(
                out,
                "- **Estimate.** None: it needs a total, and a random board that is a solution."
            );
        };
        let distance = self.distance_from_estimate().map(|(share, errors)| {
            format!(
                " The count is {:+.2}% from that, or {:.1} standard errors.",
                100.0 * share,
                errors.abs()
            )
        });
        writeln!(
            out,
            "- **Estimate.** {ESTIMATE_SAMPLES} random boards, which share nothing with the count, give {:.4e}.{} {}",
            10f64.powf(log10),
            distance.unwrap_or_default(),
            if self.is_refuted_by_estimate() {
                "That is **too far for chance**."
            } else {
                "This can see only a gross error."
            },
        )
    }

    fn checks_of_devices(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (checks, status) = (self.device_checks, &self.status);
        write!(
            out,
            "- **Checks of devices.** As part of the count, the CPU confirmed {} of their units.",
            checks.units
        )?;
        if checks.units > 0 {
            write!(out, " {checks}")?;
        }
        if status.units_checked > checks.units {
            write!(out, " With the audits, it has confirmed {}.", status.units_checked)?;
        }
        if !status.unchecked_runs.is_empty() {
            write!(
                out,
                " **It has confirmed no unit of these runs:** {}.",
                status.unchecked_runs.join(", ")
            )?;
        }
        writeln!(out)
    }

    fn machines(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let has_devices = self.runs.iter().any(|run| run.device.is_some());
        let has_labels = self.runs.iter().any(|run| run.label.is_some());
        let is_shown =
            [has_labels, true, true, has_devices, true, true, true, true, true, has_devices];
        let row = |cells: &[String]| {
            let shown = cells.iter().zip(is_shown).filter(|&(_, is_shown)| is_shown);
            shown.map(|(cell, _)| format!("| {cell} ")).collect::<String>() + "|"
        };
        let mut machines: BTreeMap<[String; 5], Vec<&RunStatus>> = BTreeMap::new();
        for run in &self.runs {
            let role = match run.state {
                RunState::Dropped | RunState::Suspect => run.state.to_string(),
                _ if run.is_caught => "caught in an error".to_owned(),
                _ if run.is_audit => "audit".to_owned(),
                _ => if run.is_check { "check" } else { "count" }.to_owned(),
            };
            let [label, device] =
                [&run.label, &run.device].map(|it| text(it.as_deref().or(Some(""))));
            let machine =
                [label, text(run.host.as_deref()), text(run.cpu.as_deref()), device, role];
            machines.entry(machine).or_default().push(run);
        }
        write!(
            out,
            "\n## Machines\n\nThe runs took {:.2} core-hours: their threads times their hours.",
            self.core_hours()
        )?;
        if has_devices {
            write!(out, " Apart from those, devices worked for {:.2} hours.", self.device_hours())?;
        }
        let headings = [
            "Label",
            "Host",
            "CPU",
            "Device",
            "Work",
            "Runs",
            "Units",
            "Corrected",
            "Core-hours",
            "Device-hours",
        ];
        let rule = row(&headings.map(|_| "---".to_owned())).replace(' ', "");
        writeln!(out, "\n\n{}\n{rule}", row(&headings.map(str::to_owned)))?;
        machines.into_iter().try_for_each(|(machine, runs)| {
            let figures = [
                runs.len().to_string(),
                runs.iter().map(|run| run.units_done).sum::<u64>().to_string(),
                runs.iter().map(|run| run.corrections).sum::<u64>().to_string(),
                format!("{:.2}", runs.iter().map(|run| run.core_hours).sum::<f64>()),
                format!("{:.2}", runs.iter().map(|run| run.device_hours).sum::<f64>()),
            ];
            writeln!(out, "{}", row(&[machine, figures].concat()))
        })
    }

    fn files(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n## Files\n\n| File | Bytes | SHA-256 |\n|---|---|---|")?;
        self.files.iter().try_for_each(|FileDigest { path, bytes, sha256 }| {
            writeln!(out, "| {} | {bytes} | `{sha256}` |", text(Some(&path.to_string_lossy())))
        })
    }
}

fn proof(audit: &AuditSummary, saved: u64) -> String {
    match audit.bad_share_bound {
        Some(0.0) => "That is every unit that the files hold.".to_owned(),
        // Rounded up, since it is a bound.
        Some(bound) => format!(
            "With 95% confidence, at most {:.2}% of the units that it drew from are wrong. One wrong unit would still make the count wrong.",
            (1e4 * bound).ceil() / 100.0
        ),
        None if audit.seed.is_some() && !audit.is_complete => {
            "It is unfinished, and proves nothing of other units.".to_owned()
        }
        None if audit.is_outdated && audit.corrections == 0 => {
            let why = match audit.drawn_from {
                Some(then) if then < saved => format!(
                    "It drew from the {then} units that were saved then, and the files now hold {saved}"
                ),
                _ => "The subtotals have changed since it drew from them".to_owned(),
            };
            format!(
                "{why}. So its bound no longer counts, and it vouches only for the units that it recounted."
            )
        }
        None => "That proves nothing of other units.".to_owned(),
    }
}

/// Words from a file, which must stay words: no markup, link, table cell or line of their own.
fn text(words: Option<&str>) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '.' | ',' | '-' | '(' | ')' => letter.to_string(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    // GitHub makes a link of a bare "www.".
    String::from_iter(printable(words.unwrap_or("unknown")).chars().map(escaped))
        .replace("www.", "www\\.")
}
