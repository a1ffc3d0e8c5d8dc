//! Naming the shards that a count still lacks.

use std::collections::BTreeSet;
use std::fmt;

use super::Trust;
use crate::checkpoint::record::Shard;

/// Shards that would complete a count. It displays as `sbatch --array` takes it: `3,7-9`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingShards {
    /// Each I, in ascending order.
    pub indices: Vec<u32>,
    /// K.
    pub count: u32,
}

impl Trust {
    /// By the K, of those that runs were cut to, that names the fewest units which are not
    /// missing. `None` if no run was of a shard.
    pub(crate) fn missing_shards(&self) -> Option<MissingShards> {
        let (header, runs) = (&self.records.header, self.records.runs.values());
        let shards = runs.filter_map(|run| run.info.shard).chain([header.shard]);
        let counts = BTreeSet::from_iter(shards.map(Shard::count).filter(|&count| count > 1));
        counts.into_iter().map(|count| self.missing_shards_of(count)).min_by_key(|missing| {
            let shards = missing.indices.iter().flat_map(|&index| Shard::new(index, missing.count));
            shards.map(|shard| shard.units(header.subject.units).count()).sum::<usize>()
        })
    }

    /// Whether each of the shard's units has a subtotal that stands.
    pub(super) fn has_all_units(&self, shard: Shard) -> bool {
        let units = shard.units(self.records.header.subject.units);
        self.counted(units.clone()).filter_map(|it| it.subtotal()).count() == units.count()
    }

    pub(crate) fn missing_shards_of(&self, count: u32) -> MissingShards {
        let shards = (1..=count).map_while(|index| Shard::new(index, count).ok());
        let all = self.records.header.subject.units;
        let lacks_recounts = self.recounts(0..all).missing > 0;
        let lacks_units = |&shard: &Shard| {
            !self.has_all_units(shard)
                || lacks_recounts && self.recounts(shard.units(all)).missing > 0
        };
        MissingShards { indices: shards.filter(lacks_units).map(Shard::index).collect(), count }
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
