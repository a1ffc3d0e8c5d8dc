//! Long results on standard output.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::{Duration, Instant};

/// How long a line may wait for others to share a write with.
const PATIENCE: Duration = Duration::from_millis(20);

/// Standard output, buffered for fast results but prompt with slow ones.
pub struct Stream {
    pub buffer: BufWriter<StdoutLock<'static>>,
    flushed: Option<Instant>,
}

impl Stream {
    pub fn new() -> Self {
        Self { buffer: BufWriter::with_capacity(1 << 16, io::stdout().lock()), flushed: None }
    }

    pub fn flush_if_slow(&mut self) -> io::Result<()> {
        if self.flushed.is_some_and(|flushed| flushed.elapsed() < PATIENCE) {
            return Ok(());
        }
        self.flushed = Some(Instant::now());
        self.buffer.flush()
    }
}
