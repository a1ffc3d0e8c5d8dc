//! What a finished audit reports.

use crate::checkpoint::Independence;

/// What an [`Audit`](crate::Audit) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditReport {
    /// The board's size, n.
    pub size: usize,
    /// The seed of the sample.
    pub seed: u64,
    /// The units in the random sample.
    pub sampled: u64,
    /// Those of them that no earlier audit had recounted. A bound rests on these alone.
    pub fresh: u64,
    /// The units that were recounted: the sample, the disputed ones, the ones asked for, those in
    /// doubt, and one of each run that nothing had confirmed.
    pub recounted: u64,
    /// The units that have a subtotal in the files.
    pub saved: u64,
    /// The subtotals that were wrong, by unit.
    pub corrections: Vec<Correction>,
    /// With 95% confidence, at most this share of the saved units is wrong. It is 0 if all were
    /// recounted. `None` if no fresh unit was drawn, if this is one shard of an audit, or if a
    /// fault has turned up that may be in other units too.
    pub bad_share_bound: Option<f64>,
    /// The ids of the runs that this or an earlier audit has caught in an error, and whose other
    /// units have not all been counted again.
    pub suspect_runs: Vec<String>,
    /// The units on which runs still disagree, as when the two searches keep giving different
    /// subtotals here. An audit on another machine may settle them.
    pub disputed: Vec<u64>,
    /// What the recounts share with the count.
    pub independence: Independence,
}

/// A saved subtotal that differs from its recount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// The unit's number, from 0.
    pub unit: u64,
    /// What the file says.
    pub saved: u128,
    /// What the plain search says, and a fast count confirms.
    pub recounted: u128,
    /// The id of the run that saved it.
    pub run: String,
}
