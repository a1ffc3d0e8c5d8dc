//! Reading placements and boards as people write them. The text passes along a line:
//!
//! 1. `decode` makes text of the bytes, and `table`, `json` and `dialects` rewrite it in a plain form.
//! 2. `lines` tells data from headings, and `rows` groups the data's `tokens` into rows.
//! 3. `assemble` groups rows into a `grid` or into `queens`.
//!
//! `fen` and `parameters` each know one notation. `doubts` names the layout of numbers that only seem wrong.

macro_rules! refuse {
    ($line:expr, $($cause:tt)+) => {
        return Err(crate::notation::read::refusal::unreadable($line, format!($($cause)+)))
    };
}

/// A regular expression that is compiled at its first use.
macro_rules! pattern {
    ($($parts:expr),+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| crate::notation::read::tokens::compile(concat!($($parts),+)));
        &*PATTERN
    }};
}

mod assemble;
mod decode;
mod dialects;
mod doubts;
mod fen;
mod grid;
mod input;
mod json;
mod lines;
mod parameters;
mod queens;
mod reading;
mod refusal;
mod rows;
mod table;
mod tokens;

pub use input::Input;
pub use reading::Reading;
