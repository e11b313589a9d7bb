//! Writes a document as one file of TOML, with nothing but what it says.

use alloc::string::String;
use core::fmt::{self, Write};

use super::{Node, Table, Value};
use crate::rules::Source;

/// `sources` are those that it was read from. Each definition takes one line.
pub(crate) fn write(document: &Table, sources: &[Source]) -> String {
    let mut writer = Writer { sources, text: String::new() };
    // Writing to a string cannot fail.
    _ = writer.top_level(document);
    writer.text
}

struct Writer<'a> {
    sources: &'a [Source],
    text: String,
}

impl Writer<'_> {
    fn top_level(&mut self, document: &Table) -> fmt::Result {
        for field in &document.fields {
            let key = field.key.name;
            match &field.node.value {
                Value::Map(_, entries) => entries.iter().try_for_each(|entry| {
                    self.entry(format_args!("{key}.\"{}\"", entry.name), &entry.node)?;
                    self.text.write_char('\n')
                })?,
                _ => self.entry(key, &field.node).and_then(|()| self.text.write_char('\n'))?,
            }
        }
        Ok(())
    }

    fn entry(&mut self, key: impl fmt::Display, node: &Node) -> fmt::Result {
        write!(self.text, "{key}=")?;
        self.node(node)
    }

    /// The grammar bounds the depth.
    fn node(&mut self, node: &Node) -> fmt::Result {
        match &node.value {
            Value::List(items) | Value::Set(items) => self.each(('[', ']'), items, Self::node),
            Value::Map(_, entries) => self.each(('{', '}'), entries, |writer, entry| {
                writer.entry(format_args!("\"{}\"", entry.name), &entry.node)
            }),
            Value::Table(table) => self.each(('{', '}'), &table.fields, |writer, field| {
                writer.entry(field.key.name, &field.node)
            }),
            // It may have come from a table.
            Value::Number(number) => write!(self.text, "{number}"),
            // A string or a number of TOML holds no comment. An expression that is written anew could
            // pass the limit on its size.
            _ => self.text.write_str(&self.sources[node.at.file as usize].text[node.at.span()]),
        }
    }

    fn each<T>(
        &mut self,
        (open, close): (char, char),
        items: &[T],
        write: impl Fn(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        self.text.push(open);
        for (place, item) in items.iter().enumerate() {
            self.text.extend((place > 0).then_some(','));
            write(self, item)?;
        }
        self.text.write_char(close)
    }
}
