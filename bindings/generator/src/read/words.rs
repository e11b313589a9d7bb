//! The kernel's kinds of id, and its enums that events and commands hold.

use heck::ToSnakeCase;
use syn::{Attribute, Ident, Item, LitInt, LitStr, Visibility, braced, parse::ParseStream};

use super::source::{doc, each, items, rows};
use crate::{
    Result,
    api::{Api, Enum, Newtype, Type, Variant},
};

/// An enum whose numbers are the places of its variants, which are given as names and comments.
pub fn numbered(name: &str, doc: &str, all: impl IntoIterator<Item = (String, String)>) -> Enum {
    let variant = |((name, doc), number): ((String, String), u8)| Variant {
        word: name.to_snake_case(),
        name,
        number,
        doc,
    };
    let variants = all.into_iter().zip(0..).map(variant).collect();
    Enum { name: name.into(), doc: doc.into(), variants, is_generated: true }
}

fn id(input: ParseStream) -> syn::Result<Newtype> {
    let doc = doc(&input.call(Attribute::parse_outer)?);
    let (name, kind): (Ident, Ident) = (input.parse()?, input.parse()?);
    let _: (LitStr, LitInt) = (input.parse()?, input.parse()?);
    Ok(Newtype {
        name: name.to_string(),
        doc,
        holds: Type::plain("u64"),
        kind: Some(kind.to_string()),
    })
}

fn keywords(input: ParseStream) -> syn::Result<Enum> {
    let about = doc(&input.call(Attribute::parse_outer)?);
    let (_, name): (Visibility, Ident) = (input.parse()?, input.parse()?);
    let body;
    braced!(body in input);
    let variants = each(&body, |input| {
        let doc = doc(&input.call(Attribute::parse_outer)?);
        let (name, _): (Ident, LitStr) = (input.parse()?, input.parse()?);
        Ok((name.to_string(), doc))
    })?;
    Ok(numbered(&name.to_string(), &about, variants))
}

pub fn read(api: &mut Api) -> Result<()> {
    api.newtypes = rows("../kernel/src/id.rs", "ids", id)?;
    let kinds = api.ids().map(|(id, kind)| (kind.into(), id.doc.clone()));
    api.enums.push(numbered("IdKind", "What kind of thing an id names.", kinds));

    for mut keywords in rows("../kernel/src/keyword.rs", "keywords", keywords)? {
        if keywords.name == "Reason" {
            let (name, word, doc) = ("None".into(), "none".into(), "It was not refused.".into());
            keywords.variants.push(Variant { name, word, number: u8::MAX, doc });
        }
        api.enums.push(keywords);
    }
    for item in items("../kernel/src/event/table.rs")? {
        if let Item::Enum(it) = item {
            let variants = it.variants.iter().map(|it| (it.ident.to_string(), doc(&it.attrs)));
            api.enums.push(numbered(&it.ident.to_string(), &doc(&it.attrs), variants));
        }
    }
    Ok(())
}
