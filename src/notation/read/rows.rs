//! Grouping tokens into rows, which end at a bracket, or at a line's end outside one.

use super::assemble::Assembler;
use super::grid::{MARK, Row};
use super::queens::Form;
use super::refusal::Result;
use super::tokens::{CHESS, DEEPEST, MARKS, NUMBER, WORD, chess_squares, is_separator, tokens};
use crate::board::MAX_PLACEMENT_SIZE;

#[derive(Default)]
pub(super) struct Rows<'a> {
    /// It takes each finished row.
    pub(super) next: Assembler<'a>,
    line: usize,
    row: Row,
    /// For each open bracket, whether it has rows within it.
    brackets: Vec<bool>,
}

impl Rows<'_> {
    pub(super) fn is_within_a_row(&self) -> bool {
        !self.row.items.is_empty()
    }

    fn end_row_if(&mut self, ends: bool) -> Result {
        if ends && self.is_within_a_row() {
            self.next.row(std::mem::take(&mut self.row))
        } else {
            Ok(())
        }
    }

    /// Returns the lines that were skipped.
    pub(super) fn finish(self) -> Result<Vec<usize>> {
        if !self.brackets.is_empty() {
            refuse!(self.line, "the input ends with a bracket still open");
        }
        self.next.finish()
    }

    pub(super) fn line(&mut self, number: usize, text: &str) -> Result {
        let filled = self.brackets.is_empty().then(|| fill_cells(text)).flatten();
        let (text, before) = (filled.as_deref().unwrap_or(text), self.next.queens.numbers.len());
        if pattern!(r#"[\w.#][\h"]*[,;]\h*[,;][\h,;"]*[\w.#]"#).is_match(text) {
            refuse!(number, "a cell is empty; fill it in");
        }
        // Several words of marks are a row each. One may have labels beside it.
        let is_row = |it: &(char, &str)| [MARKS, WORD].contains(&it.0) && it.1.chars().count() > 1;
        let has_rows = !self.brackets.is_empty() || tokens(text).filter(is_row).count() > 1;
        self.line = number;
        for token in tokens(text) {
            self.token(token)?;
            self.end_row_if(has_rows && is_row(&token))?;
        }
        // Within its innermost bracket, a row may go on over several lines.
        self.end_row_if(self.brackets.last() != Some(&false))?;
        if self.next.queens.numbers.len() > before + 1 { self.pause() } else { Ok(()) }
    }

    fn token(&mut self, (kind, word): (char, &str)) -> Result {
        let (line, is_first) = (self.line, self.row.items.is_empty());
        match kind {
            NUMBER => {
                self.row.first_word += if is_first { word } else { "" };
                self.push(word.parse().unwrap_or(MARK).min(MARK - 1))
            }
            '§' => {
                let ended = if word.is_empty() { self.next.end_queens() } else { Ok(()) };
                ended.map(|()| self.next.stated_size = word.parse().ok())
            }
            MARKS | WORD => word.chars().try_for_each(|mark| self.push(MARK | u32::from(mark))),
            CHESS if !is_first => refuse!(line, "chess squares are mixed with something else"),
            CHESS => chess_squares(word)
                .try_for_each(|(file, rank, _)| self.next.queen(Form::Chess, line, [file, rank])),
            ']' | '}' | ')' | '»' => {
                let Some(has_rows) = self.brackets.pop() else {
                    refuse!(line, "{kind} was not opened")
                };
                self.end_row_if(true)?;
                if has_rows || is_first { self.next.end_queens() } else { Ok(()) }
            }
            _ if self.brackets.len() == DEEPEST => {
                refuse!(line, "brackets nest over {DEEPEST} deep")
            }
            _ => {
                self.brackets.fill(true);
                self.brackets.extend((kind != '¬').then_some(false));
                self.end_row_if(true).map(|()| self.row.bracket = kind)
            }
        }
    }

    fn push(&mut self, item: u32) -> Result {
        match self.row.items.len() {
            0 => self.row.line = self.line,
            MAX_PLACEMENT_SIZE => refuse!(self.line, "n may be at most {MAX_PLACEMENT_SIZE}"),
            _ => {}
        }
        self.row.on_first_line += usize::from(self.row.line == self.line);
        self.row.items.push(item);
        Ok(())
    }

    /// A blank line, a rule, or the end of a line of queens.
    pub(super) fn pause(&mut self) -> Result {
        let ends = self.brackets.is_empty() && self.next.queens.fill_a_board();
        if ends { self.next.end_queens() } else { Ok(()) }
    }
}

/// A grid's row whose open squares are empty cells, such as `,Q,,` or `|   | Q |   |`.
fn fill_cells(line: &str) -> Option<String> {
    let line = pattern!(r"\A[^-\d._·\[\](){}¬]*\z").find(line)?.as_str();
    let delimiter = line.chars().find(|letter| ",;\t|│".contains(*letter))?;
    let framed = line.trim().strip_prefix(['|', '│']).and_then(|it| it.strip_suffix(['|', '│']));
    let cells = framed.unwrap_or(line).split(delimiter).map(|it| it.trim_matches(is_separator));
    let cells = Vec::from_iter(cells.map(|cell| if cell.is_empty() { "." } else { cell }));
    cells.contains(&".").then(|| cells.join(" "))
}
