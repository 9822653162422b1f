//! The engine's modules import only downwards, and no folder is part of a cycle of imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type ModulePath = Vec<String>;
/// The source of each module, without its comments and its unit tests.
type Modules = BTreeMap<ModulePath, String>;

fn read_modules(folder: &Path, parent: &[String], modules: &mut Modules) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        // A file such as `without_script.rs` is the module `script` in some builds.
        let own = [parent, &[name.trim_start_matches("without_").to_owned()]].concat();
        if path.is_dir() {
            read_modules(&path, &own, modules);
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: String =
            lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect();
        *modules.entry(if ["mod", "lib"].contains(&name) { parent.to_vec() } else { own }).or_default() +=
            &code;
    }
}

fn engine() -> Modules {
    let mut modules = Modules::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/src"), &[], &mut modules);
    modules
}

/// Each path that starts with `crate::` or `super::`, in a `use` line or in the code, from the crate's root.
fn imports(module: &[String], code: &str) -> Vec<ModulePath> {
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let mut found = Vec::new();
    for (start, _) in starts.filter(|&(start, _)| !code[..start].ends_with(':')) {
        let is_in_path = |it: char| it.is_alphanumeric() || "_:".contains(it);
        let rest = code[start..].trim_start_matches(is_in_path);
        let mut path = module.to_vec();
        for segment in code[start..code.len() - rest.len()].split("::").filter(|it| !it.is_empty()) {
            match segment {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name.into()),
            }
        }
        match rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
            Some((list, _)) => {
                found.extend(list.split(',').map(|name| [&path[..], &[name.trim().into()]].concat()))
            }
            None => found.push(path),
        }
    }
    found
}

/// The top-level modules may import only those that `lib.rs` declares before them.
fn upward_imports(modules: &Modules) -> Vec<String> {
    let order: Vec<&str> =
        modules[&vec![]].lines().filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let rank =
        |path: &[String]| order.iter().position(|name| path.first().is_some_and(|first| first == name));
    let mut upward = Vec::new();
    for (module, code) in modules.iter().filter(|(module, _)| !module.is_empty()) {
        // A name that `lib.rs` exports has no rank, and would hide where it comes from.
        let paths =
            imports(module, code).into_iter().filter(|path| path.first().is_some_and(|it| !it.is_empty()));
        for path in
            paths.filter(|path| rank(path).is_none_or(|rank_of_import| Some(rank_of_import) > rank(module)))
        {
            upward.push(format!("{} imports {}", module.join("::"), path.join("::")));
        }
    }
    upward
}

/// The path with a name that a `mod.rs` re-exports replaced by the child module that has the name.
fn through_reexport(path: ModulePath, modules: &Modules) -> ModulePath {
    let Some((name, parent)) = path.split_last().filter(|_| !modules.contains_key(&path)) else {
        return path;
    };
    let statements = modules.get(parent).into_iter().flat_map(|code| code.split(';'));
    let child =
        statements.filter_map(|it| it.split_once("use ")?.1.split_once("::")).find_map(|(child, names)| {
            let child = [parent, &[child.to_owned()]].concat();
            (modules.contains_key(&child)
                && names.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name))
            .then_some(child)
        });
    child.unwrap_or(path)
}

/// The folders from which a chain of imports, among the files and folders beside them, leads back.
fn folders_in_cycles(modules: &Modules) -> Vec<String> {
    let mut edges = BTreeMap::<&[String], BTreeSet<&[String]>>::new();
    for (module, code) in modules {
        for path in imports(module, code).into_iter().map(|path| through_reexport(path, modules)) {
            let shared = module.iter().zip(&path).take_while(|(own, other)| own == other).count();
            if let Some((from, to)) = module.get(..=shared).zip(path.get(..=shared))
                && let Some((to, _)) = modules.get_key_value(to)
            {
                edges.entry(from).or_default().insert(to);
            }
        }
    }
    let is_in_cycle = |start: &[String]| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(from) = open.pop() {
            open.extend(edges.get(from).into_iter().flatten().filter(|&&to| reached.insert(to)));
        }
        reached.contains(start)
    };
    let is_folder =
        |path: &[String]| modules.keys().any(|other| other.len() > path.len() && other.starts_with(path));
    modules.keys().filter(|path| is_folder(path) && is_in_cycle(path)).map(|path| path.join("::")).collect()
}

#[test]
fn no_module_imports_one_that_is_declared_after_it() {
    assert_eq!(upward_imports(&engine()), [""; 0]);
}

#[test]
fn no_folder_is_part_of_a_cycle_of_imports() {
    assert_eq!(folders_in_cycles(&engine()), [""; 0]);
}

#[test]
fn an_upward_import_and_a_cycle_are_found() {
    let with = |module: &str, line: &str| {
        let mut modules = engine();
        *modules.get_mut(&module.split("::").map(String::from).collect::<Vec<_>>()).unwrap() += line;
        modules
    };
    assert_eq!(
        upward_imports(&with("base::clock", "use crate::tasks::{Task};")),
        ["base::clock imports tasks::Task"]
    );
    let cycle = with("attention::settings::pick", "use crate::attention::{Hearing};");
    assert_eq!(folders_in_cycles(&cycle), ["attention::perception", "attention::settings"]);
}
