//! Estimating a tile's time from a small random part of its work.

use std::time::Instant;

use fearless_simd::prelude::*;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::twins::Terms;
use super::{CountTile, Workspace, colours};
use crate::method::checkerboard::kernel::probe::sample_fill;
use crate::search::bytes::ByteVectors;
use crate::search::{Kernel, Stopped};

/// Clearing, reading and multiplying a table in main memory take about this many times as long as
/// clearing one that is in the cache.
const PRODUCT_PER_CLEARING: f64 = 12.0;

/// Gives the seconds that `task` would take.
pub(crate) struct ProbeTile<'a> {
    pub(crate) task: CountTile<'a>,
    pub(crate) seed: u64,
}

impl Kernel for ProbeTile<'_> {
    type Output = Result<f64, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output {
        let CountTile { board, tile, choice, workspace, cancel } = self.task;
        let Workspace { fillers, tables: [tables, _] } = workspace;
        let (start, mut random) = (Instant::now(), Pcg64::seed_from_u64(self.seed));
        let colours = colours(board, tile, &Terms::new(board, tile), B::LANES);
        let mut seconds = start.elapsed().as_secs_f64();
        for colour in colours {
            let workers = (&mut *fillers, &mut *tables);
            let times = sample_fill((simd, bytes), colour, choice, workers, &mut random, cancel)?;
            seconds += times.filling + PRODUCT_PER_CLEARING * times.clearing;
        }
        Ok(seconds)
    }
}
