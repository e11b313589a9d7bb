//! Reads a list of objects, as Unreal exports its curve tables and data tables.
//!
//! Each object is a row, and each key a column. The keys of an object within it follow a dot.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use core::{fmt, ops::Range};

use serde::{
    Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{MAX_CELLS, TOO_MANY_CELLS};
use crate::rules::{
    sheet::{Cell, Content, Fault, Format, Row, Sheet},
    source::MAX_BYTES,
};

/// Objects below this many others are not looked into.
const MAX_DEPTH: usize = 4;

pub(in crate::rules::table) fn read(text: &str) -> Result<Sheet, Fault> {
    let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
        let line = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = line.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let at = text.floor_char_boundary(at);
        let message = match error.is_data() {
            true => "expected a list in `[ ]`, with an object for each row".into(),
            false => format!("not valid JSON: {error}"),
        };
        Fault { span: at..at, message }
    })?;
    let mut reader = Reader { text, header: Vec::new(), columns: BTreeMap::new(), spent: [0; 2] };
    let mut rows = Vec::new();
    for (item, number) in items.into_iter().zip(1..) {
        let span = reader.span(item);
        let fault = |span, message| Fault { span, message: format!("row {number}: {message}") };
        let mut entries = entries(item).ok_or_else(|| fault(span, "expected an object"))?;
        // The name is the first cell, even if a tool has sorted the keys.
        entries.sort_by_key(|(name, ..)| number == 1 && !name.eq_ignore_ascii_case("Name"));
        let mut cells = Vec::new();
        reader.object("", entries, 0, &mut cells)?;
        cells.sort_by_key(|cell| cell.column);
        if let Some(pair) = cells.windows(2).find(|pair| pair[0].column == pair[1].column) {
            let message = format!("`{}` is written twice", reader.header[pair[0].column].text);
            return Err(fault(pair[1].span.clone(), &message));
        }
        rows.extend((!cells.is_empty()).then_some(Row { number, cells, width: None }));
    }
    if !reader.header.is_empty() {
        rows.insert(0, Row { number: 0, cells: reader.header, width: None });
    }
    Ok(Sheet { format: Format::Json, rows, flaw: None })
}

/// A key, that key as it is written, and its value.
type Entry<'a> = (String, &'a RawValue, &'a RawValue);

struct Reader<'a> {
    text: &'a str,
    header: Vec<Cell>,
    /// By heading, lowercased.
    columns: BTreeMap<String, usize>,
    /// The cells so far, and the bytes of their headings, which repeat those of outer objects.
    spent: [usize; 2],
}

impl Reader<'_> {
    fn span(&self, raw: &RawValue) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + raw.get().len()
    }

    fn object(
        &mut self,
        prefix: &str,
        object: Vec<Entry>,
        depth: usize,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Fault> {
        for (name, key, mut value) in object {
            let heading = format!("{prefix}{}", name.trim());
            self.spent = [self.spent[0] + 1, self.spent[1] + heading.len()];
            if self.spent[0] > MAX_CELLS || self.spent[1] > 4 * MAX_BYTES {
                return Err(Fault { span: self.span(key), message: TOO_MANY_CELLS.into() });
            }
            if let Some(inner) = entries(value).filter(|_| depth < MAX_DEPTH) {
                let tags =
                    inner.iter().find(|(name, ..)| ["GameplayTags", "TagName"].contains(&&**name));
                match tags {
                    Some(tags) => value = tags.2,
                    None => {
                        self.object(&format!("{heading}."), inner, depth + 1, cells)?;
                        continue;
                    }
                }
            }
            let column = self.column(heading, key);
            let span = self.span(value);
            cells.extend(content(value).map(|(text, content)| Cell {
                column,
                span,
                text,
                content,
            }));
        }
        Ok(())
    }

    fn column(&mut self, heading: String, key: &RawValue) -> usize {
        let (next, span) = (self.header.len(), self.span(key));
        let column = *self.columns.entry(heading.to_ascii_lowercase()).or_insert(next);
        if column == next {
            // A curve's x values are keys, and a program has written them.
            let is_number = heading.bytes().all(|it| it.is_ascii_digit() || b"-.".contains(&it));
            let content = if is_number { Content::Number } else { Content::Text };
            self.header.push(Cell { column, span, text: heading, content });
        }
        column
    }
}

/// `None` if it is empty.
fn content(value: &RawValue) -> Option<(String, Content)> {
    const NESTED: Content = Content::Unusable("a cell holds a number, a text or a list of names");
    let raw = value.get();
    Some(match raw.as_bytes().first()? {
        b'n' => return None,
        b't' | b'f' => (raw.into(), Content::Text),
        b'"' => match string(value) {
            Some(text) if text.is_empty() => return None,
            Some(text) => (text, Content::Text),
            None => (raw.into(), Content::Unusable("it is not valid text")),
        },
        b'{' => ("{…}".into(), NESTED),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(raw).unwrap_or_else(|_| vec![value]);
            match items.into_iter().map(name).collect::<Option<Vec<_>>>() {
                Some(names) if names.is_empty() => return None,
                Some(names) => (names.join(", "), Content::List(names)),
                None => ("[…]".into(), NESTED),
            }
        }
        _ => (raw.into(), Content::Number),
    })
}

fn string(value: &RawValue) -> Option<String> {
    serde_json::from_str::<String>(value.get()).ok().map(|text| text.trim().to_string())
}

/// A string, or a tag as Unreal writes it.
fn name(item: &RawValue) -> Option<String> {
    match entries(item).as_deref() {
        Some([(key, _, tag)]) if key == "TagName" => string(tag),
        _ => string(item),
    }
}

/// Those of an object, in the order written.
fn entries(value: &RawValue) -> Option<Vec<Entry<'_>>> {
    struct Entries;

    impl<'a> Visitor<'a> for Entries {
        type Value = Option<Vec<Entry<'a>>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
            let mut all = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                all.push(string(key).map(|name| (name, key, value)));
            }
            Ok(all.into_iter().collect())
        }
    }

    let object = Some(value.get()).filter(|raw| raw.starts_with('{'))?;
    serde_json::Deserializer::from_str(object).deserialize_map(Entries).ok()?
}
