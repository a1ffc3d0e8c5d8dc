//! Cutting a line into brackets and words.

use std::sync::LazyLock;

use regex::Regex;

use crate::board::square::split_chess;

/// The marks of a grid that have a meaning of their own. An open square in Latin-1 decodes as �.
pub(super) const QUEEN: &str = "Qq1♛♕";
pub(super) const OPEN: &str = "._-0·–\u{fffd}";
pub(super) const ATTACKED: &str = "xX×";
pub(super) const BLOCKED: &str = "#";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open(char),
    Close,
    /// Ends a row within a bracket.
    Break,
    /// Only digits.
    Number(&'a str),
    /// One or more squares of a grid.
    Marks(&'a str),
    /// One or more squares in chess notation.
    Chess(&'a str),
    Word(&'a str),
}

/// A regular expression that is compiled at its first use.
macro_rules! pattern {
    ($($parts:expr),+) => {{
        static PATTERN: super::tokens::Pattern =
            std::sync::LazyLock::new(|| super::tokens::compile(concat!($($parts),+)));
        &*PATTERN
    }};
}
pub(super) use pattern;
pub(super) type Pattern = LazyLock<Regex>;

/// Case is ignored, `\h` is a blank, and classes are ASCII, which keeps matching fast.
pub(super) fn compile(pattern: &str) -> Regex {
    let classes = [
        (r"\d", "[0-9]"),
        (r"\w", "[a-z0-9_]"),
        (r"\h", r"[ \t]"),
        (r"\s", r"[ \t\n]"),
        (r"\b", r"(?-u:\b)"),
    ];
    let ascii = classes.iter().fold(pattern.to_owned(), |text, (from, to)| text.replace(from, to));
    Regex::new(&format!("(?imR){ascii}")).expect("the tests compile every pattern")
}

pub(super) fn is_known_mark(letter: char) -> bool {
    [QUEEN, OPEN, ATTACKED, BLOCKED].iter().any(|marks| marks.contains(letter))
}

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || !letter.is_alphanumeric() && ",;|│║\"'“”‘’¤".contains(letter)
}

/// The file and the rank of each square that `word` starts with, and what follows it.
pub(super) fn chess_squares(mut word: &str) -> impl Iterator<Item = (u32, u32, &str)> {
    std::iter::from_fn(move || split_chess(word).inspect(|&(_, _, rest)| word = rest))
}

fn classify(word: &str) -> Token<'_> {
    // A spreadsheet or NumPy may write 4 as `4.0` or `4.`.
    let whole = word.trim_end_matches('0').strip_suffix('.').unwrap_or(word);
    let truth = || ["false", "true"].iter().position(|truth| word.eq_ignore_ascii_case(truth));
    if !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit()) {
        Token::Number(whole)
    } else if chess_squares(word).last().is_some_and(|(_, _, rest)| rest.is_empty()) {
        // Before marks, which `q11` could also be.
        Token::Chess(word)
    } else if word.chars().all(is_known_mark) {
        Token::Marks(word)
    } else {
        truth().map_or(Token::Word(word), |truth| Token::Number(["0", "1"][truth]))
    }
}

/// Each token, with the rest of the line after it. A word ends after a `:` or `=`.
pub(super) fn tokens(mut line: &str) -> impl Iterator<Item = (Token<'_>, &str)> + Clone {
    let is_sign = |letter: char| !letter.is_ascii_digit() && "[]{}()«»¬:=".contains(letter);
    std::iter::from_fn(move || {
        line = line.trim_start_matches(is_separator);
        let (first, word) = (line.chars().next()?, line);
        let end = line.find(|letter| is_separator(letter) || is_sign(letter)).unwrap_or(line.len());
        let end = end + usize::from(line[end..].starts_with([':', '=']));
        line = &line[end.max(first.len_utf8())..];
        let token = match first {
            '[' | '{' | '(' | '«' => Token::Open(first),
            ']' | '}' | ')' | '»' => Token::Close,
            '¬' => Token::Break,
            _ => classify(&word[..end]),
        };
        Some((token, line))
    })
}
