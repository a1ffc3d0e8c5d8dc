//! Progress: a bar on a terminal, and a rare plain line elsewhere.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};
use nqueens::Progress;

use super::{human, tell};

/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(250);
const LINE_INTERVAL: Duration = Duration::from_secs(30);

/// Dropping it clears the bar.
pub struct Meter {
    label: String,
    /// What is counted, in the plural.
    noun: &'static str,
    on_terminal: bool,
    quiet_until: Instant,
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new(label: String, noun: &'static str) -> Self {
        let is_dumb = std::env::var("TERM").map_or(cfg!(unix), |term| term == "dumb");
        let on_terminal = io::stderr().is_terminal() && !is_dumb;
        let quiet_until = Instant::now() + if on_terminal { BAR_DELAY } else { LINE_INTERVAL };
        Self { label, noun, on_terminal, quiet_until, bar: None }
    }

    /// Hides the bar while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn show(&mut self, progress: &Progress) {
        if Instant::now() < self.quiet_until {
            return;
        }
        let &Progress { done, total, elapsed, remaining, .. } = progress;
        if self.on_terminal {
            let eta =
                remaining.map(|left| format!("  ETA {}", clock(left + Duration::from_millis(500))));
            let bar =
                self.bar.get_or_insert_with(|| new_bar(&self.label, total).with_position(done));
            bar.set_length(total.max(1));
            bar.set_position(done);
            bar.set_message(format!(
                "{}  {}{}",
                self.noun,
                clock(elapsed),
                eta.unwrap_or_default()
            ));
            // At the end of the line, an echoed ^C would wrap and leave the bar behind.
            let _ = io::stderr().write_all(b"\r");
        } else {
            self.quiet_until = Instant::now() + LINE_INTERVAL;
            let left = remaining
                .map(|left| format!(", about {} left", human::seconds(left.as_secs_f64())));
            let (Self { label, noun, .. }, elapsed) =
                (&*self, human::seconds(elapsed.as_secs_f64()));
            tell(format_args!(
                "{label}: {done}/{total} {noun} in {elapsed}{}",
                left.unwrap_or_default()
            ));
        }
    }
}

fn clock(duration: Duration) -> String {
    const DAYS_99: Duration = Duration::from_secs(99 * 86_400);
    if duration > DAYS_99 {
        human::seconds(duration.as_secs_f64())
    } else {
        FormattedDuration(duration).to_string()
    }
}

fn new_bar(label: &str, total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{prefix} {wide_bar:.cyan} {percent:>3}% {pos}/{len} {msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸·");
    ProgressBar::new(total).with_style(style).with_prefix(label.to_owned())
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
