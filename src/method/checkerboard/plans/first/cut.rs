//! The sizes that each board's tiles are cut to.

/// A wider window counts fewer orbits twice, but leaves smaller families. Wider strips of
/// columns share more work, but give fewer units: there are at least 1,000 from n = 17, at
/// least 50,000 from n = 24, and never more than 2 million.
pub(super) struct Cut {
    /// The most even lines, and the most odd lines, in the symmetry's window.
    pub(super) even_window: usize,
    pub(super) odd_window: usize,
    /// The most sets of even columns in a tile.
    pub(super) columns: usize,
}

impl Cut {
    pub(super) fn new(size: usize, symmetric: bool) -> Self {
        let (even_window, odd_window) = match size {
            31.. if !symmetric => (4, 4),
            _ if !symmetric => ((size / 2).saturating_sub(8), (size / 2).saturating_sub(8)),
            17 | 19 => (5, 4),
            27.. if size % 2 == 1 => (6, 3),
            _ if size % 2 == 1 => (5, 3),
            28.. => (5, 5),
            _ => (4, 4),
        };
        let columns = match (size, symmetric) {
            (..=16, _) => 128,
            (17..=18, _) => 32,
            (19, _) => 48,
            (20..=21, _) => 128,
            (22..=23, _) => 64,
            (24, _) => 40,
            (25..=26, _) => 64,
            (27, true) => 64,
            (28, true) | (27, false) => 128,
            (29, true) => 256,
            (30, true) | (28, false) => 1024,
            _ => usize::MAX,
        };
        Self { even_window, odd_window, columns }
    }
}
