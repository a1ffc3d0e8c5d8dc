//! Several machines' scores as labelled bars, in SVG.

use std::collections::BTreeSet;

use plotters::prelude::*;

use super::plot::{FONT, INKS, LONGEST_TEXT, plain};
use super::row::Row;
use crate::terminal::human;

const WIDTH: i32 = 800;
const MARGIN: i32 = 24;
const HEAD_HEIGHT: i32 = 104;
/// That of a name and the two bars below it.
const PAIR_HEIGHT: i32 = 56;
const BAR_HEIGHT: i32 = 22;
const LINE_HEIGHT: i32 = 18;
/// It leaves room for the label, in half the page.
const LONGEST_BAR: f64 = 190.0;

/// One result's name, and in each column its threads and score.
struct Entry {
    name: String,
    ends: Vec<Option<(usize, f64)>>,
}

pub struct Bars {
    subtitle: String,
    headings: Vec<&'static str>,
    entries: Vec<Entry>,
    warnings: Vec<String>,
}

impl Bars {
    /// Each result has a name, and a row at least. A CPU has a bar for its fewest threads and one for its
    /// most, and a device has only the second.
    pub fn new(results: Vec<(String, &[Row])>, warnings: Vec<String>) -> Self {
        let ends = || results.iter().map(|(_, rows)| [&rows[0], &rows[rows.len() - 1]]);
        let cpus = Vec::from_iter(ends().filter(|ends| ends[0].device.is_none()));
        let workloads = Vec::from_iter(BTreeSet::from_iter(ends().map(|ends| ends[0].workload())));
        let kind = if workloads.len() == 1 { "workload" } else { "different workloads:" };
        let fewest = if cpus.iter().all(|ends| ends[0].threads == 1) {
            "One thread"
        } else {
            "The fewest threads"
        };
        let headings =
            match (cpus.len() < results.len(), cpus.iter().all(|ends| ends[1].uses_all_cpus())) {
                _ if cpus.is_empty() => vec!["Devices"],
                (false, true) => vec![fewest, "All CPUs"],
                (false, false) => vec![fewest, "The most threads"],
                (true, true) => vec![fewest, "All CPUs, or the device"],
                (true, false) => vec![fewest, "The most threads, or the device"],
            };
        let entry = |((name, _), [first, last]): (&(String, &[Row]), [&Row; 2])| {
            let rows = [Some(first).filter(|row| row.device.is_none()), Some(last)];
            let rows = rows.into_iter().skip(2 - headings.len());
            Entry {
                name: format!("{}: {name}", last.level()),
                ends: rows.map(|row| row.map(|row| (row.threads, row.score()))).collect(),
            }
        };
        Self {
            subtitle: format!("{kind} {}", workloads.join(", ")),
            entries: results.iter().zip(ends()).map(entry).collect(),
            headings,
            warnings,
        }
    }

    /// Each column has a scale of its own, or 64 cores would leave one thread's bars invisible.
    pub fn svg(&self) -> anyhow::Result<String> {
        let warnings =
            Vec::from_iter(self.warnings.iter().map(|warning| format!("Warning: {warning}.")));
        let lines = Vec::from_iter(warnings.iter().flat_map(|it| textwrap::wrap(it, LONGEST_TEXT)));
        let foot = HEAD_HEIGHT + PAIR_HEIGHT * self.entries.len() as i32;
        let (mut svg, height) =
            (String::new(), foot + LINE_HEIGHT * lines.len() as i32 + MARGIN / 2);
        let page =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        page.fill(&WHITE)?;
        let write = |text: &str, at: (i32, i32), size: u32, ink: RGBColor| {
            page.draw(&Text::new(plain(text), at, (FONT, size).into_font().color(&ink)))
        };
        write("Scores of nqueens bench; longer is faster", (MARGIN, 16), 22, BLACK)?;
        write(&self.subtitle, (MARGIN, 44), 16, BLACK)?;
        let longest_bar =
            LONGEST_BAR + f64::from(WIDTH / 2) * (INKS.len() - self.headings.len()) as f64;
        for (end, (heading, ink)) in self.headings.iter().zip(INKS).enumerate() {
            let left = MARGIN + end as i32 * WIDTH / 2;
            let best = self
                .entries
                .iter()
                .filter_map(|it| it.ends[end])
                .fold(0.0, |best, it| it.1.max(best));
            write(heading, (left, HEAD_HEIGHT - 28), 18, ink)?;
            for (entry, top) in
                self.entries.iter().zip((HEAD_HEIGHT..).step_by(PAIR_HEIGHT as usize))
            {
                if end == 0 {
                    write(&entry.name, (left, top), 16, BLACK)?;
                }
                let (Some((threads, score)), bar_top) = (entry.ends[end], top + 18) else {
                    continue;
                };
                let right = left + (longest_bar * score / best).ceil() as i32;
                page.draw(&Rectangle::new(
                    [(left, bar_top), (right, bar_top + BAR_HEIGHT)],
                    ink.filled(),
                ))?;
                let on = (threads > 0).then(|| format!(" on {}", human::plural(threads, "thread")));
                let label = human::score(score) + &on.unwrap_or_default();
                write(&label, (right + 6, bar_top + 6), 16, ink)?;
            }
        }
        for (line, top) in lines.iter().zip((foot..).step_by(LINE_HEIGHT as usize)) {
            write(line, (MARGIN, top), 15, BLACK)?;
        }
        page.present()?;
        drop(page);
        Ok(svg)
    }
}
