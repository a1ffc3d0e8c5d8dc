//! Deciding what each line is: data, a rule, a heading, or what may be damaged data.

use std::collections::BTreeSet;

use super::assemble::Assembler;
use super::rows::Rows;
use super::tokens::{Token, is_known_mark, is_separator, pattern, tokens};
use super::{Reading, dialects, fen, json, quoted};
use crate::error::Error;

/// Finds the placements, and returns the lines that were skipped.
pub(super) fn read(
    text: &str,
    is_board: bool,
    found: &mut dyn FnMut(Reading),
) -> Result<Vec<usize>, Error> {
    let flat = json::flatten(text)?;
    let text = dialects::rewrite(&flat)?;
    let (mut rows, mut first_word) = (Rows::new(Assembler::new(is_board, found)), None);
    // An empty row of a grid looks like a rule, but is as long as a row with a queen.
    let mixed_row =
        pattern!(r"^\h*([-_#*]*[q#]+[-_*][-_#*q]*|[-_#*]+q[-_#*q]*|[-_]+#+)\h*$").find(&text);
    let (mixed_row, is_framed) =
        (mixed_row.map_or("", |row| row.as_str().trim()), text.contains(['|', '│']));
    let parts = (1..)
        .zip(text.split('\n'))
        .flat_map(|(number, line)| line.split('\r').map(move |part| (number, part)));
    for (number, line) in
        parts.filter(|(_, line)| !line.contains('¤') || tokens(line).next().is_some())
    {
        let bare = line.trim_matches(is_separator);
        let is_empty_row = bare.len() == mixed_row.len()
            && bare.chars().all(|mark| mixed_row.contains(mark) && (is_board || mark != '-'))
            || is_board && bare.starts_with(['_', '#']);
        if bare.is_empty() || !is_empty_row && is_rule(bare) {
            rows.pause((!bare.is_empty() && !is_framed).then_some(number))?;
        } else if let Some(reading) = fen::read(line, number) {
            rows.assembler.whole(reading?)?;
        } else if let Some(data) = data(line) {
            rows.line(number, data)?;
        } else {
            let word = tokens(line).find_map(|(token, _)| {
                if let Token::Word(word) = token { Some(word) } else { None }
            });
            let word = word.unwrap_or(line).trim_start_matches('¶');
            let is_constraint = is_board && pattern!(r"\b\d\d?\h*,\h*\d\d?\b").is_match(line);
            if is_constraint
                || !line.starts_with('¶') && may_be_damaged(line)
                || !rows.skip(number)?
            {
                refuse!(number, "{} is no column, square or row of a grid", quoted(word));
            }
            first_word.get_or_insert((number, word));
        }
    }
    match (rows.finish()?, first_word) {
        (Some(skipped), _) => Ok(skipped),
        (_, Some((number, word))) => {
            refuse!(number, "{} is no column, square or row of a grid", quoted(word))
        }
        (_, None) => refuse!(1, "there is nothing to read; give a placement or a board"),
    }
}

/// An underline, or the frame of a drawn board.
fn is_rule(line: &str) -> bool {
    pattern!(r"\A([-=+~─-╿]{3,}|([-=+─-╿:|]{2,}[\h|]*){2,}|\*{3,}|#{3,}|(_{3,}\h*)+)\z")
        .is_match(line)
}

