//! Boards that are written square by square.

use std::collections::BTreeMap;

use super::super::write::GRID_LIMIT;
use super::tokens::{ATTACKED, BLOCKED, OPEN, QUEEN, is_known_mark};
use super::{Reading, Style};
use crate::board::placement::Crowds;
use crate::board::{Placement, Square};
use crate::error::Error;

/// Set in an item that is a character, and no number.
pub(super) const MARK: u32 = 1 << 31;

#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) items: Vec<u32>,
    pub(super) on_first_line: usize,
    /// Those of the first item, if it is a number with several.
    pub(super) digits: Vec<u32>,
    /// The one that it was in.
    pub(super) bracket: char,
}

/// How many labels the rows have before and after their squares: numbers or letters in sequence.
fn labels(rows: &[Row]) -> [usize; 2] {
    [0, rows[0].items.len() - 1].map(|at| {
        let steps = || rows.windows(2).map(|two| two[1].items[at].wrapping_sub(two[0].items[at]));
        usize::from(
            rows.len() > 2 && [1, u32::MAX].iter().any(|&step| steps().all(|it| it == step)),
        )
    })
}

/// The size that the first rows of a grid give it.
pub(super) fn size(rows: &[Row]) -> usize {
    rows[0].items.len().saturating_sub(labels(&rows[..rows.len().min(3)]).iter().sum())
}

/// The rows are equally long. A board's marks must each have a meaning of their own.
pub(super) fn read(rows: &[Row], is_board: bool) -> Result<Reading, Error> {
    let (size, line, mut marks) = (size(rows), rows[0].line, BTreeMap::<char, Vec<Square>>::new());
    if size > GRID_LIMIT {
        refuse!(line, "a grid may have at most {GRID_LIMIT} squares a row");
    } else if rows.len() != size {
        let (last, found) = (rows[rows.len() - 1].line, rows.len());
        refuse!(
            last,
            "the grid from line {line} ends here with {found} of its {size} rows; a board is square"
        );
    }
    let [before, after] = labels(rows);
    for (row, Row { line, items, .. }) in (1..).zip(rows) {
        for (column, &item) in (1..).zip(&items[before..items.len() - after]) {
            let code = if item < 2 { Some(item + u32::from('0')) } else { item.checked_sub(MARK) };
            let Some(mark) = code.and_then(char::from_u32).filter(|_| column as usize <= size)
            else {
                refuse!(
                    *line,
                    "a row of a grid has numbers other than 0 and 1, or labels out of order"
                );
            };
            marks.entry(mark).or_default().push(Square { row, column });
        }
    }
    let squares = |kinds: &str| {
        Vec::from_iter(
            marks
                .iter()
                .filter(|(mark, _)| kinds.contains(**mark))
                .flat_map(|(_, all)| all)
                .copied(),
        )
    };
    let (mut queens, crosses, mut blocked) = (squares(QUEEN), squares(ATTACKED), squares(BLOCKED));
    let strange = marks.keys().copied().find(|&mark| !is_known_mark(mark));
    let line_of = |square: Square| rows[square.row as usize - 1].line;
    if let Some(mark) =
        strange.or((queens.is_empty() && !crosses.is_empty()).then_some('x')).filter(|_| is_board)
    {
        refuse!(line, "{} may be a queen or a blocked square; write Q or #", mark.escape_debug());
    }
    // With no mark that means a queen, the rarest does. Any other must be too common for a slip.
    let rarest = marks
        .iter()
        .min_by_key(|(_, all)| all.len())
        .filter(|_| queens.is_empty() && strange.is_some());
    let is_slip = |&(mark, all): &(&char, &Vec<Square>)| {
        !is_known_mark(*mark) && all.len() <= size && Some((mark, all)) != rarest
    };
    if let Some((mark, all)) = marks.iter().find(is_slip) {
        refuse!(
            line_of(all[0]),
            "{} may be a queen or an open square; write Q or .",
            mark.escape_debug()
        );
    } else if let Some((_, all)) = rarest {
        (queens, blocked) = (all.clone(), Vec::new());
    } else if queens.is_empty() && !is_board && Placement::new(size, blocked.clone())?.is_solution()
    {
        queens = std::mem::take(&mut blocked);
    } else if queens.is_empty() {
        queens.clone_from(&crosses);
    }
    let placement = Placement::new(size, queens)?;
    let (crowds, may_be_open) =
        (Crowds::of(&placement), !is_board && !marks.keys().any(|&mark| OPEN.contains(mark)));
    if let Some(&cross) = crosses.iter().find(|&&cross| !may_be_open && crowds.through(cross) == 0)
    {
        refuse!(
            line_of(cross),
            "x marks an attacked square, but no queen attacks {cross}; write # for a blocked one"
        );
    }
    Ok(Reading { blocked, ..Reading::new(placement, line, Style::Grid) })
}
