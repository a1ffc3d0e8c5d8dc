//! Recounting saved units. The plain search, which shares no kernel with a count, has the last word.

mod builder;
mod execute;
mod request;
mod result;
mod sample;
mod work;

pub use builder::Audit;
pub use result::{AuditReport, Correction};
