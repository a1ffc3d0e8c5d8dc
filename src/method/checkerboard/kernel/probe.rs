//! Estimating a fill's time from a small random part of its work.
//!
//! The real kernels fill a few lanes, for one placement of the pinned queens.

use std::time::Instant;

use fearless_simd::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rand_pcg::Pcg64;

use super::choice::KernelChoice;
use super::colour::Colour;
use super::fillers::{Fillers, Filling};
use super::table::{LANES_AT_ONCE, Tables};
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Stopped};

/// The direct kernel works lane by lane, so it needs no whole block.
const DIRECT_LANES: usize = 4;

/// Estimates in seconds, for all of a colour's lanes.
pub(super) struct Times {
    pub(super) filling: f64,
    /// For clearing the tables, if they were in the cache. It measures the pace of memory.
    pub(super) clearing: f64,
}

#[inline(always)]
pub(super) fn sample_fill<S: Simd, B: ByteVectors>(
    (simd, bytes): (S, B),
    mut colour: Colour<'_>,
    choice: KernelChoice,
    (fillers, tables): (&mut Fillers, &mut Tables),
    random: &mut Pcg64,
    cancel: &CancelToken,
) -> Result<Times, Stopped> {
    let (mut filling, mut pins) = (Filling::choose(simd, &colour, choice), 1);
    if let Filling::Bulk(division) = &mut filling {
        pins = division.pins.len();
        division.pins = Vec::from_iter(division.pins.choose(random).copied());
    }
    let (lanes, blocks) = (colour.lanes.len(), colour.blocks());
    let width = match filling {
        Filling::Direct => DIRECT_LANES,
        Filling::Bulk(_) => B::LANES,
        Filling::Pooled(_) => LANES_AT_ONCE,
    };
    let first = random.random_range(0..lanes.div_ceil(width)) * width;
    colour.lanes = first..lanes.min(first + width);

    // The first clearing also pays for the pages.
    let [_, clearing] = [(); 2].map(|()| {
        tables.reset(1, colour.cells(), choice.spill_bits);
        let start = Instant::now();
        tables.finish();
        start.elapsed().as_secs_f64()
    });
    if pins > 1 {
        // The other pins would have left counts here, and so carries to pay for.
        random.fill_bytes(tables.table(0).low);
    }
    let start = Instant::now();
    let writing =
        fillers.run((simd, bytes), (&colour, choice), &filling, tables, cancel)?.as_secs_f64();
    let filling = start.elapsed().as_secs_f64() - writing;
    Ok(Times {
        filling: pins as f64 * (writing + lanes.div_ceil(width) as f64 * filling),
        clearing: blocks as f64 * clearing,
    })
}
