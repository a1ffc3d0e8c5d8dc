//! Writing out the scores of devices.

use nqueens::{DeviceScore, Error, Scaling};

use crate::exit::{self, Exit};
use crate::scores::{Bars, Row};
use crate::terminal::{self, Format, Monitor, Output, SvgFile, human};

/// A shorter run of a board mostly measures the host.
const SHORTEST_SECONDS: f64 = 1.0;

fn text(row: &Row, score: &DeviceScore) -> String {
    let shares =
        score.kernel_shares.iter().map(|(name, share)| format!("{name} {:.0}%", 100.0 * share));
    let (shares, time) = (Vec::from_iter(shares).join(", "), human::seconds(row.median_seconds));
    let projection =
        |seconds: f64| format!("about {}, projected from the score", human::seconds(seconds));
    let lines = [
        ("workload", Some(format!("{}, nqueens {}", row.workload(), row.version))),
        ("driver", Some(score.device.driver.clone())),
        ("tuning", Some(score.tuning.clone())),
        (
            "time",
            Some(format!(
                "{time}, the median of {}, with a spread of {:.1}%",
                human::plural(row.runs, "run"),
                100.0 * row.spread
            )),
        ),
        ("kernels", Some(shares).filter(|shares| !shares.is_empty())),
        ("n = 28", score.projected_28_seconds.map(projection)),
        ("score", Some(human::score(row.score()))),
    ];
    let lines =
        lines.into_iter().filter_map(|(key, value)| Some(format!("\n  {key:<8}  {}", value?)));
    score.device.to_string() + &String::from_iter(lines)
}

/// One device's error does not cost the others' results.
pub fn report(
    results: Vec<Result<Scaling, Error>>,
    (label, format, plot): (Option<&str>, Format, Option<&SvgFile>),
    monitor: &Monitor,
) -> anyhow::Result<Exit> {
    let (mut output, mut printed, mut rows, mut exits) =
        (Output::new(format), Ok(()), Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(scaling) => {
                for (row, score) in Row::all(&scaling, label).into_iter().zip(&scaling.device) {
                    if plot.is_some_and(SvgFile::is_stdout) {
                        monitor.note(text(&row, score));
                    } else {
                        printed = printed.and_then(|()| output.write(text(&row, score), &row));
                    }
                    warn(&scaling, &row);
                    rows.push(row);
                }
            }
            Err(error) => exits.push(exit::report(&error.into())),
        }
    }
    let failure = exits.iter().find(|&&exit| exit == Exit::No).or(exits.first()).copied();
    failure.into_iter().for_each(|exit| monitor.decide(exit));
    if let Some(file) = plot.filter(|_| !rows.is_empty()) {
        let results = rows.iter().map(|row| (row.subject(), std::slice::from_ref(row)));
        file.write(&Bars::new(results.collect(), Vec::new()).svg()?)?;
    }
    printed?;
    Ok(failure.or(monitor.signal()).unwrap_or(Exit::Done))
}

fn warn(scaling: &Scaling, row: &Row) {
    if !scaling.complete {
        terminal::warn("stopped early; these are the runs that finished");
    }
    if row.projected_28_seconds.is_none() && row.median_seconds < SHORTEST_SECONDS {
        terminal::warn(format_args!(
            "n = {} is too small to keep a device busy; give a larger N",
            row.n
        ));
    }
}
