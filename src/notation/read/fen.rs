//! Forsyth–Edwards notation, for any size of board.

use super::reading::{Reading, Style};
use super::refusal::{Result, quoted};
use crate::board::Square;

/// `None` if the line is no FEN. Two slashes and only digits make a date.
pub(super) fn read(line: &str, number: usize) -> Option<Result<Reading>> {
    let fen = pattern!(
        r#"\A(?:[^/]*:)?[\h"',;]*(?:([\d/kqrbnp]+)[\h,;]+[wb]|([\d/kqrbnp]*(?:q[\d/kqrbnp]*/|/[\d/kqrbnp]*q|(?:/[\dkqrbnp]+){3})[\d/kqrbnp]*))(?:[\h"',;][^/]*)?\z"#
    );
    let fields = fen.is_match(line).then(|| fen.captures(line))??;
    Some(read_board(fields.get(1).or(fields.get(2))?.as_str(), number))
}

fn read_board(board: &str, line: usize) -> Result<Reading> {
    let (size, mut queens) = (board.split('/').count(), Vec::new());
    for (row, rank) in (1..).zip(board.split('/')) {
        let mut column = 0u32;
        for part in rank.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
            let (empty, piece) = part.split_at(part.trim_end_matches(char::is_alphabetic).len());
            let empty = if empty.is_empty() { 0 } else { empty.parse().unwrap_or(u32::MAX) };
            column = column.saturating_add(empty).saturating_add(piece.len() as u32);
            match piece {
                "" => {}
                "Q" | "q" => queens.push(Square { row, column }),
                _ => refuse!(line, "{} is no queen", quoted(piece)),
            }
        }
        if column as usize != size {
            refuse!(line, "{} has {column} squares, but there are {size} ranks", quoted(rank));
        }
    }
    Reading::new(size, queens, line, Style::Fen)
}
