//! Estimating a cut's time from a small random part of its work.

use std::time::Instant;

use fearless_simd::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{CountCut, Workspace, lanes};
use crate::method::checkerboard::colours::{Order, Rows, Shapes};
use crate::method::checkerboard::kernel::probe::sample_fill;
use crate::method::checkerboard::kernel::tail::most_members;
use crate::search::bytes::ByteVectors;
use crate::search::{Kernel, Stopped};

/// Copying a table to the held cells, and multiplying those, take about this many times as long as
/// clearing a table that is in the cache.
const PRODUCT_PER_CLEARING: f64 = 60.0;

/// Gives the seconds that `task` would take.
pub(crate) struct ProbeCut<'a> {
    pub(crate) task: CountCut<'a>,
    /// Whether it would find the cells of the cut before it.
    pub(crate) is_warm: bool,
    pub(crate) seed: u64,
}

impl Kernel for ProbeCut<'_> {
    type Output = Result<f64, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output {
        let CountCut { board, cut, choice, workspace, cancel } = self.task;
        let Workspace { fillers, tables, .. } = workspace;
        let (start, mut random) = (Instant::now(), Pcg64::seed_from_u64(self.seed));
        let shapes = Shapes::of(cut, board.size(), Order::BySet);
        let mut seconds = if self.is_warm { 0.0 } else { start.elapsed().as_secs_f64() };
        // The row that the cut has just passed, which only its owner has to be filled for.
        let edge = if random.random() { 1 } else { 1 << (board.size() - 1) };
        for (rows, shapes) in Rows::of(cut, board.size()).iter().zip(&shapes) {
            let is_stale = |&member: &usize| !self.is_warm || rows.touches(member, edge);
            let stale = (0..rows.family.len()).filter(is_stale).collect();
            for part in rows.parts(stale, most_members(shapes.sets.len())) {
                let strips = shapes.strips(B::LANES, part.len(), choice.table_bytes);
                let Some(strip) = strips.choose(&mut random) else { continue };
                let lanes = lanes(board, (rows, &part), (shapes, strip), B::LANES);
                let workers = (&mut *fillers, &mut *tables);
                let times =
                    sample_fill((simd, bytes), lanes, choice, workers, &mut random, cancel)?;
                seconds +=
                    strips.len() as f64 * (times.filling + PRODUCT_PER_CLEARING * times.clearing);
            }
        }
        Ok(seconds)
    }
}
