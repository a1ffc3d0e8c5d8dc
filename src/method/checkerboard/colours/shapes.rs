//! The shapes of one colour's columns, and which of them each term has.
//!
//! Columns slide towards an edge until one of them touches it. Which edge follows from the even
//! columns: sliding moves their cut forwards along its arc, and stops at the end of the arc.
//! So there are two kinds of lane.
//!
//! - A *full* lane cannot slide. It has a cell for every set of odd columns.
//! - A *half* lane would slide towards the last column. It has cells only for the sets that stop it,
//!   by having that column.

use crate::board::MAX_SIZE;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::{Cut, ring};

/// What a set of columns adds to a cell's number, after each step of its slide.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    /// The steps that it can take.
    pub(crate) reach: usize,
    pub(crate) offsets: [u32; MAX_SIZE],
}

pub(crate) struct EvenSlide {
    pub(crate) slide: Slide,
    pub(crate) is_mirrored: bool,
}

/// A set of odd columns, and what it adds to the number of a cell.
#[derive(Clone, Copy)]
pub(crate) struct Set {
    pub(crate) columns: u32,
    pub(crate) offset: usize,
}

/// Which cells are neighbours.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// Those of one set of odd columns, as a vector fills them.
    BySet,
    /// Those of one lane, as a device does.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    ByLane,
}

pub(crate) struct Shapes {
    /// The even columns of the full lanes, and then of the half ones.
    pub(crate) lanes: Vec<u32>,
    pub(crate) full_lanes: usize,
    /// Those that have the last column come first.
    pub(crate) sets: Vec<Set>,
    pub(crate) sets_at_the_edge: usize,
    pub(crate) cells: usize,
    /// For the terms' even columns and odd columns, in the order given. Those go either way.
    pub(crate) even_slides: Vec<EvenSlide>,
    pub(crate) odd_slides: Vec<[Slide; 2]>,
}

/// The steps before the columns touch the edge. Mirrored ones slide towards the last column.
fn reach(columns: u32, is_mirrored: bool, size: usize) -> usize {
    let upright = if is_mirrored { bits::flip(columns, size) } else { columns };
    (upright.trailing_zeros() as usize).min(size - 1)
}

impl Slide {
    fn new(
        columns: u32,
        (is_mirrored, reach): (bool, usize),
        size: usize,
        offset_of: &[u32],
    ) -> Self {
        let (mut offsets, mut columns) = ([0; MAX_SIZE], columns);
        // A mirrored set is the upright one at cut 1.
        if is_mirrored {
            columns = ring::cut(columns, 1, size);
        }
        for (steps, offset) in offsets[..=reach].iter_mut().enumerate() {
            let slid = ring::cut(columns, usize::from(is_mirrored) + steps, size);
            *offset = offset_of[bits::pack(slid) as usize];
        }
        Self { reach, offsets }
    }
}

/// The number of a term's cell.
#[inline(always)]
pub(crate) fn cell(even: &EvenSlide, odd: &[Slide; 2]) -> usize {
    let (even, odd) = (&even.slide, &odd[usize::from(even.is_mirrored)]);
    let steps = even.reach.min(odd.reach) % MAX_SIZE;
    even.offsets[steps] as usize + odd.offsets[steps] as usize
}

impl Shapes {
    /// Those of the light queens, and of the dark ones. The dark are seen in a mirror, so that those on
    /// even rows stand in even columns too. So their lanes come from the light queens' odd columns.
    pub(crate) fn of(cut: &Cut, size: usize, order: Order) -> [Self; 2] {
        let even = cut.ranks.sets(cut.even_ranks.clone());
        let odd = Vec::from_iter(cut.ranks.sets(cut.odd_ranks()).iter().map(|set| set << 1));
        let dark = |sets: &[u32], parity: u32| {
            let others = |set: &u32| bits::flip(bits::lowest(size) & parity & !set, size);
            Vec::from_iter(sets.iter().map(others))
        };
        [
            Self::new(even, &odd, size, order),
            Self::new(&dark(&odd, ODD), &dark(even, EVEN), size, order),
        ]
    }

    /// Both lists hold whole bracelets.
    fn new(even_sets: &[u32], odd_sets: &[u32], size: usize, order: Order) -> Self {
        let packed = |set: u32| bits::pack(set) as usize;
        let mut way_of = vec![(false, 0); 1 << (size / 2)];
        let (mut lanes, mut half_lanes) = (Vec::new(), Vec::new());
        for &leader in even_sets.iter().filter(|&&set| ring::leader(set, size) == set) {
            let arc = ring::arc(leader, size);
            for at in arc.clone() {
                let (columns, is_mirrored) = (ring::cut(leader, at, size), at % 2 == 1);
                let rest_of_arc = if arc.len() < size { arc.end - 1 - at } else { size };
                let reach = reach(columns, is_mirrored, size).min(rest_of_arc);
                way_of[packed(columns)] = (is_mirrored, reach);
                if reach == 0 {
                    lanes.push(columns);
                } else if is_mirrored {
                    half_lanes.push(columns);
                }
            }
        }
        let full_lanes = lanes.len();
        lanes.extend(half_lanes);

        let (edge, inner): (Vec<u32>, Vec<u32>) =
            odd_sets.iter().partition(|&&set| reach(set, true, size) == 0);
        let (sets_at_the_edge, sets) = (edge.len(), [edge, inner].concat());
        let (mut of_lane, mut of_set) = (vec![0; way_of.len()], vec![0; way_of.len()]);
        // Those before `first_short` have `long` cells each, and the others `short`.
        let number =
            |all: &[u32], offsets: &mut [u32], first_short: usize, [long, short]: [usize; 2]| {
                let first_cell =
                    |at: usize| at.min(first_short) * long + at.saturating_sub(first_short) * short;
                all.iter()
                    .enumerate()
                    .for_each(|(at, &it)| offsets[packed(it)] = first_cell(at) as u32);
            };
        let (per_lane, per_set) = match order {
            Order::BySet => ([1, 1], [lanes.len(), full_lanes]),
            Order::ByLane => ([sets.len(), sets_at_the_edge], [1, 1]),
        };
        number(&lanes, &mut of_lane, full_lanes, per_lane);
        number(&sets, &mut of_set, sets_at_the_edge, per_set);
        let even_slide = |&columns: &u32| {
            let way = way_of[packed(columns)];
            EvenSlide { slide: Slide::new(columns, way, size, &of_lane), is_mirrored: way.0 }
        };
        let odd_slides = |&columns: &u32| {
            let ways = [false, true].map(|mirrored| (mirrored, reach(columns, mirrored, size)));
            ways.map(|way| Slide::new(columns, way, size, &of_set))
        };
        Self {
            even_slides: even_sets.iter().map(even_slide).collect(),
            odd_slides: odd_sets.iter().map(odd_slides).collect(),
            cells: full_lanes * sets.len() + (lanes.len() - full_lanes) * sets_at_the_edge,
            sets: sets
                .iter()
                .map(|&columns| Set { columns, offset: of_set[packed(columns)] as usize })
                .collect(),
            lanes,
            full_lanes,
            sets_at_the_edge,
        }
    }

    /// How many lanes the set with this number has cells for.
    #[inline(always)]
    pub(crate) fn lanes_of(&self, set: usize) -> usize {
        if set < self.sets_at_the_edge { self.lanes.len() } else { self.full_lanes }
    }
}
