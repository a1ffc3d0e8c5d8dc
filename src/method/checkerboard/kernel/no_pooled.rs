//! Where there is no AVX-512, no [`Tree`] can be made, and so the pooled kernel never runs.

use std::time::Duration;

use fearless_simd::Level;

use super::choice::KernelChoice;
use super::colour::Colour;
use super::sieve::EvenLists;
use super::table::Tables;
use crate::search::{CancelToken, Stopped};

pub(crate) enum Tree {}

#[derive(Default)]
pub(super) struct Pooled {}

pub(super) fn runs_on(_: Level) -> bool {
    false
}

impl Tree {
    pub(crate) fn new(_: Level, _: &Colour<'_>) -> Option<Self> {
        None
    }
}

impl Pooled {
    pub(super) fn fill(
        &mut self,
        (_, tree): (&Colour<'_>, &Tree),
        _: KernelChoice,
        _: (&mut EvenLists, &mut Tables),
        _: &CancelToken,
    ) -> Result<Duration, Stopped> {
        match *tree {}
    }
}
