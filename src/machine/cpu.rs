//! This machine's CPU.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use core_affinity::CoreId;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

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
    /// The physical cores among those. Any more threads share a core, by SMT.
    pub usable_cores: usize,
}

impl Cpu {
    /// This machine.
    ///
    /// ```
    /// assert!(nqueens::Cpu::detect().usable >= 1);
    /// ```
    pub fn detect() -> Self {
        let (system, usable) = (cpus(), usable_cpus());
        let logical_cores = system.cpus().len().max(usable);
        let physical_cores =
            System::physical_core_count().unwrap_or(logical_cores).clamp(1, logical_cores);
        let first_siblings = ranked_cpus().iter().filter(|(rank, _)| *rank == 1).count();
        Self {
            name: name(&system),
            physical_cores,
            logical_cores,
            usable,
            usable_cores: first_siblings.clamp(1, usable.min(physical_cores)),
        }
    }
}

/// Under this process's affinity, and the quota of its control group or of any above that.
pub(super) fn usable_cpus() -> usize {
    num_cpus::get().min(cgroup::cpus(Path::new("/")).unwrap_or(MAX_THREADS)).min(MAX_THREADS)
}

fn cpus() -> System {
    System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()))
}

/// Printable ASCII.
pub(crate) fn cpu_name() -> String {
    name(&cpus())
}

fn name(system: &System) -> String {
    join_models(system.cpus().iter().map(sysinfo::Cpu::brand))
}

/// An Arm CPU may have cores of several models.
fn join_models<'a>(models: impl Iterator<Item = &'a str>) -> String {
    let models: BTreeSet<&str> = models.filter(|model| !model.trim().is_empty()).collect();
    let all = if models.is_empty() {
        std::env::consts::ARCH.to_owned()
    } else {
        Vec::from_iter(models).join(" + ")
    };
    let spaced = Vec::from_iter(all.split_whitespace()).join(" ");
    spaced.chars().filter(|letter| (' '..='~').contains(letter)).take(LONGEST_NAME).collect()
}

/// The CPUs that this thread may use: one of each physical core, and then their siblings.
pub(crate) fn pinning_order() -> Vec<CoreId> {
    ranked_cpus().into_iter().map(|(_, cpu)| cpu).collect()
}

fn ranked_cpus() -> Vec<(usize, CoreId)> {
    let siblings = |cpu: CoreId| {
        fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list",
            cpu.id
        ))
        .ok()
    };
    cores_first(core_affinity::get_core_ids().unwrap_or_default(), siblings)
}

/// Each CPU with its place among its core's, from 1. `core` names a CPU's core, where that is known.
fn cores_first(cpus: Vec<CoreId>, core: impl Fn(CoreId) -> Option<String>) -> Vec<(usize, CoreId)> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut rank = |cpu: CoreId| {
        core(cpu).map_or(1, |core| *seen.entry(core).and_modify(|seen| *seen += 1).or_insert(1))
    };
    let mut ranked: Vec<(usize, CoreId)> = cpus.into_iter().map(|cpu| (rank(cpu), cpu)).collect();
    ranked.sort_unstable();
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn physical_cores_come_before_their_siblings() {
        let cpus = [1, 2, 3, 4, 5].map(|id| CoreId { id }).to_vec();
        let order = cores_first(cpus, |cpu| Some((cpu.id / 2).to_string()));
        assert_eq!(order.iter().map(|(_, cpu)| cpu.id).collect::<Vec<_>>(), [1, 2, 4, 3, 5]);
    }

    #[test]
    fn each_model_is_named_once() {
        let name = |models: &[&str]| join_models(models.iter().copied());
        assert_eq!(name(&["Cortex-A55", "Cortex-A55", "Cortex-A76"]), "Cortex-A55 + Cortex-A76");
        assert_eq!(name(&[" Xeon®  Gold\n"]), "Xeon Gold");
        assert_eq!(name(&["", " "]), std::env::consts::ARCH);
    }
}
