//! Checks numbers, names and expressions against the grammar.

use alloc::{format, string::ToString};
use core::ops::Range;

use toml::de::DeValue;

use super::{
    Value, advice,
    read::{DocumentReader, Raw, quoted},
};
use crate::{
    expr::parse::{Form, MAX_NESTING, Syntax, is_name, is_number, parse},
    num::{Num, ParseNumError},
    shape::{Noun, Shape},
};

impl DocumentReader<'_> {
    pub(super) fn scalar(&self, shape: Shape, raw: &Raw) -> Value {
        let literal = |number| Syntax { at: self.place(raw.span()), form: Form::literal(number) };
        match (shape, raw.get_ref()) {
            (_, DeValue::String(text)) => self.string(shape, text, raw),
            (Shape::Value | Shape::Duration, DeValue::Boolean(flag)) => {
                Value::Expression(literal((*flag).into()))
            }
            (Shape::Free, DeValue::Boolean(flag)) => Value::Text(flag.to_string()),
            (Shape::Free, DeValue::Integer(integer)) => Value::Text(integer.to_string()),
            (Shape::Free, DeValue::Float(float)) => Value::Text(float.to_string()),
            (Shape::Free, DeValue::Datetime(date)) => Value::Text(date.to_string()),
            (Shape::Flag, DeValue::Boolean(flag)) => Value::Flag(*flag),
            (Shape::True | Shape::TrueOr(_), DeValue::Boolean(true)) => Value::Flag(true),
            (Shape::Whole(least, most), DeValue::Integer(_) | DeValue::Float(_)) => {
                match whole(raw.get_ref()).filter(|whole| (least..=most).contains(whole)) {
                    Some(whole) => Value::Whole(whole),
                    None => {
                        let message = format!("expected a whole number from {least} to {most}");
                        self.bad(raw.span(), message)
                    }
                }
            }
            (
                Shape::Value | Shape::Duration | Shape::Number | Shape::Bound,
                DeValue::Integer(_) | DeValue::Float(_),
            ) => match (number(raw.get_ref()), shape) {
                (Some(number), Shape::Number | Shape::Bound) => Value::Number(number),
                (Some(number), _) => Value::Expression(literal(number)),
                (None, Shape::Duration) => {
                    self.bad(raw.span(), format!("{ParseNumError}, or \"infinite\""))
                }
                (None, _) => self.bad(raw.span(), format!("{ParseNumError}")),
            },
            _ => self.expected(describe(shape), raw),
        }
    }

    fn string(&self, shape: Shape, text: &str, raw: &Raw) -> Value {
        let name = |noun, text: &str| match self.check_name(noun, text, raw.span()) {
            true => Value::Name(noun, text.into()),
            false => Value::Bad,
        };
        match shape {
            Shape::Duration if text.trim().eq_ignore_ascii_case("infinite") => {
                Value::Word("infinite")
            }
            Shape::Duration if self.is_endless(text.trim()) => {
                let message = format!("`{}` is no duration", text.trim());
                self.report.suggest(self.place(raw.span()), message, Some("infinite".into()));
                Value::Bad
            }
            Shape::Value | Shape::Duration => {
                self.syntax(text, 0, raw).map_or(Value::Bad, Value::Expression)
            }
            Shape::Query => self
                .syntax(text, 0, raw)
                .map_or(Value::Bad, |query| Value::Query(query, text.into())),
            Shape::Let => match text.split_once('=') {
                Some((name, _)) if is_name(name.trim()) => {
                    let zero =
                        Syntax { at: self.place(raw.span()), form: Form::literal(Num::ZERO) };
                    let value = self.syntax(text, name.len() + 1, raw).unwrap_or(zero);
                    Value::Let(name.trim().into(), value)
                }
                _ => self.bad(raw.span(), "expected \"name = value\""),
            },
            Shape::Entity if is_formed(text) => {
                self.syntax(text, 0, raw).map_or(Value::Bad, Value::Expression)
            }
            Shape::Text | Shape::Free | Shape::Entity => Value::Text(text.into()),
            // These are only looked up, so a malformed name is an unknown one.
            Shape::Bound => Value::Name(Noun::Attribute, text.into()),
            Shape::Name(noun @ (Noun::Tag | Noun::Data | Noun::Group)) => name(noun, text),
            Shape::Name(noun) => Value::Name(noun, text.into()),
            Shape::TagEdit => match text.strip_prefix('-') {
                Some(tag) if self.check_name(Noun::Tag, tag, raw.span()) => {
                    Value::Dropped(tag.into())
                }
                Some(_) => Value::Bad,
                None => name(Noun::Tag, text),
            },
            Shape::Word(words) | Shape::TrueOr(words) => {
                if let Some(word) = words.iter().find(|word| word.eq_ignore_ascii_case(text)) {
                    return Value::Word(word);
                }
                let words = words.iter().copied();
                let message = format!("`{text}` is not one of {}", quoted(words.clone()));
                self.report.misspelt(self.place(raw.span()), message, text, words);
                Value::Bad
            }
            _ => self.expected(describe(shape), raw),
        }
    }

    /// Whether a word seems meant as "infinite". No such word is a name that a duration could read.
    fn is_endless(&self, word: &str) -> bool {
        ["inf", "forever", "permanent", "endless"].iter().any(|it| it.eq_ignore_ascii_case(word))
            || is_name(word) && self.report.nearest(word, ["infinite"]).is_some()
    }

    /// Parses a string from the byte `from` on.
    fn syntax(&self, text: &str, from: usize, raw: &Raw) -> Option<Syntax> {
        // A string with escapes is not in the file as it is here, so its errors mark all of it.
        let written = self.text.get(raw.span()).unwrap_or_default();
        let before = written.trim_end_matches(['"', '\'']).strip_suffix(text);
        let start = before.map(|before| raw.span().start + before.len() + from);
        let locate = |span: Range<usize>| {
            self.place(start.map_or(raw.span(), |start| start + span.start..start + span.end))
        };
        let parsed = parse(&text[from..], &locate);
        if parsed.is_ok() && self.report.seeks_mistakes() {
            for (span, message) in advice::commas_in_calls(&text[from..]) {
                self.report.error(locate(span), message);
            }
        }
        parsed.map_err(|error| self.report.error(error.at, error.message)).ok()
    }

    /// Whether `name` is well formed. If not, that is reported.
    pub(super) fn check_name(&self, noun: Noun, name: &str, span: Range<usize>) -> bool {
        let message = match noun {
            Noun::Column => return true,
            Noun::Tag if name.split('.').count() > MAX_NESTING => {
                format!("this tag is past the limit of {MAX_NESTING} levels of nesting")
            }
            Noun::Tag if name.split('.').all(is_name) => return true,
            Noun::Tag => {
                format!("`{name}` is no tag; use letters, digits and `_`, with dots between names")
            }
            Noun::Ui if !name.is_empty() && !name.contains('.') => return true,
            Noun::Ui => "a key of `ui` cannot be empty or hold a dot".into(),
            _ if is_name(name) => return true,
            _ => format!("`{name}` is no name; use only letters, digits and `_`"),
        };
        self.bad(span, message);
        false
    }
}

