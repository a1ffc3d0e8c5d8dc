//! Estimating a tile's time from a small random part of its work.
//!
//! The real kernels fill a few lanes of each colour, for one placement of the pinned queens.

use std::time::Instant;

use fearless_simd::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::terms::Terms;
use super::{CountTile, Workspace, colours, division};
use crate::search::bytes::ByteVectors;
use crate::search::{Kernel, Stopped};

/// The direct kernel works lane by lane, so it needs no whole block.
const DIRECT_LANES: usize = 4;
/// Clearing, reading and multiplying a table in main memory take about so many times as long as
/// clearing one that is in the cache.
const PRODUCT_PER_CLEARING: f64 = 12.0;

/// Gives the seconds that `task` would take.
pub(crate) struct Probe<'a> {
    pub(crate) task: CountTile<'a>,
    pub(crate) seed: u64,
}

impl Kernel for Probe<'_> {
    type Output = Result<f64, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output {
        let CountTile { board, tile, tuning, workspace, cancel } = self.task;
        let Workspace { fillers, tables: [tables, _] } = workspace;
        let (start, mut random) = (Instant::now(), Pcg64::seed_from_u64(self.seed));
        let colours = colours(board, tile, &Terms::new(board, tile), B::LANES);
        let mut seconds = start.elapsed().as_secs_f64();
        for mut colour in colours {
            let (mut division, mut pins) = (division(&colour, tuning), 1);
            if let Some(division) = &mut division {
                pins = division.pins.len();
                division.pins = Vec::from_iter(division.pins.choose(&mut random).copied());
            }
            let (lanes, blocks) = (colour.lanes.len(), colour.blocks());
            let width = if division.is_some() { B::LANES } else { DIRECT_LANES };
            let first = random.random_range(0..lanes.div_ceil(width)) * width;
            colour.lanes = first..lanes.min(first + width);

            // The first clearing also pays for the pages.
            let [_, clearing] = [(); 2].map(|()| {
                tables.reset(1, colour.cells(), tuning.cell_bits);
                let start = Instant::now();
                tables.finish();
                start.elapsed().as_secs_f64()
            });
            if pins > 1 {
                // The other pins would have left counts here, and so carries to pay for.
                random.fill_bytes(tables.table(0).low);
            }
            let start = Instant::now();
            fillers.fill((simd, bytes), &colour, division.as_ref(), tables, cancel)?;
            let writing = division.map_or(0.0, |_| fillers.bulk.writing_time.as_secs_f64());
            let filling = start.elapsed().as_secs_f64() - writing;
            seconds += pins as f64 * (writing + lanes.div_ceil(width) as f64 * filling)
                + blocks as f64 * PRODUCT_PER_CLEARING * clearing;
        }
        Ok(seconds)
    }
}
