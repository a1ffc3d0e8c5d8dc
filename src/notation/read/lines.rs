//! Deciding what each line is: data, a title, or nothing.

use std::borrow::Cow;

use super::assemble::{Assembler, Found};
use super::grid::Cell;
use super::tokens::{Token, is_digits, is_separator, tokens};
use super::{fen, quoted, unreadable};
use crate::Error;

/// The most title and closing lines. More would not be a file of placements.
const MOST_SKIPPED: usize = 1000;

/// Lines with their numbers, whether they end in LF, CRLF or CR.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Finds the placements, and returns the lines that were skipped.
pub(super) fn read(
    text: &str,
    only_grids: bool,
    found: &mut Found<'_>,
) -> Result<Vec<usize>, Error> {
    let (mut assembler, mut skipped) = (Assembler::new(only_grids, found), Vec::new());
    // The first line that was not understood since the last data, or since the start.
    let (mut puzzle, mut has_data): (Option<Error>, bool) = (None, false);
    let dashed_width = only_grids.then(|| dashed_width(text)).flatten();
    for (number, line) in numbered(text) {
        if line.chars().all(is_separator)
            || is_rule(line) && Some(line.trim().len()) != dashed_width
        {
            assembler.pause()?;
            continue;
        }
        let data = tidy(line);
        let board = fen::board_field(&data);
        if let (None, Some(word)) = (board, unknown_word(&data)) {
            let error = unreadable(
                number,
                format_args!("{} is no column, square or row of a grid", quoted(word)),
            );
            if is_mistyped_data(&data) || skipped.len() == MOST_SKIPPED {
                return Err(error);
            }
            puzzle.get_or_insert(error);
            skipped.push(number);
            continue;
        }
        if let Some(error) = puzzle.take().filter(|_| has_data) {
            return Err(error);
        }
        has_data = true;
        assembler.stated_size = stated_size(line).or(assembler.stated_size);
        match board {
            Some(board) => assembler.whole(fen::read(board, number)?)?,
            None if has_empty_cell(&data) => {
                return Err(unreadable(number, "a cell is empty; fill it in"));
            }
            None => assembler.line(number, tokens(&data))?,
        }
    }
    match assembler.finish()? {
        0 => Err(puzzle.unwrap_or_else(|| {
            unreadable(1, "there is nothing to read; give a placement or a board")
        })),
        _ => Ok(skipped),
    }
}

fn unknown_word(line: &str) -> Option<&str> {
    tokens(line).find_map(|token| if let Token::Unknown(word) = token { Some(word) } else { None })
}

/// An underline, or the frame of a drawn board.
fn is_rule(line: &str) -> bool {
    let line = line.trim_matches(is_separator);
    line.chars().nth(2).is_some()
        && line.chars().all(|letter| "-=+~".contains(letter) || ('─'..='╿').contains(&letter))
}

/// The width of a grid whose open squares are dashes. Its empty rows are no underlines.
fn dashed_width(text: &str) -> Option<usize> {
    let is_row = |line: &&str| {
        line.contains('-')
            && line.contains(['Q', 'q', '#'])
            && line.chars().all(|letter| Cell::of(letter).is_some())
    };
    numbered(text).map(|(_, line)| line.trim()).find(is_row).map(str::len)
}

/// The n that a JSON object on this line states.
fn stated_size(line: &str) -> Option<usize> {
    let value = line.split_once("\"n\"")?.1.trim_start().strip_prefix(':')?.trim_start();
    value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// Such a line must not pass for a title, or a typing slip would drop a placement.
fn is_mistyped_data(line: &str) -> bool {
    let (mut numbers, mut marks, mut unknown, mut has_word) = (0, 0, 0, false);
    for token in tokens(line) {
        match token {
            Token::Open(_) | Token::Close => {}
            Token::Number(_) | Token::Chess(_) => numbers += 1,
            Token::Cells(_) => marks += 1,
            Token::Unknown(word) => {
                let digits = word.bytes().filter(u8::is_ascii_digit).count();
                // Alone on its line, a word that is largely digits is a placement without separators.
                if digits >= 3
                    && 5 * digits >= 2 * word.len()
                    && line.trim().chars().all(char::is_alphanumeric)
                {
                    return true;
                }
                unknown += 1;
                has_word |= word.chars().filter(|letter| letter.is_alphabetic()).count() > 2
                    || word.contains('=');
            }
        }
    }
    if has_word { numbers >= 3 * unknown } else { numbers + marks >= unknown.max(2) }
}

fn has_empty_cell(line: &str) -> bool {
    let cells = line.trim_matches(is_separator).split([',', ';']);
    !line.contains(['[', '(', '{']) && cells.into_iter().any(|cell| cell.trim().is_empty())
}

/// Rewrites the forms that depend on the whole line, so that its tokens say it all.
fn tidy(line: &str) -> Cow<'_, str> {
    let line = without_label(line.trim_start_matches('\u{feff}'));
    let is_pair = |word: &str| {
        word.trim_end_matches(';')
            .split_once(',')
            .is_some_and(|(row, column)| is_digits(row) && is_digits(column))
    };
    let is_joined_by = |sign: &char| {
        line.split(*sign).all(|part| is_digits(part.trim())) && line.split(*sign).nth(3).is_some()
    };
    if line.split_whitespace().all(is_pair) && line.split_whitespace().nth(1).is_some() {
        Cow::Owned(line.split_whitespace().flat_map(|pair| ["(", pair, ")"]).collect())
    } else if let Some(sign) = ['-', ':', '/'].into_iter().find(is_joined_by) {
        Cow::Owned(line.replace(sign, " "))
    } else if let Some(cells) = sparse_cells(line) {
        Cow::Owned(cells)
    } else {
        Cow::Borrowed(line)
    }
}

/// A grid's row whose open squares are empty cells, such as `,Q,,` or `|   | Q |   |`.
fn sparse_cells(line: &str) -> Option<String> {
    let is_mark = |letter: char| {
        !letter.is_ascii_digit() && Cell::of(letter).is_some_and(|cell| cell != Cell::Open)
    };
    if !line.chars().all(|letter| is_separator(letter) || is_mark(letter))
        || !line.contains(is_mark)
    {
        return None;
    }
    let delimiter = line.chars().find(|letter| ",;\t|│".contains(*letter))?;
    let framed =
        line.trim().strip_prefix(['|', '│']).and_then(|line| line.strip_suffix(['|', '│']));
    let cells = framed.unwrap_or(line).split(delimiter).map(|cell| cell.trim_matches(is_separator));
    let cells: Vec<&str> = cells.map(|cell| if cell.is_empty() { "." } else { cell }).collect();
    cells.contains(&".").then(|| cells.join(" "))
}

/// Drops `Solution 1:`, `queens =` or `1.` from before a whole placement.
fn without_label(line: &str) -> &str {
    let Some(end) = line.find([':', '=', '.', ')']) else { return line };
    let (label, rest) = (line[..end].trim_matches(is_separator), &line[end + 1..]);
    let is_name = label.starts_with(char::is_alphabetic) && line[end..].starts_with([':', '=']);
    let is_number = is_digits(label) && rest.starts_with(' ') && !rest.contains('.');
    // `Total: 14200` is a closing line, but `Solution 1: 2413` is numbered, and so is data.
    let is_numbered = label.ends_with(|letter: char| letter.is_ascii_digit());
    let is_long =
        || if is_numbered { rest.trim().len() > 3 } else { tokens(rest).nth(3).is_some() };
    let is_placement = || unknown_word(rest).is_none() && is_long();
    if (is_name || is_number) && is_placement() { rest } else { line }
}
