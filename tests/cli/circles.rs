//! No source file leads back to itself by its imports. A re-export counts as the file that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

type Name = Vec<String>;

struct Module {
    /// Without comments, tests or `use` lines.
    code: String,
    imports: Vec<Name>,
    exports: Vec<Name>,
}

/// The crate's `regex` has no Unicode classes.
fn ascii(pattern: &str) -> Regex {
    let classes = [
        (r"\b", r"(?-u:\b)"),
        (r"\w", "[[:word:]]"),
        (r"\s", "[[:space:]]"),
        (r"\S", "[[:^space:]]"),
    ];
    Regex::new(
        &classes
            .iter()
            .fold(pattern.to_owned(), |pattern, (short, long)| pattern.replace(short, long)),
    )
    .unwrap()
}

/// The paths in a tree such as `a::{b, c::{self, d}}`.
fn paths(tree: &str) -> Vec<Name> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| ascii(r"\bas \w+|[\w*]+|[{},]"));
    let (mut all, mut path, mut depths) = (Vec::new(), Name::new(), vec![0]);
    let mut is_new = false;
    for token in TOKEN.find_iter(&format!("{tree},")) {
        match token.as_str() {
            "{" => depths.push(path.len()),
            end @ ("," | "}") => {
                all.extend(std::mem::take(&mut is_new).then(|| path.clone()));
                depths.pop_if(|_| end == "}");
                path.truncate(*depths.last().unwrap());
            }
            alias if alias.starts_with("as ") => {}
            word => {
                path.push(word.to_owned());
                is_new = true;
            }
        }
    }
    all
}

fn read(root: &Path) -> BTreeMap<Name, Module> {
    let [ignored, uses, inline] = [
        r"//.*|(?s)#\[cfg\(test\)\]\nmod tests \{.*|(?sm)^macro_rules!.*?^\}",
        r"(?m)^\s*(pub\S* )?use ([^;]*);",
        r"\b[a-z_]+(::\w+)+",
    ]
    .map(ascii);
    let mut modules = BTreeMap::new();
    let files = walkdir::WalkDir::new(root).into_iter().filter_entry(|it| it.file_name() != "bin");
    for file in
        files.map(|it| it.unwrap().into_path()).filter(|it| it.extension() == Some("rs".as_ref()))
    {
        let within = file.strip_prefix(root).unwrap().with_extension("");
        let mut name = Name::from_iter(within.iter().map(|it| it.to_str().unwrap().to_owned()));
        name.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
        let text = ignored.replace_all(&fs::read_to_string(file).unwrap(), "").into_owned();
        let code = uses.replace_all(&text, "").into_owned();
        let of_kind = |is_export| {
            let trees =
                uses.captures_iter(&text).filter(move |it| it.get(1).is_some() == is_export);
            Vec::from_iter(trees.flat_map(|it| paths(&it[2])))
        };
        let (mut imports, exports) = (of_kind(false), of_kind(true));
        imports.extend(
            inline.find_iter(&code).map(|it| it.as_str().split("::").map(str::to_owned).collect()),
        );
        let words = BTreeSet::from_iter(code.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let is_used = |path: &&Name| {
            path.last()
                .is_some_and(|it| words.contains(&**it) && !code.contains(&format!("mod {it};")))
        };
        imports.extend(exports.iter().filter(is_used).cloned());
        modules.insert(name, Module { code, imports, exports });
    }
    modules
}

/// The module that defines what `path` names within `from`. That is `from` itself for another crate's.
fn resolve(modules: &BTreeMap<Name, Module>, from: &Name, path: &[String]) -> Name {
    let Some((first, rest)) = path.split_first() else { return from.clone() };
    let child = [&from[..], std::slice::from_ref(first)].concat();
    let next = match first.as_str() {
        "crate" => Name::new(),
        "super" => from[..from.len() - 1].to_vec(),
        "self" => from.clone(),
        _ if modules.contains_key(&child) => child,
        _ => {
            let Module { code, exports, .. } = &modules[from];
            let named = exports.iter().find(|it| it.last() == Some(first));
            let glob = exports.iter().find(|it| it[it.len() - 1] == "*" && !code.contains(first));
            let source = named.or(glob).map(|it| [&it[..it.len() - 1], path].concat());
            return source.map_or(from.clone(), |source| resolve(modules, from, &source));
        }
    };
    resolve(modules, &next, rest)
}

fn files_in_circles(root: &Path) -> Vec<String> {
    let modules = read(root);
    let mut graph = BTreeMap::from_iter(modules.iter().map(|(name, module)| {
        let used = module.imports.iter().map(|path| resolve(&modules, name, path));
        (name, BTreeSet::from_iter(used.filter(|other| other != name)))
    }));
    // A file that uses none of the rest, or that none of them uses, is in no circle.
    while let Some(&free) = graph.keys().find(|&name| {
        !graph[name].iter().any(|other| graph.contains_key(other))
            || !graph.values().any(|used| used.contains(*name))
    }) {
        graph.remove(free);
    }
    graph.keys().map(|name| name.join("/")).collect()
}

#[test]
fn no_file_imports_in_a_circle() {
    for root in ["src", "src/bin/nqueens"] {
        assert_eq!(files_in_circles(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root)), [""; 0]);
    }
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let root = tempfile::TempDir::with_prefix("src").unwrap();
    for (file, text) in [
        ("lib.rs", "pub use a::A;"),
        ("a.rs", "fn f() { crate::b::g() }"),
        ("b.rs", "use crate::{c::{self, C}, A};"),
        ("c.rs", ""),
    ] {
        fs::write(root.path().join(file), text).unwrap();
    }
    assert_eq!(files_in_circles(root.path()), ["a", "b"]);
}
