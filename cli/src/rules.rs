//! Loads the rule set at a path, in the way that a command needs it.

use std::path::Path;

use tickwright::{BEHAVIOUR, Rules, RulesBuilder, Suite};

use crate::{
    content::Content,
    files::has_extension,
    problem::{About, Problem},
};

/// For rules to check, or to use on what the game has stored: no stand-in answers a declared function.
pub fn without_functions(path: &Path) -> Result<RulesBuilder, Problem> {
    Ok(Rules::builder().without_functions().path(named_as_rules(path)?))
}

pub fn load_rules(path: &Path) -> Result<Rules, Problem> {
    without_functions(path)?.build().about(path)
}

/// As the rules inside a replay load: with the results of that behaviour number, and no check for mistakes.
pub fn load_old_rules(path: &Path, behaviour: u32) -> Result<Rules, Problem> {
    without_functions(path)?.behaviour(behaviour).build().about(path)
}

/// The rules that a replay or a save was made under. They are old ones if an earlier release made it.
pub fn load_rules_of(stored: &Path, path: &Path) -> Result<Rules, Problem> {
    match Content::of(stored) {
        Ok(Content::Stored { behaviour: Some(old), .. }) if old < BEHAVIOUR => {
            load_old_rules(path, old)
        }
        _ => load_rules(path),
    }
}

/// For playing scenarios, with the stand-ins of the game's functions.
pub fn load_suite(path: &Path) -> Result<Suite, Problem> {
    Suite::build(Rules::builder().stand_ins().path(named_as_rules(path)?)).about(path)
}

fn named_as_rules(path: &Path) -> Result<&Path, Problem> {
    let advice = if has_extension(path, &["twr"]) {
        "expected rules, not a replay: those are for `verify`, `inspect` and `report`"
    } else if has_extension(path, &["tws"]) {
        "expected rules, not a save: those are for `inspect` and `migrate`"
    } else {
        return Ok(path);
    };
    Err(Problem::usage(advice).at(path))
}
