//! Enums, exceptions, records and events, and the methods of `Num`.

use heck::ToSnakeCase;

use super::{
    decoded, given, module_file, records, symbol,
    text::{bracketed, docstring, identifier},
};
use crate::{
    Result,
    api::{Api, Enum, EventField, EventType, Field, Newtype, Record, Type, Variant},
    write::{emit, joined},
};

/// When a record that has such a field is true.
const TRUTHS: [(&str, &str); 3] = [
    ("refused", "not self.refused"),
    ("rejected", "not self.rejected"),
    ("serial", "self.serial != 0"),
];

/// The enums. A status is an exception's class instead.
pub fn words_of(api: &Api) -> impl Iterator<Item = &Enum> {
    api.enums.iter().filter(|it| it.name != "Status")
}

/// The statuses that Python can meet as errors.
pub fn failures(api: &Api) -> impl Iterator<Item = &Variant> {
    let statuses = api.enums.iter().filter(|it| it.name == "Status").flat_map(|it| &it.variants);
    statuses.filter(|it| !["Ok", "Nothing", "ShortBuffer"].contains(&&it.name[..]))
}

/// The newtypes that are neither names nor written by hand.
pub fn serials(api: &Api) -> impl Iterator<Item = &Newtype> {
    api.newtypes
        .iter()
        .filter(|it| it.kind.is_none() && !["Entity", "AnyId"].contains(&&it.name[..]))
}

/// The records that are classes. Options are keyword arguments instead.
pub fn values(api: &Api) -> impl Iterator<Item = &Record> {
    records(api).filter(|it| !it.is_options)
}

pub fn enums(api: &Api) -> Result<String> {
    let mut to = "

class Word(Enum):
    \"\"\"As text, a member is its word in the rules and in reports. Only `NONE` is false.\"\"\"

    def __str__(self) -> str:
        return self.name.lower()

    def __bool__(self) -> bool:
        return self.name != \"NONE\"
"
    .to_owned();
    for it in words_of(api) {
        emit!(to, "\n\nclass {}(Word):", it.name);
        docstring(&mut to, 4, &it.doc);
        emit!(to);
        for variant in &it.variants {
            emit!(to, "    {} = {}", variant.word.to_uppercase(), variant.number);
            docstring(&mut to, 4, &variant.doc);
        }
    }
    Ok(module_file(api, "enums", "The enums.", &to))
}

pub fn errors(api: &Api) -> Result<String> {
    let mut to = String::new();
    for it in failures(api) {
        let also = match &it.name[..] {
            "BadArgument" => ", ValueError",
            "UnknownName" => ", LookupError",
            _ => "",
        };
        emit!(to, "\n\nclass {}Error(TickwrightError{also}):", it.name);
        docstring(&mut to, 4, &it.doc);
    }
    Ok(module_file(api, "errors", "An exception for each way in which a call can fail.", &to))
}

