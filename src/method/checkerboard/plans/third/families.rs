//! Dealing sets of rows to large families.
//!
//! A *cube* is all the sets that have the same rows as their *base*, and three of some free rows. Greedily, the cube
//! with the most sets that are still loose makes them the next family.

use std::mem;
use std::sync::Arc;

use crate::board::bits;
use crate::method::checkerboard::terms::FAMILY_ROWS;

/// Every cube of one class. Rows are packed.
pub(super) struct Cubes {
    rows: usize,
    /// For each choice of free rows.
    tails: Vec<Vec<u16>>,
    /// Each cube's choice of free rows, and its base, in ascending order.
    cubes: Vec<(u16, u16)>,
}

impl Cubes {
    pub(super) fn new(size: usize, queens: usize, free_rows: usize) -> Self {
        let (rows, own_rows) = (size / 2, queens.min(FAMILY_ROWS));
        let free_rows = free_rows.min(rows - queens + own_rows);
        let (mut tails, mut cubes) = (Vec::new(), Vec::new());
        for (choice, free) in (0..).zip(bits::combinations(bits::lowest(rows), free_rows)) {
            tails.push(bits::combinations(free, own_rows).map(|tail| tail as u16).collect());
            let bases = bits::combinations(bits::lowest(rows) ^ free, queens - own_rows);
            cubes.extend(bases.map(|base| (choice, base as u16)));
        }
        Self { rows, tails, cubes }
    }

    fn members(&self, (choice, base): (u16, u16)) -> impl Iterator<Item = usize> {
        self.tails[usize::from(choice)].iter().map(move |tail| usize::from(base | tail))
    }

    /// Puts each of some sets of even rows, as the odd rows just after them, in one family.
    pub(super) fn deal(&self, sets: &[u32]) -> Vec<Arc<[u32]>> {
        let mut loose: Vec<Option<u32>> = vec![None; 1 << self.rows];
        sets.iter().for_each(|&set| loose[bits::pack(set) as usize] = Some(set << 1));
        // Cubes wait by the number of loose sets that they had when they were last looked at.
        let mut waiting = vec![Vec::new(); self.tails[0].len()];
        waiting.push(self.cubes.clone());
        let mut families = Vec::new();
        for most in (1..waiting.len()).rev() {
            let mut cubes = mem::take(&mut waiting[most]);
            cubes.sort();
            for cube in cubes {
                match self.members(cube).filter(|&set| loose[set].is_some()).count() {
                    0 => {}
                    fewer if fewer < most => waiting[fewer].push(cube),
                    _ => families
                        .push(self.members(cube).filter_map(|set| loose[set].take()).collect()),
                }
            }
        }
        families
    }
}
