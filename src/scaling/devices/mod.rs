//! Scoring and stressing devices.

mod host;
mod score;
mod stress;
mod walks;

pub(super) use self::score::score;
pub(super) use self::stress::stress;
use crate::error::Error;
use crate::method::Method;

pub(super) fn check_method(method: Method) -> Result<(), Error> {
    if method == Method::Rows { Err(Error::DeviceNeedsCheckerboard) } else { Ok(()) }
}
