//! The order of the walks, in which any run of units is a fair sample.
//!
//! Walks are few and differ a thousandfold, so the golden ratio alone would leave shards uneven.

use crate::method::Order;
use crate::method::checkerboard::layout::Walk;

/// A rough measure of one cut's time. Higher ranks have more columns, but closer rows.
fn effort(walk: &Walk) -> i64 {
    ((walk.members + 4) * walk.shape().odd_columns) as i64
}

fn cuts(walk: &Walk) -> i64 {
    walk.cuts.len() as i64
}

/// Spreads each class evenly among the others.
pub(super) fn mix(classes: impl Iterator<Item = Vec<Walk>>) -> Vec<Walk> {
    let mut placed: Vec<(i64, Walk)> = classes.flat_map(level).collect();
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, walk)| walk).collect()
}

/// Takes a heavy walk whenever the effort so far is not above average, and else a light one.
/// Each gets its place within the class, as a fraction of 2³².
fn level(mut walks: Vec<Walk>) -> Vec<(i64, Walk)> {
    walks.sort_by_key(|walk| (walk.ranks.of(walk.even_rows), walk.even_rows, walk.members));
    let all_cuts: i64 = walks.iter().map(cuts).sum();
    let all_effort: i64 = walks.iter().map(|walk| cuts(walk) * effort(walk)).sum();
    let excess = |walk: &Walk| cuts(walk) * (effort(walk) * all_cuts - all_effort);
    let order = Order::new(walks.len() as u64);
    let mixed = (0..walks.len() as u64).map(|walk| &walks[order.position(walk) as usize]);
    let (mut heavy, mut light) =
        (mixed.clone().filter(|walk| excess(walk) > 0), mixed.filter(|walk| excess(walk) <= 0));
    let (mut placed, mut lead, mut cuts_before) = (Vec::new(), 0, 0);
    while let Some(walk) =
        if lead > 0 { light.next() } else { heavy.next().or_else(|| light.next()) }
    {
        placed.push((((2 * cuts_before + cuts(walk)) << 31) / all_cuts, walk.clone()));
        (lead, cuts_before) = (lead + excess(walk), cuts_before + cuts(walk));
    }
    placed
}