pub fn arithmetic(api: &Api) -> Result<String> {
    let mut to = "
if TYPE_CHECKING:
    from .._num import Num, Number


class Arithmetic:
    __slots__ = ()

    if TYPE_CHECKING:

        def _apply(self, symbol: str, *others: Number) -> Num: ...
"
    .to_owned();
    for it in &api.functions {
        if let Some(name) = it.name.strip_prefix("num_")
            && it.params.iter().map(|it| &it.r#type).chain([&it.result]).all(|it| *it == Type::Num)
        {
            let each = |end: &str| -> String {
                it.params.iter().skip(1).map(|it| format!(", {}{end}", it.name)).collect()
            };
            emit!(to, "\n    def {name}(self{}) -> Num:", each(": Number"));
            docstring(&mut to, 8, &it.doc);
            emit!(to, "        return self._apply({:?}{})", symbol(it), each(""));
        }
    }
    Ok(module_file(api, "arithmetic", "The methods of [`Num`] that give the rules' own bits.", &to))
}

fn open_class(to: &mut String, name: &str, doc: &str) {
    emit!(to, "\n\n@dataclass(frozen=True, slots=True)\nclass {name}:");
    docstring(to, 4, doc);
}

/// An event's words are read by the class of its kind.
fn shown(record: &Record) -> impl Iterator<Item = (usize, &Field)> {
    record.fields.iter().enumerate().filter(|it| record.name != "Event" || !is_word(&it.1.name))
}

fn is_word(place: &str) -> bool {
    place.starts_with("word")
}

fn record(to: &mut String, record: &Record) {
    let name = &record.name;
    open_class(to, name, &record.doc);
    emit!(to);
    for (_, field) in shown(record) {
        emit!(to, "    {}: {}", identifier(&field.name), given(&field.r#type));
        docstring(to, 4, &field.doc);
    }
    for truth in TRUTHS.iter().filter(|truth| record.fields.iter().any(|it| it.name == truth.0)) {
        emit!(to, "\n    def __bool__(self) -> bool:\n        return {}", truth.1);
    }
    let field =
        |(place, it): (usize, &Field)| decoded(&it.r#type, &format!("raw[{place}]"), "name");
    let fields: Vec<_> = shown(record).map(field).collect();
    if name == "Event" {
        emit!(to, "\n    _own: ClassVar[tuple[str, ...]] = ()");
        docstring(
            to,
            4,
            "The fields of its kind that are not another name for one of those above.",
        );
    }
    emit!(to, "\n    @staticmethod\n    def _of(raw: Any, name: Namer) -> {name}:");
    if name == "Event" {
        bracketed(to, 8, "shared = (", &fields, ")");
        emit!(to, "        return _READERS[raw[0]](shared, raw, name)");
    } else {
        bracketed(to, 8, &format!("return {name}("), &fields, ")");
    }
}

fn event(to: &mut String, base: &Record, EventType { name, doc, fields, .. }: &EventType) {
    let raw = |place: &str| {
        format!(
            "raw[{}]",
            base.fields.iter().position(|it| it.name == place).expect("it is a place")
        )
    };
    let value = |it: &EventField| match &it.r#type {
        Type::Num => format!("Num.from_bits(signed({}))", raw(it.place)),
        Type::Record(record) => format!("{record}({}, Entity({}))", raw(it.place), raw("entity")),
        Type::Plain(plain) if plain == "bool" => format!("{} != 0", raw(it.place)),
        other => decoded(other, &raw(it.place), "name"),
    };
    open_class(to, &format!("{name}Event(Event)"), doc);
    let added: Vec<_> = fields.iter().filter(|it| it.name != it.place).collect();
    if !added.is_empty() {
        emit!(to);
    }
    added.iter().for_each(|it| emit!(to, "    {}: {}", identifier(&it.name), given(&it.r#type)));
    let own: Vec<_> = added.iter().filter(|it| is_word(it.place)).collect();
    if !own.is_empty() {
        let names = joined(&own, |it| format!("{:?}", identifier(&it.name)));
        let comma = if own.len() == 1 { "," } else { "" };
        emit!(to, "\n    _own: ClassVar[tuple[str, ...]] = ({names}{comma})");
    }
    emit!(
        to,
        "\n\ndef _read_{}(shared: _Shared, raw: Any, name: Namer) -> Event:",
        name.to_snake_case()
    );
    let added = added.iter().map(|it| format!("{}={}", identifier(&it.name), value(it)));
    let arguments: Vec<_> = ["*shared".into()].into_iter().chain(added).collect();
    bracketed(to, 4, &format!("return {name}Event("), &arguments, ")");
}

pub fn records_and_events(api: &Api) -> Result<String> {
    let mut to = String::new();
    for it in serials(api) {
        emit!(to, "\n\nclass {}(Serial):", it.name);
        docstring(&mut to, 4, &it.doc);
        emit!(to, "\n    __slots__ = ()");
        if it.doc.contains("0 is none") {
            emit!(to, "    _none = 0");
        }
    }
    values(api).for_each(|it| record(&mut to, it));
    let base = values(api).find(|it| it.name == "Event").ok_or("there is no record Event")?;
    let shared: Vec<_> = shown(base).map(|it| given(&it.1.r#type)).collect();
    emit!(to, "\n");
    bracketed(&mut to, 0, "_Shared = tuple[", &shared, "]");
    api.events.iter().for_each(|it| event(&mut to, base, it));
    emit!(to, "\n\n_READERS: dict[int, Callable[[_Shared, Any, Namer], Event]] = {{");
    for kind in api.enums.iter().filter(|it| it.name == "EventKind").flat_map(|it| &it.variants) {
        emit!(to, "    {}: _read_{},", kind.number, kind.name.to_snake_case());
    }
    Ok(module_file(
        api,
        "records",
        "The records, and a class for each kind of event.",
        &(to + "}\n"),
    ))
}
