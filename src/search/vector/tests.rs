use super::*;
use crate::search::plain::{self, Row};
use crate::search::{Backend, Kernel};

/// Up to 16 columns, so that the high half can carry a tag.
#[derive(Clone, Copy)]
struct TaggedRow;

impl Descent for TaggedRow {
    const TAG: u32 = !0 << 16;

    #[inline(always)]
    fn open<S: Simd>(self, masks: Masks<S::u32s>) -> S::u32s {
        masks.columns & !(masks.left | masks.right)
    }

    #[inline(always)]
    fn place<S: Simd>(self, masks: Masks<S::u32s>, queen: S::u32s) -> Masks<S::u32s> {
        Masks {
            columns: masks.columns ^ queen,
            left: (masks.left | queen) << 1,
            right: (masks.right | queen) >> 1,
        }
    }
}

/// Each leaf's tag and free columns.
#[derive(Default)]
struct Found(Vec<u32>);

impl Leaves for Found {
    fn take<S: Simd>(&mut self, masks: Masks<S::u32s>, tags: S::u32s, live: usize) {
        self.0.extend(&(tags | masks.columns).as_slice()[..live]);
    }
}

struct FindLeaves<'a> {
    columns: &'a [u32],
    depth: usize,
    cancel: &'a CancelToken,
}

impl Kernel for FindLeaves<'_> {
    type Output = Result<Vec<u32>, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: crate::search::bytes::ByteVectors>(self, simd: S, _: B) -> Self::Output {
        let (mut starts, mut found) = (Starts::default(), Found::default());
        for (number, &columns) in (0..).zip(self.columns) {
            starts.push(Masks { columns, left: 0, right: 0 }, number << 16);
        }
        Search::default().run(
            simd,
            &vec![TaggedRow; self.depth],
            &starts,
            &mut found,
            self.cancel,
        )?;
        found.0.sort_unstable();
        Ok(found.0)
    }
}

fn assert_same_leaves(columns: &[u32], depth: usize) {
    let (cancel, mut expected) = (&CancelToken::new(), Vec::new());
    for (number, &open) in (0..).zip(columns) {
        let rows: Vec<_> = (0..depth).map(|index| Row { index, open }).collect();
        plain::for_each_placement(&rows, cancel, &mut |taken| {
            expected.push(number << 16 | open & !taken)
        })
        .unwrap();
    }
    expected.sort_unstable();
    for backend in Backend::all() {
        let found = backend.run(FindLeaves { columns, depth, cancel }).unwrap();
        assert!(found == expected, "{} starts, depth {depth}, {backend:?}", columns.len());
    }
}

#[test]
fn no_state_is_lost_or_repeated_at_a_lane_or_buffer_boundary() {
    for boundary in [1, 4, 8, 16, 32, LOW_WATER, BATCH, 2 * BATCH, 3 * BATCH] {
        for starts in boundary - 1..=boundary + 1 {
            for depth in 0..=4 {
                assert_same_leaves(&vec![0b111_1111; starts], depth);
                let uneven: Vec<_> = (0..starts as u32).map(|start| start * 37 % 512).collect();
                assert_same_leaves(&uneven, depth);
            }
        }
    }
}

#[test]
fn buffers_that_every_lane_fills_do_not_spill() {
    assert_same_leaves(&[0xffff; 3], 5);
}

#[test]
fn a_cancelled_search_gives_no_result() {
    let cancel = &CancelToken::new();
    cancel.cancel();
    for backend in Backend::all() {
        assert_eq!(backend.run(FindLeaves { columns: &[0xff], depth: 8, cancel }), Err(Stopped));
    }
}
