//! Simulates many threads and shards by replaying measured unit times:
//! `cargo bench --bench schedule -- [N]`, with n = 22 by default.
//!
//! Each segment goes to the first free thread, as in a real run. The simulation leaves out
//! stolen pieces, which would help, and contention for caches and memory, which would not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

fn finish_time(segments: &[Duration], threads: u32) -> Duration {
    let mut free_at: BinaryHeap<Reverse<Duration>> =
        (0..threads).map(|_| Reverse(Duration::ZERO)).collect();
    for &segment in segments {
        if let Some(mut first_free) = free_at.peek_mut() {
            first_free.0 += segment;
        }
    }
    free_at.into_iter().map(|Reverse(time)| time).max().unwrap_or_default()
}

fn main() -> Result<(), nqueens::Error> {
    let size = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(22);
    let measured = nqueens::benchmarking::UnitTimes::measure(size)?;
    let units = &measured.times;
    let total: Duration = units.iter().sum();
    println!("n = {size}: {} units, {total:.1?} in all (measured)", units.len());
    for threads in [16, 64, 256] {
        let segments = measured.segments(threads as usize);
        let efficiency = total.div_duration_f64(finish_time(&segments, threads) * threads);
        println!("{threads} threads: {:.1}% efficiency (simulated)", 100.0 * efficiency);
    }
    for shards in [4, 16] {
        let shard = |part: usize| {
            units[units.len() * part / shards..units.len() * (part + 1) / shards].iter().sum()
        };
        let mut times: Vec<Duration> = (0..shards).map(shard).collect();
        times.sort();
        let spread = times[shards - 1].div_duration_f64(times[0]) - 1.0;
        println!(
            "{shards} shards: the longest takes {:.1}% more than the shortest",
            100.0 * spread
        );
    }
    Ok(())
}
