//! The source keeps to the order of modules in `docs/architecture.md`.

use std::path::Path;

fn check(path: &Path, module: &str, rows: &[Vec<&str>], faults: &mut Vec<String>) {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .for_each(|entry| check(&entry.unwrap().path(), module, rows, faults));
    }
    let row_of = |name: &str| {
        rows.iter()
            .position(|row| row.contains(&name))
            .unwrap_or_else(|| panic!("`{name}` is not in the table"))
    };
    let source = std::fs::read_to_string(path).unwrap();
    for rest in source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split("crate::").skip(1))
    {
        let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
        if used != module && (used.is_empty() || row_of(used) >= row_of(module)) {
            faults.push(format!("{} uses crate::{rest}", path.display()));
        }
    }
}

#[test]
fn a_module_uses_only_those_in_the_rows_above_it() {
    let table = include_str!("../docs/architecture.md").lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<Vec<&str>> =
        table.map(|line| line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect()).collect();
    let mut faults = Vec::new();
    for path in Path::new("src").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main", "bin"].contains(&module) {
            check(&path, module, &rows, &mut faults);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
