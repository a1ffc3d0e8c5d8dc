//! A count with progress, which is cancelled if it looks like taking over ten seconds.
//!
//! ```sh
//! cargo run --release --example progress -- 20
//! ```

use std::time::Duration;

use nqueens::{CancelToken, Counter, Error};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = std::env::args().nth(1).map_or(Ok(18), |size| size.parse())?;
    let token = CancelToken::new();
    let counter = Counter::new(size).cancel_token(token.clone()).on_progress(|progress| {
        eprint!("\r{} of {} units", progress.done, progress.total);
        if progress.elapsed + progress.remaining.unwrap_or_default() > Duration::from_secs(10) {
            token.cancel();
        }
    });
    let result = counter.run();
    eprintln!();
    match result {
        Ok(count) => println!("Q({size}) = {}", count.solutions),
        Err(Error::Cancelled) => println!("Q({size}) would take too long"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
