//! A [`Report`] as Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Formatter};

use super::{ESTIMATE_SAMPLES, ESTIMATE_SEED, FileDigest, Report};
use crate::board::Square;
use crate::checkpoint::{AuditSummary, RunState, RunStatus};
use crate::method::Method;

/// Beyond this many standard errors, the count or the estimate is in doubt.
const FAR: f64 = 4.0;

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
        let name = match self.blocked().count() {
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
        let status = &self.status;
        writeln!(out, "\n## Checks\n")?;
        writeln!(
            out,
            "- **Counted twice.** Two runs agree on {} of {} units, and on {} of those from different hosts. \
             Only the latter speak against faulty hardware.",
            status.units_confirmed, status.units, status.units_confirmed_across_hosts
        )?;
        if self.audits.is_empty() {
            writeln!(out, "- **Audit.** These files record none.")?;
        }
        for audit in &self.audits {
            let seed = audit.seed.map(|seed| format!(" with seed {seed}")).unwrap_or_default();
            let AuditSummary { recounted, corrections, .. } = audit;
            writeln!(
                out,
                "- **Audit{seed}.** The plain search recounted {recounted} units, and found {corrections} wrong. {}",
                proof(audit)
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
        let estimate = self.estimate.as_ref().and_then(|estimate| estimate.log10);
        match estimate.zip(self.distance_from_estimate()) {
            Some((log10, (share, errors))) => writeln!(
                out,
                "- **Estimate.** {ESTIMATE_SAMPLES} random boards, which share nothing with the count, give {:.4e}. \
                 The count is {:+.2}% from that, or {:.1} standard errors{}. This can see only a gross error.",
                10f64.powf(log10),
                100.0 * share,
                errors.abs(),
                if errors.abs() > FAR { ": **too far for chance**" } else { "" },
            ),
            None => writeln!(
                out,
                "- **Estimate.** None: it needs a count above zero, on an open board."
            ),
        }
    }

    fn machines(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut machines: BTreeMap<[String; 3], Vec<&RunStatus>> = BTreeMap::new();
        for run in &self.runs {
            let role = match run.state {
                RunState::Dropped | RunState::Suspect => run.state.to_string(),
                _ => if run.is_audit { "audit" } else { "count" }.to_owned(),
            };
            machines
                .entry([text(run.host.as_deref()), text(run.cpu.as_deref()), role])
                .or_default()
                .push(run);
        }
        writeln!(
            out,
            "\n## Machines\n\nThe runs took {:.2} core-hours: their threads times their hours.\n",
            self.core_hours()
        )?;
        writeln!(
            out,
            "| Host | CPU | Work | Runs | Units | Corrected | Core-hours |\n|---|---|---|---|---|---|---|"
        )?;
        machines.iter().try_for_each(|(machine, runs)| {
            writeln!(
                out,
                "| {} | {} | {} | {} | {:.2} |",
                machine.join(" | "),
                runs.len(),
                runs.iter().map(|run| run.units_done).sum::<u64>(),
                runs.iter().map(|run| run.corrections).sum::<u64>(),
                runs.iter().map(|run| run.core_hours).sum::<f64>(),
            )
        })
    }

    fn files(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n## Files\n\n| File | Bytes | SHA-256 |\n|---|---|---|")?;
        self.files.iter().try_for_each(|FileDigest { path, bytes, sha256 }| {
            writeln!(out, "| {} | {bytes} | `{sha256}` |", text(Some(&path.to_string_lossy())))
        })
    }

    fn commands(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (size, plan) = (self.status.size, &self.status.plan);
        let word = |file: &FileDigest| {
            let name = file.path.to_string_lossy();
            let name = if name.starts_with('-') { format!("./{name}") } else { name.into_owned() };
            shlex::try_quote(&name).unwrap_or_default().into_owned()
        };
        let files = Vec::from_iter(self.files.iter().map(word)).join(" ");
        let blocks = self.block_options();
        let unique = if blocks.is_empty() { " --unique" } else { "" };
        let mut lines = vec![format!("sha256sum {files}")];
        if self.status.method == Method::Checkerboard {
            lines.push("rustc -O --edition 2024 scripts/verify.rs".to_owned());
            lines.push(format!(
                "nqueens unit {size} --plan {plan}{blocks} | ./verify {files} - --recount 10"
            ));
        }
        lines.push(format!("nqueens merge {files}{unique}"));
        lines.push(format!("nqueens audit {files} --sample 100"));
        if self.estimate.is_some() {
            lines.push(format!(
                "nqueens estimate {size} --samples {ESTIMATE_SAMPLES} --seed {ESTIMATE_SEED}"
            ));
        }
        let fence = "`".repeat(3 + files.matches('`').count());
        writeln!(
            out,
            "\n## To check it yourself\n\nPut the files beside the source of nqueens. Its `docs/units.md` says what a unit is. \
             A recount can take a hundred times a unit's share of the count.\n\n{fence}sh\n{}\n{fence}",
            lines.join("\n")
        )
    }

    /// The options that give the board to a command.
    fn block_options(&self) -> String {
        let size = self.status.size;
        let is_diagonal =
            |it: &Square| it.row == it.column || (it.row + it.column) as usize == size + 1;
        let has_both =
            size > 0 && self.blocked().filter(is_diagonal).count() == 2 * size - size % 2;
        let named = has_both.then(|| " --block diagonals".to_owned());
        let others = self.blocked().filter(|it| !(has_both && is_diagonal(it)));
        named
            .into_iter()
            .chain(others.map(|it| format!(" --block {},{}", it.row, it.column)))
            .collect()
    }
}

fn proof(audit: &AuditSummary) -> String {
    match audit.bad_share_bound {
        // Rounded up, since it is a bound.
        Some(bound) => format!(
            "With 95% confidence, at most {:.2}% of the units that it drew from are wrong. One wrong unit would still make the count wrong.",
            (1e4 * bound).ceil() / 100.0
        ),
        None if audit.seed.is_some() && !audit.is_complete => {
            "It is unfinished, and proves nothing of other units.".to_owned()
        }
        None => "That proves nothing of other units.".to_owned(),
    }
}

/// Words from a file, which must stay words: no markup, link, table cell or line of their own.
fn text(words: Option<&str>) -> String {
    let escaped = |letter: char| match letter {
        _ if letter.is_control() => " ".to_owned(),
        '<' => "&lt;".to_owned(),
        '.' | ',' | '-' | '(' | ')' => letter.to_string(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    // GitHub makes a link of a bare "www.".
    words.unwrap_or("unknown").chars().map(escaped).collect::<String>().replace("www.", "www\\.")
}
