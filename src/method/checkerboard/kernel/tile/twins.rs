//! Which cells of the two colours' tables a tile multiplies, and with what weight.
//!
//! On an even board, a colour that leaves column 0 free lives on an odd number of columns,
//! and can be mirrored within them. So its cell for columns C equals its cell for the
//! *twin* of C. Of two twin lanes, that colour then fills only one.

use std::collections::{HashMap, HashSet};

use crate::board::Board;
use crate::board::bits::{self, ODD};
use crate::method::checkerboard::terms::{Tile, twin};

/// Where one colour has the cells of a [`Span`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    /// The first of the colour's lane columns.
    pub(super) first: usize,
    /// Whether the cells are those of the twin odd columns.
    pub(super) twinned: bool,
}

/// Light even columns whose cells are consecutive in both colours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) len: usize,
    pub(super) light: Source,
    pub(super) dark: Source,
}

/// A set of light odd columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct OddColumns {
    pub(super) columns: u32,
    /// The number of its twin, which is next to it.
    pub(super) twin: usize,
    /// Which of [`Terms::weights`] it has.
    pub(super) weights: usize,
}

#[derive(Default)]
pub(super) struct Terms {
    /// The light even columns that each colour has a lane for.
    pub(super) light_lanes: Vec<u32>,
    pub(super) dark_lanes: Vec<u32>,
    pub(super) spans: Vec<Span>,
    pub(super) odd_columns: Vec<OddColumns>,
    /// A weight for each even columns of each span, in order.
    pub(super) weights: Vec<Vec<u32>>,
}

impl Terms {
    pub(super) fn new(board: &Board, tile: &Tile) -> Self {
        let size = board.size();
        let has_twins = size.is_multiple_of(2) && board.is_open();
        let twin = |columns: u32| if has_twins { twin(columns, size) } else { columns };
        let mut terms = Self::default();
        let even_columns = terms.add_spans(&tile.even_columns, twin);

        let rows = tile.even_rows[0] | tile.odd_rows[0];
        let mut by_core: HashMap<u32, (usize, bool)> = HashMap::new();
        let mut weights_of = |odd: u32| {
            *by_core.entry(odd & tile.weights.window()).or_insert_with(|| {
                let weights: Vec<u32> =
                    even_columns.iter().map(|even| tile.weights.of(rows, even | odd)).collect();
                let counts = weights.iter().any(|&weight| weight > 0);
                terms.weights.push(weights);
                (terms.weights.len() - 1, counts)
            })
        };
        for columns in bits::combinations(bits::lowest(size) & ODD, tile.odd_queens)
            .filter(|&columns| columns <= twin(columns))
        {
            let ((weights, counts), (twin_weights, twin_counts)) =
                (weights_of(columns), weights_of(twin(columns)));
            if counts || twin_counts {
                let (number, paired) = (terms.odd_columns.len(), twin(columns) != columns);
                terms.odd_columns.push(OddColumns {
                    columns,
                    twin: number + usize::from(paired),
                    weights,
                });
                if paired {
                    terms.odd_columns.push(OddColumns {
                        columns: twin(columns),
                        twin: number,
                        weights: twin_weights,
                    });
                }
            }
        }
        terms
    }

    /// Deals `all` the even columns to spans and lanes, and returns them in the spans' order.
    fn add_spans(&mut self, all: &[u32], twin: impl Fn(u32) -> u32) -> Vec<u32> {
        let present: HashSet<u32> = all.iter().copied().collect();
        let (paired, single): (Vec<u32>, Vec<u32>) = all
            .iter()
            .partition(|&&columns| twin(columns) != columns && present.contains(&twin(columns)));
        self.add_span(&single, None, None);
        let mut order = single;
        for light_has_column_0 in [false, true] {
            let is_first = |columns: &u32| {
                *columns < twin(*columns) && (columns & 1 == 1) == light_has_column_0
            };
            let firsts: Vec<u32> = paired.iter().copied().filter(is_first).collect();
            let seconds: Vec<u32> = firsts.iter().map(|&columns| twin(columns)).collect();
            let span = self.add_span(&firsts, None, None);
            if light_has_column_0 {
                self.add_span(&seconds, None, Some(span.dark));
            } else {
                self.add_span(&seconds, Some(span.light), None);
            }
            order.extend(firsts.into_iter().chain(seconds));
        }
        order
    }

    /// Each colour gets new lanes for `columns`, unless it is given those of their twins.
    fn add_span(
        &mut self,
        columns: &[u32],
        light_twins: Option<Source>,
        dark_twins: Option<Source>,
    ) -> Span {
        let source = |lanes: &mut Vec<u32>, twins: Option<Source>| match twins {
            Some(twins) => Source { twinned: true, ..twins },
            None => {
                lanes.extend(columns);
                Source { first: lanes.len() - columns.len(), twinned: false }
            }
        };
        let span = Span {
            len: columns.len(),
            light: source(&mut self.light_lanes, light_twins),
            dark: source(&mut self.dark_lanes, dark_twins),
        };
        self.spans.push(span);
        span
    }
}
