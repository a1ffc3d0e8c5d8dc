//! The way from no columns to some sets of them, one column at a time.
//!
//! Sets are packed. A board has at most 12,870 of one size, so their numbers fit 16 bits.

use crate::board::bits;

/// Level j has every j columns of some final set. A set's *parents* each lack one of its columns.
#[derive(Default)]
pub(crate) struct Ladder {
    /// From level 1 on.
    pub(crate) rungs: Vec<Rung>,
    /// For each set of each level, its parents: a number in the level before, and in four bits the column.
    pub(crate) parents: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Rung {
    pub(crate) sets: usize,
    pub(crate) first_parent: usize,
}

impl Ladder {
    /// The last level keeps the order of `sets`, which have one size. The others ascend, so that
    /// neighbouring sets have neighbouring parents.
    pub(crate) fn new(mut sets: Vec<u32>) -> Self {
        let all_columns = sets.iter().fold(0, |all, set| all | set);
        let (mut ladder, mut number) = (Self::default(), vec![None; all_columns as usize + 1]);
        let parents =
            |&set: &u32| bits::members(set).map(move |column| (set ^ 1 << column, column));
        while sets.first().is_some_and(|&set| set != 0) {
            ladder.rungs.push(Rung { sets: sets.len(), first_parent: ladder.parents.len() });
            let all = sets.iter().flat_map(parents).map(|(parent, _)| parent);
            let mut before =
                Vec::from_iter(all.filter(|&it| number[it as usize].replace(0).is_none()));
            before.sort_unstable();
            (0u16..).zip(&before).for_each(|(place, &it)| number[it as usize] = Some(place));
            let entry = |(parent, column): (u32, usize)| {
                u32::from(number[parent as usize].unwrap_or(0)) << 4 | column as u32
            };
            ladder.parents.extend(sets.iter().flat_map(parents).map(entry));
            sets = before;
        }
        ladder.rungs.reverse();
        ladder
    }

    /// The parents of each set of a level, from 1 on.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn level(&self, level: usize) -> std::slice::ChunksExact<'_, u32> {
        let Rung { sets, first_parent } = self.rungs[level - 1];
        self.parents[first_parent..][..sets * level].chunks_exact(level)
    }

    /// The sets on the last level.
    #[cfg(feature = "gpu")]
    pub(crate) fn sets(&self) -> usize {
        self.rungs.last().map_or(1, |rung| rung.sets)
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn widest(&self) -> usize {
        self.rungs.iter().map(|rung| rung.sets).max().unwrap_or(1)
    }
}
