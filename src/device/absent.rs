//! What stands for this folder without the feature `gpu`: no device can be asked for.

use std::sync::Arc;

use crate::error::Error;
use crate::method::Plan;
use crate::worker::Worker;

pub(crate) enum Devices {}

impl Devices {
    pub(crate) fn open(&self, _: &Arc<Plan>) -> Result<Vec<Box<dyn Worker>>, Error> {
        match *self {}
    }
}
