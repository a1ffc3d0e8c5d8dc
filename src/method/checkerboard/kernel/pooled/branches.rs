//! Dealing a family's members to branches.
//!
//! Each member has three rows beyond the trunk. Those that share one of them can be a *branch*, and
//! each then has a pair of tail rows left. Its *slot* is that pair's number in the order 01, 02, 12, 03, 13, 23, …

use crate::board::bits;
use crate::method::checkerboard::kernel::colour::commonest_row;

/// The tail rows of a branch. With more, its slots would not fit the registers.
pub(super) const MOST_ROWS: usize = 6;

/// What sifting for one more branch takes, in the time of one slot's products.
const SIFTING: f64 = 16.0;
/// A queen at the edge leaves longer lists than one in the centre, by this share.
const EDGE: f64 = 1.5;

pub(super) struct Group {
    pub(super) row: usize,
    /// The packed columns in which it takes that row's queen.
    pub(super) columns: u32,
    pub(super) tail_rows: Vec<usize>,
    /// The member in each slot. The last slot has one.
    pub(super) members: Vec<Option<usize>>,
}

impl Group {
    /// Takes the members that have `row`, as far as their tails fit. `loose` has each one's three rows.
    fn take(row: usize, loose: &mut Vec<(usize, u32)>) -> Self {
        let mut all_rows = 0;
        let fits = |(_, rows): &mut (usize, u32)| {
            let wider = all_rows | *rows ^ 1 << row;
            (*rows >> row & 1 == 1 && bits::len(wider) <= MOST_ROWS)
                .then(|| all_rows = wider)
                .is_some()
        };
        let taken = Vec::from_iter(loose.extract_if(.., fits));
        // Rows that few members have come last, which leaves few idle slots.
        let mut tail_rows = Vec::from_iter(bits::members(all_rows));
        let sharers = |row: usize| taken.iter().filter(move |(_, rows)| rows >> row & 1 == 1);
        tail_rows.sort_by_key(|&row| std::cmp::Reverse(sharers(row).count()));
        let slots =
            (0..tail_rows.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let member = |(first, second): (usize, usize)| {
            sharers(tail_rows[first])
                .find(|(_, rows)| rows >> tail_rows[second] & 1 == 1)
                .map(|it| it.0)
        };
        let mut members = Vec::from_iter(slots.map(member));
        while members.pop_if(|last| last.is_none()).is_some() {}
        Self { row, columns: !0, tail_rows, members }
    }

    fn cost(&self, size: usize) -> f64 {
        let length = 1.0 + EDGE * bits::distance_from_centre(self.row, size) as f64 / size as f64;
        SIFTING + length * (2 + self.members.len() + self.tail_rows.len()) as f64
    }
}

/// Branches for members with these three rows each. No tail has the column `post`: where the trunk
/// has left it free, its queen is the branch's, on each of a member's rows in turn.
pub(super) fn deal(own_rows: &[u32], post: u32, size: usize) -> Vec<Group> {
    let mut groups = partition(own_rows, size);
    if post == 0 {
        return groups;
    }
    groups.iter_mut().for_each(|group| group.columns = !post);
    for row in bits::members(own_rows.iter().fold(0, |all, rows| all | rows)) {
        let mut loose = Vec::from_iter(own_rows.iter().copied().enumerate());
        while let group = Group::take(row, &mut loose)
            && !group.members.is_empty()
        {
            match groups.iter_mut().find(|it| (it.row, &it.members) == (row, &group.members)) {
                Some(same) => same.columns |= post,
                None => groups.push(Group { columns: post, ..group }),
            }
        }
    }
    groups
}

/// Gives each member one branch. Each next row is the one after which taking the commonest rows would cost least.
fn partition(own_rows: &[u32], size: usize) -> Vec<Group> {
    let (mut loose, mut groups) =
        (Vec::from_iter(own_rows.iter().copied().enumerate()), Vec::new());
    let rows =
        |loose: &[(usize, u32)]| bits::centre_out(loose.iter().fold(0, |all, it| all | it.1), size);
    let cost_from = |first: usize, mut loose: Vec<(usize, u32)>| {
        let (mut cost, mut next) = (0.0, Some(first));
        while let Some(row) = next {
            cost += Group::take(row, &mut loose).cost(size);
            next = commonest_row(&loose, size);
        }
        cost
    };
    while let Some((_, row)) = rows(&loose)
        .into_iter()
        .map(|row| (cost_from(row, loose.clone()), row))
        .min_by(|one, other| one.0.total_cmp(&other.0))
    {
        groups.push(Group::take(row, &mut loose));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_family_has_no_idle_slot_and_any_other_has_each_member_once() {
        let sizes = |rows: u32| {
            let members = Vec::from_iter(bits::combinations(rows, 3));
            let groups = deal(&members, 0, 28);
            let mut dealt =
                Vec::from_iter(groups.iter().flat_map(|it| it.members.iter().flatten().copied()));
            dealt.sort_unstable();
            assert!(dealt.into_iter().eq(0..members.len()));
            assert!(groups.iter().all(|it| it.tail_rows.len() <= MOST_ROWS));
            Vec::from_iter(groups.iter().map(|it| it.members.len()))
        };
        assert_eq!(sizes(0xaaa), [10, 6, 3, 1]);
        assert_eq!(sizes(0x2aaa), [15, 10, 6, 3, 1]);
        assert_eq!(sizes(0xaaaa).iter().sum::<usize>(), 56);
    }
}
