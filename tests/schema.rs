//! Every rule file of the project validates against the JSON Schema, and mistakes do not.

use std::path::Path;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::Value;
use tickwright::Rules;

fn schema() -> Value {
    serde_json::from_str(&Rules::schema()).unwrap()
}

struct Validator(Schemas, SchemaIndex);

impl Validator {
    fn new() -> Self {
        let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
        compiler.add_resource("urn:tickwright", schema()).unwrap();
        let index = compiler.compile("urn:tickwright", &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn check(&self, text: &str) -> Result<(), String> {
        let document: Value = toml::from_str(text).unwrap();
        self.0.validate(&document, self.1).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn conformance_and_example_files_are_valid() {
    let validator = Validator::new();
    let mut count = 0;
    for folder in ["tests/conformance", "examples"] {
        let walk = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        let is_ours = |name: &std::ffi::OsStr| name != "Cargo.toml" && name != "target";
        for entry in walk.into_iter().filter_entry(|entry| is_ours(entry.file_name())).flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "toml") {
                let checked = validator.check(&std::fs::read_to_string(entry.path()).unwrap());
                assert_eq!(checked, Ok(()), "{}", entry.path().display());
                count += 1;
            }
        }
    }
    assert!(count > 90, "only {count} files were found");
}

#[test]
fn mistakes_are_not() {
    let validator = Validator::new();
    for (template, right, wrong) in [
        ("@ = 30", "tick_rate", "tickrate"),
        ("effect.A.@ = 1", "duration", "duraton"),
        ("effect.A.stacking.by = '@'", "source", "sorce"),
        ("effect.A.modifiers = [{ attribute = 'B', add = 1, @ = 1 }]", "channel", "divide"),
        ("effect.A.on_apply = [{ apply = 'B', @ = 1 }]", "level", "levl"),
        ("effect.A.on_apply = [{ @ = 'B' }]", "cue", "wait"),
        ("ability.A.script = [{ adjust = 'B', @ = 1 }]", "seconds", "oldest"),
        ("scenario = [{ name = 'a', script = [{ @ = 'B' }] }]", "expect", "expct"),
    ] {
        assert_eq!(validator.check(&template.replace('@', right)), Ok(()));
        assert!(validator.check(&template.replace('@', wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn every_key_has_help() {
    let (schema, mut keys) = (schema(), 0);
    let mut open = vec![&schema];
    while let Some(value) = open.pop() {
        for (name, key) in value.get("properties").and_then(Value::as_object).into_iter().flatten()
        {
            assert!(key["description"].as_str().is_some_and(|help| help.ends_with('.')), "{name}");
            keys += 1;
        }
        open.extend(value.as_object().into_iter().flat_map(|object| object.values()));
        open.extend(value.as_array().into_iter().flatten());
    }
    assert!(keys > 200, "only {keys} keys were found");
}
