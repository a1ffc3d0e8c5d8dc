//! Trying a tail on every placement in every lane at once.
//!
//! Each square of the tail rows gets a plane that says which placements leave it open. A tail
//! fits where the planes of its squares are all set. So an AND and a popcount try it on a whole
//! layer. With no popcount for bytes, a layer is counted as two *parts* of four bits.
//!
//! ```text
//! for each stem:
//!     fits = AND of its squares' planes
//!     for each of its tips:
//!         the tip's entry of the table += popcount(fits AND the tip's plane), over all layers
//! ```

use super::MAX_LANES;
use super::planes::{self, PLANES, SLOTS};
use super::script::Tails;
use super::sieve::Lists;
use super::table::Table;
use super::tail::{LONGEST_TAIL, LOOKAHEAD, Stem};
use crate::search::aligned::Aligned;
use crate::search::bytes::{ByteVectors, prefetch};

/// Layers in one pass over the tails. More would leave the registers and the L1 cache. A pass
/// must add under 128 to a cell, for a wrap to show in its top bit.
const LAYERS_AT_ONCE: usize = 6;
const SLOTS_AT_ONCE: usize = LAYERS_AT_ONCE * SLOTS;
/// With this few parts, a stem often fits no placement, which is worth a test.
const SPARSE_PARTS: usize = 3;
/// Any `u8` is a square, so no bounds check stays.
const SQUARES: usize = 256;

/// One square's planes, and whatever follows them.
type Planes = [u8; LAYERS_AT_ONCE * MAX_LANES];

/// The first cell and the lanes of an addition that wrapped.
type Wrap = (usize, u64);

#[derive(Default)]
pub(super) struct Join {
    /// By square, and then by layer.
    planes: Aligned<u8>,
    /// They are carried after the pass. A call would make the hot loop spill its registers.
    wraps: Vec<Wrap>,
}

impl Join {
    /// Adds to `table` each pair of a tail and a placement that share no diagonal.
    #[inline(always)]
    pub(super) fn count<B: ByteVectors>(
        &mut self,
        bytes: B,
        lists: &Lists,
        tails: Tails<'_>,
        table: &mut Table<'_>,
    ) {
        self.planes.grow((SQUARES + 1) * size_of::<Planes>());
        self.wraps.resize(self.wraps.len().max(tails.tips.len()), (0, 0));
        let (longest, part_slots) = (lists.longest(), bytes.countable_bits());
        let mut taken = [bytes.load(&[0; MAX_LANES]); PLANES];
        for first in (0..longest).step_by(SLOTS_AT_ONCE) {
            let slots = (longest - first).min(SLOTS_AT_ONCE);
            let layers = slots.div_ceil(SLOTS);
            for layer in 0..layers {
                let slot = first + layer * SLOTS;
                let slots_by_lane = lists.words[slot..].as_chunks().0;
                planes::slice(bytes, slots_by_lane, lists.stride / SLOTS, &mut taken);
                let (filled, planes) =
                    (filled(bytes, &lists.lens, slot), &mut self.planes[layer * B::LANES..]);
                open_squares(bytes, &taken, filled, tails, planes, layers * B::LANES);
            }
            let (planes, wraps, low) = (&*self.planes, &mut *self.wraps, &mut *table.low);
            macro_rules! add_with {
                ($($parts:literal)*) => {
                    match slots.div_ceil(part_slots) {
                        $($parts if $parts * part_slots <= SLOTS_AT_ONCE => bytes.outlined(
                            #[inline(always)]
                            move || add::<B, $parts>(bytes, planes, tails, low, wraps),
                        ),)*
                        _ => unreachable!("a pass has at most two parts for each layer"),
                    }
                };
            }
            let wrapped = add_with!(1 2 3 4 5 6 7 8 9 10 11 12);
            for &(cell, lanes) in &self.wraps[..wrapped] {
                table.relieve(bytes, cell, lanes);
            }
        }
    }
}

/// The plane that says which slots of the layer from `first` on hold a placement.
#[inline(always)]
fn filled<B: ByteVectors>(bytes: B, lens: &[u32; MAX_LANES], first: usize) -> B::Bytes {
    let mut plane = [0; MAX_LANES];
    for (byte, len) in plane.iter_mut().zip(&lens[..B::LANES]) {
        *byte = ((1u32 << len.saturating_sub(first as u32).min(SLOTS as u32)) - 1) as u8;
    }
    bytes.load(&plane)
}

