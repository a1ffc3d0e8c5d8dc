//! Several machines' scores as labelled bars, in SVG.

use plotters::prelude::*;

use super::plot::{FONT, INKS, LONGEST_TEXT, plain};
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

/// One result's threads and score: on the fewest threads, and on the most.
pub struct Pair {
    pub name: String,
    pub level: String,
    pub ends: [(usize, f64); 2],
}

pub struct Bars {
    pub subtitle: String,
    pub headings: [&'static str; 2],
    pub pairs: Vec<Pair>,
    pub warnings: Vec<String>,
}

impl Bars {
    /// Each column has a scale of its own, or 64 cores would leave one thread's bars invisible.
    pub fn svg(&self) -> anyhow::Result<String> {
        let warnings =
            Vec::from_iter(self.warnings.iter().map(|warning| format!("Warning: {warning}.")));
        let lines = Vec::from_iter(warnings.iter().flat_map(|it| textwrap::wrap(it, LONGEST_TEXT)));
        let foot = HEAD_HEIGHT + PAIR_HEIGHT * self.pairs.len() as i32;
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
        for (end, ink) in INKS.into_iter().enumerate() {
            let left = MARGIN + end as i32 * WIDTH / 2;
            let best = self.pairs.iter().map(|pair| pair.ends[end].1).fold(0.0, f64::max);
            write(self.headings[end], (left, HEAD_HEIGHT - 28), 18, ink)?;
            for (pair, top) in self.pairs.iter().zip((HEAD_HEIGHT..).step_by(PAIR_HEIGHT as usize))
            {
                let ((threads, score), bar_top) = (pair.ends[end], top + 18);
                let right = left + (LONGEST_BAR * score / best).ceil() as i32;
                if end == 0 {
                    write(&format!("{}: {}", pair.level, pair.name), (left, top), 16, BLACK)?;
                }
                page.draw(&Rectangle::new(
                    [(left, bar_top), (right, bar_top + BAR_HEIGHT)],
                    ink.filled(),
                ))?;
                let label =
                    format!("{} on {}", human::score(score), human::plural(threads, "thread"));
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
