//! Imports run one way, in the order of the table in docs/architecture.md. `circles` does the same for files.

use std::fs;
use std::path::Path;

/// The modules that any path from the crate's root names, outside comments.
fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| imports(&entry.unwrap().path()))
            .collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().map(|line| line.split("//").next().unwrap());
    let module = |rest: &str| rest.split([':', ';']).next().unwrap().to_owned();
    code.flat_map(|line| line.split("crate::").skip(1)).map(module).collect()
}

/// Every folder in `root` must be a layer. The `files` there are open to all.
#[track_caller]
fn assert_layered(root: &Path, files: &[&str], layers: &[&str]) {
    for folder in root.read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        if name == "bin" {
            continue;
        }
        let place = layers.iter().position(|layer| *layer == name).expect(name);
        for import in imports(&folder) {
            assert!(
                layers[..=place].contains(&&*import) || files.contains(&&*import),
                "{name} uses {import}"
            );
        }
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table =
        page.split("| Folder |").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let folders = table.filter_map(|row| row.strip_prefix("| `src/")?.split('/').next());
    assert_layered(&root.join("src"), &[], &Vec::from_iter(folders));
    assert_layered(
        &root.join("src/bin/nqueens"),
        &["exit", "state"],
        &["terminal", "scores", "args", "commands", "cli"],
    );
}
