//! Limits from Linux's control groups, of both versions. A parent's limit binds too.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders of this process's groups for a controller, and of all their parents.
fn groups(root: &Path, controller: &str) -> Vec<PathBuf> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let mut folders = Vec::new();
    for line in memberships.lines() {
        // Version 2 names no controller.
        if let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<&str>>()[..]
            && (controllers.is_empty() || controllers.split(',').any(|name| name == controller))
        {
            let mount = root.join("sys/fs/cgroup").join(controllers);
            let group = Path::new(group.trim_start_matches('/'));
            folders.extend(group.ancestors().map(|group| mount.join(group)));
        }
    }
    folders
}

/// `None` for a missing file, and for "max" and "-1", which mean no limit.
fn number(group: &Path, file: &str, word: usize) -> Option<u64> {
    fs::read_to_string(group.join(file)).ok()?.split_whitespace().nth(word)?.parse().ok()
}

/// The tightest CPU quota, rounded up.
pub(super) fn cpus(root: &Path) -> Option<usize> {
    let quota = |group: PathBuf| {
        let read = |file: &str, word: usize| number(&group, file, word);
        let (time, period) = (read("cpu.max", 0).zip(read("cpu.max", 1)))
            .or_else(|| read("cpu.cfs_quota_us", 0).zip(read("cpu.cfs_period_us", 0)))?;
        Some(time.div_ceil(period.max(1)).max(1) as usize)
    };
    groups(root, "cpu").into_iter().filter_map(quota).min()
}

/// The limits that end a process, and the one that only slows it down.
pub(super) const HARD: &[&str] = &["memory.max", "memory.limit_in_bytes"];
pub(super) const SOFT: &[&str] = &["memory.high"];

/// The bytes left under the tightest of these limits. Cached files give way, so they take none,
/// but shared memory and files in a tmpfs cannot.
pub(super) fn free_memory(root: &Path, limits: &[&str]) -> Option<u64> {
    let free = |group: PathBuf| {
        let limit = limits.iter().filter_map(|file| number(&group, file, 0)).min()?;
        let statistics = fs::read_to_string(group.join("memory.stat")).unwrap_or_default();
        let bytes =
            |key: &str| statistics.lines().find_map(|line| line.strip_prefix(key)?.parse().ok());
        // Version 1 gives the totals with the groups below under names of their own.
        let used = [["total_rss ", "anon "], ["total_shmem ", "shmem "]]
            .map(|keys| keys.into_iter().find_map(bytes));
        Some(used.into_iter().flatten().fold(limit, u64::saturating_sub))
    };
    groups(root, "memory").into_iter().filter_map(free).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(memberships: &str, files: &[(&str, &str)]) -> (Option<usize>, Option<u64>) {
        let root = tempfile::tempdir().unwrap();
        let groups = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        for (name, text) in groups.chain([("proc/self/cgroup".to_owned(), memberships)]) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        (cpus(root.path()), free_memory(root.path(), HARD))
    }

    #[test]
    fn a_parents_limits_bind_in_version_2() {
        let files = [
            ("job/step/cpu.max", "max 100000\n"),
            ("job/step/memory.max", "max\n"),
            ("job/cpu.max", "250000 100000\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 200\nfile 600\nshmem 100\n"),
            ("job/memory.high", "500\n"),
        ];
        assert_eq!(limits("0::/job/step\n", &files), (Some(3), Some(700)));
        assert_eq!(limits("0::/other\n", &files), (None, None));
    }

    #[test]
    fn a_parents_limits_bind_in_version_1() {
        let files = [
            ("cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1\n"),
            ("cpu,cpuacct/a/b/cpu.cfs_period_us", "100000\n"),
            ("cpu,cpuacct/a/cpu.cfs_quota_us", "100000\n"),
            ("cpu,cpuacct/a/cpu.cfs_period_us", "100000\n"),
            ("memory/c/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/memory.limit_in_bytes", "5000\n"),
            ("memory/memory.stat", "rss 1\nshmem 2\ntotal_rss 900\ntotal_shmem 100\n"),
        ];
        assert_eq!(limits("4:memory:/c\n1:cpu,cpuacct:/a/b\n", &files), (Some(1), Some(4000)));
    }
}
