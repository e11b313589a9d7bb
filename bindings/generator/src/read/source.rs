//! What the readers ask of Rust's syntax.

use std::fs;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{
    Attribute, Expr, Item, Lit, Token,
    parse::{ParseStream, Parser},
};

use crate::{Result, bindings};

/// The items of a file, by its path from `bindings`.
pub fn items(path: &str) -> Result<Vec<Item>> {
    let text = fs::read_to_string(bindings().join(path)).map_err(|it| format!("{path}: {it}"))?;
    Ok(syn::parse_file(&text).map_err(|it| format!("{path}: {it}"))?.items)
}

/// Reads every row of every use of a macro in a file.
pub fn rows<T>(path: &str, name: &str, row: fn(ParseStream) -> syn::Result<T>) -> Result<Vec<T>> {
    let tables = items(path)?.into_iter().filter_map(|item| match item {
        Item::Macro(it) if it.mac.path.is_ident(name) => Some(it.mac.tokens),
        _ => None,
    });
    let rows = (|input: ParseStream| each(input, row)).parse2(TokenStream::from_iter(tables));
    Ok(rows.map_err(|it| format!("{path}: a row of `{name}!` is not understood: {it}"))?)
}

/// Reads to the end, passing over any comma between the items.
pub fn each<T>(input: ParseStream, item: fn(ParseStream) -> syn::Result<T>) -> syn::Result<Vec<T>> {
    let mut all = Vec::new();
    while !input.is_empty() {
        all.push(item(input)?);
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(all)
}

pub fn skip_statement(input: ParseStream) -> syn::Result<()> {
    while input.parse::<Option<Token![;]>>()?.is_none() {
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

/// Reads `name: Type`, and passes over any `[column]` and `= default`.
pub fn field(input: ParseStream) -> syn::Result<(String, String)> {
    let name: syn::Ident = input.parse()?;
    input.parse::<Token![:]>()?;
    let r#type: syn::Type = input.parse()?;
    if input.peek(syn::token::Bracket) {
        input.parse::<TokenTree>()?;
    }
    if input.parse::<Option<Token![=]>>()?.is_some() {
        input.parse::<Expr>()?;
    }
    Ok((name.to_string(), text(&r#type)))
}

/// The names and types of a function's parameters, without `self`.
pub fn parameters(signature: &syn::Signature) -> Vec<(String, String)> {
    let typed = |input: &syn::FnArg| match input {
        syn::FnArg::Typed(it) => Some((text(&it.pat), text(&it.ty))),
        syn::FnArg::Receiver(_) => None,
    };
    signature.inputs.iter().filter_map(typed).collect()
}

/// Without spaces or an anonymous lifetime.
pub fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string().replace(' ', "").replace("<'_>", "")
}

/// What stands between a beginning and an end.
pub fn within<'a>(text: &'a str, begin: &str, end: &str) -> Option<&'a str> {
    text.strip_prefix(begin)?.strip_suffix(end)
}

pub fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

/// Whether an attribute such as `derive` has a word in it.
pub fn has(attributes: &[Attribute], name: &str, word: &str) -> bool {
    let lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    lists.filter(|it| it.path.is_ident(name)).any(|it| text(&it.tokens).contains(word))
}

/// The first paragraph of a comment, with links by their names alone.
pub fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    };
    let lines: Vec<_> =
        attributes.iter().filter_map(line).take_while(|it| !it.is_empty()).collect();
    let mut doc = lines.join("\n");
    while let Some(start) = doc.find("`](")
        && let Some(length) = doc[start..].find(')')
    {
        doc.replace_range(start + 2..=start + length, "");
    }
    doc
}

/// The name of a field or a parameter, so that it is a keyword in no language.
pub fn portable(name: &str) -> String {
    const KEYWORDS: &str = "base class default delete event from global import in lambda new object \
        operator out params template this";
    match name {
        "old" | "new" => format!("{name}_value"),
        "export" => "bytes".into(),
        _ if KEYWORDS.split_whitespace().any(|it| it == name) => format!("{name}_"),
        _ => name.into(),
    }
}
