//! The way from no columns to some sets of them, one column at a time.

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
    /// The last level keeps the order of `sets`, which have one size.
    pub(crate) fn new(mut sets: Vec<u32>) -> Self {
        let all_columns = sets.iter().fold(0, |all, set| all | set);
        let (mut ladder, mut number) = (Self::default(), vec![None; all_columns as usize + 1]);
        while sets.first().is_some_and(|&set| set != 0) {
            ladder.rungs.push(Rung { sets: sets.len(), first_parent: ladder.parents.len() });
            let mut before = Vec::new();
            for set in sets {
                ladder.parents.extend(bits::members(set).map(|column| {
                    let parent = set ^ 1 << column;
                    let number = number[parent as usize].get_or_insert_with(|| {
                        before.push(parent);
                        before.len() as u16 - 1
                    });
                    u32::from(*number) << 4 | column as u32
                }));
            }
            sets = before;
        }
        ladder.rungs.reverse();
        ladder
    }

    /// The sets on the last level.
    pub(crate) fn sets(&self) -> usize {
        self.rungs.last().map_or(1, |rung| rung.sets)
    }

    pub(crate) fn widest(&self) -> usize {
        self.rungs.iter().map(|rung| rung.sets).max().unwrap_or(1)
    }
}
