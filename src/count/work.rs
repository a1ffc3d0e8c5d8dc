//! What a count's own file, and those that it may skip, leave to it.

use crate::checkpoint::{Notice, Record, Records, Ruling, Standing};
use crate::error::Error;

pub(super) struct Work {
    /// The shard's units that do not stand.
    pub(super) units: Vec<u64>,
    /// Those of them on which trusted runs disagree.
    pub(super) disputed: Vec<u64>,
    /// The shard's units that its own file holds, and those that only other files do.
    pub(super) done: u64,
    pub(super) skipped: u64,
    /// Over those that its own file holds.
    pub(super) partial_sum: u128,
    /// What a merge of all the files would give.
    pub(super) total: Result<u128, Error>,
    /// What the other files say against the runs in its own.
    pub(super) warnings: Vec<Record>,
    /// What the user must hear beside that total.
    pub(super) caveat: Option<Notice>,
}

impl Work {
    /// A shard leaves it to the merge to speak of a dispute among other files.
    pub(super) fn new(own: &Records, others: Option<&Records>, is_total: bool) -> Self {
        let ruling = Ruling::of(others.into_iter().fold(own.clone(), Records::with));
        let shard = own.own_units();
        let mut is_held = vec![false; shard.clone().count()];
        for entry in own.entries.iter().filter(|entry| ruling.trusts(entry.run)) {
            is_held
                .get_mut(entry.unit.wrapping_sub(shard.start) as usize)
                .into_iter()
                .for_each(|it| *it = true);
        }
        let (mut disputed, mut done, mut skipped, mut partial_sum) = (Vec::new(), 0, 0, 0);
        for counted in ruling.counted(shard.clone()) {
            match (counted.standing, is_held[(counted.unit - shard.start) as usize]) {
                (Standing::Suspect, _) => {}
                (Standing::Disputed, is_held) if is_held || is_total => disputed.push(counted.unit),
                (Standing::Stands(subtotal), true) => {
                    (done, partial_sum) = (done + 1, partial_sum + subtotal)
                }
                _ => skipped += 1,
            }
        }
        let units = ruling.missing(shard).chain(disputed.iter().copied()).collect();
        Self {
            units,
            disputed,
            done,
            skipped,
            partial_sum,
            caveat: Notice::of_drops(&ruling).filter(|_| is_total),
            total: ruling.total(),
            warnings: ruling.warnings_for(own),
        }
    }

    pub(super) fn expect_agreement(self) -> Result<Self, Error> {
        if self.disputed.is_empty() {
            Ok(self)
        } else {
            Err(Error::Disputed { units: self.disputed })
        }
    }
}
