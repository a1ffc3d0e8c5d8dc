//! A count's units, for those who check it.

use super::Counter;
use crate::checkpoint::board_text;
use crate::error::Error;
use crate::method::{Plan, Unit};

/// The numbered units of a count.
///
/// ```
/// use nqueens::{Counter, Unit};
///
/// let units = Counter::new(8).split_rows(1).units()?;
/// assert_eq!((units.count(), &*units.plan()), (4, "rows-1-split1"));
/// assert!(matches!(units.get(0)?, Unit::Subtree { weight: 2, .. }));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Debug)]
pub struct Units(Plan);

impl Counter<'_> {
    /// The units that [`run`](Self::run) would count.
    ///
    /// # Errors
    ///
    /// If a setting is impossible.
    pub fn units(self) -> Result<Units, Error> {
        self.make_plan().map(Units)
    }
}

impl Units {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.0.units()
    }

    /// The plan's id.
    pub fn plan(&self) -> String {
        self.0.id().to_string()
    }

    /// The board, as a checkpoint's header gives it.
    pub fn board(&self) -> String {
        board_text(self.0.board())
    }

    /// The unit with this number, from 0.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn get(&self, unit: u64) -> Result<Unit, Error> {
        let units = self.count();
        (unit < units).then(|| Unit::of(self.0.unit(unit))).ok_or(Error::NoSuchUnit { unit, units })
    }
}