/// The line's data, without its label or a remark after its list. `None` if it has none.
fn data(line: &str) -> Option<&str> {
    let is_word = |token: &Token<'_>| matches!(token, Token::Word(_));
    if line.starts_with('¶')
        || !tokens(line).any(|(token, _)| is_word(&token))
        || is_row_of_marks(line)
    {
        return Some(line).filter(|line| !line.starts_with('¶'));
    }
    let (line, remark) =
        line.split_at(pattern!(r"\A.*\d\]+\)?").find(line).map_or(line.len(), |list| list.end()));
    let is_remark = |remark: &str| {
        tokens(remark).any(|(token, _)| is_word(&token)) && !may_be_damaged(remark)
            || remark.trim_matches(is_separator).is_empty()
    };
    let mut rest =
        tokens(line).filter(|(token, _)| is_word(token)).last().map_or(line, |(_, rest)| rest);
    let mut label = &line[..line.len() - rest.len()];
    if !label.ends_with([':', '=', '>']) {
        (label, rest) = line.split_at(
            label.len()
                + pattern!(r"\A[\h\d#]*[\[{(«]")
                    .find(rest)?
                    .as_str()
                    .trim_end_matches(['[', '{', '(', '«'])
                    .len(),
        );
    }
    // `Total: 14200` is a statistic, but `Solution 1: 2413` is data.
    let is_numbered =
        pattern!(r"\A[^=]*(\d|solution)\h*[:=]\z").is_match(label) && rest.trim().len() > 3;
    let is_long = is_numbered
        || tokens(rest).nth(3).is_some()
        || pattern!(r"\A\h*[\[{(][^\])}]*\z").is_match(rest);
    let is_label = !may_be_damaged(label) && !pattern!(r"[\[{(][^\])}]*\z").is_match(label);
    (is_long && is_label && is_remark(remark.trim_start_matches('¬'))).then_some(rest)
}

/// Whether it has only a few kinds of marks, as single letters or as whole rows, and perhaps labels.
fn is_row_of_marks(line: &str) -> bool {
    let (mut kinds, mut lengths, mut marks, mut labels) = (BTreeSet::new(), BTreeSet::new(), 0, 0);
    for (token, _) in tokens(line) {
        match token {
            Token::Marks(word) | Token::Word(word) | Token::Number(word @ ("0" | "1")) => {
                lengths.insert(word.chars().count());
                kinds.extend(word.chars());
                marks += word.chars().count();
            }
            Token::Number(_) | Token::Chess(_) => labels += 1,
            _ => {}
        }
    }
    let letters =
        kinds.iter().filter(|&&mark| mark.is_alphabetic() && !is_known_mark(mark)).count();
    let is_sparse = marks == 1 && labels == 0 && line.matches(['|', '│', ',']).count() > 2;
    let most_kinds = if lengths.len() == 1 && lengths.contains(&1) {
        4
    } else if letters > 0 && kinds.iter().all(|mark| mark.is_alphabetic()) {
        2
    } else {
        3
    };
    let has_rows = lengths.iter().all(|&length| length == 1 || length > 3) && !kinds.contains(&'=');
    is_sparse || has_rows && marks > 3.max(kinds.len()) && kinds.len() <= most_kinds && labels <= 2
}

/// Such a line must not pass for a heading, or a slip would drop a placement.
fn may_be_damaged(line: &str) -> bool {
    let count = |text: &str, is: fn(Token<'_>) -> bool| {
        tokens(text).filter(|&(token, _)| is(token)).count()
    };
    let numbers =
        |text: &str| count(text, |token| matches!(token, Token::Number(_) | Token::Chess(_)));
    let words = |text: &str| count(text, |token| matches!(token, Token::Word(_)));
    let is_mostly_numbers = |text: &str| numbers(text) >= 3 * words(text).max(1);
    let marks = count(line, |token| matches!(token, Token::Marks(_)));
    let digits = line.bytes().filter(u8::is_ascii_digit).count();
    // It begins like a list, has a longer run of numbers, or has a fact or an assignment.
    pattern!(r"\A[\h\[({]*\d+[\h,;]+\d+[\h,;]|\b\d+([\h,;]+\d+){3}\b|\w\(\d+,\h*\d*\)|«")
        .is_match(line)
        || is_mostly_numbers(line)
        || line.rsplit_once([':', '=']).is_some_and(|(_, value)| is_mostly_numbers(value))
        || !pattern!(r"[a-z]{3}|=").is_match(line) && numbers(line) + marks >= words(line).max(2)
        || digits >= 3
            && 5 * digits >= 2 * line.trim().len()
            && line.trim().chars().all(char::is_alphanumeric)
}
