//! Forsyth–Edwards notation, for any size of board.

use super::tokens::{is_separator, value};
use super::{Reading, Style, quoted, unreadable};
use crate::Error;
use crate::board::{MAX_PLACEMENT_SIZE, Placement, Square};

/// The first field of the line, if the line is FEN.
pub(super) fn board_field(line: &str) -> Option<&str> {
    let mut fields = line.split(is_separator).filter(|field| !field.is_empty());
    let board = fields.next()?;
    let has_side = fields.next().is_some_and(|side| ["w", "b", "W", "B"].contains(&side));
    let is_fen = board
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"/KQRBNP".contains(&byte.to_ascii_uppercase()));
    // Two slashes and only digits make a date.
    let has_ranks =
        board.contains('/') && (board.contains(['Q', 'q']) || board.split('/').nth(3).is_some());
    (is_fen && (has_ranks || has_side)).then_some(board)
}

pub(super) fn read(board: &str, line: usize) -> Result<Reading, Error> {
    let (size, mut queens) = (board.split('/').count(), Vec::new());
    Error::check_size(size, MAX_PLACEMENT_SIZE).map_err(|error| unreadable(line, error))?;
    for (row, rank) in (1..).zip(board.split('/')) {
        let mut column = 0u32;
        for part in rank.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
            let empty = part.trim_end_matches(char::is_alphabetic);
            column = column.saturating_add(if empty.is_empty() { 0 } else { value(empty) });
            match &part[empty.len()..] {
                "" => continue,
                "Q" | "q" if queens.len() < MAX_PLACEMENT_SIZE => column = column.saturating_add(1),
                piece => {
                    return Err(unreadable(
                        line,
                        format_args!("{} is no queen, or one too many", quoted(piece)),
                    ));
                }
            }
            queens.push(Square { row, column });
        }
        if column as usize != size {
            return Err(unreadable(
                line,
                format_args!(
                    "the rank {} has {column} squares, but there are {size} ranks",
                    quoted(rank)
                ),
            ));
        }
    }
    Ok(Reading::new(Placement::in_order(size, queens), line, Style::Fen))
}
