//! Boards that are written square by square.

use std::collections::BTreeMap;

use super::super::write::GRID_LIMIT;
use super::queens::from_columns;
use super::reading::{Reading, Style};
use super::refusal::Result;
use super::tokens::{ATTACKED, BLOCKED, OPEN, QUEEN, is_known_mark};
use crate::board::placement::Crowds;
use crate::board::{Placement, Square};

/// Set in an item that is a character, and no number.
pub(super) const MARK: u32 = 1 << 31;

#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) items: Vec<u32>,
    pub(super) on_first_line: usize,
    pub(super) first_word: String,
    pub(super) bracket: char,
}

impl Row {
    /// A whole board on one line, as rows.
    pub(super) fn folded(&self) -> Option<Vec<Self>> {
        let (side, line) = (self.items.len().isqrt(), self.line);
        let row = |items: &[u32]| Self { items: items.to_vec(), line, ..Self::default() };
        (side > 2 && side * side == self.items.len())
            .then(|| self.items.chunks(side).map(row).collect())
    }

    /// A row that began a grid and got no second is a whole board, or a list after all.
    pub(super) fn read_alone(&self) -> Result<Reading> {
        let has_columns = self.items.iter().any(|item| (2..MARK).contains(item));
        let marks = self.items.iter().filter_map(|item| char::from_u32(item.checked_sub(MARK)?));
        match (self.folded(), marks.min_by_key(char::is_ascii_digit)) {
            (_, Some(mark)) if has_columns => refuse!(self.line, "{mark:?} is no column"),
            (None, None) => from_columns(&self.items, self.line),
            (rows, _) => read(&rows.unwrap_or_else(|| vec![self.clone()]), false),
        }
    }
}

/// Whether the rows have labels before their squares, and after: numbers or letters in sequence.
fn labels(rows: &[Row]) -> [usize; 2] {
    [0, rows[0].items.len() - 1].map(|at| {
        let steps = || rows.windows(2).map(|two| two[1].items[at].wrapping_sub(two[0].items[at]));
        usize::from(rows.len() > 2 && (steps().all(|it| it == 1) || steps().all(|it| it == !0)))
    })
}

/// The size that the first rows of a grid give it.
pub(super) fn size(rows: &[Row]) -> usize {
    rows[0].items.len().saturating_sub(labels(&rows[..rows.len().min(3)]).iter().sum())
}

/// The rows are equally long. A board's marks must each have a meaning of their own.
pub(super) fn read(rows: &[Row], is_board: bool) -> Result<Reading> {
    let (size, found, line, [before, after]) = (size(rows), rows.len(), rows[0].line, labels(rows));
    let line_of = |square: Square| rows[square.row as usize - 1].line;
    if size > GRID_LIMIT {
        refuse!(line, "a grid may have at most {GRID_LIMIT} squares a row");
    } else if found != size {
        let shape = format!("the grid from line {line} is a rectangle of {found} × {size}");
        refuse!(rows[found - 1].line, "{shape}; only square boards are taken, one below another");
    }
    let mut marks = BTreeMap::<char, Vec<Square>>::new();
    for (row, Row { line, items, .. }) in (1..).zip(rows) {
        for (column, &item) in (1..).zip(&items[before..items.len() - after]) {
            let code = if item < 2 { Some(item + u32::from('0')) } else { item.checked_sub(MARK) };
            match code.and_then(char::from_u32).filter(|_| column as usize <= size) {
                Some(mark) => marks.entry(mark).or_default().push(Square { row, column }),
                None => refuse!(*line, "a grid has numbers other than 0 and 1, or broken labels"),
            }
        }
    }
    let squares = |kinds: &'static str| kinds.chars().flat_map(|it| marks.get(&it)).flatten();
    let [mut queens, mut blocked] = [QUEEN, BLOCKED].map(|it| Vec::from_iter(squares(it).copied()));
    // With no mark that means a queen, the rarest does. Any other must be too common for a slip.
    let rarest = marks.iter().min_by_key(|(_, all)| all.len()).filter(|_| queens.is_empty());
    let is_cross = |mark: char| rarest.is_some() && ATTACKED.contains(mark);
    for (&mark, all) in marks.iter().filter(|it| !is_known_mark(*it.0) || is_cross(*it.0)) {
        if is_board {
            refuse!(line, "{mark:?} may be a queen or a blocked square; write Q or #");
        } else if let Some((_, rarest)) = rarest.filter(|it| *it.0 == mark || all.len() > size) {
            queens.clone_from(rarest);
        } else if is_cross(mark) {
            queens.clone_from(all);
        } else if all.len() <= size {
            refuse!(line_of(all[0]), "{mark:?} may be a queen or an open square; write Q or .");
        }
    }
    if queens.is_empty() && !is_board && Placement::new(size, blocked.clone())?.is_solution() {
        queens = std::mem::take(&mut blocked);
    }
    let reading = Reading { blocked, ..Reading::new(size, queens, line, Style::Grid)? };
    let (crowds, shows_attacks) =
        (Crowds::of(&reading.placement), is_board || squares(OPEN).count() > 0);
    if let Some(&at) = squares(ATTACKED).find(|&&at| shows_attacks && crowds.through(at) == 0) {
        refuse!(line_of(at), "no queen attacks {at}, which has an x; # blocks a square");
    }
    Ok(reading)
}
