//! The speed-up against the ideal line, as SVG.

use nqueens::Scaling;
use plotters::prelude::*;

use super::report;

const INK: RGBColor = RGBColor(31, 119, 180);
const FAINT: RGBColor = RGBColor(150, 150, 150);

pub fn speedup(scaling: &Scaling) -> anyhow::Result<String> {
    let points: Vec<(f64, f64)> =
        scaling.timings.iter().map(|timing| (timing.threads as f64, timing.speedup)).collect();
    let threads = points.iter().fold(1.0, |most, &(threads, _)| threads.max(most));
    let top = points.iter().fold(threads, |top, &(_, speedup)| speedup.max(top));
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (720, 480)).into_drawing_area();
        page.fill(&WHITE)?;
        let below_title =
            page.margin(12, 0, 0, 0).titled(&report::title(scaling), ("sans-serif", 22))?;
        let mut chart = ChartBuilder::on(&below_title)
            .caption(report::machine(&scaling.cpu), ("sans-serif", 15))
            .margin(16)
            .x_label_area_size(48)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..1.05 * threads, 0.0..1.05 * top)?;
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-6;
        let whole =
            |&value: &f64| if is_whole(value) { format!("{value:.0}") } else { String::new() };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 16))
            .x_label_formatter(&whole)
            .x_desc("threads")
            .y_desc("speed-up")
            .draw()?;
        let key = |colour: RGBColor| {
            move |(x, y): (i32, i32)| {
                PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
            }
        };
        chart
            .draw_series(LineSeries::new([(0.0, 0.0), (threads, threads)], FAINT.stroke_width(2)))?
            .label("ideal")
            .legend(key(FAINT));
        chart
            .draw_series(LineSeries::new(points, INK.filled().stroke_width(2)).point_size(4))?
            .label("measured")
            .legend(key(INK));
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 16))
            .draw()?;
        page.present()?;
    }
    Ok(svg)
}
