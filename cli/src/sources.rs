//! The files that a rule set is read from, by their whole paths. They may lie outside its folder.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use tickwright::{Diagnostic, Rules, RulesBuilder};
use toml::de::{DeTable, DeValue};

use crate::{files::has_extension, rules::without_functions};

/// The files that the rules were loaded from.
pub fn sources_of(rules: &Rules) -> Vec<PathBuf> {
    rules.sources().iter().filter_map(|it| fs::canonicalize(it.path()?).ok()).collect()
}

/// Those, and the saves that their scenarios start from.
pub fn inputs_of(rules: &Rules) -> Vec<PathBuf> {
    let mut inputs = sources_of(rules);
    for source in rules.sources().iter().filter(|it| has_extension(it.name().as_ref(), &["toml"])) {
        let saves = of_each_scenario(&text_of(source.bytes()), "start");
        inputs.extend(saves.iter().filter_map(|it| fs::canonicalize(source.path_of(it)?).ok()));
    }
    inputs
}

/// The same, of the rules at a path. If they do not load, the files that are at fault.
pub fn inputs_at(root: &Path) -> Vec<PathBuf> {
    match without_functions(root).map(RulesBuilder::build) {
        Ok(Ok(rules)) => inputs_of(&rules),
        Ok(Err(error)) => {
            let files: BTreeSet<_> = error.diagnostics().iter().map(Diagnostic::file).collect();
            files.into_iter().flat_map(fs::canonicalize).filter(|it| it.is_file()).collect()
        }
        Err(_) => Vec::new(),
    }
}

/// Rules are UTF-8, unless a byte order mark says UTF-16.
fn text_of(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into(),
    }
}

/// The text that each scenario has for a key, as it is written.
pub fn of_each_scenario(text: &str, key: &str) -> Vec<String> {
    let Ok(document) = DeTable::parse(text) else { return Vec::new() };
    let lists = under(document.get_ref(), "scenario").filter_map(DeValue::as_array);
    let scenarios = lists.flatten().filter_map(|it| it.get_ref().as_table());
    scenarios.flat_map(|it| under(it, key)).filter_map(DeValue::as_str).map(String::from).collect()
}

/// As in the rules, the letter case of a key makes no difference.
fn under<'t, 'a>(table: &'t DeTable<'a>, key: &str) -> impl Iterator<Item = &'t DeValue<'a>> {
    let entries = table.iter().filter(move |(name, _)| name.get_ref().eq_ignore_ascii_case(key));
    entries.map(|(_, value)| value.get_ref())
}
