//! Cutting a line into brackets and words.

use regex::Regex;

use crate::board::square::split_chess;

/// The marks of a grid that have a meaning of their own. An open square in Latin-1 decodes as �.
pub(super) const QUEEN: &str = "Qq1♛♕";
pub(super) const OPEN: &str = "._-0·–\u{fffd}";
pub(super) const ATTACKED: &str = "xX×";
pub(super) const BLOCKED: &str = "#";

/// A token is its kind and its text. The kinds are letters, so that a pattern can match a line's.
pub(super) const NUMBER: char = 'n';
/// One or more squares, of a grid or in chess notation.
pub(super) const MARKS: char = 'm';
pub(super) const CHESS: char = 'c';
pub(super) const WORD: char = 'w';

/// The most brackets around anything. A list of matrices in a call in a list has five.
pub(super) const DEEPEST: usize = 8;

/// Case is ignored, `\h` is a blank, and classes are ASCII, which keeps matching fast.
pub(super) fn compile(pattern: &str) -> Regex {
    let ascii =
        pattern.replace(r"\d", "[0-9]").replace(r"\w", "[a-z0-9_]").replace(r"\h", r"[ \t]");
    let ascii = ascii.replace(r"\s", r"[ \t\n]").replace(r"\b", r"(?-u:\b)");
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

fn classify(word: &str) -> (char, &str) {
    // A spreadsheet or NumPy may write 4 as `4.0` or `4.`.
    let whole = word.trim_end_matches('0').strip_suffix('.').unwrap_or(word);
    let is_number = !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
    match word {
        _ if is_number => (NUMBER, whole),
        // Before marks, which `q11` could also be.
        _ if chess_squares(word).last().is_some_and(|(.., rest)| rest.is_empty()) => (CHESS, word),
        _ if word.starts_with('§') => ('§', word.trim_start_matches('§')),
        _ if word.chars().all(is_known_mark) => (MARKS, word),
        _ if word.eq_ignore_ascii_case("false") => (NUMBER, "0"),
        _ if word.eq_ignore_ascii_case("true") => (NUMBER, "1"),
        _ => (WORD, word),
    }
}

/// A bracket or `¬` is its own kind. A word ends after a `:` or `=`.
pub(super) fn tokens(mut line: &str) -> impl Iterator<Item = (char, &str)> {
    let is_sign = |letter: char| !letter.is_ascii_digit() && "[]{}()«»¬".contains(letter);
    let ends_word = move |it: char| is_separator(it) || is_sign(it) || it == ':' || it == '=';
    std::iter::from_fn(move || {
        let rest = line.trim_start_matches(is_separator);
        let (first, end) = (rest.chars().next()?, rest.find(ends_word).unwrap_or(rest.len()));
        let end = first.len_utf8().max(end + usize::from(rest[end..].starts_with([':', '='])));
        line = &rest[end..];
        Some(if is_sign(first) { (first, &rest[..end]) } else { classify(&rest[..end]) })
    })
}
