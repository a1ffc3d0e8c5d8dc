//! How much memory this process may use.

use std::iter::repeat_n;
use std::path::Path;

use super::cgroup;
use crate::error::Error;

/// What counts against a limit without being used, in MiB: once, and for each thread.
type Reserve = [u64; 2];

/// Address space holds code and libraries, and each thread's stack and allocator's arena.
const ADDRESSES: Reserve = [96, 68];
/// Writable mappings hold each thread's stack, and the spare capacity of its lists.
const DATA: Reserve = [8, 12];
const RESIDENT: Reserve = [0, 0];

/// One limit on the whole process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub(crate) bytes: u64,
    /// Who sets it, in words.
    pub(crate) source: &'static str,
    reserve: Reserve,
}

impl Memory {
    /// Every limit that binds. The one asked for stands in for those that would only slow the
    /// process down, but not for one that would end it.
    pub(crate) fn limits(asked: Option<u64>) -> Vec<Self> {
        let (in_group, [addresses, data]) =
            (|limits| cgroup::free_memory(Path::new("/"), limits), ulimits());
        let limits = [
            (asked, "the limit asked for", RESIDENT),
            (asked.is_none().then(free_on_machine).flatten(), "free on this machine", RESIDENT),
            (
                in_group(cgroup::SOFT).filter(|_| asked.is_none()),
                "left before this control group is throttled",
                RESIDENT,
            ),
            (in_group(cgroup::HARD), "left in this control group", RESIDENT),
            (slurm_allocation(|name| std::env::var(name).ok()), "granted by Slurm", RESIDENT),
            (addresses, "the ulimit", ADDRESSES),
            (data, "the ulimit on data", DATA),
        ];
        let binding = |(bytes, source, reserve): (Option<u64>, &'static str, Reserve)| {
            Some(Self { bytes: bytes?, source, reserve })
        };
        limits.into_iter().filter_map(binding).collect()
    }

    /// Refuses unless one thread can have this many `bytes` under all the `limits`.
    pub(crate) fn expect_room(limits: &[Self], bytes: u64) -> Result<(), Error> {
        let needed = |limit: &Self| bytes.saturating_add(limit.overhead(1));
        limits.iter().find(|limit| needed(limit) > limit.bytes).map_or(Ok(()), |limit| {
            Err(Error::NotEnoughMemory {
                needed: needed(limit),
                available: limit.bytes,
                limit: limit.source,
                threads: 1,
            })
        })
    }

    /// What counts against the limit without being used.
    pub(crate) fn overhead(self, threads: usize) -> u64 {
        (self.reserve[0] + threads as u64 * self.reserve[1]) << 20
    }
}

/// Less a tenth, for the system and for the files that the run writes.
fn free_on_machine() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // What sysinfo calls available includes other programs' active pages on macOS.
    Some(system.total_memory().saturating_sub(system.used_memory()) / 10 * 9)
        .filter(|&bytes| bytes > 0)
}

/// Slurm may enforce it by polling, with no control group to show it.
fn slurm_allocation(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number = |name: &str| variable(name)?.parse().ok().filter(|&it: &u64| it > 0);
    // Only `srun` sets this, so a batch script's one process has the node's memory to itself.
    let node = number("SLURM_NODEID").unwrap_or(0) as usize;
    let tasks =
        variable("SLURM_STEP_TASKS_PER_NODE").and_then(|list| tasks_on(node, &list)).unwrap_or(1);
    let cpus =
        number("SLURM_CPUS_PER_TASK").or_else(|| Some(number("SLURM_CPUS_ON_NODE")? / tasks));
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(cpus.unwrap_or(1).max(1));
    number("SLURM_MEM_PER_NODE").map(|all| all / tasks).or_else(by_cpu)?.checked_mul(1 << 20)
}

/// The list `2(x3),1` gives three nodes two tasks each, and a fourth node one.
fn tasks_on(node: usize, list: &str) -> Option<u64> {
    let mut nodes = list.split(',').flat_map(|run| {
        let (tasks, nodes) = run.trim_end_matches(')').split_once("(x").unwrap_or((run, "1"));
        repeat_n(tasks, nodes.parse().unwrap_or(0))
    });
    nodes.nth(node)?.parse().ok().filter(|&tasks| tasks > 0)
}

/// On address space, and on data.
#[cfg(unix)]
fn ulimits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data].map(|limit| getrlimit(limit).current)
}

#[cfg(not(unix))]
fn ulimits() -> [Option<u64>; 2] {
    [None; 2]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tasks_on_a_node_share_its_memory() {
        let mebibytes = |variables: &str| {
            let variable = |name: &str| {
                let prefix = format!("{}=", name.strip_prefix("SLURM_")?);
                variables.split(' ').find_map(|it| it.strip_prefix(&prefix)).map(str::to_owned)
            };
            super::slurm_allocation(variable).map(|bytes| bytes >> 20)
        };
        assert_eq!(mebibytes("MEM_PER_NODE=900 TASKS_PER_NODE=64"), Some(900));
        assert_eq!(mebibytes("MEM_PER_NODE=900 STEP_TASKS_PER_NODE=3(x2),2 NODEID=1"), Some(300));
        assert_eq!(mebibytes("MEM_PER_NODE=900 STEP_TASKS_PER_NODE=3(x2),2 NODEID=2"), Some(450));
        assert_eq!(mebibytes("MEM_PER_CPU=100 CPUS_ON_NODE=8 STEP_TASKS_PER_NODE=4"), Some(200));
    }
}
