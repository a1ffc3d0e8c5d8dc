//! What a count and an audit are both told.

use std::time::Duration;

use crate::checkpoint::{Destination, Notice};
use crate::engine::{Callback, Hardware, Watcher};

#[derive(Default)]
pub(super) struct Settings<'a> {
    pub(super) hardware: Hardware,
    pub(super) label: Option<String>,
    pub(super) destination: Destination,
    pub(super) time_limit: Option<Duration>,
    pub(super) sample_time: Option<Duration>,
    pub(super) watcher: Watcher<'a>,
    pub(super) on_notice: Option<Callback<'a, Notice>>,
}

impl Settings<'_> {
    pub(super) fn tell(&mut self, notices: impl IntoIterator<Item = Notice>) {
        if let Some(on_notice) = &mut self.on_notice {
            notices.into_iter().for_each(|notice| on_notice(&notice));
        }
    }
}
