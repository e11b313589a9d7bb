//! `tickwright export`

mod cast;
mod csv;

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use tickwright::{Definition, Num, Tooltip};

use self::cast::Cast;
use crate::{
    content::Content,
    files,
    narrate::number,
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
    /// Give CSV and not JSON, as an output named .csv does
    #[arg(long)]
    csv: bool,
    /// Write to this file; without it, to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Who casts; without it, the first archetype that has the ability or effect, or else a plain entity
    #[arg(long, value_name = "ARCHETYPE")]
    caster: Option<String>,
    /// Who it is cast on; without it, a plain entity
    #[arg(long, value_name = "ARCHETYPE")]
    target: Option<String>,
    /// The level; without it, the one at which the caster has the ability, or else 1
    #[arg(long)]
    level: Option<Num>,
}

/// A definition, with its texts as this archetype's entity would be shown them.
struct Row<'a> {
    definition: &'a Definition,
    caster: Option<&'a str>,
    tooltip: Tooltip,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let is_named = |extension| self.out.iter().any(|it| files::has_extension(it, &[extension]));
        let is_csv = self.csv || is_named("csv");
        if is_csv && (is_named("json") || output.is_json() && self.out.is_none()) {
            return Err(Problem::usage("--csv does not give JSON: name a .csv file with -o"));
        }
        let rules = load_rules(&self.rules)?;
        if let Some(out) = &self.out {
            files::check_output(out, if is_csv { "csv" } else { "json" }, &inputs_of(&rules))?;
            self.force.check_kind(out, Content::Export, "export")?;
        }
        let cast = Cast::new(&rules, self.caster.as_deref(), self.target.as_deref());
        let rows = cast.and_then(|cast| cast.rows(self.level)).about(&self.rules)?;
        let definitions = || rows.iter().map(Row::to_json).collect::<Value>();
        let text = || match is_csv {
            true => csv::table(&rows).about(&self.rules),
            false => Ok(format!("{:#}", json!({ "definitions": definitions() }))),
        };
        if let Some(out) = &self.out {
            files::write(out, (text()? + "\n").as_bytes())?;
            output.line(format_args!(
                "wrote {}: {}",
                out.display(),
                count(rows.len(), "definition")
            ));
        } else if !output.is_json() {
            output.verbatim(text()?);
        }
        let saved = self.out.as_ref().map(|it| it.to_string_lossy());
        Ok(output.conclude(Status::Ok, json!({ "saved": saved, "definitions": definitions() })))
    }
}

impl Row<'_> {
    fn to_json(&self) -> Value {
        let Tooltip { texts, values, .. } = &self.tooltip;
        let ui: Map<_, _> = texts.iter().map(|(key, text)| (key.clone(), json!(text))).collect();
        let values: Map<_, _> =
            values.iter().map(|it| (it.0.clone(), json!(it.1.map(number)))).collect();
        json!({
            "kind": self.definition.kind(),
            "name": self.definition.name(),
            "caster": self.caster,
            "ui": ui,
            "values": values,
        })
    }
}
