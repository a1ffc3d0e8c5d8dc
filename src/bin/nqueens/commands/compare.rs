//! `nqueens compare`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::args::input_name;
use crate::exit::Exit;
use crate::scores::{self, Bars, Row};
use crate::terminal::{self, Format, Output, SvgFile, human};

/// More would fit neither a table nor a plot.
const MOST_RESULTS: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// Results of bench, as JSON or CSV; ratios are to the first
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How to write the table
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also draw the scores as bars to an SVG file; - draws to standard output instead of the table
    #[arg(long, value_name = "FILE")]
    plot: Option<SvgFile>,
}

/// One saved sweep. It has a row at least.
struct Saved {
    name: String,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Comparison<'a> {
    file: &'a str,
    cpu: &'a str,
    workload: String,
    threads: usize,
    score: f64,
    ratio: Option<f64>,
    label: Option<&'a str>,
    device: Option<&'a str>,
}

impl Saved {
    /// On the given number of threads, or on the most that it has.
    fn score(&self, threads: Option<usize>) -> Option<f64> {
        self.rows
            .iter()
            .rfind(|row| threads.is_none_or(|threads| row.threads == threads))
            .map(Row::score)
    }

    fn last(&self) -> &Row {
        &self.rows[self.rows.len() - 1]
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut results = Vec::new();
    for path in &args.files {
        let (name, sweeps) =
            (input_name(path), scores::read(path).with_context(|| input_name(path))?);
        let is_alone = sweeps.len() == 1;
        for (number, rows) in (1..).zip(sweeps) {
            results.push(Saved {
                name: if is_alone { name.clone() } else { format!("{name} #{number}") },
                rows,
            });
        }
        ensure!(
            results.len() <= MOST_RESULTS,
            "at most {MOST_RESULTS} results can be compared; give fewer"
        );
    }
    let warnings = warnings(&results);
    warnings.iter().for_each(terminal::warn);
    if let Some(file) = &args.plot {
        file.write(&plot(&results, warnings).svg()?)?;
        if file.is_stdout() {
            return Ok(Exit::Done);
        }
    }
    let mut output = Output::new(args.format);
    output.heading(&table(&results))?;
    for Saved { name, rows } in &results {
        for row in rows {
            let (threads, score) = (row.threads, row.score());
            // A device compares with all that the first result has, and any result with a first that is a device.
            let is_mixed = row.device.is_some()
                || results[0].last().device.is_some() && threads == rows[rows.len() - 1].threads;
            let ratio =
                results[0].score(Some(threads).filter(|_| !is_mixed)).map(|first| score / first);
            output.write(
                "",
                &Comparison {
                    file: name,
                    cpu: &row.cpu,
                    workload: row.workload(),
                    threads,
                    score,
                    ratio,
                    label: row.label.as_deref(),
                    device: row.device.as_deref(),
                },
            )?;
        }
    }
    Ok(Exit::Done)
}

/// What makes the ratios mean less than they seem to.
fn warnings(results: &[Saved]) -> Vec<String> {
    let settings = [
        ("workloads", distinct(results, |row| Some(row.workload())), "so the ratios mean little"),
        (
            "versions",
            distinct(results, |row| Some(row.version.clone())),
            "so the ratios compare programs too",
        ),
        (
            "vector levels",
            distinct(results, |row| row.device.is_none().then(|| row.simd.clone())),
            "which is part of the ratios",
        ),
    ];
    let differing = settings.into_iter().filter(|(_, values, _)| values.len() > 1);
    let mut warnings = Vec::from_iter(differing.map(|(what, values, effect)| {
        format!("the {what} differ ({}), {effect}", values.join(", "))
    }));
    for result in results {
        let (name, last) = (&result.name, result.last());
        warnings.extend(terminal::starvation(
            format_args!("{name}: the threads"),
            Row::cpu_share(&result.rows),
        ));
        if !last.uses_all_cpus() && results.len() > 1 {
            warnings.push(format!(
                "{name}: its most threads used {} of the machine's {} CPUs, so that is no score for all of them",
                last.busy_cpus(),
                last.logical_cores
            ));
        }
    }
    warnings
}

fn distinct(results: &[Saved], setting: fn(&Row) -> Option<String>) -> Vec<String> {
    Vec::from_iter(
        results.iter().filter_map(|result| setting(&result.rows[0])).collect::<BTreeSet<_>>(),
    )
}

fn table(results: &[Saved]) -> String {
    let described = results.iter().map(|Saved { name, rows }| {
        let first = &rows[0];
        [
            name.clone(),
            format!(
                "{}; {}, {}, nqueens {}",
                first.machine(),
                first.workload(),
                first.level(),
                first.version
            ),
        ]
    });
    let of_cpus = results.iter().flat_map(|result| &result.rows).filter(|row| row.device.is_none());
    let all_threads: BTreeSet<usize> = of_cpus.map(|row| row.threads).collect();
    let ends_differ = !use_all_cpus(results)
        && results.iter().any(|it| it.last().threads != results[0].last().threads);
    let cell = |number: usize, threads: Option<usize>| {
        let Some(score) = results[number].score(threads) else { return "-".to_owned() };
        let first = results[0].score(threads).filter(|_| number > 0);
        let on = (threads.is_none() && ends_differ && results[number].last().device.is_none())
            .then(|| format!(" on {}", results[number].last().threads));
        human::score(score)
            + &on.unwrap_or_default()
            + &first.map(|first| format!(" ({:.2}×)", score / first)).unwrap_or_default()
    };
    let line = |threads: Option<usize>| -> Vec<String> {
        let label = threads
            .map_or(if use_all_cpus(results) { "all" } else { "most" }.to_owned(), |threads| {
                threads.to_string()
            });
        [label].into_iter().chain((0..results.len()).map(|number| cell(number, threads))).collect()
    };
    let header = ["threads".to_owned()]
        .into_iter()
        .chain(results.iter().map(|result| result.name.clone()))
        .collect();
    let lines =
        [header].into_iter().chain(all_threads.into_iter().map(Some).chain([None]).map(line));
    let (key, scores) =
        (human::table(&Vec::from_iter(described)), human::table(&Vec::from_iter(lines)));
    format!("{}\n\n{}", key.join("\n"), scores.join("\n"))
}

fn use_all_cpus(results: &[Saved]) -> bool {
    results.iter().all(|result| result.last().uses_all_cpus())
}

fn plot(results: &[Saved], warnings: Vec<String>) -> Bars {
    let named = results.iter().map(|result| {
        let file = result.name.rsplit(std::path::is_separator).next().unwrap_or_default();
        (format!("{} ({file})", result.last().subject()), &result.rows[..])
    });
    Bars::new(named.collect(), warnings)
}
