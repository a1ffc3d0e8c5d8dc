//! Grouping tokens into rows, which end at a bracket, or at a line's end outside one.

use super::assemble::Assembler;
use super::grid::{MARK, Row};
use super::queens::Form;
use super::tokens::{Token, chess_squares, is_separator, pattern, tokens};
use crate::board::MAX_PLACEMENT_SIZE;
use crate::error::Error;

/// A list of matrices in a call in a list has five.
pub(super) const DEEPEST_NESTING: usize = 8;

pub(super) struct Rows<'a> {
    pub(super) assembler: Assembler<'a>,
    /// For each open bracket, whether it has rows within it.
    brackets: Vec<bool>,
    last_bracket: char,
    line: usize,
    row: Row,
}

impl<'a> Rows<'a> {
    pub(super) fn new(assembler: Assembler<'a>) -> Self {
        Self { assembler, brackets: Vec::new(), last_bracket: ' ', line: 0, row: Row::default() }
    }

    pub(super) fn line(&mut self, number: usize, text: &str) -> Result<(), Error> {
        self.line = number;
        if let Some(cells) = sparse_cells(text) {
            cells.into_iter().try_for_each(|mark| self.push(MARK | u32::from(mark)))?;
            return self.end_row();
        } else if pattern!(r"\A[^\[({]*\w[^\[({]*[,;]\h*[,;][\h,;]*[\w.#][^\[({]*\z").is_match(text)
        {
            refuse!(number, "a cell is empty; fill it in");
        }
        // Several words of marks are a row each. One may have labels beside it.
        let is_row = |token: Token<'_>| matches!(token, Token::Marks(word) | Token::Word(word) if word.chars().nth(1).is_some());
        let has_rows = tokens(text)
            .filter(|&(token, _)| is_row(token))
            .nth(usize::from(self.brackets.is_empty()))
            .is_some();
        let queens_before = self.assembler.queens();
        for (token, _) in tokens(text) {
            self.token(token)?;
            if has_rows && is_row(token) {
                self.end_row()?;
            }
        }
        // Within its innermost bracket, a row may go on over several lines.
        if self.brackets.last() != Some(&false) {
            self.end_row()?;
        }
        if self.assembler.queens() > queens_before + 1 { self.pause(None) } else { Ok(()) }
    }

    fn token(&mut self, token: Token<'_>) -> Result<(), Error> {
        match token {
            Token::Open(_) if self.brackets.len() == DEEPEST_NESTING => {
                refuse!(self.line, "brackets nest more than {DEEPEST_NESTING} deep")
            }
            Token::Open(_) | Token::Break => {
                self.end_row()?;
                self.brackets.fill(true);
                if let Token::Open(bracket) = token {
                    self.last_bracket = bracket;
                    self.brackets.push(false);
                }
                Ok(())
            }
            Token::Close => {
                let Some(has_rows) = self.brackets.pop() else {
                    refuse!(self.line, "a bracket closes that was not opened")
                };
                let ends_group = has_rows || self.row.items.is_empty();
                self.row.bracket = self.last_bracket;
                self.end_row()?;
                if ends_group { self.assembler.end_queens() } else { Ok(()) }
            }
            Token::Number(word) => {
                if self.row.items.is_empty() && word.len() > 1 {
                    self.row.digits = word
                        .bytes()
                        .take(MAX_PLACEMENT_SIZE + 1)
                        .map(|digit| u32::from(digit - b'0'))
                        .collect();
                }
                self.push(word.parse().unwrap_or(MARK).min(MARK - 1))
            }
            Token::Marks(word) | Token::Word(word) => {
                word.chars().try_for_each(|mark| self.push(MARK | u32::from(mark)))
            }
            Token::Chess(_) if !self.row.items.is_empty() => {
                refuse!(self.line, "chess squares are mixed with something else")
            }
            Token::Chess(word) => chess_squares(word).try_for_each(|(file, rank, _)| {
                self.assembler.queen(Form::Chess, self.line, [file, rank])
            }),
        }
    }

    fn push(&mut self, item: u32) -> Result<(), Error> {
        if self.row.items.is_empty() {
            self.row.line = self.line;
        } else if self.row.items.len() == MAX_PLACEMENT_SIZE {
            refuse!(self.line, "a placement may have at most {MAX_PLACEMENT_SIZE} queens");
        }
        self.row.on_first_line += usize::from(self.row.line == self.line);
        self.row.items.push(item);
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Error> {
        let row = std::mem::take(&mut self.row);
        if row.items.is_empty() { Ok(()) } else { self.assembler.row(row) }
    }

    /// A blank line, the end of a line of queens, or a `rule` on the line with that number.
    pub(super) fn pause(&mut self, rule: Option<usize>) -> Result<(), Error> {
        self.assembler.pause(rule, self.brackets.is_empty())
    }

    /// Passes a heading, unless that is in the middle of a row.
    pub(super) fn skip(&mut self, line: usize) -> Result<bool, Error> {
        self.assembler.skip(line).map(|()| self.row.items.is_empty())
    }

    /// The lines that were skipped, if there was a placement.
    pub(super) fn finish(self) -> Result<Option<Vec<usize>>, Error> {
        if !self.brackets.is_empty() {
            refuse!(self.line, "the input ends with a bracket still open");
        }
        self.assembler.finish()
    }
}

/// A grid's row whose open squares are empty cells, such as `,Q,,` or `|   | Q |   |`.
fn sparse_cells(line: &str) -> Option<Vec<char>> {
    let line = Some(line).filter(|line| {
        !line.contains(|letter: char| letter.is_ascii_digit() || "._-·[](){}".contains(letter))
    })?;
    let delimiter = line.chars().find(|letter| ",;\t|│".contains(*letter))?;
    let framed =
        line.trim().strip_prefix(['|', '│']).and_then(|line| line.strip_suffix(['|', '│']));
    let cell = |cell: &str| {
        Some(cell.trim_matches(is_separator))
            .filter(|cell| !cell.is_empty())
            .map_or(Some('.'), |cell| cell.parse().ok())
    };
    framed
        .unwrap_or(line)
        .split(delimiter)
        .map(cell)
        .collect::<Option<Vec<char>>>()
        .filter(|cells| cells.contains(&'.'))
}
