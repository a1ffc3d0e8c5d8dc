//! Filling one colour's tables, by whichever kernel suits it.

use fearless_simd::prelude::*;

use super::bulk::{Bulk, Division};
use super::choice::{KernelChoice, Strategy};
use super::colour::Colour;
use super::direct::Direct;
use super::table::Tables;
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Stopped, outlined};

/// `None` for the direct kernel.
pub(super) fn division(colour: &Colour<'_>, choice: KernelChoice) -> Option<Division> {
    match (choice.choose)(colour.quarter()) {
        Strategy::Direct => None,
        Strategy::Bulk(tail) => Some(Division::new(colour, tail, choice.script_bytes)),
    }
}

#[derive(Default)]
pub(super) struct Fillers {
    pub(super) bulk: Bulk,
    direct: Direct,
}

impl Fillers {
    pub(super) fn fill<S: Simd, B: ByteVectors>(
        &mut self,
        (simd, bytes): (S, B),
        colour: &Colour<'_>,
        division: Option<&Division>,
        tables: &mut Tables,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        outlined(
            simd,
            #[inline(always)]
            || match division {
                None => self.direct.fill(simd, colour, tables, cancel),
                Some(division) => self.bulk.fill((simd, bytes), colour, division, tables, cancel),
            },
        )
    }
}
