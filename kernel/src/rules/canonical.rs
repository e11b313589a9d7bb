//! What a document says, as bytes that do not depend on how it was written.
//!
//! Each value is a letter for its form, then its parts. Numbers are eight little-endian bytes; text
//! is ASCII-lowercased, and text and lists come after their length. Stored files hold hashes of
//! these bytes, so they never change.

use alloc::vec::Vec;

use super::document::{Field, Node, Value};
use crate::expr::parse::{Form, Syntax};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Canonical(Vec<u8>);

impl Canonical {
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }

    pub fn count(&mut self, letter: u8, count: u64) {
        self.0.push(letter);
        self.0.extend(count.to_le_bytes());
    }

    pub fn text(&mut self, letter: u8, text: &str) {
        self.count(letter, text.len() as u64);
        self.0.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
    }

    pub fn fields<'a>(&mut self, fields: impl Iterator<Item = &'a Field>) {
        let mut fields: Vec<_> = fields.collect();
        fields.sort_by_key(|field| field.key.name);
        self.entries(fields.iter().map(|field| (field.key.name, &field.node)));
    }

    fn entries<'a>(&mut self, entries: impl ExactSizeIterator<Item = (&'a str, &'a Node)>) {
        self.count(b'{', entries.len() as u64);
        for (name, node) in entries {
            self.text(b'k', name);
            self.node(node);
        }
    }

    pub fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Bad => {}
            Value::Number(number) => self.count(b'n', number.to_bits() as u64),
            Value::Whole(whole) => self.count(b'i', *whole),
            Value::Flag(flag) => self.count(b'b', (*flag).into()),
            Value::Text(text) | Value::Name(_, text) => self.text(b't', text),
            Value::Word(word) => self.text(b't', word),
            Value::Dropped(tag) => self.text(b'd', tag),
            Value::Expression(syntax) | Value::Query(syntax, _) => self.syntax(syntax),
            Value::Let(name, syntax) => {
                self.text(b'=', name);
                self.syntax(syntax);
            }
            Value::List(items) => {
                self.count(b'[', items.len() as u64);
                items.iter().for_each(|item| self.node(item));
            }
            Value::Set(items) => {
                let mut forms: Vec<Self> = items.iter().map(|_| Self::default()).collect();
                forms.iter_mut().zip(items).for_each(|(form, item)| form.node(item));
                forms.sort();
                forms.dedup();
                self.count(b'[', forms.len() as u64);
                self.0.extend(forms.into_iter().flat_map(|form| form.0));
            }
            Value::Map(_, entries) => {
                self.entries(entries.iter().map(|entry| (entry.name.as_str(), &entry.node)));
            }
            Value::Table(table) => self.fields(table.fields.iter()),
        }
    }

    fn syntax(&mut self, syntax: &Syntax) {
        self.syntax_without_parts(syntax);
        syntax.each_part(|part| self.syntax(part));
    }

    pub fn syntax_without_parts(&mut self, syntax: &Syntax) {
        match &syntax.form {
            Form::Number { value, .. } => self.count(b'n', value.to_bits() as u64),
            Form::Word(word) => self.text(b'w', word),
            Form::Call(name, arguments) => {
                self.text(b'f', name);
                self.count(b'(', arguments.len() as u64);
            }
            Form::Dotted(_, names) => self.text(b'.', names),
            Form::Negate(_) => self.0.push(b'-'),
            Form::Not(_) => self.0.push(b'!'),
            Form::Chain(_, rest) => {
                self.count(b'c', rest.len() as u64);
                rest.iter().for_each(|((symbol, _), _)| self.text(b'o', symbol));
            }
            Form::All(parts) => self.count(b'&', parts.len() as u64),
            Form::Any(parts) => self.count(b'|', parts.len() as u64),
        }
    }
}
