//! A value for each of a worker's threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps neighbouring threads' values off each other's cache lines.
#[repr(align(128))]
struct Slot<T>(Mutex<T>);

/// A worker's threads are neighbours in their pool, so each finds a value of its own, and none waits.
pub(crate) struct PerThread<T>(Vec<Slot<T>>);

impl<T> PerThread<T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn mine(&self) -> MutexGuard<'_, T> {
        let Slot(value) = &self.0[rayon::current_thread_index().unwrap_or(0) % self.len()];
        value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> FromIterator<T> for PerThread<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().map(|value| Slot(Mutex::new(value))).collect())
    }
}
