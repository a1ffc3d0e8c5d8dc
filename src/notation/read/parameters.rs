//! A board as statements: the parameters of CSPLib's problems 079 and 080, or facts.
//!
//! ```text
//! letting n = 8                      board(8).
//! letting init = [[3, 3], [4, 1]]    queen(4,4). queen(5,2).
//! letting blocks = [[1, 2]]          block(1,2).
//! ```

use super::decode::line_at;
use super::tokens::is_separator;
use super::{quoted, unreadable};
use crate::board::{Board, Square};
use crate::error::Error;

pub(super) fn are_in(text: &str) -> bool {
    pattern!(r#"^[\h"',;\u{feff}]*(letting\b|(init|blocks|row|diags)\h*=\h*[\[(])|\b(block\w*|queen|q)\(\d+,"#).is_match(text)
}

pub(super) fn read(text: &str) -> Result<(Board, Vec<usize>), Error> {
    let text = pattern!(r"[$%].*|[\u{a0}\u{feff}\u{fffd}\u{200b}\x1a]").replace_all(text, " ");
    let statements = pattern!(
        r#"\b(?<fact>\w+)\((?:1\.\.)?(?<arguments>\d+(?:\h*,\h*\d+)?)\)\.?|"#,
        r#"(?:(?:letting|#const)[\h,;]+)?(?<name>\w+)(?:[\h,;]*(?:=|\bbe\b)[\s,;"]*|[\h,;]+)"#,
        r#"(?<value>\d+\b\.?|[\[({]([\s\d,;"\[\](){}]*[\])}])?)|(?<other>[^\s,;"].*)"#
    );
    // Each square is kept with where it is, whether it is a queen, and what it counts from.
    let (mut size, mut names, mut squares, mut skipped) =
        (None, Vec::new(), Vec::new(), Vec::new());
    let (mut line, mut passed, line_of) = (1, 0, |at: usize| line_at(&text.as_bytes()[..at]));
    for statement in statements.captures_iter(&text) {
        let (whole, part) = (statement.get_match(), |name: &str| statement.name(name));
        (line, passed) = (line + text[passed..whole.start()].matches('\n').count(), whole.start());
        let name = part("fact")
            .or(part("name"))
            .map_or(String::new(), |name| name.as_str().to_lowercase());
        let value = part("arguments").or(part("value")).unwrap_or(whole);
        let numbers = pattern!(r"\d+")
            .find_iter(value.as_str())
            .map(|it| (value.start() + it.start(), it.as_str().parse().unwrap_or(u32::MAX)));
        let (numbers, is_fact) = (Vec::from_iter(numbers), part("fact").is_some());
        let is_list = pattern!(r#"\A[\[({][\s,;"]*([\[({][\s,;"]*\d+[\s,;"]+\d+[\s,;"]*[\])}][\s,;"]*)*[\])}][\s,;"]*\z"#).is_match(value.as_str());
        let mut add = |is_queen: bool, first: u32| {
            squares.extend(
                numbers
                    .chunks_exact(2)
                    .map(|two| (two[0].0, [two[0].1, two[1].1], is_queen, first)),
            )
        };
        match (&*name, numbers.len()) {
            _ if !is_fact && !name.is_empty() && names.contains(&name) => {
                refuse!(line, "{name} is repeated")
            }
            ("n", 1) if !value.as_str().starts_with(['[', '(', '{']) => {
                size = size.max(Some((numbers[0].1, line)))
            }
            ("board" | "size" | "dim" | "num" | "row" | "col" | "column", 1) if is_fact => {
                size = size.max(Some((numbers[0].1, line)))
            }
            ("queen" | "q" | "block" | "blocked", 2) if is_fact => add(name.starts_with('q'), 1),
            ("init" | "blocks", _) if is_list => add(name == "init", u32::from(name == "blocks")),
            ("n" | "init" | "blocks", _) => refuse!(
                line,
                "n must be a number, and init or blocks one whole list of [row, column]"
            ),
            // A list must not pass for a title, or a slip would change the board.
            _ if !is_fact
                && !pattern!(r"letting|[\[(]|\w\h*=|\d[\h,]+\d").is_match(whole.as_str()) =>
            {
                skipped.extend((!whole.as_str().chars().all(is_separator)).then_some(line));
                continue;
            }
            ("", _) => refuse!(line, "this line is no part of a letting or a fact"),
            _ => refuse!(line, "{} is unknown; give n, and init or blocks", quoted(&name)),
        }
        names.extend((!is_fact).then_some(name));
    }
    let Some((size, line)) = size else {
        refuse!(1, "'letting n = …' or 'board(…).' is missing")
    };
    let mut board = Board::new(size as usize).map_err(|error| unreadable(line, error))?;
    for (at, [row, column], is_queen, first) in squares {
        let square = Square::new(row.saturating_add(1 - first), column.saturating_add(1 - first));
        if !square.is_on(board.size()) {
            refuse!(
                line_of(at),
                "[{row}, {column}] is off the {size} × {size} board; this list counts from {first}"
            );
        }
        board = if is_queen { board.with_queen(square) } else { board.with_block(square) }?;
    }
    Ok((board, skipped))
}
