//! Keys of actions that would be ignored, and snapshots that are taken too early.

use alloc::format;

use crate::{
    expr::parse::{Form, Syntax},
    rules::{
        compile::{BuiltIn, RuleFunction},
        document::{Keyed, Node, Table},
        report::Report,
        review::{Written, each_key, each_value, name_after},
    },
};

pub(super) fn check(document: &Table, report: &Report) {
    each_key(document, &[], |written| {
        written.each_value(|syntax| snapshot(syntax, report));
        if written.key == "on" {
            ignored_target(written, report);
        }
    });
}

fn is_word(word: &str, syntax: &Syntax) -> bool {
    matches!(&syntax.form, Form::Word(found) if found.eq_ignore_ascii_case(word))
}

fn is_of_target(syntax: &Syntax) -> bool {
    is_word("target", syntax) || is_word("index", syntax) || name_after("target", syntax).is_some()
}

fn snapshot(syntax: &Syntax, report: &Report) {
    if !matches!(&syntax.form, Form::Call(name, _)
        if RuleFunction::named(name) == Some(RuleFunction::Snapshot))
    {
        return;
    }
    each_value(syntax, &mut |part| {
        if is_word("time_left", part) {
            let message = "a snapshot is taken before the effect has any time, so `time_left` \
                           would be 0; read it outside `snapshot`, in `execute` or a hook";
            report.error(part.at, message);
        }
    });
}

fn ignored_target(Written { table: action, node: on, .. }: Written, report: &Report) {
    let verb = action.kind.name;
    let Some(object) = action.word(verb) else { return };
    let why = match verb {
        "set_data" => "`set_data` rewrites the effect at hand",
        "set_global" => "`set_global` changes what belongs to no entity",
        "broadcast" => "`broadcast` reaches everybody (`send` reaches one, and `by` is the sender)",
        "remove" if object.eq_ignore_ascii_case("self") => {
            "`remove = \"self\"` removes the effect at hand (name an effect to remove it elsewhere)"
        }
        _ => return,
    };
    if !(on.is_list() && differs_for_each(action, object)) {
        report.error(on.at, format!("{why}, whatever `on` says; leave out `on`"));
    }
}

/// Whether it is of use to run an action for each of a list: it reads the member, or adds up.
fn differs_for_each(action: &Table, object: &str) -> bool {
    let head = if action.has("set_global") { "global" } else { "data" };
    let reads_object =
        |part| name_after(head, part).is_some_and(|name| name.eq_ignore_ascii_case(object));
    let mut differs = action.word("by").is_some_and(|by| by.eq_ignore_ascii_case("target"));
    let nodes = action.fields.iter().map(|field| &field.node);
    nodes.for_each(|node: &Node| {
        node.each_value(|part| differs |= is_of_target(part) || reads_object(part));
    });
    differs
}
