//! Cutting a line into brackets and words.

use super::grid::Cell;
use crate::board::square::split_chess;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open(char),
    Close,
    /// Only digits.
    Number(&'a str),
    /// One or more squares of a grid.
    Cells(&'a str),
    /// One or more squares in chess notation.
    Chess(&'a str),
    Unknown(&'a str),
}

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub(super) fn is_separator(letter: char) -> bool {
    matches!(letter, ',' | ';' | '|' | '│' | '\u{feff}' | '\u{200b}' | '\x1a')
        || letter.is_whitespace()
        || QUOTES.contains(&letter)
}

fn ends_word(letter: char) -> bool {
    !letter.is_ascii_digit() && (is_separator(letter) || "[]{}()".contains(letter))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Too many digits give a number that is off every board.
pub(super) fn value(digits: &str) -> u32 {
    digits.parse().unwrap_or(u32::MAX)
}

/// The file and the rank of each square that `word` starts with.
pub(super) fn chess_squares(mut word: &str) -> impl Iterator<Item = (u32, u32, &str)> {
    std::iter::from_fn(move || split_chess(word).inspect(|&(_, _, rest)| word = rest))
}

fn classify(word: &str) -> Token<'_> {
    // A spreadsheet or NumPy may write 4 as `4.0` or `4.`.
    let whole = word
        .split_once('.')
        .filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'))
        .map_or(word, |(whole, _)| whole);
    if is_digits(whole) {
        Token::Number(whole)
    } else if chess_squares(word).last().is_some_and(|(_, _, rest)| rest.is_empty()) {
        // Before cells, which `q11` could also be.
        Token::Chess(word)
    } else if word.chars().all(|letter| Cell::of(letter).is_some()) {
        Token::Cells(word)
    } else if let Some(truth) =
        ["false", "true"].iter().position(|truth| word.eq_ignore_ascii_case(truth))
    {
        Token::Number(["0", "1"][truth])
    } else {
        Token::Unknown(word)
    }
}

/// What follows a JSON key at the start of `text`, and its value too unless that is nested.
fn after_key(text: &str) -> Option<&str> {
    let (_, rest) = text.strip_prefix('"')?.split_once('"')?;
    let value = rest.trim_start().strip_prefix(':')?.trim_start();
    Some(match value.strip_prefix('"') {
        Some(string) => string.split_once('"')?.1,
        None => value.trim_start_matches(|letter| !ends_word(letter)),
    })
}

pub(super) fn tokens(mut line: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        loop {
            if let Some(rest) = after_key(line) {
                line = rest;
                continue;
            }
            let first = line.chars().next()?;
            let len = line.find(ends_word).unwrap_or(line.len()).max(first.len_utf8());
            let word;
            (word, line) = line.split_at(len);
            match first {
                '[' | '{' | '(' => return Some(Token::Open(first)),
                ']' | '}' | ')' => return Some(Token::Close),
                _ if ends_word(first) => {}
                _ => return Some(classify(word)),
            }
        }
    })
}
