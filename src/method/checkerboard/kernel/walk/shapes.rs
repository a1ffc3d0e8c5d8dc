//! The shapes of one colour's columns, and which of them each term has.
//!
//! Columns slide towards an edge until one of them touches it. Which edge follows from the even
//! columns: sliding moves their cut forwards along its arc, and stops at the end of the arc.
//! So there are two kinds of lane.
//!
//! - A *full* lane cannot slide. It has a cell for every set of odd columns.
//! - A *half* lane would slide towards the last column. It has cells only for the sets that stop it,
//!   by having that column.

use std::cmp::Reverse;

use crate::board::{MAX_SIZE, bits};
use crate::method::checkerboard::kernel::CELL_BYTES;
use crate::method::checkerboard::terms::{ring, spread};

/// What a set of columns adds to a cell's number, after each step of its slide.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    /// The steps that it can take.
    room: usize,
    offsets: [u32; MAX_SIZE],
}

pub(super) struct EvenSlide {
    slide: Slide,
    is_mirrored: bool,
}

/// A set of odd columns, and the number of its cell for the first lane.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub(super) columns: u32,
    pub(super) first_cell: usize,
}

/// Lanes that are filled together, each for so many of the first sets.
pub(super) struct Strip {
    pub(super) lanes: Vec<usize>,
    pub(super) sets: usize,
}

pub(super) struct Shapes {
    /// The even columns of the full lanes, and then of the half ones.
    pub(super) lanes: Vec<u32>,
    full_lanes: usize,
    /// Those that have the last column come first.
    pub(super) sets: Vec<Set>,
    sets_at_the_edge: usize,
    pub(super) cells: usize,
    /// For the terms' even columns and odd columns, in the order given. Those go either way.
    pub(super) even_slides: Vec<EvenSlide>,
    pub(super) odd_slides: Vec<[Slide; 2]>,
}

/// The steps before the columns touch the edge. Mirrored ones slide towards the last column.
fn room(columns: u32, is_mirrored: bool, size: usize) -> usize {
    let upright = if is_mirrored { bits::flip(columns, size) } else { columns };
    (upright.trailing_zeros() as usize).min(size - 1)
}

impl Slide {
    fn new(
        columns: u32,
        (is_mirrored, room): (bool, usize),
        size: usize,
        offset_of: &[u32],
    ) -> Self {
        let (mut offsets, mut columns) = ([0; MAX_SIZE], columns);
        // A mirrored set is the upright one at cut 1.
        if is_mirrored {
            columns = ring::cut(columns, 1, size);
        }
        for (steps, offset) in offsets[..=room].iter_mut().enumerate() {
            let slid = ring::cut(columns, usize::from(is_mirrored) + steps, size);
            *offset = offset_of[bits::pack(slid) as usize];
        }
        Self { room, offsets }
    }
}

/// The number of a term's cell.
#[inline(always)]
pub(super) fn cell(even: &EvenSlide, odd: &[Slide; 2]) -> usize {
    let (even, odd) = (&even.slide, &odd[usize::from(even.is_mirrored)]);
    let steps = even.room.min(odd.room) % MAX_SIZE;
    even.offsets[steps] as usize + odd.offsets[steps] as usize
}

impl Shapes {
    /// Both lists hold whole bracelets.
    pub(super) fn new(even_sets: &[u32], odd_sets: &[u32], size: usize) -> Self {
        let packed = |set: u32| bits::pack(set) as usize;
        let mut way_of = vec![(false, 0); 1 << (size / 2)];
        let (mut lanes, mut half_lanes) = (Vec::new(), Vec::new());
        for &leader in even_sets.iter().filter(|&&set| ring::leader(set, size) == set) {
            let arc = ring::arc(leader, size);
            for at in arc.clone() {
                let (columns, is_mirrored) = (ring::cut(leader, at, size), at % 2 == 1);
                let rest_of_arc = if arc.len() < size { arc.end - 1 - at } else { size };
                let room = room(columns, is_mirrored, size).min(rest_of_arc);
                way_of[packed(columns)] = (is_mirrored, room);
                if room == 0 {
                    lanes.push(columns);
                } else if is_mirrored {
                    half_lanes.push(columns);
                }
            }
        }
        let full_lanes = lanes.len();
        lanes.extend(half_lanes);

        let (edge, inner): (Vec<u32>, Vec<u32>) =
            odd_sets.iter().partition(|&&set| room(set, true, size) == 0);
        let (mut sets, mut cells) = (Vec::new(), 0);
        for (all_columns, lanes) in [(&edge, lanes.len()), (&inner, full_lanes)] {
            for &columns in all_columns {
                sets.push(Set { columns, first_cell: cells });
                cells += lanes;
            }
        }

        let (mut lane_of, mut first_cell_of) = (vec![0; way_of.len()], vec![0; way_of.len()]);
        (0..).zip(&lanes).for_each(|(lane, &columns)| lane_of[packed(columns)] = lane);
        sets.iter().for_each(|set| first_cell_of[packed(set.columns)] = set.first_cell as u32);
        let even_slide = |&columns: &u32| {
            let way = way_of[packed(columns)];
            EvenSlide { slide: Slide::new(columns, way, size, &lane_of), is_mirrored: way.0 }
        };
        let odd_slides = |&columns: &u32| {
            let ways = [false, true].map(|mirrored| (mirrored, room(columns, mirrored, size)));
            ways.map(|way| Slide::new(columns, way, size, &first_cell_of))
        };
        Self {
            even_slides: even_sets.iter().map(even_slide).collect(),
            odd_slides: odd_sets.iter().map(odd_slides).collect(),
            lanes,
            full_lanes,
            sets,
            sets_at_the_edge: edge.len(),
            cells,
        }
    }

    /// How many lanes the set with this number has cells for.
    #[inline(always)]
    pub(super) fn lanes_of(&self, set: usize) -> usize {
        if set < self.sets_at_the_edge { self.lanes.len() } else { self.full_lanes }
    }

    /// Deals the lanes to strips whose tables for so many members fit in `table_bytes`.
    ///
    /// Neighbours have about the same spread, and so about as many placements.
    pub(super) fn strips(
        &self,
        block_lanes: usize,
        members: usize,
        table_bytes: usize,
    ) -> Vec<Strip> {
        let mut lanes = Vec::from_iter(0..self.lanes.len());
        lanes.sort_by_cached_key(|&lane| {
            (lane >= self.full_lanes, Reverse(spread(self.lanes[lane])))
        });
        let (full, half) = lanes.split_at(self.full_lanes);
        let mut strips = Vec::new();
        for (lanes, sets) in [(full, self.sets.len()), (half, self.sets_at_the_edge)] {
            let blocks = lanes.len().div_ceil(block_lanes).max(1);
            let most_blocks = table_bytes / (block_lanes * members * (sets + 1) * CELL_BYTES);
            let width = blocks.div_ceil(blocks.div_ceil(most_blocks.max(1))) * block_lanes;
            strips.extend(lanes.chunks(width).map(|lanes| Strip { lanes: lanes.to_vec(), sets }));
        }
        strips
    }
}
