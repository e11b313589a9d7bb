//! Enums, records and events: their types, and how they lie in the module's memory.

use heck::ToLowerCamelCase;

use super::{WIDE, doc, emit, file, given, joined, number, taken};
use crate::{
    Result,
    api::{Api, EventField, Field, Record, Type},
};

/// The fields of the record `Event` that every kind has.
const COMMON: [&str; 4] = ["entity", "cause", "cause_entity", "cause_subject"];

fn event_record(api: &Api) -> &Record {
    api.records.iter().find(|it| it.name == "Event").expect("the flat layer has it")
}

/// `Num` is a class, and `Event` a union.
fn plain_records(api: &Api) -> impl Iterator<Item = &Record> {
    api.records.iter().filter(|it| it.name != "Num" && it.name != "Event")
}

fn common(api: &Api) -> impl Iterator<Item = &Field> {
    event_record(api).fields.iter().filter(|it| COMMON.contains(&&it.name[..]))
}

fn own(fields: &[EventField]) -> impl Iterator<Item = &EventField> {
    fields.iter().filter(|it| it.name != "entity")
}

/// Each kind's word, in the order of the events.
fn kinds(api: &Api) -> impl Iterator<Item = &crate::api::Variant> {
    api.enums.iter().filter(|it| it.name == "EventKind").flat_map(|it| &it.variants)
}

