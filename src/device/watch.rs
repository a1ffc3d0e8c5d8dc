//! Preparing devices in the background, while the caller shows progress and heeds signals.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::signals::Shield;
use crate::engine::Tick;
use crate::error::Error;
use crate::search::CancelToken;

/// A signal waits for at most this long.
const TICK: Duration = Duration::from_millis(20);

/// Takes news for the user.
pub(super) type Tell<'a> = &'a dyn Fn(String);

/// Runs `work`, which must call the driver only through guards, and so soon ends after a stop.
///
/// # Errors
///
/// That of the work. Once `tick` has broken it is [`Error::Cancelled`], unless a result was wrong.
pub(super) fn watched<T: Send>(
    tick: Tick<'_>,
    work: impl FnOnce(&CancelToken, Tell<'_>) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let (shield, stop, (sender, news)) = (Shield::raise(), &CancelToken::new(), mpsc::channel());
    let result = std::thread::scope(|scope| {
        let work = move || work(stop, &|news| drop(sender.send(news)));
        let thread = std::thread::Builder::new().spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Error::ThreadStart(error.to_string()))?;
        loop {
            let news = news.recv_timeout(TICK);
            let has_ended = news == Err(RecvTimeoutError::Disconnected);
            shield.let_signals_in();
            if tick(news.ok()).is_break() {
                stop.cancel();
            }
            if has_ended {
                return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
    });
    match result {
        Err(error) if error.is_wrong_result() => Err(error),
        _ if stop.is_cancelled() => Err(Error::Cancelled),
        result => result,
    }
}
