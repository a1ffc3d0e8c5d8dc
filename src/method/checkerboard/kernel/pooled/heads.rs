//! What depends on a colour's odd columns alone. Here a *head* is all of a set's columns but two.

use std::ops::Range;

use crate::board::bits;
use crate::method::checkerboard::colours::Ladder;

/// The tails that one vector tries side by side.
pub(super) const TAILS: usize = 16;
/// About the most that the tails and the ladder take, for each set of the largest class.
pub(super) const BYTES_PER_SET: usize = 500;

/// Some of one head's tails. An unused one has column 0 twice, and a spare set of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Tails {
    pub(super) low_columns: [u8; TAILS],
    pub(super) high_columns: [u8; TAILS],
    /// The number of the set that each completes.
    pub(super) sets: [u16; TAILS],
    /// Whether the second half repeats the first with its columns swapped. That halves the products.
    pub(super) is_folded: bool,
}

impl Tails {
    fn fold_if_half_empty(&mut self) {
        const HALF: usize = TAILS / 2;
        self.is_folded = self.high_columns[HALF] == 0;
        for tail in (0..HALF).filter(|_| self.is_folded) {
            self.low_columns[HALF + tail] = self.high_columns[tail];
            self.high_columns[HALF + tail] = self.low_columns[tail];
            self.sets[HALF + tail] = self.sets[tail];
        }
    }
}

pub(super) struct Heads {
    pub(super) ladder: Ladder,
    pub(super) tails: Vec<Tails>,
    /// Each head's places among those.
    pub(super) spans: Vec<Range<usize>>,
}

fn for_each_tail((sets, post): (&[u32], u32), mut visit: impl FnMut(usize, [usize; 2], usize)) {
    for (number, &set) in sets.iter().enumerate() {
        for high in bits::members(set & !post) {
            for low in bits::members(set & !post & bits::lowest(high)) {
                visit(set as usize ^ (1 << low | 1 << high), [low, high], number);
            }
        }
    }
}

impl Heads {
    /// Every head has the column `post`, if there is one.
    pub(super) fn new(sets: &[u32], post: u32) -> Self {
        // First each head's tails, and then the place of its next one.
        let mut next = vec![0; sets.iter().max().map_or(0, |&set| set as usize)];
        for_each_tail((sets, post), |head, _, _| next[head] += 1);
        let (mut heads, mut spans, mut end) = (Vec::new(), Vec::new(), 0);
        for (head, next) in next.iter_mut().enumerate().filter(|(_, tails)| **tails > 0) {
            let span = end..end + usize::div_ceil(*next, TAILS);
            (*next, end) = (span.start * TAILS, span.end);
            heads.push(head as u32);
            spans.push(span);
        }
        let spare_sets = std::array::from_fn(|tail| (sets.len() + tail) as u16);
        let mut tails = vec![Tails { sets: spare_sets, ..Tails::default() }; end];
        for_each_tail((sets, post), |head, [low, high], set| {
            let (tails, at) = (&mut tails[next[head] / TAILS], next[head] % TAILS);
            (tails.low_columns[at], tails.high_columns[at]) = (low as u8, high as u8);
            tails.sets[at] = set as u16;
            next[head] += 1;
        });
        tails.iter_mut().for_each(Tails::fold_if_half_empty);
        Self { ladder: Ladder::new(heads), tails, spans }
    }
}
