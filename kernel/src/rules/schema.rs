//! The JSON Schema of the rules, made from the grammar.

use alloc::{format, string::String, vec::Vec};

use serde_json::{Map, Value, json};

use super::{
    Rules,
    compile::built_in_names,
    grammar::{HOOK, RULES, TESTS},
};
use crate::shape::{Key, Kind, Noun, Shape};

impl Rules {
    /// The JSON Schema (draft 7) of a file of rules and scenarios, which gives editors completion and
    /// help. It spells keys and keywords in lower case, and does not check names or expressions.
    /// Where a name is wanted, the `title` says of what; and `definitions` lists each built-in `function`.
    pub fn schema() -> String {
        let mut definitions = Definitions::default();
        let mut schema = definitions.table(&RULES, TESTS.keys());
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = "Tickwright rules".into();
        definitions.0.insert("function".into(), json!({ "enum": built_in_names() }));
        schema["definitions"] = definitions.0.into();
        format!("{schema:#}")
    }
}

/// The schemas that others refer to.
#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn table(&mut self, kind: &'static Kind, more: impl Iterator<Item = &'static Key>) -> Value {
        let keys: Vec<_> = kind.keys().chain(more).collect();
        let property = |key: &&Key| {
            let mut schema = self.shape(key.shape);
            schema["description"] = key.help.into();
            (key.name.into(), schema)
        };
        let properties: Map<_, _> = keys.iter().map(property).collect();
        let mut schema =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        if keys.iter().any(|key| key.required) {
            schema["required"] =
                keys.iter().filter(|key| key.required).map(|key| key.name).collect();
        }
        if !kind.one_of.is_empty() {
            schema["oneOf"] = kind.one_of.iter().map(|key| json!({ "required": [key] })).collect();
        }
        schema
    }

    fn shape(&mut self, shape: Shape) -> Value {
        match shape {
            Shape::Value | Shape::Cell => json!({ "type": ["number", "boolean", "string"] }),
            Shape::Duration => {
                json!({ "anyOf": [{ "const": "infinite" }, self.shape(Shape::Value)] })
            }
            Shape::Text | Shape::Entity => json!({ "type": "string" }),
            Shape::Name(noun) => json!({ "type": "string", "title": noun.as_str() }),
            Shape::Query | Shape::TagEdit => self.shape(Shape::Name(Noun::Tag)),
            Shape::Free => json!({}),
            Shape::Let => json!({ "type": "string", "pattern": "=" }),
            Shape::Number => json!({ "type": "number" }),
            Shape::Bound => json!({ "type": ["number", "string"] }),
            Shape::Whole(least, most) => {
                json!({ "type": "integer", "minimum": least, "maximum": most })
            }
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::True => json!({ "const": true }),
            Shape::TrueOr(words) => {
                json!({ "anyOf": [self.shape(Shape::True), self.shape(Shape::Word(words))] })
            }
            Shape::Actions => self.shape(HOOK),
            Shape::Word(words) => json!({ "enum": words }),
            Shape::Point => {
                json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
            }
            Shape::List(item) | Shape::Set(item) => {
                json!({ "type": "array", "items": self.shape(*item) })
            }
            Shape::OneOrList(item) => {
                json!({ "anyOf": [self.shape(*item), self.shape(Shape::List(item))] })
            }
            Shape::Map(noun, value) => json!({
                "type": "object",
                "propertyNames": self.shape(Shape::Name(noun)),
                "additionalProperties": self.shape(*value),
            }),
            Shape::Table(kind) => self.table(kind, [].iter()),
            Shape::NumberOr(kind) => {
                json!({ "anyOf": [self.shape(Shape::Number), self.shape(Shape::Table(kind))] })
            }
            Shape::NameOr(noun, kind) => {
                json!({ "anyOf": [self.shape(Shape::Name(noun)), self.shape(Shape::Table(kind))] })
            }
            Shape::Choice(menu) => {
                let name = menu.name.replace(' ', "_");
                if !self.0.contains_key(&name) {
                    // A group holds actions again.
                    self.0.insert(name.clone(), Value::Null);
                    let kinds = menu.kinds().map(|kind| self.table(kind, menu.shared.iter()));
                    let kinds: Value = kinds.collect();
                    self.0.insert(name.clone(), json!({ "anyOf": kinds }));
                }
                // Draft 7 ignores whatever stands beside a `$ref`, such as a description.
                json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
            }
        }
    }
}
