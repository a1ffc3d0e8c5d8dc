//! Single cells against a search by squares. Whole units are tested with the other kernels.

use super::*;
use crate::board::Board;
use crate::method::checkerboard::colours::Ladder;
use crate::method::checkerboard::kernel::choice::Strategy;
use crate::method::checkerboard::kernel::fillers::Filling;
use crate::method::checkerboard::kernel::table::Index;

/// The ways to give each of the `rows` one of the `columns` of its own parity.
fn plainly(rows: u32, columns: u32, [sums, differences]: [u64; 2]) -> u64 {
    let Some(row) = bits::members(rows).min_by_key(|row| row.abs_diff(16)) else { return 1 };
    let mut ways = 0;
    for column in bits::members(columns & bits::EVEN << (row % 2)) {
        let (sum, difference) = (1 << (row + column), 1 << (32 + row - column));
        if sums & sum == 0 && differences & difference == 0 {
            ways += plainly(
                rows ^ 1 << row,
                columns ^ 1 << column,
                [sums | sum, differences | difference],
            );
        }
    }
    ways
}

/// It has one lane.
fn colour<'a>(
    board: &'a Board,
    [rows, columns]: [u32; 2],
    family: &[u32],
    sets: &[u32],
) -> Colour<'a> {
    Colour {
        board,
        lane_rows: vec![rows],
        lane_columns: vec![bits::pack(columns)],
        lanes: 0..1,
        block_lanes: 64,
        family: family.to_vec(),
        index: Index::new(board.size() / 2, sets.iter().copied().map(bits::pack)),
    }
}

/// Gives the largest cell, or `None` without AVX-512.
fn checked_fill(
    size: usize,
    lane: [u32; 2],
    family: &[u32],
    sets: &[u32],
    arenas: &[usize],
) -> Option<u64> {
    let board = Board::new(size).unwrap();
    let colour = colour(&board, lane, family, sets);
    let cells =
        Vec::from_iter((0..sets.len()).flat_map(|set| (0..family.len()).map(move |it| (set, it))));
    let simd = Level::new().as_avx512()?;
    let expected = Vec::from_iter(
        cells.iter().map(|&(set, it)| plainly(lane[0] | family[it], lane[1] | sets[set], [0; 2])),
    );
    let (mut pooled, mut even, mut tables) =
        (Pooled::default(), EvenLists::default(), Tables::default());
    for &arena_bytes in arenas {
        let choice = KernelChoice { arena_bytes, ..KernelChoice::new(|_| Strategy::Pooled, 0, 0) };
        let Filling::Pooled(tree) = Filling::choose(simd, &colour, choice) else {
            panic!("it was passed over")
        };
        tables.reset(1, colour.cells(), choice.spill_bits);
        pooled
            .fill((&colour, &tree), choice, (&mut even, &mut tables), &CancelToken::new())
            .unwrap();
        tables.finish();
        let found = cells.iter().map(|&(set, member)| {
            let digit = |(digit, place): (_, u32)| {
                let mut lanes = [0; 64];
                tables.read(simd, colour.entry(set, member), digit, &mut lanes);
                u64::from(lanes[0]) << place
            };
            tables.digits().map(digit).sum::<u64>()
        });
        assert_eq!(Vec::from_iter(found), expected, "n = {size}, arenas of {arena_bytes} bytes");
    }
    expected.into_iter().max()
}

#[test]
fn the_longest_lists_and_the_fullest_cells_are_exact() {
    let (lane, family) = ([0x5540_1015, 0x4105_4055], [0xa822_00aa, 0xa882_00aa]);
    // The first two sets share columns, and so have a post. All three share none.
    let sets = [0xaa02_0a0a, 0x8a08_22a2, 0x22a2_8828];
    for sets in [&sets[..2], &sets] {
        let largest = checked_fill(32, lane, &family, sets, &[10 << 20]);
        assert!(largest.is_none_or(|it| it > 1 << 16), "{largest:?}");
    }
}

#[test]
fn the_largest_family_is_exact_in_any_arena() {
    let family = Vec::from_iter(bits::combinations(0xa2a82, 3).map(|rows| rows | 0x8020));
    let all_sets = Vec::from_iter(bits::combinations(0xaaaaa, 5).step_by(7));
    let edge_sets = Vec::from_iter(all_sets.iter().copied().filter(|set| set >> 19 == 1));
    assert_eq!(family.len(), 35);
    for sets in [all_sets, edge_sets] {
        assert_ne!(
            checked_fill(20, [0x44115, 0x51045], &family, &sets, &[1 << 20, 4 << 10, 0]),
            Some(0)
        );
    }
}

#[test]
fn a_list_that_outgrows_its_room_is_refused() {
    kernel!(
        fn grow(_simd: Avx512, work: (&Ladder, &Tree), placements: usize) -> bool {
            let mut trunk = Trunk::default();
            trunk.prepare(64 << 20);
            trunk.grow(work, (&vec![0; placements], &[!0; 2]), &CancelToken::new()).is_ok()
        }
    );
    let board = Board::new(20).unwrap();
    let colour = colour(&board, [0x44115, 0x51045], &[0x8822a], &[0x8822a]);
    let Some(tree) = Tree::new(Level::new(), &colour) else { return };
    let heads = Heads::new(&colour.index.sets, tree.post);
    // Two queens can stand in two columns in two ways, so the second level doubles a list.
    let fits = [1 << 14, (1 << 14) + 1, (1 << 15) + 1]
        .map(|it| grow(tree.simd, (&heads.ladder, &tree), it));
    assert_eq!(fits, [true, false, false]);
}
