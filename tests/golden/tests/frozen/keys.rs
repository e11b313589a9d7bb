//! The golden rules use every key, keyword and function of the language.

use std::{collections::BTreeSet, fs};

use serde_json::Value;
use tickwright::Rules;
use tickwright_golden::part;

use crate::{HERE, variety::Variety};

fn documents() -> impl Iterator<Item = Value> {
    let files = part("rules").filter(|file| file.path().extension().is_some_and(|it| it == "toml"));
    files.map(|file| toml::from_str(file.contents_utf8().unwrap()).unwrap())
}

/// Walks the JSON Schema, alone to list what there is, or beside a document to note what that uses.
struct Walk<'a> {
    root: &'a Value,
    variety: Variety,
    /// The menus that have been walked alone. A group's menu holds itself.
    listed: BTreeSet<String>,
}

impl Walk<'_> {
    fn visit(&mut self, path: &str, schema: &Value, value: Option<&Value>) {
        if let Some(menu) = schema["allOf"][0]["$ref"].as_str() {
            if value.is_some() || self.listed.insert(menu.into()) {
                self.menu(&self.root.pointer(&menu[1..]).unwrap()["anyOf"], value);
            }
            return;
        }
        let constant = schema.get("const").into_iter();
        for word in constant.chain(schema["enum"].as_array().into_iter().flatten()) {
            self.variety.note(format!("{path} = {word}"), value == Some(word));
        }
        if schema["type"] == "boolean" {
            for flag in [false, true] {
                self.variety.note(format!("{path} = {flag}"), value == Some(&flag.into()));
            }
        }
        for form in schema["anyOf"].as_array().into_iter().flatten() {
            self.visit(path, form, value);
        }
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            self.key(path, key, inner, value);
        }
        if let Some(item) = schema.get("items") {
            let items = value.and_then(Value::as_array).into_iter().flatten();
            items.map(Some).chain([None]).for_each(|it| self.visit(path, item, it));
        }
        if let entry @ Value::Object(_) = &schema["additionalProperties"] {
            let entries = value.and_then(Value::as_object).into_iter().flat_map(|it| it.values());
            entries.map(Some).chain([None]).for_each(|it| self.visit(path, entry, it));
        }
    }

    fn key(&mut self, path: &str, key: &str, schema: &Value, table: Option<&Value>) {
        let (path, value) = (format!("{path}.{key}"), table.and_then(|table| table.get(key)));
        self.variety.note(&path, value.is_some());
        // The names of warnings are the same wherever they stand.
        self.visit(if key == "allow" { key } else { &path }, schema, value);
    }

    /// An action is the same in a hook, a script and a scenario, so it goes by its verb and that
    /// verb's help. The keys that every step or every list takes count once.
    fn menu(&mut self, kinds: &Value, value: Option<&Value>) {
        for kind in kinds.as_array().unwrap() {
            let (verb, keys) = (kind["required"][0].as_str().unwrap(), &kind["properties"]);
            // A summons has `do` too, and is no group.
            let is_it = |it: &&Value| {
                it.get(verb).is_some() && (verb != "do" || it.get("summon").is_none())
            };
            let value = value.filter(is_it);
            let path = format!("{verb} ({})", keys[verb]["description"]);
            for (key, inner) in keys.as_object().unwrap() {
                let is_shared =
                    ["when", "refused", "where", "sort", "take"].contains(&key.as_str());
                self.key(if is_shared { "any step" } else { &path }, key, inner, value);
            }
        }
    }
}

#[test]
fn every_key_and_keyword_of_the_schema_is_used() {
    let root: Value = serde_json::from_str(&Rules::schema()).unwrap();
    let mut walk = Walk { root: &root, variety: Variety::default(), listed: BTreeSet::new() };
    documents().for_each(|document| walk.visit("", &root, Some(&document)));
    walk.variety.assert_all_used(300);
}

/// The kernel's own tables of functions, which it does not publish.
fn functions() -> Vec<String> {
    let source = format!("{HERE}/../../kernel/src/rules/compile/functions.rs");
    let source = fs::read_to_string(source).unwrap();
    let rows = source.lines().filter(|line| line.contains("..="));
    rows.filter_map(|row| Some(format!("{}(", row.split('"').nth(1)?))).collect()
}

fn add_strings(value: &Value, all: &mut String) {
    match value {
        Value::String(text) => *all += &format!(" {text} "),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, all)),
        Value::Object(table) => table.values().for_each(|value| add_strings(value, all)),
        _ => {}
    }
}

#[test]
fn every_function_operator_and_word_is_used() {
    let mut text = String::new();
    documents().for_each(|document| add_strings(&document, &mut text));
    let text = text.replace('(', "( ").replace([')', ','], " ").replace('.', ". ");
    let words = "+ - * / < <= > >= == != not and or true false level stacks time_left old new self \
        source target sender targets outer index exactly( source. target. data. global. message. incoming. twice(";
    let mut variety = Variety::default();
    for word in functions().iter().map(String::as_str).chain(words.split(' ')) {
        variety.note(word, text.contains(&format!(" {word} ")));
    }
    variety.assert_all_used(60);
}
