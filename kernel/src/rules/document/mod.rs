//! The files of a rule set as one tree, whose every key is known and has the right shape.
//!
//! A value of the wrong shape has been reported, and reads as absent or empty.

mod advice;
mod extend;
mod read;
mod rows;
mod scalar;
mod ui;
mod write;

use alloc::{string::String, vec::Vec};

pub(crate) use advice::commas_in_calls;
pub(crate) use extend::{base_of, bases_first, extend_abilities};
pub(crate) use read::{Part, read};
pub(crate) use ui::{UiTable, take_ui};
pub(crate) use write::write;

use crate::{
    expr::parse::Syntax,
    keyword::FeatureState,
    num::Num,
    place::Place,
    rules::defs::Names,
    shape::{Key, Kind, Noun},
};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub at: Place,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bad,
    Number(Num),
    Whole(u64),
    Flag(bool),
    Text(String),
    Name(Noun, String),
    /// `"-Tag"`.
    Dropped(String),
    Word(&'static str),
    Expression(Syntax),
    /// With its text, which a scenario's command carries.
    Query(Syntax, String),
    Let(String, Syntax),
    List(Vec<Node>),
    Set(Vec<Node>),
    /// By name, each once.
    Map(Noun, Vec<Named>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    pub at: Place,
    pub node: Node,
}

/// The place of a name among the entries of a [map](Value::Map).
pub(crate) fn place_of(entries: &[Named], name: &str) -> Option<usize> {
    entries.binary_search_by(|each| Names::compare(&each.name, name)).ok()
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub kind: &'static Kind,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub key: &'static Key,
    /// Where the key is.
    pub at: Place,
    pub node: Node,
    /// About how many bytes it takes to write.
    pub size: usize,
}

/// Something with keys.
pub(crate) trait Keyed {
    fn field(&self, key: &str) -> Option<&Field>;

    fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.node)
    }

    fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    fn map(&self, key: &str) -> &[Named] {
        match self.get(key).map(|node| &node.value) {
            Some(Value::Map(_, entries)) => entries,
            _ => &[],
        }
    }

    fn word(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    fn is(&self, key: &str, word: &str) -> bool {
        self.word(key) == Some(word)
    }

    fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.value {
            Value::Flag(flag) => Some(flag),
            _ => None,
        }
    }

    fn whole(&self, key: &str) -> Option<u64> {
        match self.get(key)?.value {
            Value::Whole(whole) => Some(whole),
            _ => None,
        }
    }
}

impl Table {
    /// Removes a key from the top level, and from each definition.
    pub fn forget(&mut self, key: &str) {
        self.fields.retain(|field| field.key.name != key);
        for field in &mut self.fields {
            let Value::Map(_, definitions) = &mut field.node.value else { continue };
            for definition in definitions {
                if let Value::Table(table) = &mut definition.node.value {
                    table.fields.retain(|field| field.key.name != key);
                }
            }
        }
    }
}

impl Keyed for Table {
    fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key.name == key)
    }
}

impl Keyed for Node {
    fn field(&self, key: &str) -> Option<&Field> {
        self.table()?.field(key)
    }
}

impl Node {
    pub fn table(&self) -> Option<&Table> {
        match &self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Field] {
        self.table().map_or(&[], |table| &table.fields)
    }

    /// The key that picked this table from a menu, and that key's value.
    pub fn verb(&self) -> Option<(&'static str, &Node)> {
        let verb = self.table()?.kind.name;
        Some((verb, self.get(verb)?))
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) | Value::Set(items) => items,
            _ => &[],
        }
    }

    /// Its text, name or keyword.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Name(_, text) => Some(text),
            Value::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Its expression, or that of the `let` name which it defines.
    pub fn syntax(&self) -> Option<&Syntax> {
        match &self.value {
            Value::Expression(syntax) | Value::Let(_, syntax) => Some(syntax),
            _ => None,
        }
    }

    /// Whether it names a list of entities, in a key that may also name one.
    pub fn is_list(&self) -> bool {
        match &self.value {
            Value::Expression(syntax) => syntax.arguments_of("linked").is_some(),
            _ => self.text().is_some_and(|word| word.eq_ignore_ascii_case("targets")),
        }
    }

    pub fn number(&self) -> Num {
        match self.value {
            Value::Number(number) => number,
            _ => Num::ZERO,
        }
    }

    pub fn feature_state(&self) -> Option<FeatureState> {
        FeatureState::from_name(self.text()?)
    }

    /// Visits each expression within it, whole.
    pub fn each_expression<'a>(&'a self, mut visit: impl FnMut(&'a Syntax)) {
        self.walk(&mut |node| node.syntax().into_iter().for_each(&mut visit));
    }

    /// Visits this node and all within it. TOML's own limit on nesting bounds the depth.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.value {
            Value::List(items) | Value::Set(items) => {
                items.iter().for_each(|item| item.walk(visit));
            }
            Value::Map(_, entries) => entries.iter().for_each(|entry| entry.node.walk(visit)),
            Value::Table(table) => table.fields.iter().for_each(|field| field.node.walk(visit)),
            _ => {}
        }
    }
}
