//! Whether one placement is a solution, and why not.

use nqueens::Reading;
use serde::Serialize;

use crate::terminal::human;

#[derive(Serialize)]
pub struct Finding {
    pub line: usize,
    n: usize,
    valid: bool,
    pub reason: Option<String>,
    conflict: Option<Attack>,
}

#[derive(Serialize)]
struct Attack {
    first: String,
    second: String,
    along: String,
}

impl Finding {
    pub fn of(reading: &Reading) -> Self {
        let (queens, n) = (reading.placement.queens().len(), reading.placement.size());
        let conflict = reading.placement.conflict();
        let reason = match conflict {
            Some(conflict) => Some(human::conflict(conflict, |square| reading.name(square))),
            None => (queens < n).then(|| {
                format!("the {n} × {n} board has only {}", human::plural(queens, "queen"))
            }),
        };
        let conflict = conflict.map(|conflict| Attack {
            first: reading.name(conflict.first),
            second: reading.name(conflict.second),
            along: conflict.line.to_string(),
        });
        Self { line: reading.line, n, valid: reason.is_none(), reason, conflict }
    }
}
