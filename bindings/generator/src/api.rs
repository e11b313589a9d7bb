//! The description that every language is written from. `api.json` holds it too.
//!
//! Names are Rust's. In a `doc`, a name in brackets and backticks refers to another item.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Api {
    pub enums: Vec<Enum>,
    pub newtypes: Vec<Newtype>,
    /// Each comes after those that it holds.
    pub records: Vec<Record>,
    pub calls: Vec<Call>,
    pub events: Vec<EventType>,
    pub classes: Vec<Class>,
    pub functions: Vec<Method>,
    /// The classes that only JavaScript is given.
    pub tools: Vec<Class>,
    #[serde(skip)]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Unit,
    /// One of Rust's own, such as `u32` or `bool`.
    Plain(String),
    Num,
    Newtype(String),
    /// A newtype that names something in the rules. Where it is taken, a language may take text too.
    Id(String),
    Enum(String),
    Record(String),
    Text,
    Json,
    List(Box<Type>),
    Maybe(Box<Type>),
    Command,
    /// An object that is lent to a call, or that a call gives to its caller.
    Object(String),
    /// An object that a call takes from its caller.
    Taken(String),
    /// Each language writes a method that takes one by hand.
    Callback(String),
}

impl Type {
    pub fn plain(name: &str) -> Self {
        Self::Plain(name.into())
    }

    pub fn bytes() -> Self {
        Self::List(Self::plain("u8").into())
    }

    /// Rust's name for one that fits in a record.
    pub fn name(&self) -> &str {
        match self {
            Self::Num => "Num",
            Self::Plain(name)
            | Self::Newtype(name)
            | Self::Id(name)
            | Self::Enum(name)
            | Self::Record(name)
            | Self::Object(name)
            | Self::Taken(name) => name,
            other => panic!("{other:?} cannot stand here"),
        }
    }
}

/// It takes one byte.
#[derive(Serialize)]
pub struct Enum {
    pub name: String,
    pub doc: String,
    pub variants: Vec<Variant>,
    /// Whether the flat layer's is generated from the kernel's.
    #[serde(skip)]
    pub is_generated: bool,
}

#[derive(Serialize)]
pub struct Variant {
    pub name: String,
    /// As the rules and the reports spell it.
    pub word: String,
    pub number: u8,
    pub doc: String,
}

#[derive(Serialize)]
pub struct Newtype {
    pub name: String,
    pub doc: String,
    pub holds: Type,
    /// Its variant of `IdKind`, if it is an id.
    pub kind: Option<String>,
}

/// Its size and offsets are those of 64-bit machines and WebAssembly.
#[derive(Serialize)]
pub struct Record {
    pub name: String,
    pub doc: String,
    pub size: usize,
    #[serde(skip)]
    pub alignment: usize,
    pub fields: Vec<Field>,
    /// Whether games compare it, and use it as a key.
    pub is_key: bool,
    /// Whether it is options that a game fills in, and that may be left out.
    pub is_options: bool,
}

#[derive(Serialize)]
pub struct Field {
    pub name: String,
    pub doc: String,
    pub r#type: Type,
    pub offset: usize,
}

#[derive(Serialize)]
pub struct Param {
    pub name: String,
    pub r#type: Type,
    /// Whether a caller may leave it out, for zero, an empty list or no object.
    pub is_optional: bool,
    /// Whether it is a list of one length only.
    #[serde(skip)]
    pub is_array: bool,
}

impl Param {
    pub fn new(name: &str, r#type: Type) -> Self {
        Self { name: name.into(), r#type, is_optional: false, is_array: false }
    }
}

/// A constructor or an option of a command.
#[derive(Serialize)]
pub struct Call {
    pub name: String,
    /// A hash of its name, so that no other call can move it.
    pub number: u32,
    pub doc: String,
    pub is_option: bool,
    pub params: Vec<Param>,
    /// Rust that makes the kernel's command, reading the arguments `from` a reader.
    #[serde(skip)]
    pub body: String,
}

/// A row of the table of actions.
pub struct Action {
    pub name: String,
    /// Its own name; for a longer twin, which differs only in how it is stored, that of the shorter one.
    pub kind: String,
    /// Their names and types.
    pub fields: Vec<(String, String)>,
}

/// One kind of event, as a view of the record `Event`.
#[derive(Serialize)]
pub struct EventType {
    pub name: String,
    pub doc: String,
    pub fields: Vec<EventField>,
    /// Rust's pattern for the kernel's event.
    #[serde(skip)]
    pub pattern: String,
    /// Rust for each of [`PLACES`], where the event has it.
    #[serde(skip)]
    pub row: [Option<String>; PLACES.len()],
    /// Its fields that hold lists.
    #[serde(skip)]
    pub lists: Vec<String>,
}

/// The fields of the record `Event` that a kind's own fields are found in.
pub const PLACES: [&str; 5] = ["entity", "source", "subject", "word0", "word1"];

#[derive(Serialize)]
pub struct EventField {
    pub name: String,
    /// A `Handle` has its serial in its place, and the event's entity.
    pub r#type: Type,
    pub place: &'static str,
}

/// The class that reads any world.
pub const VIEW: &str = "WorldView";

#[derive(Serialize)]
pub struct Class {
    pub name: String,
    pub doc: String,
    /// Whether it holds a world, so that its handle serves as a `WorldView` too.
    pub has_world: bool,
    pub methods: Vec<Method>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Receiver {
    None,
    Reads,
    Changes,
}

#[derive(Serialize)]
pub struct Method {
    pub name: String,
    /// Its function in the C library.
    pub symbol: String,
    pub doc: String,
    pub receiver: Receiver,
    pub params: Vec<Param>,
    pub result: Type,
    /// Whether the flat layer's gives a `Result`. At the C border any call can fail.
    pub can_fail: bool,
    /// Whether WebAssembly lacks it.
    pub is_native_only: bool,
}

impl Method {
    pub fn is_by_hand(&self) -> bool {
        self.params.iter().any(|it| matches!(it.r#type, Type::Callback(_)))
    }
}

impl Api {
    pub fn ids(&self) -> impl Iterator<Item = (&Newtype, &str)> {
        self.newtypes.iter().filter_map(|it| Some((it, it.kind.as_deref()?)))
    }

    /// The variant of `IdKind` for an id's type.
    pub fn kind_of(&self, id: &str) -> &str {
        self.ids().find(|it| it.0.name == id).map(|it| it.1).expect("the reader knew this id")
    }

    /// Every function, and every method of every class.
    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        let classes = self.classes.iter().chain(&self.tools);
        self.functions.iter().chain(classes.flat_map(|it| &it.methods))
    }

    /// The size and the alignment of what fits in a record.
    pub fn layout(&self, r#type: &Type) -> (usize, usize) {
        let size = match r#type {
            Type::Newtype(name) | Type::Id(name) => return self.layout(self.held_by(name)),
            Type::Plain(name) => name[1..].parse().map_or(1, |bits: usize| bits / 8),
            Type::Enum(_) => 1,
            _ => {
                let record = self.records.iter().find(|it| it.name == r#type.name());
                return record.map(|it| (it.size, it.alignment)).expect("a field is plain data");
            }
        };
        (size, size)
    }

    pub fn size_of(&self, r#type: &Type) -> usize {
        self.layout(r#type).0
    }

    /// The number that a newtype or an id holds.
    pub fn held_by(&self, newtype: &str) -> &Type {
        &self.newtypes.iter().find(|it| it.name == newtype).expect("the reader knew it").holds
    }
}
