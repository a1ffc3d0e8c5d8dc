//! A board's walks, and their cuts, numbered.

use std::ops::Range;
use std::sync::Arc;

use crate::board::bits;
use crate::method::checkerboard::terms::{Cut, Ranks, Shape, ring};

/// The cuts that turn one set of even rows, and a family of odd rows with it, through a bracelet.
#[derive(Clone)]
pub(crate) struct Walk {
    pub(crate) even_rows: u32,
    /// The walk has only the members that rank no higher than its even rows.
    pub(crate) family: Arc<[u32]>,
    pub(crate) members: usize,
    pub(crate) cuts: Range<usize>,
    pub(crate) own_weight: u32,
    pub(crate) ranks: Arc<Ranks>,
}

impl Walk {
    pub(crate) fn shape(&self) -> Shape {
        let sets = self.ranks.places(0..self.ranks.of(self.even_rows) + 1).len();
        Shape::of_cut(bits::len(self.even_rows), self.members, [sets; 2])
    }

    fn cut(&self, at: usize, size: usize) -> Cut {
        let rank = self.ranks.of(self.even_rows);
        let members = self.family.iter().filter(|&&rows| self.ranks.of(rows) <= rank);
        Cut {
            even_rows: ring::cut(self.even_rows, at, size),
            odd_rows: members.map(|&rows| ring::cut(rows, at, size)).collect(),
            own_weight: self.own_weight,
            ranks: Arc::clone(&self.ranks),
            even_ranks: 0..rank + 1,
        }
    }
}

/// Each cut is a unit. The cuts of a walk have consecutive numbers.
pub(crate) struct Walks {
    size: usize,
    walks: Vec<Walk>,
    /// The first unit of each walk, and the number of all units.
    starts: Vec<u64>,
}

impl Walks {
    pub(crate) fn new(size: usize, walks: Vec<Walk>) -> Self {
        let mut starts = vec![0];
        for (number, walk) in walks.iter().enumerate() {
            starts.push(starts[number] + walk.cuts.len() as u64);
        }
        Self { size, walks, starts }
    }

    pub(crate) fn cuts(&self) -> u64 {
        self.starts[self.walks.len()]
    }

    /// The unit's walk, and how many of its cuts come before the unit.
    pub(crate) fn locate(&self, unit: u64) -> (&Walk, usize) {
        let number = self.starts.partition_point(|&start| start <= unit) - 1;
        (&self.walks[number], (unit - self.starts[number]) as usize)
    }

    pub(crate) fn cut(&self, unit: u64) -> Cut {
        let (walk, step) = self.locate(unit);
        walk.cut(walk.cuts.start + step, self.size)
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.walks.iter().map(Walk::shape)
    }
}
