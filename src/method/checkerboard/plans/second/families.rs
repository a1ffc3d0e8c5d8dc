//! Grouping any sets of rows into families that share all their rows but three.

use crate::board::{MAX_SIZE, bits};
use crate::method::checkerboard::layout::Families;
use crate::method::checkerboard::terms::{FAMILY_ROWS, LARGEST_FAMILY};

/// Partitions `sets`, which are equally large subsets of `rows`, and groups the families by size.
///
/// It takes the largest family that is left, again and again. Ties go to the one that shares the
/// most central rows, since a central queen attacks most.
pub(super) fn families(sets: impl Iterator<Item = u32>, rows: u32, size: usize) -> Vec<Families> {
    // Rows are numbered from the centre out.
    let rows = bits::centre_out(rows, size);
    let number =
        |set: u32| bits::from_members((0..rows.len()).filter(|&i| set >> rows[i] & 1 == 1));
    let mut loose: Vec<Option<u32>> = vec![None; 1 << rows.len()];
    let mut sharers = vec![0u16; 1 << rows.len()];
    let mut own_rows = 0;
    for set in sets {
        let numbered = number(set);
        own_rows = bits::len(set).min(FAMILY_ROWS);
        loose[numbered as usize] = Some(set);
        for_each_subset(numbered, own_rows, |own| sharers[(numbered ^ own) as usize] += 1);
    }

    let bases: Vec<usize> = (0..sharers.len()).filter(|&base| sharers[base] > 0).collect();
    let mut by_size = Vec::new();
    for members in (1..=LARGEST_FAMILY).rev() {
        let mut alike: Vec<Vec<u32>> = Vec::new();
        for &base in &bases {
            while usize::from(sharers[base]) >= members {
                let (mut family, others) = (Vec::new(), bits::lowest(rows.len()) ^ base as u32);
                for_each_subset(others, own_rows, |own| {
                    let set = base as u32 | own;
                    if family.len() < members
                        && let Some(member) = loose[set as usize].take()
                    {
                        family.push(member);
                        for_each_subset(set, own_rows, |own| sharers[(set ^ own) as usize] -= 1);
                    }
                });
                alike.push(family);
            }
        }
        by_size.extend((!alike.is_empty()).then(|| alike.into()));
    }
    by_size
}

/// Calls `found` with each choice of `count` of `rows`, up to three. Those that keep to the highest
/// rows come first, so that a family is dense: its first 20 members vary only 6 rows.
#[inline(always)]
fn for_each_subset(rows: u32, count: usize, mut found: impl FnMut(u32)) {
    if count < FAMILY_ROWS {
        return Vec::from_iter(bits::combinations(rows, count)).into_iter().rev().for_each(found);
    }
    let mut descending = [0; MAX_SIZE];
    let descending = &mut descending[..bits::len(rows)];
    descending.iter_mut().rev().zip(bits::members(rows)).for_each(|(bit, row)| *bit = 1 << row);
    for (above_lowest, lowest) in descending.iter().enumerate() {
        for (above_middle, middle) in descending[..above_lowest].iter().enumerate() {
            descending[..above_middle].iter().for_each(|highest| found(lowest | middle | highest));
        }
    }
}
