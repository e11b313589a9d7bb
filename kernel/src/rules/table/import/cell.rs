//! Writes a cell as the value of a key.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use toml::de::DeValue;

use super::scribe::quoted;
use crate::{
    rules::{
        sheet::{Cell, Content},
        table::number::Decimal,
    },
    shape::Shape,
};

/// Whether a cell for a key of this shape is read as a number, if it looks like one.
pub(super) fn is_numeric(shape: Shape) -> bool {
    matches!(shape, Shape::Number | Shape::Whole(..) | Shape::Value | Shape::Duration)
}

/// In TOML; `None` if it says nothing. An error says what is wrong with it.
pub(super) fn value(cell: &Cell, shape: Shape, decimal: Decimal) -> Result<Option<String>, String> {
    let text = cell.usable()?;
    let refuse = |why: &str| Err(format!("cannot read `{text}`: {why}"));
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    Ok(Some(match shape {
        Shape::List(item) | Shape::Set(item) | Shape::OneOrList(item) => return list(cell, *item),
        Shape::Free if matches!(cell.content, Content::List(_)) => return list(cell, shape),
        _ if matches!(cell.content, Content::List(_)) => return refuse("this key takes no list"),
        Shape::Flag if is(&["true", "yes", "1"]) => "true".into(),
        Shape::Flag if is(&["false", "no", "0"]) => "false".into(),
        Shape::Flag => return refuse("expected `true` or `false`"),
        Shape::Number if is(&["true", "false"]) => u8::from(is(&["true"])).to_string(),
        Shape::Value | Shape::Duration if is(&["true", "false"]) => text.to_ascii_lowercase(),
        Shape::Value | Shape::Duration if cell.numeral().is_none() => {
            // `3/4`, `1-5` and `(20)` would all pass for arithmetic.
            if text.bytes().all(|it| it.is_ascii_digit() || b"-/.,:()".contains(&it)) {
                return refuse(
                    "it is not a number; if it is arithmetic, put spaces round its signs",
                );
            }
            quoted(text)
        }
        _ if is_numeric(shape) => cell.number(decimal)?.to_string(),
        Shape::Choice(_) if text.starts_with('{') => toml(text)?,
        // Unreal's word for a name that is not set.
        Shape::Name(_) if text == "None" => return Ok(None),
        Shape::Name(_) | Shape::Query if text.starts_with("(TagName=") => {
            return Ok(strings(text).into_iter().find(|it| it != "None").map(|it| quoted(&it)));
        }
        _ if ["NSLOCTEXT(", "LOCTEXT(", "INVTEXT("].iter().any(|it| text.starts_with(it)) => {
            quoted(&strings(text).pop().unwrap_or_default())
        }
        _ => quoted(text),
    }))
}

fn list(cell: &Cell, item: Shape) -> Result<Option<String>, String> {
    let text = &*cell.text;
    let split = |parts: &[char]| text.split(parts).map(|it| it.trim().into()).collect();
    let mut items: Vec<String> = match (&cell.content, item) {
        (Content::List(items), _) => items.clone(),
        _ if text.starts_with('[') => return toml(text).map(Some),
        (_, Shape::Let) => split(&[';', '\n', '\r']),
        // Unreal's arrays and containers of tags.
        _ if text.starts_with('(') && (text.contains(['"', '=']) || text == "()") => {
            strings(text.split_once("ParentTags=").map_or(text, |parts| parts.0))
        }
        (_, Shape::Table(_) | Shape::Choice(_)) => {
            return Err(format!("cannot read `{text}`: write this key as in TOML, in `[ ]`"));
        }
        _ => split(&[',', ';', '|', ' ', '\n', '\r']),
    };
    items.retain(|item| !item.is_empty() && item != "None");
    let items: Vec<_> = items.iter().map(|item| quoted(item)).collect();
    Ok((!items.is_empty()).then(|| format!("[{}]", items.join(","))))
}

/// Only one whole value, so that it cannot run on into the rest of the transcript.
fn toml(text: &str) -> Result<String, String> {
    match DeValue::parse(text) {
        Ok(value) => Ok(text[value.span()].into()),
        Err(error) => Err(format!("not valid TOML: {}", error.message())),
    }
}

/// What stands between each pair of quotes, in Unreal's notation.
fn strings(text: &str) -> Vec<String> {
    let (mut all, mut open, mut letters) = (Vec::new(), None::<String>, text.chars());
    while let Some(letter) = letters.next() {
        match (letter, &mut open) {
            ('"', None) => open = Some(String::new()),
            ('"', Some(_)) => all.extend(open.take()),
            ('\\', Some(string)) => string.extend(letters.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            (_, Some(string)) => string.push(letter),
            (_, None) => {}
        }
    }
    all
}
