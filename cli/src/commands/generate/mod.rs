//! `tickwright generate`

mod language;

use std::{collections::BTreeMap, path::PathBuf};

use serde_json::json;
use tickwright::{
    AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, FeatureId, GlobalId,
    Id, LinkId, Rules, TagId,
};

use self::language::{Constant, Group, Language};
use crate::{
    content::Content,
    files,
    output::Output,
    problem::{About, Problem},
    product::Force,
    rules::load_rules,
    sources::inputs_of,
    status::Status,
    text::count,
};

#[derive(clap::Args)]
pub struct Args {
    /// A .toml file, or a folder of them
    rules: PathBuf,
    /// The language to write
    #[arg(long)]
    lang: Language,
    /// In C# and C++, the namespace; without it, Names or names
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// Write to this file; without it, to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let namespace = self.lang.namespace(self.namespace.as_deref()).map_err(Problem::usage)?;
        let rules = load_rules(&self.rules)?;
        let groups = self.groups(&rules).about(&self.rules)?;
        let code = self.lang.write(namespace, &groups);
        let names: usize = groups.iter().map(|group| group.constants.len()).sum();
        match &self.out {
            Some(path) => {
                files::check_output(path, self.lang.extension(), &inputs_of(&rules))?;
                self.force.check_kind(path, Content::Constants, "file of constants")?;
                files::write(path, code.as_bytes())?;
                output.line(format_args!("wrote {} to {}", count(names, "name"), path.display()));
            }
            None if output.is_json() => {}
            None => output.verbatim(code.trim_end()),
        }
        let saved = self.out.as_ref().map(|path| path.display().to_string());
        Ok(output.conclude(Status::Ok, json!({ "code": code, "names": names, "saved": saved })))
    }

    fn groups<'a>(&self, rules: &'a Rules) -> Result<Vec<Group<'a>>, Problem> {
        Ok(vec![
            self.group::<AttributeId>(rules, "Attribute", "Attributes")?,
            self.group::<EffectId>(rules, "Effect", "Effects")?,
            self.group::<AbilityId>(rules, "Ability", "Abilities")?,
            self.group::<TagId>(rules, "Tag", "Tags")?,
            self.group::<DataId>(rules, "Data", "Data")?,
            self.group::<GlobalId>(rules, "Global", "Globals")?,
            self.group::<ArchetypeId>(rules, "Archetype", "Archetypes")?,
            self.group::<ComponentId>(rules, "Component", "Components")?,
            self.group::<FeatureId>(rules, "Feature", "Features")?,
            self.group::<LinkId>(rules, "Link", "Links")?,
        ])
    }

    /// A number after one of two such names would pass to the other when a patch removed the first.
    fn group<'a, I: Id + Into<AnyId>>(
        &self,
        rules: &'a Rules,
        one: &'static str,
        many: &'static str,
    ) -> Result<Group<'a>, Problem> {
        let (mut constants, mut taken) = (Vec::new(), BTreeMap::new());
        for id in rules.ids::<I>() {
            let name = rules.name(id);
            let identifier = self.lang.identifier(name, many);
            if let Some(other) = taken.insert(identifier.clone(), name) {
                return Err(Problem::usage(format!(
                    "the {} `{other}` and `{name}` would both be the constant `{identifier}`: rename one",
                    many.to_lowercase()
                )));
            }
            constants.push(Constant { identifier, name, bits: id.into().to_bits() });
        }
        Ok(Group { one, many, constants })
    }
}