/// A square is open where neither of its diagonals is taken. The planes are `stride` apart.
#[inline(always)]
fn open_squares<B: ByteVectors>(
    bytes: B,
    taken: &[B::Bytes; PLANES],
    filled: B::Bytes,
    tails: Tails<'_>,
    planes: &mut [u8],
    stride: usize,
) {
    let planes = &mut planes[..SQUARES * stride];
    for (row, planes) in tails.rows.iter().zip(planes.chunks_mut(tails.width * stride)) {
        let (left, right) = row.diagonal_bits(0);
        let diagonals = taken[left..][..tails.width].iter().zip(&taken[right..][..tails.width]);
        for (column, (&left, &right)) in diagonals.enumerate() {
            let open = bytes.xor(filled, bytes.and(filled, bytes.or(left, right)));
            bytes.store(open, &mut planes[column * stride..]);
        }
    }
}

/// The hot loop. Returns how many `wraps` it has written.
#[inline(always)]
fn add<B: ByteVectors, const PARTS: usize>(
    bytes: B,
    planes: &[u8],
    Tails { stems, mut tips, queens, .. }: Tails<'_>,
    low: &mut [u8],
    wraps: &mut [Wrap],
) -> usize {
    // Looking a square's planes up takes fewer instructions than computing their address.
    let stride = (PARTS * bytes.countable_bits()).div_ceil(SLOTS) * B::LANES;
    let planes = &planes[..SQUARES * stride + size_of::<Planes>()];
    let mut squares: [&Planes; SQUARES] = [&[0; size_of::<Planes>()]; SQUARES];
    for (square, start) in squares.iter_mut().enumerate() {
        *start = planes[square * stride..].first_chunk().unwrap_or(start);
    }
    let Some(last_entry) = low.len().checked_sub(B::LANES) else { return 0 };

    let mut wrapped = 0;
    for stem in stems {
        let own_tips =
            tips[..usize::from(stem.tips)].iter().zip(&tips[LOOKAHEAD..][..usize::from(stem.tips)]);
        tips = &tips[usize::from(stem.tips)..];
        let Some(stem_fits) = stem_fits::<B, PARTS>(bytes, &squares, stem, queens) else {
            continue;
        };
        for (tip, coming) in own_tips {
            prefetch(low, coming.cell());
            // This one comparison stands in for both of the slice's.
            assert!(tip.cell() <= last_entry);
            let entry = &mut low[tip.cell()..];
            let before = bytes.load(entry);
            let mut sums = before;
            for (number, &fits) in stem_fits.iter().enumerate() {
                let plane = plane(bytes, squares[usize::from(tip.square())], number);
                let fits = bytes.and(fits, part(bytes, plane, number));
                sums = bytes.wrapping_add(sums, bytes.popcount(fits));
            }
            bytes.store(sums, entry);
            let lanes = bytes.lost_top_bits(before, sums);
            if lanes != 0 {
                wraps[wrapped] = (tip.cell(), lanes);
                wrapped += 1;
            }
        }
    }
    wrapped
}

/// The placements that a stem fits, by part. It may be `None` if there are none.
#[inline(always)]
fn stem_fits<B: ByteVectors, const PARTS: usize>(
    bytes: B,
    squares: &[&Planes; SQUARES],
    stem: &Stem,
    queens: usize,
) -> Option<[B::Bytes; PARTS]> {
    let square = |queen: usize| squares[usize::from(stem.squares[queen])];
    let (mut fits, mut any_fits) =
        ([bytes.load(&[0; MAX_LANES]); PARTS], bytes.load(&[0; MAX_LANES]));
    for (number, fits) in fits.iter_mut().enumerate() {
        *fits = bytes.and(plane(bytes, square(0), number), plane(bytes, square(1), number));
    }
    if queens == LONGEST_TAIL {
        for (number, fits) in fits.iter_mut().enumerate() {
            *fits = bytes.and(*fits, plane(bytes, square(2), number));
        }
    }
    let countable = bytes.load(&[u8::MAX >> (SLOTS - bytes.countable_bits()); MAX_LANES]);
    for (number, fits) in fits.iter_mut().enumerate() {
        *fits = bytes.and(part(bytes, *fits, number), countable);
        any_fits = bytes.or(any_fits, *fits);
    }
    (PARTS > SPARSE_PARTS || !bytes.is_zero(any_fits)).then_some(fits)
}

/// The plane of the layer that has the part with this number.
#[inline(always)]
fn plane<B: ByteVectors>(bytes: B, planes: &Planes, number: usize) -> B::Bytes {
    bytes.load(&planes[number * bytes.countable_bits() / SLOTS * B::LANES..])
}

/// Brings the part with this number to the low bits of its layer's plane.
#[inline(always)]
fn part<B: ByteVectors>(bytes: B, plane: B::Bytes, number: usize) -> B::Bytes {
    if (number * bytes.countable_bits()).is_multiple_of(SLOTS) {
        plane
    } else {
        bytes.shift_words(plane, -4)
    }
}
