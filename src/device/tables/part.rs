//! The members of a family that one launch of `join` fills.

use crate::board::bits;
use crate::device::kernels::{MOST_PAIRS, NOBODY, SLOTS, TAIL};
use crate::method::checkerboard::colours::Rows;

/// Members that have the same rows for their heads.
pub(crate) struct Part {
    /// In the order of filling: the most central first, as those leave the fewest placements.
    pub(crate) head_rows: Vec<usize>,
    /// The rows of all their tails, in ascending order. A row's place here is its *slot*.
    pub(crate) tail_rows: u32,
    /// As `join` takes them.
    pub(crate) pairs: Vec<u32>,
}

impl Part {
    /// Deals `members` to few parts.
    pub(crate) fn all(rows: &Rows, members: Vec<usize>, size: usize) -> Vec<Self> {
        let mut parts = Vec::new();
        for mut sharing in rows.parts(members, usize::MAX) {
            let shared = sharing.iter().fold(!0, |shared, &member| shared & rows.family[member]);
            let mut head_rows = bits::centre_out(shared, size);
            head_rows.truncate(bits::len(rows.family[sharing[0]]) - TAIL);
            let head = bits::from_members(head_rows.iter().copied());
            let tails = Vec::from_iter(rows.family.iter().map(|rows| rows & !head));
            while !sharing.is_empty() {
                let mut tail_rows = 0;
                let fitting = sharing.extract_if(.., |member| {
                    let wider = tail_rows | tails[*member];
                    (bits::len(wider) <= SLOTS).then(|| tail_rows = wider).is_some()
                });
                let fitting = fitting.collect();
                let part = |pairs: &[u32]| Self {
                    head_rows: head_rows.clone(),
                    tail_rows,
                    pairs: pairs.to_vec(),
                };
                parts.extend(pair_up(&tails, fitting, tail_rows).chunks(MOST_PAIRS).map(part));
            }
        }
        parts
    }
}

/// Pairs members whose tails share two rows, and so two of their planes. Those with the fewest
/// possible partners choose first.
fn pair_up(tails: &[u32], mut loose: Vec<usize>, tail_rows: u32) -> Vec<u32> {
    let are_close = |one: usize, other: usize| bits::len(tails[one] ^ tails[other]) == 2;
    let slot = |row: usize| bits::len(tail_rows & bits::lowest(row));
    let mut pairs = Vec::new();
    loop {
        let partners = |&member: &usize| loose.iter().filter(|&&it| are_close(member, it)).count();
        let Some(one) = loose.iter().copied().min_by_key(partners) else { return pairs };
        let other = loose.iter().copied().filter(|&it| are_close(one, it)).min_by_key(partners);
        let (own, others) = (tails[one], tails[other.unwrap_or(one)]);
        let both = if other.is_some() { own & others } else { own & (own - 1) };
        let rows = [both, own ^ both, others ^ both].into_iter().flat_map(bits::members);
        let slots: usize = rows.enumerate().map(|(place, row)| slot(row) << (4 * place)).sum();
        pairs.push((slots | one << 16 | other.unwrap_or(NOBODY) << 22) as u32);
        loose.retain(|&member| member != one && Some(member) != other);
    }
}
