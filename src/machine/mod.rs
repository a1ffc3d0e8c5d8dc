//! What this machine has, and how much of it this process may use.

mod cgroup;
mod cpu;
mod memory;

pub use cpu::{Cpu, MAX_THREADS};
pub(crate) use cpu::{check_threads, cpu_name, pinning_order, usable_cpus};
pub(crate) use memory::Memory;

/// The machine's name, where the system tells it. Slurm's name for it outlasts a job's container.
pub(crate) fn host() -> Option<String> {
    let node = std::env::var("SLURMD_NODENAME").ok().filter(|name| !name.is_empty());
    node.or_else(sysinfo::System::host_name)
}

/// The id of the Slurm job that this process is part of.
pub(crate) fn job() -> Option<String> {
    std::env::var("SLURM_JOB_ID").ok()
}
