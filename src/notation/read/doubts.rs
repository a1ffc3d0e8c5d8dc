//! Numbers are never called wrong if they are right in another layout. That layout is named instead.

use std::collections::HashSet;

use super::lines;
use super::queens::{self, Form, digits, from_columns, is_solution, run_down};
use super::reading::Reading;
use super::refusal::{Result, unreadable};
use super::tokens::tokens;
use crate::error::Error;

/// Far more numbers than fit across a screen. It bounds the work on an input that is simply invalid.
const MOST_PENDING: usize = 4096;

/// A way in which numbers that seem wrong may be solutions.
#[derive(Clone, Copy)]
enum Layout {
    Pairs,
    Joined,
    SideBySide,
    TwoLists,
}

impl Layout {
    const ALL: [Self; 4] = [Self::Pairs, Self::Joined, Self::SideBySide, Self::TwoLists];

    fn advice(self) -> &'static str {
        match self {
            Self::Pairs => {
                "these numbers are a solution as pairs; write each row and column as (1,2)"
            }
            Self::Joined => {
                "this list has several solutions side by side; put them one below another"
            }
            Self::SideBySide => {
                "these are several solutions side by side; put them one below another"
            }
            Self::TwoLists => {
                "two lists are a solution as its rows and its columns; pair them as (1,2)"
            }
        }
    }
}

const TOTAL: &str = "this may be the number of placements; give it a label, such as 'Total:'";

/// Fails, naming the layout, if one of them makes the whole text valid.
pub(super) fn check_unambiguous(text: &str, size: Option<usize>) -> Result {
    // Each layout that may still fit, with the numbers that it has not yet made solutions of.
    let mut open = Vec::from(Layout::ALL.map(|it| (it, vec![])));
    let (mut all, mut first_invalid, mut total) = (0u64, None, None);
    lines::read(text, false, &mut |reading| {
        let (side, is_valid) = (reading.placement.size(), reading.placement.is_solution());
        let (width, base) = (board_width(&reading), u32::from(!reading.counts_from_zero()));
        let as_written = |column: u32| (column - 1) % width as u32 + base;
        let numbers = Vec::from_iter(reading.placement.columns().map(as_written));
        open.retain_mut(|(layout, pending)| {
            for part in numbers.chunks(side) {
                pending.extend(part);
                if fits(*layout, pending, &reading, size) {
                    pending.clear();
                }
            }
            !numbers.is_empty() && pending.len() <= MOST_PENDING.max(side)
        });
        let joined = || String::from_iter(numbers.iter().map(u32::to_string)).parse().ok();
        total = if all == 0 { joined() } else { total.filter(|_| is_valid) };
        first_invalid = first_invalid.or((!is_valid).then_some(reading.line));
        all += 1;
    })
    .map_err(|error| explain(error, text))?;
    let layout =
        open.iter().find(|(_, pending)| pending.is_empty()).map(|(layout, _)| layout.advice());
    let cause = layout.or((all > 1 && total == Some(all - 1)).then_some(TOTAL));
    first_invalid.zip(cause).map_or(Ok(()), |(line, cause)| Err(unreadable(line, cause)))
}

/// Whether `numbers`, which end with those of `last`, are solutions in this layout.
fn fits(layout: Layout, numbers: &[u32], last: &Reading, size: Option<usize>) -> bool {
    let (side, all) = (last.placement.size(), numbers.len());
    let are_squares = |form, pairs: &[_]| is_solution(queens::read(form, pairs, 0), size);
    match layout {
        Layout::SideBySide if all == side && last.placement.is_solution() => true,
        Layout::SideBySide if last.is_grid() => run_down(numbers, all / board_width(last), size),
        Layout::SideBySide => run_down(numbers, side, size),
        _ if last.is_grid() => false,
        Layout::Pairs if all == side && all % 2 == 0 => {
            are_squares(Form::Pair, numbers.as_chunks().0)
        }
        Layout::Joined if all == side => {
            let each = last.placement.columns().max().unwrap_or(1) as usize;
            let is_right = |part| is_solution(from_columns(part, 0), size);
            each < all && all % each == 0 && numbers.chunks(each).all(is_right)
        }
        Layout::TwoLists if all == 2 * side => {
            let pairs = (0..side).map(|at| [numbers[at], numbers[side + at]]);
            are_squares(Form::Assignment, &Vec::from_iter(pairs))
        }
        _ => false,
    }
}

/// A grid may hold the rows of narrower boards, each with one queen.
fn board_width(grid: &Reading) -> usize {
    grid.placement.size().pow(2) / grid.placement.queens().len().max(1)
}

/// A list that seems to run off its board may be several placements, or only the start of one.
pub(super) fn explain(error: Error, text: &str) -> Error {
    let Error::Unreadable { line, .. } = error else { return error };
    let numbers = |data| Vec::from_iter(tokens(data).filter_map(|it| it.1.parse::<u32>().ok()));
    let lists = text.split('\n').skip(line - 1).map_while(lines::data).map(numbers);
    let (first, mut seen) = (lists.clone().next().unwrap_or_default(), HashSet::new());
    let joined = lists.take_while(|list| list.iter().all(|&column| seen.insert(column))).flatten();
    let is_list = |columns: &[u32]| !columns.is_empty() && from_columns(columns, line).is_ok();
    let is_cut_short = first.len() > 2 && !is_list(&first);
    if first.len() > 1 && first.iter().all(|&run| run > 999 && is_list(&digits(&run.to_string()))) {
        unreadable(line, "each run of digits here is a placement; give each a line of its own")
    } else if is_cut_short && is_list(&Vec::from_iter(joined)) {
        unreadable(line, "this list is wrapped over several lines; join them, or put it in [ ]")
    } else {
        error
    }
}
