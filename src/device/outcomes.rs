//! Checking that a flight of launches did what it was sent to do.

use super::failure::Failure;
use super::kernels::{ARENA_FULL, CELL_WRAPPED, Kernel, Outcome};

/// Each launch must have run all its groups, or else follow one with a fault, and have run none.
/// `sent` has each launch's kernel and groups.
pub(super) fn verify(outcomes: &[Outcome], sent: &[(Kernel, u32)]) -> Result<(), Failure> {
    let mut earlier_fault = 0;
    for (outcome, &(kernel, groups)) in outcomes.iter().zip(sent) {
        let (possible_fault, groups) = match kernel {
            _ if earlier_fault != 0 => (earlier_fault, 0),
            Kernel::Grow => (ARENA_FULL, groups),
            Kernel::Join => (CELL_WRAPPED, groups),
            Kernel::Clear | Kernel::MultiplyCut | Kernel::MultiplyTile | Kernel::Scrub => {
                (0, groups)
            }
        };
        if ![0, possible_fault].contains(&outcome.fault) || outcome.groups > groups {
            return Err(Failure::Noise);
        } else if outcome.groups < groups || outcome.fault < earlier_fault {
            return Err(Failure::CutShort);
        }
        earlier_fault = outcome.fault;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_launch_or_a_void_one_passes() {
        let verdict = |outcomes: [(u32, u32); 2]| {
            let outcomes = outcomes.map(|(fault, groups)| Outcome { fault, cursor: 0, groups });
            format!("{:?}", verify(&outcomes, &[(Kernel::Grow, 5), (Kernel::Join, 3)]))
        };
        let sound =
            [[(0, 5), (0, 3)], [(0, 5), (CELL_WRAPPED, 3)], [(ARENA_FULL, 5), (ARENA_FULL, 0)]];
        assert_eq!(sound.map(verdict), ["Ok(())"; 3]);
        let short = [[(0, 0), (0, 0)], [(0, 5), (0, 2)], [(ARENA_FULL, 5), (0, 0)]];
        assert_eq!(short.map(verdict), ["Err(CutShort)"; 3]);
        let noise = [
            [(CELL_WRAPPED, 5), (0, 3)],
            [(0, 10), (0, 3)],
            [(ARENA_FULL, 5), (0, 3)],
            [(!0, !0); 2],
        ];
        assert_eq!(noise.map(verdict), ["Err(Noise)"; 4]);
    }
}
