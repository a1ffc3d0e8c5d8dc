//! Speed-up by threads, as SVG. Both axes are logarithmic, so perfect scaling is a straight line.

use std::collections::BTreeSet;

use crate::terminal::human;
use plotters::prelude::*;

const SIZE: (u32, u32) = (800, 520);
pub(super) const FONT: &str = "sans-serif";
const FAINT: RGBColor = RGBColor(150, 150, 150);
/// Two of Okabe and Ito's colours, which the colour-blind tell apart.
pub(super) const INKS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
/// Steps of an axis in a factor of two.
const OCTAVE: i32 = 1000;
/// Labels that are closer than the axis over this would touch.
const MOST_LABELS: i32 = 17;
/// What fits the page's width.
pub(super) const LONGEST_TEXT: usize = 95;

pub struct Plot {
    pub title: String,
    pub subtitle: String,
    /// Threads in ascending order, each with its speed-up.
    pub points: Vec<(usize, f64)>,
    pub smt_after: Option<usize>,
}

fn at(value: f64) -> i32 {
    (value.log2() * f64::from(OCTAVE)).round() as i32
}

fn value_at(place: i32) -> f64 {
    (f64::from(place) / f64::from(OCTAVE)).exp2()
}

/// XML has no way to write most control characters. The back end escapes the rest.
pub(super) fn plain(text: &str) -> String {
    human::line(text).replace(['\u{fffe}', '\u{ffff}'], "").chars().take(LONGEST_TEXT).collect()
}

/// Those of `places`, in their order of importance, that have room for a label on an axis of this `length`.
fn spaced(places: impl Iterator<Item = i32>, length: i32) -> Vec<i32> {
    let mut kept = BTreeSet::new();
    for place in places {
        let gap = length / MOST_LABELS;
        if kept.range(place - gap..=place + gap).next().is_none() {
            kept.insert(place);
        }
    }
    Vec::from_iter(kept)
}

/// 1, 2, 5, 10, … from `low` to `high`, and on a short axis the digits between.
fn round_figures(low: i32, high: i32) -> Vec<i32> {
    let digits: &[f64] = if high - low < 3 * OCTAVE {
        &[1.0, 2.0, 5.0, 3.0, 4.0, 6.0, 8.0, 1.5, 7.0]
    } else {
        &[1.0, 2.0, 5.0]
    };
    let places =
        digits.iter().flat_map(|digit| (-9..16).map(move |power| at(digit * 10f64.powi(power))));
    spaced(places.filter(|place| (low..=high).contains(place)), high - low)
}

fn two_digits(value: f64) -> String {
    format!("{value:.1e}").parse().unwrap_or(value).to_string()
}

impl Plot {
    pub fn svg(&self) -> anyhow::Result<String> {
        let place = |&(threads, figure): &(usize, f64)| (at(threads as f64), at(figure));
        let line = Vec::from_iter(self.points.iter().map(place));
        let ideal = Vec::from_iter(line.iter().map(|&(x, _)| (x, line[0].1 + x - line[0].0)));
        let all = || line.iter().chain(&ideal);
        let span = |places: BTreeSet<i32>| {
            let (low, high) =
                (places.first().copied().unwrap_or(0), places.last().copied().unwrap_or(0));
            let margin = ((high - low) / 14).max(OCTAVE / 4);
            (low - margin, high + margin)
        };
        let ((left, right), (bottom, top)) = (
            span(all().map(|point| point.0).collect()),
            span(all().map(|point| point.1).collect()),
        );
        // The last point and the powers of two come before any others.
        let last = all().map(|point| point.0).max().into_iter();
        let doublings = all().map(|point| point.0).filter(|x| x % OCTAVE == 0);
        let ticks = spaced(last.chain(doublings).chain(all().map(|point| point.0)), right - left);

        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let below_title = page.margin(12, 0, 0, 0).titled(&plain(&self.title), (FONT, 22))?;
        let mut chart = ChartBuilder::on(&below_title)
            .caption(plain(&self.subtitle), (FONT, 16))
            .margin(16)
            .x_label_area_size(48)
            .y_label_area_size(84)
            .build_cartesian_2d(
                (left..right).with_key_points(ticks.clone()),
                (bottom..top).with_key_points(round_figures(bottom, top)),
            )?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 16))
            .x_label_formatter(&|&x| value_at(x).round().to_string())
            .y_label_formatter(&|&y| two_digits(value_at(y)))
            .x_desc("threads")
            .y_desc("speed-up")
            .draw()?;

        let key = |ink: RGBColor| {
            move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 20, y)], ink.stroke_width(2))
        };
        chart
            .draw_series(LineSeries::new(ideal.clone(), FAINT.stroke_width(2)))?
            .label("ideal")
            .legend(key(FAINT));
        let (ink, font) = (INKS[0], (FONT, 14).into_font().color(&INKS[0]));
        let efficiency = |(&(x, y), &(_, best)): (&(i32, i32), &(i32, i32))| {
            let text = format!("{:.0}%", 100.0 * value_at(y - best));
            ticks
                .contains(&x)
                .then(|| EmptyElement::at((x, y)) + Text::new(text, (2, 9), font.clone()))
        };
        chart.draw_series(line.iter().zip(&ideal).skip(1).filter_map(efficiency))?;
        if let Some(x) =
            self.smt_after.map(|cores| at(cores as f64)).filter(|x| (left..right).contains(x))
        {
            chart.draw_series(DashedLineSeries::new(
                [(x, bottom), (x, top)],
                4,
                4,
                ink.mix(0.5).into(),
            ))?;
            chart.draw_series([
                EmptyElement::at((x, bottom)) + Text::new("SMT begins", (4, -18), font.clone())
            ])?;
        }
        chart
            .draw_series(LineSeries::new(line.clone(), ink.filled().stroke_width(2)).point_size(4))?
            .label("measured, with its efficiency")
            .legend(key(ink));
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font((FONT, 16))
            .draw()?;
        page.present()?;
        drop((chart, below_title, page));
        Ok(svg)
    }
}
