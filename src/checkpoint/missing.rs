//! Naming the shards that a count still lacks.

use std::collections::BTreeSet;
use std::fmt;

use super::{Ledger, Shard};

/// Shards that would complete a count. It displays as `sbatch --array` takes it: `3,7-9`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingShards {
    /// Each I, in ascending order.
    pub indices: Vec<u32>,
    /// K.
    pub count: u32,
}

impl MissingShards {
    /// By the K, of those that runs were cut to, that names the fewest units which are not
    /// missing. `None` if no run was of a shard.
    pub(super) fn of(ledger: &Ledger) -> Option<Self> {
        let shards = ledger.runs.values().filter_map(|run| run.field("shard"));
        let counts: BTreeSet<u32> = shards.chain([ledger.header.shard]).map(Shard::count).collect();
        let cuts = counts.into_iter().filter(|&count| count > 1);
        cuts.map(|count| Self::among(ledger, count)).min_by_key(|missing| {
            let shards = missing.indices.iter().flat_map(|&index| Shard::new(index, missing.count));
            shards.map(|shard| shard.units(ledger.header.job.units).count()).sum::<usize>()
        })
    }

    pub(super) fn among(ledger: &Ledger, count: u32) -> Self {
        let shards = (1..=count).map_while(|index| Shard::new(index, count).ok());
        let lacking = shards
            .filter(|shard| ledger.missing(shard.units(ledger.header.job.units)).next().is_some());
        Self { indices: lacking.map(Shard::index).collect(), count }
    }
}

impl fmt::Display for MissingShards {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges =
            self.indices.chunk_by(|&one, &next| next.checked_sub(1) == Some(one)).map(|range| {
                match range {
                    [first, .., last] => format!("{first}-{last}"),
                    _ => range[0].to_string(),
                }
            });
        formatter.write_str(&ranges.collect::<Vec<String>>().join(","))
    }
}
