//! A board as statements: the parameters of CSPLib's problems 079 and 080, or facts.
//!
//! ```text
//! letting n = 8                      board(8).
//! letting init = [[3, 3], [4, 1]]    queen(4,4). queen(5,2).
//! letting blocks = [[1, 2]]          block(1,2).
//! ```

use super::refusal::{Result, line_of, quoted, unreadable};
use crate::board::{Board, Square};

pub(super) fn are_in(text: &str) -> bool {
    pattern!(r#"^[\h"',;\u{feff}]*(letting\b|(init|blocks|row|diags)\h*=\h*[\[(])|\b(block\w*|queen|q)\(\d+,"#).is_match(text)
}

/// Such a line must not pass for a title, or a slip would change the board.
pub(super) fn may_constrain(line: &str) -> bool {
    pattern!(
        r"\b\d\d?\h*,\h*\d\d?\b|\b(queen|block|blocked|row)\h.*(\d|diag)|\A[.q#\h]{4,}\z|[%/]\*"
    )
    .is_match(line)
}

pub(super) fn read(text: &str) -> Result<(Board, Vec<usize>)> {
    let text =
        pattern!(r"\$.*|%([^*\n].*)?$|[\u{a0}\u{feff}\u{fffd}\u{200b}\x1a]").replace_all(text, " ");
    let statements = pattern!(
        r#"\b(?<fact>\w+)\((?:1\.\.)?(?<arguments>\d+(?:\h*,\h*\d+)?)\)\.?|"#,
        r#"(?:(?:letting|#const)[\h,;]+)?(?<name>\w+)(?:[\h,;]*(?:=|\bbe\b)[\s,;"]*|[\h,;]+)"#,
        r#"(?<value>\d+\b\.?|[\[({]([\s\d,;"\[\](){}]*[\])}])?)|[^\s,;"'].*"#
    );
    let list = pattern!(
        r#"\A[\[({][\s,;"]*([\[({][\s,;"]*\d+[\s,;"]+\d+[\s,;"]*[\])}][\s,;"]*)*[\])}]\z"#
    );
    let (mut size, mut line, mut passed) = (None, 1, 0);
    let (mut names, mut squares, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for statement in statements.captures_iter(&text) {
        let (whole, part) = (statement.get_match(), |name: &str| statement.name(name));
        (line, passed) = (line + text[passed..whole.start()].matches('\n').count(), whole.start());
        let name = part("fact").or(part("name")).map_or("", |name| name.as_str()).to_lowercase();
        let (value, is_fact) =
            (part("arguments").or(part("value")).unwrap_or(whole), part("fact").is_some());
        let name = if is_fact && ["board", "size", "dim"].contains(&&*name) { "n" } else { &name };
        let words = pattern!(r"\d+").find_iter(value.as_str()).map(|word| word.as_str());
        let numbers = Vec::from_iter(words.map(|word| (word.parse().unwrap_or(u32::MAX), word)));
        let is_statement = pattern!(r"letting|[\[(]|\w\h*=|\d[\h,]+\d").is_match(whole.as_str());
        // Whether its squares are queens, and what they count from.
        let mut add =
            |kind: (bool, u32)| squares.extend(numbers.chunks(2).map(|it| (it[0], it[1], kind)));
        match (name, numbers.len(), is_fact) {
            _ if names.iter().any(|known| known == name) => refuse!(line, "{name} is repeated"),
            ("n", 1, _) | ("num" | "row" | "col", 1, true) => size = size.max(Some(numbers[0])),
            ("queen" | "q" | "block" | "blocked", 2, true) => add((name.starts_with('q'), 1)),
            ("init", ..) if list.is_match(value.as_str()) => add((true, 0)),
            ("blocks", ..) if list.is_match(value.as_str()) => add((false, 1)),
            ("n", ..) => refuse!(line, "n must be a number"),
            ("init" | "blocks", ..) => refuse!(line, "give one whole list of [row, column]"),
            _ if !is_statement && !may_constrain(whole.as_str()) => skipped.push(line),
            ("", ..) => refuse!(line, "this line is no part of a letting or a fact"),
            _ => refuse!(line, "{} is unknown; give n, and init or blocks", quoted(name)),
        }
        names.extend(["n", "init", "blocks"].contains(&name).then(|| name.to_owned()));
    }
    skipped.dedup();
    let line_of = |word: &str| line_of(word, &text);
    let (size, at) = size.ok_or(unreadable(1, "'letting n = …' or 'board(…).' is missing"))?;
    let mut board = Board::new(size as usize).map_err(|error| unreadable(line_of(at), error))?;
    for ((row, at), (column, _), (is_queen, first)) in squares {
        let square = Square::new(row.saturating_add(1 - first), column.saturating_add(1 - first));
        if !square.is_on(board.size()) {
            refuse!(line_of(at), "[{row}, {column}] is off the board; it counts from {first}");
        }
        board = if is_queen { board.with_queen(square) } else { board.with_block(square) }?;
    }
    Ok((board, skipped))
}
