//! Multiplying the light tables by the dark ones, cell by cell.

use fearless_simd::prelude::*;

use super::twins::{Source, Terms};
use crate::method::checkerboard::kernel::colour::Colour;
use crate::method::checkerboard::kernel::table::{Digit, Tables};
use crate::search::{CancelToken, Stopped};

/// Cells multiplied side by side. A span's last group reads on into cells that it ignores.
const GROUP: usize = 16;

/// One colour's cells for a set of odd columns and for its twin, by member and lane.
struct Cells<'a> {
    colour: &'a Colour<'a>,
    tables: &'a Tables,
    digit: Digit,
    per_member: usize,
    /// Twins have consecutive numbers, so they never share one of these.
    by_parity: [Vec<u16>; 2],
}

impl<'a> Cells<'a> {
    fn new((colour, tables): (&'a Colour<'a>, &'a Tables), digit: Digit) -> Self {
        let per_member = colour.blocks() * colour.block_lanes;
        let cells = vec![0; per_member * colour.family.len() + GROUP];
        Self { colour, tables, digit, per_member, by_parity: [cells.clone(), cells] }
    }

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, set: usize) {
        let members = self.by_parity[set % 2].chunks_exact_mut(self.per_member);
        for (member, cells) in members.take(self.colour.family.len()).enumerate() {
            self.tables.read(simd, self.colour.entry(set, member), self.digit, cells);
        }
    }

    #[inline(always)]
    fn from(&self, source: Source, set: usize, twin: usize) -> &[u16] {
        &self.by_parity[if source.twinned { twin } else { set } % 2][source.first..]
    }
}

#[inline(always)]
pub(super) fn sum<S: Simd>(
    simd: S,
    terms: &Terms,
    light: (&Colour<'_>, &Tables),
    dark: (&Colour<'_>, &Tables),
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    let mut total = 0;
    for (light_digit, light_place) in light.1.digits() {
        for (dark_digit, dark_place) in dark.1.digits() {
            let (light, dark) = (Cells::new(light, light_digit), Cells::new(dark, dark_digit));
            total += sum_digits(simd, terms, light, dark, cancel)? << (light_place + dark_place);
        }
    }
    Ok(total)
}

#[inline(always)]
fn sum_digits<S: Simd>(
    simd: S,
    terms: &Terms,
    mut light_cells: Cells<'_>,
    mut dark_cells: Cells<'_>,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    let (light, dark) = (light_cells.colour, dark_cells.colour);
    // A row set's even half picks the light lanes and the dark member; its odd half, the reverse.
    let mut row_sets = Vec::new();
    for odd in 0..light.family.len() {
        for even in 0..dark.family.len() {
            row_sets.push((
                (odd * light_cells.per_member + even * light.lane_columns.len()) as u32,
                (even * dark_cells.per_member + odd * dark.lane_columns.len()) as u32,
            ));
        }
    }
    let mut total = 0;
    for (set, odd_columns) in terms.odd_columns.iter().enumerate() {
        cancel.check()?;
        if set <= odd_columns.twin {
            for set in set..=odd_columns.twin {
                light_cells.read(simd, set);
                dark_cells.read(simd, set);
            }
        }
        let mut weights = &terms.weights[odd_columns.weights][..];
        for span in &terms.spans {
            let light = light_cells.from(span.light, set, odd_columns.twin);
            let dark = dark_cells.from(span.dark, set, odd_columns.twin);
            for (group, weights) in weights[..span.len].chunks(GROUP).enumerate() {
                total += u128::from(sum_group(
                    &light[group * GROUP..],
                    &dark[group * GROUP..],
                    &row_sets,
                    weights,
                ));
            }
            weights = &weights[span.len..];
        }
    }
    Ok(total)
}

/// Under 2¹⁶ row sets, 2⁴ cells, weights of 2³ and products below 2³² fit 64 bits.
#[inline(always)]
fn sum_group(light: &[u16], dark: &[u16], row_sets: &[(u32, u32)], weights: &[u32]) -> u64 {
    let mut sums = [0; GROUP];
    for &(in_light, in_dark) in row_sets {
        let (in_light, in_dark) = (in_light as usize, in_dark as usize);
        let (light, dark) = (&light[in_light..in_light + GROUP], &dark[in_dark..in_dark + GROUP]);
        for cell in 0..GROUP {
            sums[cell] += u64::from(light[cell]) * u64::from(dark[cell]);
        }
    }
    sums.iter().zip(weights).map(|(sum, &weight)| sum * u64::from(weight)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_group_does_not_overflow() {
        let cells = [u16::MAX; GROUP];
        let sum = sum_group(&cells, &cells, &[(0, 0); 400], &[8; GROUP]);
        assert_eq!(u128::from(sum), 65_535 * 65_535 * 400 * 8 * 16);
    }
}
