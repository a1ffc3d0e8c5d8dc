//! The commands by which a stranger checks a [`Report`].

use std::fmt::{self, Formatter};

use super::{ESTIMATE_SAMPLES, ESTIMATE_SEED, Report, packed};
use crate::board::Square;
use crate::error::shell_word;
use crate::method::Method;

impl Report {
    pub(super) fn commands(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (size, plan, blocks) = (self.status.size, &self.status.plan, self.block_options());
        let files = Vec::from_iter(self.files.iter().map(|file| shell_word(&file.path))).join(" ");
        let archives = self.files.iter().zip(&self.is_packed).filter(|&(_, &is_packed)| is_packed);
        let mut lines = Vec::from_iter(
            archives.map(|(file, _)| format!("xz -dkf {}", shell_word(&packed(&file.path)))),
        );
        lines.push(format!("sha256sum {files}"));
        if self.status.method == Method::Checkerboard {
            let partial = if self.solutions.is_some() { "" } else { " --partial" };
            lines.push("rustc -O --edition 2024 scripts/verify.rs".to_owned());
            lines.push(format!("nqueens unit {size} --plan {plan}{blocks} | ./verify {files} - --recount 10{partial}"));
        }
        lines.push(format!(
            "nqueens merge {files}{}",
            if self.board.is_symmetric() { " --unique" } else { "" }
        ));
        lines.push(format!("nqueens audit {files} --sample 100"));
        if self.estimate.is_some() {
            lines.push(format!("nqueens estimate {size}{blocks} --samples {ESTIMATE_SAMPLES} --seed {ESTIMATE_SEED}"));
        }
        let fence = "`".repeat(3 + files.matches('`').count());
        writeln!(
            out,
            "\n## To check it yourself\n\nRun these in the source folder of nqueens, with the files at the paths above. \
             Its `docs/units.md` says what a unit is. A recount can take a hundred times a unit's share of the \
             count, so try the audit with `--dry-run` first.\n\n{fence}sh\n{}\n{fence}",
            lines.join("\n")
        )
    }

    /// Whether both main diagonals are blocked, and the other blocked squares.
    pub(super) fn blocks(&self) -> (bool, Vec<Square>) {
        let size = self.status.size;
        let is_diagonal =
            |it: &Square| it.row == it.column || (it.row + it.column) as usize == size + 1;
        let has_both =
            size > 0 && self.board.blocked().filter(is_diagonal).count() == 2 * size - size % 2;
        (has_both, self.board.blocked().filter(|it| !(has_both && is_diagonal(it))).collect())
    }

    /// The options that give the board to a command.
    fn block_options(&self) -> String {
        let (diagonals, others) = self.blocks();
        let others = others.iter().map(|it| format!(" --block {},{}", it.row, it.column));
        diagonals.then(|| " --block diagonals".to_owned()).into_iter().chain(others).collect()
    }
}
