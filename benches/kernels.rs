//! Each kernel on fixed tiles, the cuts of some walks, and whole small counts: `cargo bench --bench kernels`.

use divan::Bencher;
use nqueens::benchmarking::{Kernel, tile_counter, walk_counter};
use nqueens::{Counter, Method, SimdLevel};

fn main() {
    divan::main();
}

/// Board sizes, each with a number of light queens on odd rows.
const CLASSES: [(usize, usize); 11] = [
    (20, 5),
    (20, 6),
    (20, 7),
    (21, 5),
    (22, 6),
    (22, 7),
    (24, 6),
    (24, 7),
    (24, 8),
    (26, 7),
    (26, 8),
];
const KERNELS: [Kernel; 5] =
    [Kernel::Chosen, Kernel::Direct, Kernel::Bulk3, Kernel::Bulk4, Kernel::Pooled];

#[divan::bench(args = CLASSES.into_iter().flat_map(|class| KERNELS.map(|kernel| (class, kernel))), sample_count = 3)]
fn unit(bencher: Bencher, ((size, odd_queens), kernel): ((usize, usize), Kernel)) {
    bencher.bench_local(tile_counter(size, odd_queens, 32, kernel).expect("the class has a tile"));
}

#[divan::bench(args = [(22, 6), (24, 6), (24, 7), (26, 7)], sample_count = 3)]
fn four_cuts(bencher: Bencher, (size, odd_queens): (usize, usize)) {
    bencher.bench_local(walk_counter(size, odd_queens, 4).expect("the class has a walk"));
}

fn whole(size: usize, method: Method, level: SimdLevel) -> u128 {
    Counter::new(size)
        .method(method)
        .simd(level)
        .threads(1)
        .run()
        .expect("the settings are valid")
        .solutions
}

#[divan::bench(args = SimdLevel::available(), sample_count = 5)]
fn rows_14(level: SimdLevel) -> u128 {
    whole(14, Method::Rows, level)
}

#[divan::bench(args = SimdLevel::available(), sample_count = 5)]
fn checkerboard_17(level: SimdLevel) -> u128 {
    whole(17, Method::Checkerboard, level)
}
