//! One colour's rows in a cut, and the parts of its family that can be filled together.

use std::collections::BTreeMap;

use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::{Cut, FAMILY_ROWS};

pub(crate) struct Rows {
    /// Those of the queens in even columns.
    pub(crate) lanes: u32,
    /// The choices for the queens in odd columns.
    pub(crate) family: Vec<u32>,
}

/// Members of the family, by number, that share all their rows but three.
pub(crate) type Part = Vec<usize>;

/// A member's two sets of rows. It stays the same if they slide together, or are mirrored.
pub(crate) type RowShape = [u32; 2];

impl Rows {
    /// Those of the light queens, and of the dark ones.
    pub(crate) fn of(cut: &Cut, size: usize) -> [Self; 2] {
        let lines = bits::lowest(size);
        let dark_family = cut.odd_rows.iter().map(|rows| lines & ODD & !rows).collect();
        [
            Self { lanes: cut.even_rows, family: cut.odd_rows.clone() },
            Self { lanes: lines & EVEN & !cut.even_rows, family: dark_family },
        ]
    }

    /// Whether the member has one of these rows. At an edge, that gives it a new shape at the next cut.
    pub(crate) fn touches(&self, member: usize, rows: u32) -> bool {
        (self.lanes | self.family[member]) & rows != 0
    }

    pub(crate) fn shape(&self, member: usize) -> RowShape {
        let slid = |[lanes, own]: RowShape| {
            let gap = (lanes | own).trailing_zeros() % u32::BITS;
            [lanes >> gap, own >> gap]
        };
        let rows = [self.lanes, self.family[member]];
        slid(rows).min(slid(rows.map(u32::reverse_bits)))
    }

    /// Deals `members` to few parts, none larger than `most`, greedily.
    pub(crate) fn parts(&self, mut members: Vec<usize>, most: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(base) = self.commonest_base(&members) {
            let sharing = members.extract_if(.., |member| self.family[*member] & base == base);
            let sharing = Vec::from_iter(sharing);
            let fills = sharing.len().div_ceil(most);
            parts.extend(sharing.chunks(sharing.len().div_ceil(fills)).map(<[usize]>::to_vec));
        }
        parts
    }

    fn commonest_base(&self, members: &[usize]) -> Option<u32> {
        let all_rows = || members.iter().map(|&member| self.family[member]);
        let shared = all_rows().reduce(|all, rows| all & rows)?;
        let mut sharers: BTreeMap<u32, usize> = BTreeMap::new();
        for rows in all_rows() {
            let own = rows & !shared;
            for tail in bits::combinations(own, bits::len(own).min(FAMILY_ROWS)) {
                *sharers.entry(rows ^ tail).or_default() += 1;
            }
        }
        sharers.into_iter().max_by_key(|&(_, sharers)| sharers).map(|(base, _)| base)
    }
}
