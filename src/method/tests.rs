use super::*;
use crate::board::{Board, MAX_SIZE};

fn plan(size: usize, method: Method) -> Plan {
    let board = Board::new(size).unwrap();
    let id = PlanId::choose(&board, method, None).unwrap();
    Plan::new(board, id).unwrap()
}

#[test]
fn units_and_memory_are_within_their_limits() {
    for size in 17..=MAX_SIZE {
        let plan = plan(size, Method::Checkerboard);
        let fewest = if size >= 24 { 50_000 } else { 1_000 };
        assert!((fewest..=2_000_000).contains(&plan.units()), "n = {size}: {}", plan.units());
        assert!(plan.memory(2) - plan.memory(1) < 500_000_000, "n = {size}");
        assert!(checkerboard::Layout::new(size, false).tiles() <= 2_000_000, "n = {size}");
    }
}
