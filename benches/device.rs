//! What a device's units cost the host: `cargo bench --bench device -- [N] [DEVICE] [WALKS] [MEGABYTES]`.
//!
//! It draws walks of n = 28 at random, and counts the first three cuts of each on one queue of device 0.
//! The first cut stands for itself, and the others for the rest of the walk. On a slow device, set
//! `NQUEENS_TUNING=batch_ms=1000000`, so that memory alone sizes the launches, as on a fast one.

use std::time::Duration;

use nqueens::Devices;
use nqueens::benchmarking::{HostWork, host_work};

fn main() -> Result<(), nqueens::Error> {
    let numbers = Vec::from_iter(std::env::args().filter_map(|word| word.parse::<usize>().ok()));
    let [size, device, walks] =
        [(0, 28), (1, 0), (2, 8)].map(|(at, usual)| *numbers.get(at).unwrap_or(&usual));
    let limit = numbers.get(3).map(|&megabytes| megabytes as u64 * 1_000_000);
    let devices = limit.into_iter().fold(Devices::numbered([device]), Devices::memory);
    let mut all: Vec<(HostWork, f64)> = Vec::new();
    let bytes = host_work(size, &devices, walks, |unit, work, weight| {
        println!("unit {unit}: {work:.2?}");
        all.push((work, weight));
    })?;
    let mean = |figure: fn(&HostWork) -> f64| {
        all.iter().map(|(work, weight)| figure(work) * weight).sum::<f64>() / walks as f64
    };
    println!(
        "n = {size}, in {} MB of the device. A mean unit takes {:.2?}, {:.0} launches and {:.1} waits.",
        bytes / 1_000_000,
        Duration::from_secs_f64(mean(|work| work.elapsed.as_secs_f64())),
        mean(|work| work.launches as f64),
        mean(|work| work.waits as f64),
    );
    println!(
        "The host works for {:.2} ms of that, and has a CPU for {:.2}% of its waits.",
        1e3 * mean(|work| work.own.as_secs_f64()),
        100.0 * mean(|work| work.waiting.as_secs_f64())
            / mean(|work| (work.elapsed - work.own).as_secs_f64()),
    );
    Ok(())
}