fn field(to: &mut String, Field { name, doc: about, r#type, .. }: &Field, is_option: bool) {
    doc(to, "  ", about);
    let r#type = if is_option {
        format!("?: {}", taken(r#type, name))
    } else {
        format!(": {}", given(r#type, name))
    };
    emit!(to, "  readonly {}{type};", name.to_lower_camel_case());
}

pub fn types(api: &Api) -> Result<String> {
    let mut to = String::new();
    for it in &api.enums {
        let (name, words) = (&it.name, joined(&it.variants, |it| format!("{:?}", it.word)));
        let told = it.variants.iter().filter(|it| !it.doc.is_empty());
        let told = told.map(|it| format!("\n- `{}`: {}", it.word, it.doc.replace('\n', " ")));
        doc(&mut to, "", &(it.doc.clone() + &told.collect::<String>()));
        emit!(to, "export type {name} = {};", words.replace(',', " |"));
        let by_number = joined(&it.variants, |it| format!("{}: {:?}", it.number, it.word));
        emit!(to, "/** @internal By number. */");
        emit!(
            to,
            "export const {name}Words: readonly {name}[] = Object.assign([], {{ {by_number} }});\n"
        );
    }
    for it in api.newtypes.iter().filter(|it| it.kind.is_none() && it.name != "AnyId") {
        doc(&mut to, "", &it.doc);
        emit!(to, "export type {0} = number & {{ readonly brand: {0:?} }};\n", it.name);
    }
    to += "/** Something that the rules name, where it may be of any kind. */
export interface AnyId {
  readonly kind: IdKind;
  readonly name: string;
  /** Its id in the other languages. */
  readonly bits: number;
}

/** A record whose numbers may be given in any form. */
export type Loose<R> = { readonly [K in keyof R]: R[K] extends Num ? NumLike : R[K] };\n\n";
    for it in plain_records(api) {
        doc(&mut to, "", &it.doc);
        emit!(to, "export interface {} {{", it.name);
        it.fields.iter().for_each(|each| field(&mut to, each, it.is_options));
        emit!(to, "}}\n");
    }
    emit!(to, "/** What every event has. */\nexport interface EventBase {{");
    common(api).for_each(|it| field(&mut to, it, false));
    emit!(to, "}}\n");
    for (event, kind) in api.events.iter().zip(kinds(api)) {
        doc(&mut to, "", &event.doc);
        emit!(to, "export interface {}Event extends EventBase {{", event.name);
        emit!(to, "  readonly kind: {:?};", kind.word);
        for EventField { name, r#type, .. } in own(&event.fields) {
            emit!(to, "  readonly {}: {};", name.to_lower_camel_case(), given(r#type, name));
        }
        emit!(to, "}}\n");
    }
    let all = joined(&api.events, |it| format!("{}Event", it.name)).replace(',', " |");
    emit!(to, "/** Something that happened. Its `kind` says which fields it has. */");
    emit!(to, "export type Event = {all};");
    file("import type { Num, NumLike } from \"../num.js\";", &to.replace("T.", ""))
}

/// An expression for the value of this name at an address. It may use `names`.
pub fn read(api: &Api, r#type: &Type, name: &str, at: &str) -> String {
    match r#type {
        Type::Num => format!("Num.read({at})"),
        Type::Enum(it) => format!("T.{it}Words[memory.getUint8({at})] as T.{it}"),
        Type::Id(_) => format!("names.nameAt({at})"),
        Type::Newtype(it) if it == "AnyId" => format!("names.idAt({at})"),
        Type::Newtype(it) => format!("{} as T.{it}", read(api, api.held_by(it), "", at)),
        Type::Record(it) => {
            format!("read{it}({at}{})", if has_names(api, r#type) { ", names" } else { "" })
        }
        other => match other.name() {
            "bool" => format!("memory.getUint8({at}) !== 0"),
            "u8" => format!("memory.getUint8({at})"),
            "u64" if WIDE.contains(&name) => format!("memory.getBigUint64({at}, true)"),
            "u64" => format!("readCount({at})"),
            plain => format!("memory.getUint{}({at}, true)", &plain[1..]),
        },
    }
}

pub fn has_names(api: &Api, r#type: &Type) -> bool {
    match r#type {
        Type::Id(_) => true,
        Type::Newtype(it) => it == "AnyId",
        Type::List(it) | Type::Maybe(it) => has_names(api, it),
        Type::Record(name) => {
            let record = api.records.iter().filter(|it| it.name == *name);
            record.flat_map(|it| &it.fields).any(|it| has_names(api, &it.r#type))
        }
        _ => false,
    }
}

/// A statement that puts a value at an address. It may use `owner`.
pub fn write(api: &Api, r#type: &Type, value: &str, name: &str, at: &str, owner: &str) -> String {
    if let Type::Record(it) = r#type {
        let owner = if has_names(api, r#type) { format!(", {owner}") } else { String::new() };
        return format!("write{it}({at}, {value}{owner})");
    }
    let bits = 8 * api.size_of(r#type);
    format!("put{bits}({at}, {})", number(api, r#type, value, name, owner))
}

fn is_taken(api: &Api, record: &Record) -> bool {
    let it = Type::Record(record.name.clone());
    let params = api.methods().flat_map(|method| &method.params);
    params
        .map(|param| &param.r#type)
        .any(|each| *each == it || *each == Type::List(it.clone().into()))
}

fn property(api: &Api, Field { name, r#type, offset, .. }: &Field) -> String {
    format!(
        "{}: {}",
        name.to_lower_camel_case(),
        read(api, r#type, name, &format!("at + {offset}"))
    )
}

fn reader(to: &mut String, api: &Api, Record { name, fields, .. }: &Record) {
    let names = if has_names(api, &Type::Record(name.clone())) { ", names: Names" } else { "" };
    emit!(to, "export function read{name}(at: number{names}): T.{name} {{\n  return {{");
    fields.iter().for_each(|it| emit!(to, "    {},", property(api, it)));
    emit!(to, "  }};\n}}\n");
}

fn writer(to: &mut String, api: &Api, Record { name, fields, is_options, .. }: &Record) {
    let owner = if has_names(api, &Type::Record(name.clone())) { ", owner: Native" } else { "" };
    emit!(to, "export function write{name}(at: number, it: T.Loose<T.{name}>{owner}): void {{");
    if *is_options {
        let keys = joined(fields, |it| format!("{:?}", it.name.to_lower_camel_case()));
        emit!(to, "  check.options(it, [{keys}]);");
    }
    for Field { name, r#type, offset, .. } in fields {
        let default = match r#type {
            _ if !is_options => "",
            Type::Plain(it) if it == "bool" => " ?? false",
            _ => " ?? 0",
        };
        let value = format!("it.{}{default}", name.to_lower_camel_case());
        emit!(to, "  {};", write(api, r#type, &value, name, &format!("at + {offset}"), "owner"));
    }
    emit!(to, "}}\n");
}

/// Each kind has a function of its own, so that an engine sees one shape in each.
fn event_readers(to: &mut String, api: &Api) {
    let at = |place: &str| {
        let field = event_record(api).fields.iter().find(|it| it.name == place);
        format!("at + {}", field.expect("a place is a field").offset)
    };
    emit!(to, "const EVENTS: readonly ((at: number, names: Names) => T.Event)[] = [");
    for (event, kind) in api.events.iter().zip(kinds(api)) {
        emit!(to, "  (at{}) => ({{\n    kind: {:?},", ", names", kind.word);
        for EventField { name, r#type, place } in own(&event.fields) {
            let value = match r#type {
                Type::Record(_) => {
                    let entity = read(api, &Type::Newtype("Entity".into()), "", &at("entity"));
                    format!("{{ serial: readCount({}), entity: {entity} }}", at(place))
                }
                other => read(api, other, name, &at(place)),
            };
            emit!(to, "    {}: {value},", name.to_lower_camel_case());
        }
        common(api).for_each(|it| emit!(to, "    {},", property(api, it)));
        emit!(to, "  }}),");
    }
    emit!(to, "];\n\nexport function readEvent(at: number, names: Names): T.Event {{");
    emit!(to, "  return EVENTS[memory.getUint8({})]?.(at, names) as T.Event;\n}}\n", at("kind"));
}

pub fn records(api: &Api) -> Result<String> {
    let mut to = String::new();
    let sizes = joined(plain_records(api), |it| format!("{}: {}", it.name, it.size));
    emit!(to, "/** In bytes. */\nexport const SIZES = {{ {sizes} }} as const;\n");
    event_readers(&mut to, api);
    for record in plain_records(api) {
        if !record.is_options {
            reader(&mut to, api, record);
        }
        if is_taken(api, record) {
            writer(&mut to, api, record);
        }
    }
    let imports = r#"import * as check from "../arguments.js";
import { memory, put8, put16, put32, put64, readCount } from "../module.js";
import type { Names } from "../names.js";
import { idOf, type Native } from "../native.js";
import { Num } from "../num.js";
import * as T from "./types.js";"#;
    file(imports, &to)
}
