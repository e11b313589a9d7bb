//! The texts of each definition as plain strings: gathered from the files, or packed beside a patch.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use super::Definition;
use crate::{
    place::Place,
    rules::{
        defs::Names,
        document::{Keyed, Node, Table, UiTable, Value, base_of, bases_first},
        report::Report,
        source::MAX_BYTES,
    },
};

#[derive(Clone)]
pub(crate) struct Text {
    /// The keys that lead to it, with dots between them.
    pub key: String,
    pub text: String,
    pub at: Place,
    /// The `extends` through which it came.
    pub inherited: Option<Place>,
}

/// By kind and lowercased name. Each list is by key.
pub(crate) type Written = BTreeMap<(String, String), Vec<Text>>;

pub(super) fn index(kind: &str, name: &str) -> (String, String) {
    (kind.into(), name.to_ascii_lowercase())
}

/// `document` is what the `tables` were taken from.
pub(crate) fn gather(tables: &[UiTable], document: &Table, report: &Report) -> Written {
    let (mut all, mut room) = (Written::new(), Some(MAX_BYTES));
    for UiTable { kind, name, node, at: _ } in tables {
        let texts = all.entry(index(kind, name)).or_default();
        flatten(node, "", texts, &mut room);
        if room.is_none() {
            report.error(node.at, "the `ui` tables are past the limit of 32 MiB");
            return Written::new();
        }
    }
    for kind in ["effect", "ability", "archetype"] {
        let definitions = document.map(kind);
        for heir in bases_first(definitions, "extends", report).iter().map(|&it| &definitions[it]) {
            let Some(extends) = heir.node.get("extends") else { continue };
            let base = base_of(definitions, extends).map(|it| index(kind, &definitions[it].name));
            let Some(base) = base.and_then(|base| all.get(&base)).cloned() else { continue };
            room = base.iter().fold(room, |room, text| room?.checked_sub(text.size()));
            if room.is_none() {
                let message =
                    "with what is inherited, the `ui` tables are past the limit of 32 MiB";
                report.error(extends.at, message);
                return Written::new();
            }
            inherit(all.entry(index(kind, &heir.name)).or_default(), base, extends.at);
        }
    }
    all.values_mut().for_each(|texts| texts.sort_by(|a, b| Names::compare(&a.key, &b.key)));
    all
}

impl Text {
    fn size(&self) -> usize {
        self.key.len() + self.text.len() + 4
    }

    fn first_key(&self) -> String {
        self.key.split('.').next().unwrap_or_default().to_ascii_lowercase()
    }
}

/// TOML's own limit on nesting bounds the depth. `path` is empty, or ends in a dot.
fn flatten(node: &Node, path: &str, texts: &mut Vec<Text>, room: &mut Option<usize>) {
    let mut add = |key: &str, node: &Node| {
        let Some(left) = *room else { return };
        let key = format!("{path}{key}");
        let Value::Text(text) = &node.value else {
            *room = left.checked_sub(key.len());
            return flatten(node, &(key + "."), texts, room);
        };
        let text = Text { key, text: text.clone(), at: node.at, inherited: None };
        *room = left.checked_sub(text.size());
        texts.push(text);
    };
    match &node.value {
        Value::Map(_, entries) => entries.iter().for_each(|it| add(&it.name, &it.node)),
        _ => node.items().iter().enumerate().for_each(|(place, it)| add(&format!("{place}"), it)),
    }
}

/// An heir's own key replaces all that is under it, so no translation of another text is left behind.
fn inherit(own: &mut Vec<Text>, base: Vec<Text>, extends: Place) {
    let mut taken: Vec<_> = own.iter().map(Text::first_key).collect();
    taken.sort_unstable();
    let kept = base.into_iter().filter(|text| taken.binary_search(&text.first_key()).is_err());
    own.extend(kept.map(|text| Text { inherited: Some(extends), ..text }));
}

/// No bytes if there are no texts.
pub(crate) fn pack(definitions: &[Definition]) -> Vec<u8> {
    let worded = definitions.iter().filter(|it| !it.texts.is_empty());
    let all: Vec<_> = worded.map(|it| (it.kind, &it.name, &it.texts)).collect();
    // Writing plain data to a vector cannot fail.
    if all.is_empty() { Vec::new() } else { postcard::to_allocvec(&all).unwrap_or_default() }
}

/// Bytes that make no sense hold no texts.
pub(crate) fn unpack(bytes: &[u8]) -> Written {
    type Packed<'a> = Vec<(&'a str, &'a str, Vec<(String, String)>)>;
    let all: Packed = postcard::from_bytes(bytes).unwrap_or_default();
    let text = |(key, text)| Text { key, text, at: Place::default(), inherited: None };
    let texts = |texts: Vec<_>| texts.into_iter().map(text).collect();
    all.into_iter().map(|(kind, name, all)| (index(kind, name), texts(all))).collect()
}
