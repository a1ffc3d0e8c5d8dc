//! Multiplying each term's light cell by its dark one.
//!
//! Terms go by pairs of ranks. Those have one weight, and their cells are few enough for the cache.

use fearless_simd::prelude::*;

use super::cells::{Cells, GROUP};
use crate::method::checkerboard::colours::cell;
use crate::method::checkerboard::terms::Cut;
use crate::search::{CancelToken, Stopped, outlined};

/// What a colour holds, and its values.
type Colour<'a> = (&'a Cells, &'a [u16]);

/// The numbers of a term's light cell and dark cell.
type Term = [usize; 2];

#[inline(always)]
pub(super) fn sum<S: Simd>(
    simd: S,
    cut: &Cut,
    light: Colour<'_>,
    dark: Colour<'_>,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    let members = cut.odd_rows.len();
    let (mut sums, mut terms) = (vec![0; members], Vec::new());
    let first_even = cut.ranks.places(cut.even_ranks.clone()).start;
    for odd_rank in cut.odd_ranks() {
        cancel.check()?;
        let odd = cut.ranks.places(odd_rank..odd_rank + 1);
        let odd_slides =
            light.0.shapes.odd_slides[odd.clone()].iter().zip(&dark.0.shapes.even_slides[odd]);
        for even_rank in cut.even_ranks.clone() {
            terms.clear();
            for even in cut.ranks.places(even_rank..even_rank + 1).map(|place| place - first_even) {
                let (in_light, in_dark) =
                    (&light.0.shapes.even_slides[even], &dark.0.shapes.odd_slides[even]);
                terms.extend(
                    odd_slides
                        .clone()
                        .map(|(light, dark)| [cell(in_light, light), cell(dark, in_dark)]),
                );
            }
            let weight = u128::from(cut.columns_weight(even_rank, odd_rank));
            for (group, sums) in sums.chunks_mut(GROUP).enumerate() {
                let values = [light.1, dark.1].map(|values| &values[group * GROUP..]);
                let products = outlined(
                    simd,
                    #[inline(always)]
                    || sum_group(&terms, values, members),
                );
                sums.iter_mut()
                    .zip(products)
                    .for_each(|(sum, products)| *sum += weight * u128::from(products));
            }
            if light.0.has_spills() || dark.0.has_spills() {
                terms.iter().for_each(|&term| add_spills(term, light, dark, weight, &mut sums));
            }
        }
    }
    Ok(cut
        .odd_rows
        .iter()
        .zip(sums)
        .map(|(&rows, sum)| u128::from(cut.rows_weight(rows)) * sum)
        .sum())
}

/// A rank has at most 2⁶ sets, so the products of a pair of ranks, each below 2³², fit 64 bits.
#[inline(always)]
fn sum_group(terms: &[Term], [light, dark]: [&[u16]; 2], members: usize) -> [u64; GROUP] {
    let mut sums = [0; GROUP];
    for &[in_light, in_dark] in terms {
        let (light, dark) =
            (&light[in_light * members..][..GROUP], &dark[in_dark * members..][..GROUP]);
        for member in 0..GROUP {
            sums[member] += u64::from(light[member]) * u64::from(dark[member]);
        }
    }
    sums
}

/// Adds what the product of the stored parts lacks: (l + L)(d + D) = l d + L (d + D) + l D.
fn add_spills(
    [in_light, in_dark]: Term,
    light: Colour<'_>,
    dark: Colour<'_>,
    weight: u128,
    sums: &mut [u128],
) {
    let members = sums.len();
    let stored =
        |values: &[u16], cell: usize, member: usize| u128::from(values[cell * members + member]);
    for (member, spilled) in light.0.spills(in_light) {
        let dark_spilled = dark.0.spills(in_dark).find(|&(other, _)| other == member);
        let whole_dark =
            stored(dark.1, in_dark, member) + dark_spilled.map_or(0, |(_, more)| more.into());
        sums[member] += weight * u128::from(spilled) * whole_dark;
    }
    for (member, spilled) in dark.0.spills(in_dark) {
        sums[member] += weight * stored(light.1, in_light, member) * u128::from(spilled);
    }
}
