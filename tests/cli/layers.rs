//! Imports run one way, in the order of the table in docs/architecture.md.

use std::fs;
use std::path::Path;

fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| imports(&entry.unwrap().path()))
            .collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let module = |rest: &str| rest.split([':', ';']).next().unwrap().to_owned();
    text.split("use crate::").skip(1).map(module).collect()
}

#[track_caller]
fn assert_layered(root: &str, shared: &[&str], layers: &[&str]) {
    for (place, layer) in layers.iter().enumerate() {
        for import in imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root).join(layer)) {
            assert!(
                layers[..=place].contains(&&*import) || shared.contains(&&*import),
                "{layer} uses {import}"
            );
        }
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let library = [
        "board",
        "machine",
        "search",
        "method",
        "worker",
        "device",
        "run",
        "checkpoint",
        "count",
        "scaling",
        "explore",
        "report",
        "notation",
    ];
    assert_layered("src", &["error"], &library);
    assert_layered(
        "src/bin/nqueens",
        &["exit", "state"],
        &["terminal", "records", "scores", "args", "commands", "cli"],
    );
}
