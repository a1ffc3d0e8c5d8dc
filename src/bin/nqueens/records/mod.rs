//! What the commands write as JSON or CSV. Fields are only ever added, and at the end.

mod checkpoints;
mod counts;
mod trust;

use std::fmt::Display;

use serde::{Serialize, Serializer};

pub use self::checkpoints::{MergeDetails, RunRecord, StatusRecord, UnfinishedMerge};
pub use self::counts::{
    DeviceRecord, EstimateRecord, Making, ProjectionRecord, ShardRecord, TotalRecord, Turns,
};
pub use self::trust::{AuditRecord, ReportRecord, Terms, UnitRecord};

/// Written as a string. Counts are, since Q(28) does not survive a double.
pub struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
