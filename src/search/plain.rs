//! The plain search: recursive, scalar, and sharing nothing with the vector one.
//!
//! Every fast path is checked against it, so it stays obvious.

use super::{CancelToken, Stopped};

/// A row that must get a queen, and the columns where it may stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub(crate) index: usize,
    pub(crate) open: u32,
}

/// Calls `found` with the columns of every way to put one queen on each of `rows`, in peace.
pub(crate) fn for_each_placement(
    rows: &[Row],
    cancel: &CancelToken,
    found: &mut impl FnMut(u32),
) -> Result<(), Stopped> {
    place(rows, 0, 0, 0, cancel, found)
}

/// Square (r, c) lies on bit `c + r` of `rising` and bit `c + 31 - r` of `falling`.
fn place(
    rows: &[Row],
    columns: u32,
    rising: u64,
    falling: u64,
    cancel: &CancelToken,
    found: &mut impl FnMut(u32),
) -> Result<(), Stopped> {
    let Some((row, rest)) = rows.split_first() else {
        found(columns);
        return Ok(());
    };
    cancel.check()?;
    let attacked = columns | (rising >> row.index) as u32 | (falling >> (31 - row.index)) as u32;
    let mut untried = row.open & !attacked;
    while untried != 0 {
        let queen = untried & untried.wrapping_neg();
        untried ^= queen;
        let rising = rising | u64::from(queen) << row.index;
        let falling = falling | u64::from(queen) << (31 - row.index);
        place(rest, columns | queen, rising, falling, cancel, found)?;
    }
    Ok(())
}
