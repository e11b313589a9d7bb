//! Reads, changes and writes a rule set as TOML values.

use toml::{Table, Value};

/// Passes each word of a text through `change`. A dot parts words, so a tag has several.
pub fn map_words(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let parts = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(parts);
        format!(
            "{}{}",
            if word.is_empty() { String::new() } else { change(word) },
            &piece[word.len()..]
        )
    };
    text.split_inclusive(parts).map(piece).collect()
}

/// The same for all the words of a table, keys included. `None` if that leaves no TOML.
pub fn reworded(table: &Table, change: impl FnMut(&str) -> String) -> Option<Table> {
    map_words(&text(table), change).parse().ok()
}

pub fn mentions(text: &str, wanted: &str) -> bool {
    let mut found = false;
    map_words(text, |word| {
        found |= word == wanted;
        String::new()
    });
    found
}

/// Takes out each key, and each item of a list, that mentions a word.
pub fn prune(table: &mut Table, word: &str) {
    table.retain(|key, value| {
        match value {
            Value::Table(table) => prune(table, word),
            Value::Array(items) => items.retain(|item| !mentions(&inline(item), word)),
            _ if mentions(&inline(value), word) => return false,
            _ => {}
        }
        key != word
    });
}

/// The table under these keys, which is made if it is not there.
pub fn table_at<'a>(table: &'a mut Table, path: &[&str]) -> &'a mut Table {
    path.iter().fold(table, |table, &key| {
        table.entry(key).or_insert(Table::new().into()).as_table_mut().expect("it is a table")
    })
}

/// The list under a key, which is made if it is not there.
pub fn list_at<'a>(table: &'a mut Table, key: &str) -> &'a mut Vec<Value> {
    table.entry(key).or_insert(Value::Array(Vec::new())).as_array_mut().expect("it is a list")
}

/// The names in one of the top-level tables.
pub fn names_in(document: &Table, kind: &str) -> Vec<String> {
    let names = document.get(kind).and_then(Value::as_table).into_iter().flat_map(Table::keys);
    names.cloned().collect()
}

/// With a definition to a line. An empty table at the top level is left out.
pub fn text(document: &Table) -> String {
    let lines = |(key, value): (&String, &Value)| match value.as_table() {
        Some(table) => table.iter().map(|entry| format!("{key}.{}\n", pair(entry))).collect(),
        None => pair((key, value)) + "\n",
    };
    document.iter().map(lines).collect()
}

fn pair((key, value): (&String, &Value)) -> String {
    let quote = if key.contains('.') { "\"" } else { "" };
    format!("{quote}{key}{quote} = {}", inline(value))
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Datetime(time) => time.to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Table(table) => {
            format!("{{ {} }}", Vec::from_iter(table.iter().map(pair)).join(", "))
        }
    }
}
