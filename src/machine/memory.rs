//! How much memory this process may use.

use std::path::Path;

use super::cgroup;

/// Address space that a thread takes but hardly touches: its stack, and the allocator's arena.
const RESERVED_PER_THREAD: u64 = 68 << 20;
/// The same for the program's code and libraries, and for setting up an arena.
const RESERVED: u64 = 96 << 20;

/// One limit on the whole process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub(crate) bytes: u64,
    /// Who sets it, in words.
    pub(crate) source: &'static str,
    /// Whether address space that is never touched counts too.
    is_virtual: bool,
}

impl Memory {
    /// Every limit that binds. The one asked for stands in for the machine's free memory, but
    /// not for a limit that would end the process.
    pub(crate) fn limits(asked: Option<u64>) -> Vec<Self> {
        let limits = [
            (asked, "the limit asked for", false),
            (asked.is_none().then(free_on_machine).flatten(), "free on this machine", false),
            (cgroup::free_memory(Path::new("/")), "left in this control group", false),
            (slurm_allocation(), "granted by Slurm", false),
            (address_space(), "the ulimit", true),
        ];
        let binding = |(bytes, source, is_virtual): (Option<u64>, &'static str, bool)| {
            Some(Self { bytes: bytes?, source, is_virtual })
        };
        limits.into_iter().filter_map(binding).collect()
    }

    /// What counts against the limit without being used.
    pub(crate) fn overhead(self, threads: usize) -> u64 {
        u64::from(self.is_virtual) * (RESERVED + threads as u64 * RESERVED_PER_THREAD)
    }
}

/// Less a tenth, for the system and for the files that the run writes.
fn free_on_machine() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory() / 10 * 9).filter(|&bytes| bytes > 0)
}

/// Slurm may enforce it by polling, with no control group to show it.
fn slurm_allocation() -> Option<u64> {
    let number = |name: &str| std::env::var(name).ok()?.parse().ok().filter(|&it: &u64| it > 0);
    let cpus = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(cpus.unwrap_or(1));
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(1 << 20)
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
