//! `tickwright check`

use std::path::PathBuf;

use serde_json::{Value, json};
use tickwright::{AbilityId, AttributeId, EffectId};

use crate::{
    files,
    output::Output,
    problem::{Problem, diagnostic_json},
    status::Status,
    text::{count, hex},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = files::load_suite(&self.rules)?;
        let rules = suite.rules();
        let warnings = [&rules.warnings(), suite.warnings()].concat();
        warnings.iter().for_each(|warning| output.warning(warning));
        let (attributes, effects) = (rules.ids::<AttributeId>().len(), rules.ids::<EffectId>());
        let effects = effects.filter(|&id| !rules.is_cooldown(id)).count();
        let (abilities, scenarios) = (rules.ids::<AbilityId>().len(), suite.scenarios().len());
        let tally = [
            count(attributes, "attribute"),
            count(effects, "effect"),
            count(abilities, "ability"),
            count(scenarios, "scenario"),
            count(warnings.len(), "warning"),
        ];
        let (path, fingerprint) = (self.rules.display(), hex(rules.fingerprint()));
        let summary = format!("{path}: {}; fingerprint {fingerprint}", tally.join(", "));
        output.verdict(Status::Ok, "ok", summary);
        let object = json!({
            "fingerprint": fingerprint,
            "counts": {
                "attributes": attributes,
                "effects": effects,
                "abilities": abilities,
                "scenarios": scenarios,
            },
            "warnings": warnings.iter().map(diagnostic_json).collect::<Value>(),
        });
        Ok(output.conclude(Status::Ok, object))
    }
}
