//! Published counts, to compare with. They never stand in for a computation.

use crate::board::Board;

/// Q(0) to Q(27) are OEIS A000170. Q(28) is from ColorSplit and pnqueens, and Q(29) from
/// pnqueens alone, both in 2026.
const SOLUTIONS: [u128; 30] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
    28_898_919_943_828_158_328,
];

/// OEIS A032522.
pub(crate) const HALF_TURN: [u128; 33] = [
    1,
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1_240,
    3_000,
    8_152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
    1_250_901_440,
    3_600_075_088,
    14_589_438_024,
    43_266_334_696,
    181_254_386_312,
];

/// OEIS A033148.
pub(crate) const QUARTER_TURN: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3_328, 3_264, 0,
    0, 32_896, 43_776, 0, 0, 406_784,
];

/// A count that others have published.
///
/// ```
/// use nqueens::{Confirmation, Published};
///
/// assert_eq!(Published::for_size(8).map(|known| known.solutions), Some(92));
/// assert_eq!(Published::for_size(29).map(|known| known.confirmation), Some(Confirmation::OneProject));
/// assert_eq!(Published::for_size(30), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The published number of solutions.
    pub solutions: u128,
    /// How well it is confirmed.
    pub confirmation: Confirmation,
}

/// How well a published count is confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Confirmation {
    /// It is in OEIS A000170.
    Oeis,
    /// Two projects agree on it.
    TwoProjects,
    /// One project has counted it, and nobody has confirmed it.
    OneProject,
}

impl Published {
    pub(crate) fn for_board(board: &Board) -> Option<Self> {
        Self::for_size(board.size()).filter(|_| board.is_open())
    }

    /// The published count for an open board of this size, if there is one.
    pub fn for_size(size: usize) -> Option<Self> {
        let confirmation = match size {
            ..=27 => Confirmation::Oeis,
            28 => Confirmation::TwoProjects,
            _ => Confirmation::OneProject,
        };
        Some(Self { solutions: *SOLUTIONS.get(size)?, confirmation })
    }
}
