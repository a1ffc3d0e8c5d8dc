//! The parameter files of CSPLib's problems 079 (completion) and 080 (blocked squares).
//!
//! ```text
//! letting n = 8
//! letting init = [[3, 3], [4, 1]]     $ queens, counting from 0
//! letting blocks = [[1, 2]]           $ blocked squares, counting from 1
//! ```

use super::lines::numbered;
use super::tokens::{Token, is_separator, tokens, value};
use super::{quoted, unreadable};
use crate::Error;
use crate::board::{Board, Square};

/// Every square of the largest board, many times over.
const MOST_NUMBERS: usize = 100_000;

/// The name and the rest of a `letting` line.
fn letting(line: &str) -> Option<(&str, &str)> {
    let is_gap = |letter: char| is_separator(letter) || letter == '=';
    let (keyword, rest) = line.trim_start_matches(is_gap).split_once(is_gap)?;
    let (name, rest) = rest.trim_start_matches(is_gap).split_once(is_gap).unwrap_or((rest, ""));
    let rest = rest.trim_start_matches(is_gap);
    let has_be = rest.get(..2).is_some_and(|word| word.eq_ignore_ascii_case("be"));
    keyword.eq_ignore_ascii_case("letting").then(|| (name, if has_be { &rest[2..] } else { rest }))
}

pub(super) fn is_csplib(text: &str) -> bool {
    numbered(text).any(|(_, line)| letting(line).is_some())
}

/// One `letting`, and its numbers with their lines.
struct Value {
    name: String,
    line: usize,
    numbers: Vec<(usize, u32)>,
    depth: usize,
    is_done: bool,
}

impl Value {
    fn add(&mut self, line: usize, text: &str) -> Result<(), Error> {
        for token in tokens(text) {
            match token {
                _ if self.is_done => {
                    return Err(unreadable(
                        line,
                        format_args!("there is more after the value of {}", self.name),
                    ));
                }
                Token::Open(_) if self.depth < 2 => self.depth += 1,
                Token::Close
                    if self.depth == 2 && self.numbers.len().is_multiple_of(2)
                        || self.depth == 1 =>
                {
                    self.depth -= 1
                }
                Token::Number(digits)
                    if self.depth == if self.name == "n" { 0 } else { 2 }
                        && self.numbers.len() < MOST_NUMBERS =>
                {
                    self.numbers.push((line, value(digits)));
                }
                _ => {
                    return Err(unreadable(
                        line,
                        "n must be a number, and init or blocks a list of [row, column]",
                    ));
                }
            }
            self.is_done = self.depth == 0;
        }
        Ok(())
    }
}

fn values(text: &str) -> Result<(Vec<Value>, Vec<usize>), Error> {
    let (mut values, mut skipped): (Vec<Value>, Vec<usize>) = (Vec::new(), Vec::new());
    for (number, line) in numbered(text) {
        let line = line.split('$').next().unwrap_or_default();
        match (letting(line), values.last_mut()) {
            (Some((name, rest)), last) => {
                if let Some(&between) =
                    skipped.last().filter(|&&between| last.is_some_and(|last| last.line < between))
                {
                    return Err(unreadable(between, "this line is no part of a letting"));
                }
                let name = name.to_ascii_lowercase();
                if !["n", "init", "blocks"].contains(&&*name)
                    || values.iter().any(|value| value.name == name)
                {
                    return Err(unreadable(
                        number,
                        format_args!(
                            "{} is unknown or repeated; give n, and init or blocks",
                            quoted(&name)
                        ),
                    ));
                }
                let mut value =
                    Value { name, line: number, numbers: Vec::new(), depth: 0, is_done: false };
                value.add(number, rest)?;
                values.push(value);
            }
            (None, Some(value)) if !value.is_done || line.trim_start().starts_with(['[', ']']) => {
                value.add(number, line)?
            }
            _ if tokens(line).next().is_none() => {}
            // A list must not pass for a title, or a typing slip would change the board.
            _ if !line.contains('[') && skipped.len() < MOST_NUMBERS => skipped.push(number),
            _ => return Err(unreadable(number, "this line is no part of a letting")),
        }
    }
    match values.iter().find(|value| !value.is_done) {
        Some(value) => {
            Err(unreadable(value.line, format_args!("the value of {} is cut short", value.name)))
        }
        None => Ok((values, skipped)),
    }
}

pub(super) fn read(text: &str) -> Result<(Board, Vec<usize>), Error> {
    let (values, skipped) = values(text)?;
    let size =
        values.iter().find(|value| value.name == "n").and_then(|value| value.numbers.first());
    let &(line, size) = size.ok_or_else(|| unreadable(1, "'letting n = …' is missing"))?;
    let mut board = Board::new(size as usize).map_err(|error| unreadable(line, error))?;
    for Value { name, numbers, .. } in values.iter().filter(|value| value.name != "n") {
        let first = u32::from(name == "blocks");
        for &[(line, row), (_, column)] in numbers.as_chunks().0 {
            let square =
                Square::new(row.saturating_add(1 - first), column.saturating_add(1 - first));
            board = if name == "init" { board.with_queen(square) } else { board.with_block(square) }.map_err(|_| {
                unreadable(line, format_args!("[{row}, {column}] is off the {size} × {size} board; {name} counts from {first}"))
            })?;
        }
    }
    Ok((board, skipped))
}