/// Whether it names an entity by more than a word. A scenario's entity may have any other name.
fn is_formed(text: &str) -> bool {
    let is_picker = |name: &str| {
        ["linked", "nth", "first", "last", "if"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name.trim()))
    };
    match text.split_once('(') {
        Some((name, _)) => is_picker(name),
        None => text.contains('.') && text.split('.').all(is_name) && !is_number(text),
    }
}

/// A float is taken from its digits: going through `f64` would round it twice.
fn number(raw: &DeValue) -> Option<Num> {
    match raw {
        DeValue::Integer(integer) => {
            i32::from_str_radix(integer.as_str(), integer.radix()).ok().map(Num::from)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

fn whole(raw: &DeValue) -> Option<u64> {
    if let DeValue::Integer(integer) = raw {
        return u64::from_str_radix(integer.as_str(), integer.radix()).ok();
    }
    let number = number(raw).filter(|number| Num::from(number.to_int()) == *number)?;
    number.to_int().try_into().ok()
}

fn describe(shape: Shape) -> &'static str {
    match shape {
        Shape::Value | Shape::Duration => "a number, or an expression in a string",
        Shape::Query => "a query in a string, such as \"A or B\"",
        Shape::Let => "\"name = value\"",
        Shape::Number => "a plain number",
        Shape::Bound => "a number or an attribute's name",
        Shape::Whole(..) => "a whole number",
        Shape::Flag => "`true` or `false`",
        Shape::True => "`true`",
        Shape::TrueOr(_) => "`true`, or a word in a string",
        Shape::Name(_) | Shape::TagEdit => "a name in a string",
        _ => "a string",
    }
}
