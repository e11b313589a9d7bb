//! The table of events, and where in the record each field goes.

use syn::{
    Attribute, Expr, Ident, LitStr, Token, braced, parenthesized, parse::ParseStream, token,
};

use super::{
    source::{doc, each, field, portable, rows, text, within},
    words::numbered,
};
use crate::{
    Result,
    api::{Api, EventField, EventType, PLACES, Type},
};

struct Row {
    word: String,
    fields: Vec<(String, String)>,
    /// Without its fields, and with only what it is `on`, `by` and `about`.
    event: EventType,
}

fn row(input: ParseStream) -> syn::Result<Row> {
    let doc = doc(&input.call(Attribute::parse_outer)?);
    let (name, word): (Ident, LitStr) = (input.parse()?, input.parse()?);
    let names =
        |fields: &[(String, _)]| fields.iter().map(|it| &it.0[..]).collect::<Vec<_>>().join(", ");
    let (mut fields, mut pattern) = (Vec::new(), name.to_string());
    if input.peek(token::Brace) {
        let inner;
        braced!(inner in input);
        fields = each(&inner, field)?;
        pattern += &format!(" {{ {}, .. }}", names(&fields));
    } else if input.peek(token::Paren) {
        let inner;
        parenthesized!(inner in input);
        fields = each(&inner, field)?;
        pattern += &format!("({})", names(&fields));
    }
    let mut row: [Option<String>; PLACES.len()] = Default::default();
    while input.parse::<Option<Token![;]>>()?.is_none() {
        let column: Ident = input.parse()?;
        let place = ["on", "by", "about"].iter().position(|it| column == it);
        if column == "about" {
            let _: (Ident, Token![:]) = (input.parse()?, input.parse()?);
        }
        let value = text(&input.parse::<Expr>()?);
        row[place.ok_or(input.error("expected `on`, `by` or `about`"))?] =
            Some(value.trim_start_matches('*').into());
        input.parse::<Option<Token![,]>>()?;
    }
    let name = name.to_string();
    let event = EventType { name, doc, fields: Vec::new(), pattern, row, lists: Vec::new() };
    Ok(Row { word: word.value(), fields, event })
}

/// For a field that is no one word: its parts that are, as names, types and Rust; and whether it holds lists.
fn parts(name: &str, r#type: &str) -> Option<(Vec<[String; 3]>, bool)> {
    let (parts, holds_lists): (&[_], _) = match r#type {
        "CueDetail" => (&[["level", "Num", "level()"], ["change", "Num", "change()"]], true),
        "Box<Message>" => (
            &[
                ["recipient", "Entity", "recipient"],
                ["sender", "Entity", "sender"],
                ["channel", "TagId", "channel"],
            ],
            true,
        ),
        "NewRules" => (&[], false),
        _ if r#type.starts_with("Box<[") => (&[], true),
        _ => return None,
    };
    let part = |it: &[&str; 3]| [it[0].into(), it[1].into(), format!("{name}.{}", it[2])];
    Some((parts.iter().map(part).collect(), holds_lists))
}

/// None is nobody, an id of 0, or a serial of 0.
fn word_type(api: &Api, r#type: &str) -> Option<Type> {
    let name = within(r#type, "Option<", ">").unwrap_or(r#type);
    Some(match name {
        "Entity" | "AnyId" => Type::Newtype(name.into()),
        "Handle" => Type::Record(name.into()),
        _ if api.ids().any(|it| it.0.name == name) => Type::Id(name.into()),
        _ if name != r#type => return None,
        "Num" => Type::Num,
        "u32" | "bool" => Type::plain(name),
        _ if api.enums.iter().any(|it| it.name == name) => Type::Enum(name.into()),
        _ => return None,
    })
}

fn add_field(api: &Api, event: &mut EventType, [name, r#type, value]: [String; 3]) -> Result<()> {
    let fault = |what| format!("`{name}` of the event `{}` {what}", event.name);
    let r#type =
        word_type(api, &r#type).ok_or_else(|| fault("needs its type taught to read/events.rs"))?;
    let common = event.row.iter().position(|it| it.as_ref() == Some(&value));
    let free = (3..PLACES.len()).find(|&place| event.row[place].is_none());
    let place = common.or(free).ok_or_else(|| fault("needs another word in the record `Event`"))?;
    event.row[place] = Some(value);
    event.fields.push(EventField { name: portable(&name), r#type, place: PLACES[place] });
    Ok(())
}

pub fn read(api: &mut Api) -> Result<()> {
    let rows = rows("../kernel/src/event/table.rs", "events", row)?;
    let kinds = rows.iter().map(|it| (it.event.name.clone(), it.event.doc.clone()));
    let mut kinds = numbered("EventKind", "The kind of an event.", kinds);
    for (Row { word, fields, mut event }, kind) in rows.into_iter().zip(&mut kinds.variants) {
        kind.word = word;
        for (name, r#type) in fields {
            let whole = || (vec![[name.clone(), r#type.clone(), name.clone()]], false);
            let (parts, holds_lists) = parts(&name, &r#type).unwrap_or_else(whole);
            event.lists.extend(holds_lists.then_some(name));
            parts.into_iter().try_for_each(|part| add_field(api, &mut event, part))?;
        }
        api.events.push(event);
    }
    api.enums.push(kinds);
    Ok(())
}
