//! Gathers the keys, types and fixed words of many JSON objects into one text.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde_json::Value;

/// Keys whose strings come from a fixed set.
const WORDS: [&str; 6] = ["kind", "result", "cause", "mode", "standing", "ending"];
/// Keys of objects whose own keys are the designer's names.
const BY_NAME: &[&str] = &[
    "attributes",
    "tags",
    "own_tags",
    "links",
    "lists",
    "abilities",
    "globals",
    "features",
    "fields",
    "changes",
    "data",
    "ui",
    "measures",
    "values",
    "readings",
];
/// Objects that several places share are listed once: the key that holds them, and their part.
const SHARED: [(&str, &str); 10] = [
    ("error", "<error>"),
    ("errors", "<error>"),
    ("diagnostics", "<diagnostic>"),
    ("warnings", "<diagnostic>"),
    ("failure", "<failure>"),
    ("differences", "<difference>"),
    ("ending", "<difference>"),
    ("report", "<entry>"),
    ("missing", "<entry>"),
    ("events", "<event>"),
];
/// What events of every kind have. Other keys are listed under their kind.
const EVENT: [&str; 8] = ["tick", "time", "kind", "entity", "source", "name", "text", "cause"];

/// For each part and each path within it, all that it was seen to hold.
#[derive(Default)]
pub struct Listing(BTreeMap<String, BTreeMap<String, BTreeSet<String>>>);

impl Listing {
    pub fn add(&mut self, part: &str, object: &Value) {
        for (key, value) in object.as_object().unwrap() {
            let path = match object["kind"].as_str() {
                Some(kind) if part == "<event>" && !EVENT.contains(&key.as_str()) => {
                    format!("({kind}) {key}")
                }
                _ => key.clone(),
            };
            self.walk(part, path, key, value);
        }
    }

    fn walk(&mut self, part: &str, path: String, key: &str, value: &Value) {
        let shared = SHARED.iter().find(|shared| shared.0 == key);
        let seen = match (value, shared) {
            (Value::Array(items), _) => {
                items.iter().for_each(|item| self.walk(part, format!("{path}[]"), key, item));
                "list".into()
            }
            (Value::Object(_), Some(&(_, shared))) => {
                self.add(shared, value);
                shared.into()
            }
            (Value::Object(fields), None) => {
                for (name, value) in fields {
                    // A list of that name holds objects with fixed keys.
                    let is_by_name = BY_NAME.contains(&key) && !path.ends_with("[]");
                    let name = if is_by_name { "*" } else { name };
                    self.walk(part, format!("{path}.{name}"), name, value);
                }
                "object".into()
            }
            (Value::String(word), _) if WORDS.contains(&key) => format!("{word:?}"),
            (Value::String(_), _) => "string".into(),
            (Value::Number(_), _) => "number".into(),
            (Value::Bool(_), _) => "boolean".into(),
            (Value::Null, _) => "null".into(),
        };
        self.0.entry(part.into()).or_default().entry(path).or_default().insert(seen);
    }

    pub fn seen(&self, part: &str, path: &str) -> &BTreeSet<String> {
        &self.0[part][path]
    }

    /// The paths that were only ever null or an empty list, so that their type is not known.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for (part, paths) in &self.0 {
            for (path, seen) in paths {
                let is_empty = seen.contains("list") && !paths.contains_key(&format!("{path}[]"));
                if is_empty || seen.iter().all(|it| it == "null") {
                    gaps.push(format!("{part} {path}"));
                }
            }
        }
        gaps
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (part, paths) in &self.0 {
            writeln!(f, "{part}")?;
            for (path, seen) in paths {
                let seen: Vec<_> = seen.iter().map(String::as_str).collect();
                if seen != ["list"] && seen != ["object"] {
                    writeln!(f, "  {path}: {}", seen.join(" | "))?;
                }
            }
        }
        Ok(())
    }
}
