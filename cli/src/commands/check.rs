//! `tickwright check`

use std::path::PathBuf;

use serde_json::json;
use tickwright::{AbilityId, AttributeId, EffectId, Suite};

use crate::{
    output::Output,
    problem::{About, Problem},
    rules::without_functions,
    status::Status,
    text::{count, hex},
    warnings::{DenyWarnings, Warnings},
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    #[command(flatten)]
    deny: DenyWarnings,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let suite = Suite::build(without_functions(&self.rules)?).about(&self.rules)?;
        let rules = suite.rules();
        let warnings = Warnings::show(output, [&suite], self.deny);
        let (attributes, effects) = (rules.ids::<AttributeId>().len(), rules.ids::<EffectId>());
        let effects = effects.filter(|&id| !rules.is_cooldown(id)).count();
        let (abilities, scenarios) = (rules.ids::<AbilityId>().len(), suite.scenarios().len());
        let tally = [
            count(attributes, "attribute"),
            count(effects, "effect"),
            count(abilities, "ability"),
            count(scenarios, "scenario"),
            warnings.tally(),
        ];
        let (path, fingerprint) = (self.rules.display(), hex(rules.fingerprint()));
        let summary = format!("{path}: {}; fingerprint {fingerprint}", tally.join(", "));
        let status = warnings.status();
        output.verdict(status, status.word(), summary);
        let object = json!({
            "fingerprint": fingerprint,
            "counts": {
                "attributes": attributes,
                "effects": effects,
                "abilities": abilities,
                "scenarios": scenarios,
            },
            "warnings": warnings.to_json(),
        });
        Ok(output.conclude(status, object))
    }
}
