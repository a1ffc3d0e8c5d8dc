//! Deciding what each line is: data, a rule, a heading, or what may be damaged data.

use std::collections::BTreeSet;
use std::iter::repeat;

use super::super::write::GRID_LIMIT;
use super::parameters::may_constrain;
use super::reading::Reading;
use super::refusal::{Result, line_of, quoted, unreadable};
use super::rows::Rows;
use super::tokens::{MARKS, NUMBER, WORD, is_separator, tokens};
use super::{dialects, fen, json, table};

const START_BYTES: usize = 1 << 16;

type Found<'a> = &'a mut dyn FnMut(Reading);

/// Finds the placements, and returns the lines that were skipped.
pub(super) fn read(text: &str, is_board: bool, found: Found<'_>) -> Result<Vec<usize>> {
    let mut numbers = text.split(|it: char| !it.is_ascii_digit());
    if let Some(number) = numbers.find(|number| number.len() > GRID_LIMIT.pow(2)) {
        refuse!(line_of(number, text), "this number is too long");
    }
    let text = &*table::keep_data(text)?;
    // Rewriting a large input takes long, so its start is tried first.
    if let Some(Ok(start)) = start(text).map(dialects::rewrite) {
        scan(&start, is_board, &mut drop)?;
    }
    scan(&dialects::rewrite(&json::flatten(text)?)?, is_board, found)?.finish()
}

/// The first lines of a large text, unless they may cut short a list, a vector of R's, or JSON.
fn start(text: &str) -> Option<&str> {
    let end = text.as_bytes().get(..START_BYTES)?.iter().rposition(|&byte| byte == b'\n')?;
    let (start, count) = (&text[..end], |signs: [char; 3]| text[..end].matches(signs).count());
    let is_closed = count(['[', '{', '(']) == count([']', '}', ')']);
    (is_closed && !start.contains("[1]") && !start.contains("\":")).then_some(start)
}

fn scan<'a>(text: &str, is_board: bool, found: Found<'a>) -> Result<Rows<'a>> {
    let mut rows = Rows::default();
    (rows.next.is_board, rows.next.found) = (is_board, Some(found));
    let rule = pattern!(r"\A([-=+~─-╿]{3,}|([-=+─-╿:|]{2,}[\h|]*){2,}|\*{3,}|#{3,}|(_{3,}\h*)+)\z");
    // An empty row of a grid looks like a rule, but has the length and the marks of another row.
    let mixed = pattern!(r"^\h*[-_#*.]*(q[-_#*.]|[-_#*.]q|[-_.]#|#[-_.])[-_#*.q]*\h*$").find(text);
    let (mixed, is_framed) =
        (mixed.map_or("", |row| row.as_str().trim()), text.contains(['|', '│']));
    let marks = if is_board { format!("{mixed}_#") } else { mixed.to_owned() };
    let lines = (1..).zip(text.split('\n')).flat_map(|(at, line)| repeat(at).zip(line.split('\r')));
    for (at, line) in lines.filter(|(_, it)| !it.contains('¤') || tokens(it).next().is_some()) {
        let bare = line.trim_matches(is_separator);
        let is_due = is_board || !bare.starts_with('-') || !rows.next.grid.is_empty();
        let fits = is_due && bare.len() == mixed.len() || is_board && mixed.is_empty();
        let is_empty_row = fits && bare.starts_with(|it| marks.contains(it));
        if bare.is_empty() || !is_empty_row && rule.is_match(bare) {
            let is_apart = !bare.is_empty() && !is_framed && rows.next.grid.is_empty();
            rows.next.skipped.extend(is_apart.then_some(at));
            rows.pause()?;
        } else if let Some(reading) = fen::read(line, at) {
            rows.next.whole(reading?)?;
        } else if let Some(data) = data(line) {
            rows.line(at, data)?;
        } else {
            let word = tokens(line).find(|token| token.0 == WORD).map_or(line, |token| token.1);
            let word = quoted(word.trim_start_matches('¶'));
            let error = unreadable(at, word + " is no column, square or row of a grid");
            let may_be_data = may_be_damaged(line) || is_board && may_constrain(line);
            if may_be_data || rows.is_within_a_row() {
                return Err(error);
            }
            rows.next.first_heading.get_or_insert(error);
            rows.next.skip(at)?;
        }
    }
    Ok(rows)
}

