//! Long work, on a thread that never touches Python. Python asks it for news.
//!
//! The work cannot call back instead. Before 3.14, Python ends a daemon thread at exit by unwinding
//! its stack, and that aborts the process if Rust is on the stack below Python code.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use nqueens::{CancelToken, Error, Notice, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::convert::exception;
use crate::results::Estimate;

/// The longest that Python goes without a look for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);
/// As much as a main thread has, since an OpenCL driver compiles its kernels on this stack.
const STACK_BYTES: usize = 8 << 20;

#[derive(IntoPyObject)]
pub enum News {
    /// The units that are done, and those in all.
    Progress(u64, u64),
    Warning(String),
}

#[derive(IntoPyObject)]
pub enum Answer {
    Count(u128),
    Estimate(Estimate),
}

/// The work's end of a job. Each report waits until Python takes it, so none piles up.
pub struct Reporter {
    news: SyncSender<Option<News>>,
    pub token: CancelToken,
}

impl Reporter {
    pub fn progress(&self, progress: &Progress) {
        self.send(Some(News::Progress(progress.done, progress.total)));
    }

    pub fn notice(&self, notice: &Notice) {
        if notice.is_warning() {
            self.warn(notice.to_string());
        }
    }

    pub fn warn(&self, message: String) {
        self.send(Some(News::Warning(message)));
    }

    fn send(&self, news: Option<News>) {
        if self.news.send(news).is_err() {
            self.token.cancel();
        }
    }
}

/// An iterator of news, which ends with the work. The work begins when it is first asked.
#[pyclass(module = "nqueens._native", frozen)]
pub struct Job {
    news: Mutex<Receiver<Option<News>>>,
    worker: Mutex<Option<JoinHandle<PyResult<Answer>>>>,
    token: CancelToken,
}

impl Job {
    pub fn new(
        work: impl FnOnce(&Reporter) -> PyResult<Answer> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, news), token) = (mpsc::sync_channel(0), CancelToken::new());
        let reporter = Reporter { news: sender, token: token.clone() };
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            // This waits for Python, so nothing runs before Python is ready to stop it.
            reporter.send(None);
            if reporter.token.is_cancelled() {
                return Err(exception(Error::Cancelled));
            }
            work(&reporter)
        });
        let worker = worker.map_err(|cause| exception(Error::ThreadStart(cause.to_string())))?;
        Ok(Self { news: Mutex::new(news), worker: Mutex::new(Some(worker)), token })
    }
}

#[pymethods]
impl Job {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// `Some(None)` is a tick with no news.
    fn __next__(&self, py: Python<'_>) -> Option<Option<News>> {
        match py.detach(|| locked(&self.news).recv_timeout(TICK)) {
            Ok(news) => Some(news),
            Err(RecvTimeoutError::Timeout) => Some(None),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    /// Cancels the work, and waits until it has stopped and is saved. Any thread may call it.
    fn stop(&self, py: Python<'_>) {
        self.token.cancel();
        py.detach(|| locked(&self.news).iter().for_each(drop));
    }

    /// Gives the answer or raises the error, once the news has ended.
    fn answer(&self, py: Python<'_>) -> PyResult<Answer> {
        let outcome = py.detach(|| locked(&self.worker).take()?.join().ok());
        outcome.unwrap_or_else(|| Err(PyRuntimeError::new_err("the work ended with no answer")))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
