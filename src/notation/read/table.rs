//! Tables that have more than placements in them. Their other columns go, and every line keeps its number.
//!
//! A table is a run of lines that have equally many cells. A header such as `id,r1,r2,r3,r4,notes`
//! says which columns hold the placement. Without that, only a last column of remarks goes.

use std::borrow::Cow;
use std::ops::Range;

use super::refusal::Result;

const DELIMITERS: [char; 3] = [';', '\t', ','];

type Cells<'a> = Vec<&'a str>;

pub(super) fn keep_data(text: &str) -> Result<Cow<'_, str>> {
    // Both kinds have a cell that begins with a letter. Most large inputs have none.
    if !pattern!(r#"[,;\t][ "]*[a-z]"#).is_match(text) {
        return Ok(text.into());
    }
    let lines = Vec::from_iter(text.split('\n'));
    let (mut kept, mut rest) = (Vec::<Cow<'_, str>>::new(), &lines[..]);
    while let [first, ..] = rest {
        let delimiter =
            DELIMITERS.into_iter().max_by_key(|&it| cells(first, it).len()).unwrap_or(',');
        let top = cells(first, delimiter);
        // A spreadsheet pads a title with empty cells.
        let is_title = top.iter().filter(|cell| !cell.is_empty()).count() < 2;
        let fits = |line: &&&str| {
            !is_title && (is_blank(line) || cells(line, delimiter).len() == top.len())
        };
        let (table, after) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        let rows =
            || table.iter().filter(|line| !is_blank(line)).map(|line| cells(line, delimiter));
        let columns = data_columns(rows);
        for (place, &line) in table.iter().enumerate() {
            kept.push(match columns.clone() {
                None => line.into(),
                Some((_, true)) if place == 0 => format!("¶{line}").into(),
                Some(_) if is_blank(line) => "".into(),
                Some((columns, _)) => {
                    join(&cells(line, delimiter)[columns], kept.len() + 1)?.into()
                }
            });
        }
        rest = after;
    }
    Ok(kept.join("\n").into())
}

/// A placement that has lost its first or last number must not pass for a smaller one.
fn join(data: &[&str], line: usize) -> Result<String> {
    if data.contains(&"") && data.iter().copied().any(is_number) {
        refuse!(line, "a cell is empty; fill it in");
    }
    Ok(data.join(","))
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|letter| letter.is_whitespace() || DELIMITERS.contains(&letter))
}

fn cells(line: &str, delimiter: char) -> Cells<'_> {
    let mut is_quoted = false;
    let ends_a_cell = |letter: char| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    };
    line.split(ends_a_cell).map(|cell| cell.trim_matches([' ', '"'])).collect()
}

/// The columns to keep, and whether the first row is a header. `None` leaves the table as it is.
fn data_columns<'a, Rows: Iterator<Item = Cells<'a>>>(
    rows: impl Fn() -> Rows,
) -> Option<(Range<usize>, bool)> {
    let (first, second) = (rows().next()?, rows().nth(1)?);
    // `r1,r2,r3` could be chess squares, but those would not stand above numbers or marks.
    let is_data = |cell: &&str| is_number(cell) || cell.chars().count() < 2;
    if let Some(columns) =
        numbered_columns(&first).filter(|it| second[it.clone()].iter().all(is_data))
    {
        return Some((columns, true));
    }
    let (last, has_header) = (first.len() - 1, !first.iter().copied().any(is_number));
    let body = || rows().skip(has_header.into());
    let is_remarked = |row: Cells<'_>| {
        row[..last].iter().copied().all(is_number) && (row[last].is_empty() || is_remark(row[last]))
    };
    (last > 1 && body().all(is_remarked) && body().any(|row| !row[last].is_empty()))
        .then_some((0..last, has_header))
}

/// Those that have one name and the numbers from 0 or 1 in a row, if no other column has such a name.
fn numbered_columns(header: &[&str]) -> Option<Range<usize>> {
    let numbered = |(place, &cell): (usize, &&str)| {
        let (_, [name, number]) = pattern!(r"\A([a-z]+)[ _]?(\d+)\z").captures(cell)?.extract();
        Some((place, name.to_lowercase(), number.parse::<usize>().ok()?))
    };
    let all = Vec::from_iter(header.iter().enumerate().filter_map(numbered));
    let (start, name, first) = all.first().filter(|it| it.2 < 2 && all.len() > 1)?;
    let is_run = all
        .iter()
        .enumerate()
        .all(|(step, it)| (it.0, &it.1, it.2) == (start + step, name, first + step));
    is_run.then(|| *start..start + all.len())
}

fn is_number(cell: &str) -> bool {
    pattern!(r"\A\d+(\.0*)?\z").is_match(cell)
}

/// Words, but not those that stand for a missing value, or for a square of a grid.
fn is_remark(cell: &str) -> bool {
    pattern!(r"[a-z]{2}").is_match(cell)
        && !pattern!(r"\A[#<]?(none|null|nil|nan|n/?a|inf|undefined|missing|true|false)>?\z")
            .is_match(cell)
}
