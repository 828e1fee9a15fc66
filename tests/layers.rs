//! The imports of `src/` go one way. These tests read the source as text.
//!
//! A folder's `mod.rs` holds what its files share, so it may use them and they may use it. What is
//! ruled out is a circle among the files and folders that stand side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// A module or an item by its path from the crate's root, such as `["store", "codec"]`.
type Name = Vec<String>;

/// For each module, the modules beside it that it imports from.
type Imports = BTreeMap<Name, BTreeSet<Name>>;

#[test]
fn a_module_imports_only_from_the_layers_above_it() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let mut layers = BTreeMap::new();
    for (layer, paragraph) in root.replace('\r', "").split("\n\n").enumerate() {
        for line in paragraph.lines() {
            if let Some(name) = line.strip_prefix("mod ") {
                layers.insert(vec![name.trim_end_matches(';').to_owned()], layer);
            }
        }
    }
    let imports = imports();
    assert!(imports[&vec!["cli".to_owned()]].len() > 5);
    for (module, layer) in &layers {
        for other in imports.get(module).into_iter().flatten() {
            let (from, to) = (&module[0], &other[0]);
            assert!(layers[other] < *layer, "{from} imports from {to}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let mut circles = Vec::new();
    for module in imports.keys() {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![module];
        while let Some(next) = waiting.pop() {
            let others = imports.get(next).into_iter().flatten();
            waiting.extend(others.filter(|&other| reached.insert(other)));
        }
        if reached.contains(module) {
            circles.push(module.join("/"));
        }
    }
    assert!(circles.is_empty(), "these are in a circle: {circles:?}");
}

fn imports() -> Imports {
    let mut sources = BTreeMap::new();
    read_folder(Path::new("src"), &[], &mut sources);
    let comment = Regex::new("//.*").unwrap();
    let path =
        Regex::new(r"use ((?:crate|super)::[^;]+);|((?:crate|super)(?:::[a-z_0-9]+)+)").unwrap();
    let mut imports = Imports::new();
    for (module, source) in &sources {
        for found in path.captures_iter(&comment.replace_all(source, "")) {
            for item in without_braces(found.extract::<1>().1[0]) {
                let item = from_root(module, &item);
                // Where the two paths part, they name two modules that stand side by side.
                let shared = module.iter().zip(&item).take_while(|(a, b)| a == b).count();
                if let (Some(from), Some(to)) = (module.get(..=shared), item.get(..=shared))
                    && sources.contains_key(to)
                {
                    imports.entry(from.into()).or_default().insert(to.into());
                }
            }
        }
    }
    imports
}

/// Adds the source of each module in the folder, without its tests.
fn read_folder(folder: &Path, module: &[String], sources: &mut BTreeMap<Name, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "tests" | "lib" | "main" => continue,
            "mod" => module.to_vec(),
            stem => [module, &[stem.to_owned()]].concat(),
        };
        if path.is_dir() {
            read_folder(&path, &name, sources);
        } else {
            let source = fs::read_to_string(path).unwrap();
            let end = source.find("mod tests {").unwrap_or(source.len());
            sources.insert(name, source[..end].into());
        }
    }
}

/// `a::{b, c::{d, e}}` gives `a::b`, `a::c::d` and `a::c::e`.
fn without_braces(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::new(), String::new());
    for c in tree.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '{' => prefixes.push(path.clone()),
            ',' | '}' => {
                paths.push(path);
                if c == '}' {
                    prefixes.pop();
                }
                path = prefixes.last().cloned().unwrap_or_default();
            }
            _ => path.push(c),
        }
    }
    paths.push(path);
    paths
}

fn from_root(module: &[String], path: &str) -> Name {
    let mut name = module.to_vec();
    for part in path.split("::") {
        match part {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            _ => name.push(part.into()),
        }
    }
    name
}
