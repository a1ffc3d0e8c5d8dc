use super::*;
use crate::board::{Board, MAX_SIZE, bits};

fn hash(sets: impl Iterator<Item = u32>) -> u32 {
    sets.fold(0, |hash, set| hash.wrapping_mul(31) ^ set)
}

/// A checksum of everything that gives a plan's units their meaning: their number, and for
/// each of up to 4,000 of them, its place, its terms and their weights.
fn fingerprint(plan: &Plan) -> u32 {
    let mut words = vec![plan.units() as u32];
    let (lines, mut noise) = (bits::lowest(plan.board().size()), 1u32);
    for unit in (0..plan.units()).step_by(plan.units() as usize / 4000 + 1) {
        match plan.unit(unit) {
            Piece::Subtree(subtree) => {
                words.extend(
                    subtree.queens().iter().chain([&subtree.weight]).map(|&byte| u32::from(byte)),
                );
            }
            Piece::Cut(cut) => {
                let weight = |&rows: &u32| rows ^ cut.rows_weight(rows) << 29;
                let columns = cut.ranks.sets_by_rank[cut.odd_ranks()].iter().map(|sets| sets[0]);
                words.extend([cut.even_rows, hash(cut.odd_rows.iter().map(weight)), hash(columns)]);
                words.extend([0, cut.rank()].map(|rank| cut.columns_weight(0, rank)));
            }
            Piece::Tile(tile) => {
                for sets in [&tile.even_rows, &tile.odd_rows, &tile.even_columns] {
                    words.extend([sets.len() as u32, hash(sets.iter().copied())]);
                }
                for even_columns in
                    tile.even_columns.iter().step_by(tile.even_columns.len() / 16 + 1)
                {
                    noise = noise.wrapping_mul(747_796_405).wrapping_add(1);
                    let columns = even_columns | noise.reverse_bits() & lines & bits::ODD;
                    words.push(tile.weights.of(tile.even_rows[0] | tile.odd_rows[0], columns));
                }
            }
        }
    }
    crc32fast::hash(&words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

/// Checkpoints depend on these. If this fails, do not change the file: give the new way of
/// cutting a new plan id, and keep the old one.
#[test]
fn no_plan_ever_changes_its_meaning() {
    let mut found = String::new();
    for size in 0..=MAX_SIZE {
        let open = Board::new(size).unwrap();
        let mut rows = vec![bits::lowest(size); size];
        rows.iter_mut().take(1).for_each(|row| *row &= !1);
        let no_diagonals = |row: usize| bits::lowest(size) & !(1 << row | 1 << (size - 1 - row));
        let symmetric =
            open.clone().with_rows(&Vec::from_iter((0..size).map(no_diagonals))).unwrap();
        let blocked = open.clone().with_rows(&rows).unwrap();
        for (name, board) in [("open", open), ("blocked", blocked), ("symmetric", symmetric)] {
            let splits = (0..=size.min(4)).map(|split| PlanId::Rows { split });
            for id in splits.chain(PlanId::checkerboards().rev()) {
                let plan = Plan::new(board.clone(), id).unwrap();
                assert!(plan.units() <= MAX_UNITS as u64);
                found +=
                    &format!("{size} {name} {id} {} {:08x}\n", plan.units(), fingerprint(&plan));
            }
        }
    }
    let expected = include_str!("fingerprints.txt");
    assert_eq!(found.lines().count(), expected.lines().count());
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected);
    }
}
