//! `nqueens count`

mod report;

use nqueens::{Counter, Error};

use crate::args::{Engine, Sizes, Threads};
use crate::exit::Exit;
use crate::terminal::{Format, Meter, Notes, Records, Signals};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, from 0 to 32, or a range such as 4..8 (both ends count)
    #[arg(value_name = "N", allow_hyphen_values = true)]
    sizes: Sizes,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: Engine,
    /// How many first rows define a subtree; selects the method rows [default: 2 to 4, by n]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    split_rows: Option<usize>,
    /// Time a sample, and project the count's time and memory
    #[arg(long)]
    dry_run: bool,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, notes: Notes) -> anyhow::Result<Exit> {
    let (signals, mut records) = (Signals::catch()?, Records::new(args.format));
    let mut exit = Exit::Done;
    for size in args.sizes.all.clone() {
        let mut meter =
            Meter::new(notes, format!("n = {size}"), if args.dry_run { "s" } else { "units" });
        let mut counter = Counter::new(size)
            .method(args.engine.method())
            .simd(args.engine.simd())
            .threads(args.threads.get()?)
            .cancel_token(signals.token())
            .on_progress({
                let signals = &signals;
                move |progress| {
                    signals.poll();
                    meter.show(progress);
                }
            });
        if let Some(rows) = args.split_rows {
            counter = counter.split_rows(rows);
        }
        let result = if args.dry_run {
            counter.project().map(|projection| report::projection(size, &projection, &mut records))
        } else {
            counter
                .run()
                .map(|count| report::count(&count, args.sizes.is_range, &mut records, notes))
        };
        match (result, signals.exit()) {
            (Err(Error::Cancelled), Some(stopped)) => {
                notes.tell(format_args!("n = {size}: stopped"));
                return Ok(stopped);
            }
            (result, _) => {
                if result?? == Exit::No {
                    exit = Exit::No;
                }
            }
        }
    }
    Ok(exit)
}
