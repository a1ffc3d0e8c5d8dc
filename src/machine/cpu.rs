//! This machine's CPU.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use core_affinity::CoreId;

use super::cgroup;

/// The most threads that can be asked for.
pub const MAX_THREADS: usize = 4096;
/// Keeps a checkpoint's lines short.
const LONGEST_NAME: usize = 80;

/// The machine that a [`Benchmark`](crate::Benchmark) ran on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cpu {
    /// The model's name where the system tells it, else the architecture.
    pub name: String,
    /// The machine's physical cores.
    pub physical_cores: usize,
    /// Its logical CPUs, with SMT siblings.
    pub logical_cores: usize,
    /// Those that this process may use, under its affinity and quota.
    pub usable: usize,
}

impl Cpu {
    /// This machine.
    ///
    /// ```
    /// assert!(nqueens::Cpu::detect().usable >= 1);
    /// ```
    pub fn detect() -> Self {
        let usable = usable_cpus();
        let listed = cpu_info().lines().filter(|line| line.starts_with("processor")).count();
        Self {
            name: cpu_name(),
            physical_cores: num_cpus::get_physical(),
            logical_cores: listed.max(usable),
            usable,
        }
    }
}

/// Under this process's affinity, and the quota of its control group or of any above that.
pub(crate) fn usable_cpus() -> usize {
    num_cpus::get().min(cgroup::cpus(Path::new("/")).unwrap_or(MAX_THREADS)).min(MAX_THREADS)
}

fn cpu_info() -> String {
    fs::read_to_string("/proc/cpuinfo").unwrap_or_default()
}

/// Printable ASCII.
pub(crate) fn cpu_name() -> String {
    let info = cpu_info();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let words: Vec<&str> =
        model.map_or(std::env::consts::ARCH, |(_, name)| name).split_whitespace().collect();
    words
        .join(" ")
        .chars()
        .filter(|letter| (' '..='~').contains(letter))
        .take(LONGEST_NAME)
        .collect()
}

/// The CPUs that this thread may use: one of each physical core, and then their siblings.
pub(crate) fn pinning_order() -> Vec<CoreId> {
    let siblings = |cpu: CoreId| {
        fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list",
            cpu.id
        ))
        .ok()
    };
    cores_first(core_affinity::get_core_ids().unwrap_or_default(), siblings)
}

/// `core` names a CPU's physical core, where that is known.
fn cores_first(cpus: Vec<CoreId>, core: impl Fn(CoreId) -> Option<String>) -> Vec<CoreId> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut rank = |cpu: CoreId| {
        core(cpu).map_or(1, |core| *seen.entry(core).and_modify(|seen| *seen += 1).or_insert(1))
    };
    let mut ranked: Vec<(usize, CoreId)> = cpus.into_iter().map(|cpu| (rank(cpu), cpu)).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, cpu)| cpu).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn physical_cores_come_before_their_siblings() {
        let cpus = [1, 2, 3, 4, 5].map(|id| CoreId { id }).to_vec();
        let order = cores_first(cpus, |cpu| Some((cpu.id / 2).to_string()));
        assert_eq!(order.iter().map(|cpu| cpu.id).collect::<Vec<_>>(), [1, 2, 4, 3, 5]);
    }
}