/// The line's data, without its label or a remark after its list. `None` if it has none.
pub(super) fn data(line: &str) -> Option<&str> {
    let has_word = |text: &str| tokens(text).any(|(kind, _)| kind == WORD);
    if line.starts_with('¶') || !has_word(line) || is_row_of_marks(line) {
        return Some(line).filter(|line| !line.starts_with('¶'));
    }
    let list = pattern!(r"\A.*\d\]+\)?").find(line).filter(|list| has_word(&line[list.end()..]));
    let (line, remark) = line.split_at(list.map_or(line.len(), |list| list.end()));
    let word = tokens(line).filter(|token| token.0 == WORD).last().map_or(&line[..0], |it| it.1);
    let mut end = word.as_ptr().addr() - line.as_ptr().addr() + word.len();
    if !word.ends_with([':', '=', '>']) {
        end += pattern!(r"\A([\h\d#]*)(?:[\[{«]|\h\()").captures(&line[end..])?[1].len();
    }
    let (label, rest) = line.split_at(end);
    let left_open = pattern!(r"[\[{(][^\])}]*\z|\d:\h*(\d{4}|\d+\h\d)");
    // `Total: 14200` is a statistic, but `Solution 1: 2413` is data.
    let is_numbered =
        pattern!(r"\A\h*((sol\w*\h+)?[a-z]*[\h#.]*\d+|solution)\h*[:=]\z").is_match(label);
    let is_long = tokens(rest).nth(3).is_some() || is_numbered && rest.trim().len() > 3;
    let is_clean = !may_be_damaged(label) && !may_be_damaged(remark) && !left_open.is_match(label);
    (is_clean && (is_long || left_open.is_match(rest))).then_some(rest)
}

/// Whether it has only a few kinds of marks, one by one or in whole rows, and perhaps two labels.
fn is_row_of_marks(line: &str) -> bool {
    let is_mark =
        |&(kind, word): &(char, &str)| [MARKS, WORD].contains(&kind) || "01".contains(word);
    let marks = || tokens(line).filter(is_mark).map(|(_, word)| word);
    let kinds = BTreeSet::from_iter(marks().flat_map(str::chars));
    let lengths = Vec::from_iter(marks().map(|word| word.chars().count()));
    let (all, labels) =
        (lengths.iter().sum::<usize>(), tokens(line).filter(|it| it.0 == NUMBER && !is_mark(it)));
    let is_word = kinds.iter().all(|mark| mark.is_alphabetic());
    let most_kinds = if all == lengths.len() { 4 } else { 3 - usize::from(is_word) };
    let is_sparse = all == 1 && line.matches(['|', '│', ',']).count() > 2;
    let is_even = lengths.iter().all(|length| !(2..4).contains(length)) && !kinds.contains(&'=');
    labels.count() <= 2
        && (is_sparse || is_even && all > 3 && kinds.len() <= most_kinds.min(all - 1))
}

/// Such a line must not pass for a heading, or a slip would drop a placement.
fn may_be_damaged(line: &str) -> bool {
    let count = |text: &str, kinds: &str| tokens(text).filter(|it| kinds.contains(it.0)).count();
    let is_mostly_numbers = |text: &str| count(text, "nc") >= 3 * count(text, "w").max(1);
    let (digits, bare) = (line.bytes().filter(u8::is_ascii_digit).count(), line.trim());
    // It begins like a list, has a longer run of numbers, has a fact or an assignment, or lacks a value.
    let list = pattern!(
        r"\A[\h\[({]*\d+[\h,;]+\d+[\h,;]|\b\d+([\h,;()\[\]]+\d+){3}\b|\[.*\d,.*\d,|q\d*/\d*q|",
        r"\w\(\d+,\h*\d*\)|«|solution[\h#]*\d+:\h*\d+[\h,]+\d+\h*\z|",
        r"(\A\h*\w*\[?\d+\]?\h*[:=]|solution[\h#]*\d+:|(col\w*|\brow):?)[\h\[]*(-1|none|null|nan)\b"
    );
    let is_suspect = list.is_match(line)
        || is_broken_pair(line)
        || is_mostly_numbers(line)
        || line.rsplit([':', '=']).next().is_some_and(is_mostly_numbers)
        || !pattern!(r"[a-z]{3}|=").is_match(line) && count(line, "ncm") >= count(line, "w").max(2)
        || digits >= 3 && 5 * digits >= 2 * bare.len() && bare.chars().all(char::is_alphanumeric);
    is_suspect && !line.starts_with('¶')
}

/// Whether it is laid out as one queen's row and column, though one of them is no number. After a
/// blank, a word may begin a statistic such as `92 solutions`, so there it must say that a value is missing.
fn is_broken_pair(line: &str) -> bool {
    let pair = pattern!(
        r#"\A[\h\[({"]*\d+"?\h*([,;|]|->)|\A\h*(\w+\()?[\h\[({]*"#,
        r#"([#<"]*(\d+|\?+|none|null|nil|nan|n/?a|inf|undefined|missing)[\h,;/|>"\])}.-]+){2}\z"#
    );
    pair.is_match(&format!("{line} "))
}
