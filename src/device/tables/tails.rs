//! Each set of odd columns as a head and a tail of three, in every way.

use crate::board::bits;

pub(crate) struct Tails {
    /// The sets of columns that heads have.
    pub(crate) heads: Vec<u32>,
    /// By head, and then by set: three columns of four bits each, and then the set's number.
    pub(crate) tails: Vec<u32>,
    /// A 0, and then for each head where its tails for the sets at the edge end, and where all do.
    pub(crate) ends: Vec<u32>,
}

fn for_each_tail(set: u32, mut visit: impl FnMut(usize, u32)) {
    let above = |column: usize| bits::members(set & !bits::lowest(column + 1));
    for first in bits::members(set) {
        for second in above(first) {
            for third in above(second) {
                let head = set as usize ^ (1 << first | 1 << second | 1 << third);
                visit(head, (first | second << 4 | third << 8) as u32);
            }
        }
    }
}

impl Tails {
    /// The `sets` begin with those at the edge.
    pub(crate) fn new(sets: &[u32], at_the_edge: usize) -> Self {
        let mut counts = vec![[0u32; 2]; sets.iter().max().map_or(0, |&set| set as usize)];
        for (number, &set) in sets.iter().enumerate() {
            for_each_tail(set, |head, _| counts[head][usize::from(number >= at_the_edge)] += 1);
        }
        let (mut heads, mut ends, mut end) = (Vec::new(), vec![0], 0);
        let mut next = vec![0; counts.len()];
        for (head, [edge, inner]) in counts.into_iter().enumerate().filter(|&(_, it)| it != [0, 0])
        {
            heads.push(head as u32);
            ends.extend([end + edge, end + edge + inner]);
            (next[head], end) = (end as usize, end + edge + inner);
        }
        let mut tails = vec![0; end as usize];
        for (number, &set) in (0..).zip(sets) {
            for_each_tail(set, |head, tail| {
                tails[next[head]] = number << 12 | tail;
                next[head] += 1;
            });
        }
        Self { heads, tails, ends }
    }
}
