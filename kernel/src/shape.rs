//! The terms in which the grammar is written: tables, their keys, and the shapes of their values.

/// What may stand after a key's `=`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// A number, a boolean, or an expression in a string.
    Value,
    /// A value, or `"infinite"`.
    Duration,
    Query,
    /// `"name = value"`.
    Let,
    Number,
    /// A number, or the name of an attribute.
    Bound,
    /// A whole number from the first to the second.
    Whole(u64, u64),
    Flag,
    /// `true`, for a step that needs nothing more.
    True,
    /// That, or one of these words.
    TrueOr(&'static [&'static str]),
    Text,
    /// An entry of `ui`: anything. What is no list or table is read as text.
    Free,
    /// An entity or a list of them: a name, a path of links, or a call such as `first(list)`.
    Entity,
    /// The actions of a group, which are those of a hook.
    Actions,
    Name(Noun),
    /// A tag, or `"-Tag"` to drop an inherited one.
    TagEdit,
    Word(&'static [&'static str]),
    /// `[x, y]`.
    Point,
    List(&'static Shape),
    /// A list whose order and repeats mean nothing.
    Set(&'static Shape),
    /// A list, or one item by itself.
    OneOrList(&'static Shape),
    /// A table whose keys are names.
    Map(Noun, &'static Shape),
    Table(&'static Kind),
    /// A number, or a table that says more.
    NumberOr(&'static Kind),
    /// A name, or a table that says more.
    NameOr(Noun, &'static Kind),
    /// What a cell of a table may hold: a number, a boolean or a text.
    Cell,
    Choice(&'static Menu),
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noun {
    Attribute,
    Effect,
    Ability,
    Archetype,
    Component,
    Feature,
    Link,
    Global,
    Formula,
    Curve,
    Function,
    /// The heading of a table's column, which may be any text.
    Column,
    /// Declared by being mentioned, like `Data` and `Group`.
    Tag,
    Data,
    Group,
    /// A key of a `ui` table.
    Ui,
    /// What a scenario measures.
    Measure,
}

impl Noun {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Attribute => "attribute",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Archetype => "archetype",
            Self::Component => "component",
            Self::Feature => "feature",
            Self::Link => "link",
            Self::Formula => "formula",
            Self::Global => "global",
            Self::Curve => "curve",
            Self::Column => "column",
            Self::Function => "function",
            Self::Tag => "tag",
            Self::Data => "data",
            Self::Group => "group",
            Self::Ui => "`ui` key",
            Self::Measure => "measure",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    #[cfg_attr(not(feature = "schema"), expect(dead_code, reason = "only the schema shows it"))]
    pub help: &'static str,
    pub required: bool,
}

pub(crate) const fn key(name: &'static str, shape: Shape, help: &'static str) -> Key {
    Key { name, shape, help, required: false }
}

pub(crate) const fn required(name: &'static str, shape: Shape, help: &'static str) -> Key {
    Key { name, shape, help, required: true }
}

/// A table with a fixed list of keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    /// What messages call it.
    pub name: &'static str,
    /// In a [`Menu`], the key that picks it, which has the same name.
    pub verb: Option<Key>,
    pub groups: &'static [&'static [Key]],
    /// Keys of which it must have exactly one.
    pub one_of: &'static [&'static str],
}

pub(crate) const fn kind(name: &'static str, groups: &'static [&'static [Key]]) -> Kind {
    Kind { name, verb: None, groups, one_of: &[] }
}

/// The kind of table that the key `name` picks from a menu.
pub(crate) const fn verb(
    name: &'static str,
    shape: Shape,
    help: &'static str,
    groups: &'static [&'static [Key]],
) -> Kind {
    Kind { verb: Some(required(name, shape, help)), ..kind(name, groups) }
}

impl Kind {
    pub fn keys(&'static self) -> impl Iterator<Item = &'static Key> + Clone {
        self.verb.iter().chain(self.groups.iter().copied().flatten())
    }
}

/// Kinds of table that can stand in one place, each told by a key that only it has.
#[derive(Debug)]
pub(crate) struct Menu {
    pub name: &'static str,
    pub groups: &'static [&'static [Kind]],
    /// Keys that all of them take.
    pub shared: &'static [Key],
}

impl Menu {
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> + Clone + use<> {
        self.groups.iter().copied().flatten()
    }
}
