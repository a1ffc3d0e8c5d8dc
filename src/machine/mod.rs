//! What this machine has, and how much of it this process may use.

mod cgroup;
mod cpu;
mod memory;
mod seed;
mod threads;

pub use cpu::{Cpu, MAX_THREADS};
pub(crate) use cpu::{cpu_name, pinning_order};
pub(crate) use memory::Memory;
pub(crate) use seed::random_seed;
pub(crate) use threads::check_threads;
pub use threads::default_threads;

/// The machine's name, where the system tells it. Slurm's name for it outlasts a job's container.
pub(crate) fn host() -> Option<String> {
    let node = std::env::var("SLURMD_NODENAME").ok().filter(|name| !name.is_empty());
    node.or_else(sysinfo::System::host_name)
}

/// The id of the Slurm job that this process is part of.
pub(crate) fn job() -> Option<String> {
    std::env::var("SLURM_JOB_ID").ok()
}
