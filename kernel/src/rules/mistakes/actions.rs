//! Keys of actions that would be ignored, snapshots that are taken too early, and times that cannot be meant.

use alloc::format;

use crate::{
    expr::parse::{Form, Syntax},
    num::Num,
    rules::{
        compile::{BuiltIn, Linker, RuleFunction},
        document::{Keyed, Node, Table, Value},
        review::{Written, each_key, each_reached, name_after},
    },
};

pub(super) fn check(document: &Table, link: Linker) {
    each_key(document, &[], |written| {
        written.each_value(|syntax| snapshot(syntax, link));
        match (written.table.kind.name, written.key) {
            (_, "on") => ignored_target(written, link),
            ("apply", "duration") | (_, "max_duration") => no_time(written, link),
            _ => {}
        }
    });
}

fn no_time(Written { key, node, .. }: Written, link: Linker) {
    let Value::Expression(syntax) = &node.value else { return };
    let is_number = |it: &Syntax| matches!(it.form, Form::Number { .. });
    let is_none = match &syntax.form {
        Form::Number { value, .. } => *value <= Num::ZERO,
        Form::Negate(inner) => is_number(inner),
        _ => false,
    };
    if is_none {
        let advice = match key {
            "duration" => "write \"infinite\" for ever",
            _ => "leave it out for no cap",
        };
        let message = format!("this `{key}` would be one tick; {advice}, or write \"ticks(1)\"");
        link.report.error(node.at, message);
    }
}

fn is_word(word: &str, syntax: &Syntax) -> bool {
    matches!(&syntax.form, Form::Word(found) if found.eq_ignore_ascii_case(word))
}

fn is_of_target(syntax: &Syntax) -> bool {
    is_word("target", syntax) || is_word("index", syntax) || name_after("target", syntax).is_some()
}

fn snapshot(syntax: &Syntax, link: Linker) {
    if !matches!(&syntax.form, Form::Call(name, _)
        if RuleFunction::named(name) == Some(RuleFunction::Snapshot))
    {
        return;
    }
    each_reached(link, syntax, &mut |part| {
        if is_word("time_left", part) {
            let message = "a snapshot is taken before the effect has any time, so `time_left` \
                           would be 0; read it outside `snapshot`, in `execute` or a hook";
            link.report.error(part.at, message);
        }
    });
}

fn ignored_target(Written { table: action, node: on, .. }: Written, link: Linker) {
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
    if !(on.is_list() && differs_for_each(action, object, link)) {
        link.report.error(on.at, format!("{why}, whatever `on` says; leave out `on`"));
    }
}

/// Whether it is of use to run an action for each of a list: it reads the member, adds up, or counts.
fn differs_for_each(action: &Table, object: &str, link: Linker) -> bool {
    let head = if action.has("set_global") { "global" } else { "data" };
    let reads_object =
        |part| name_after(head, part).is_some_and(|name| name.eq_ignore_ascii_case(object));
    let by = action.word("by").and_then(|by| by.split('.').next());
    let mut differs = action.has("take") || by.is_some_and(|by| by.eq_ignore_ascii_case("target"));
    let nodes = action.fields.iter().map(|field| &field.node);
    nodes.for_each(|node: &Node| {
        node.each_value(link, |part| differs |= is_of_target(part) || reads_object(part));
    });
    differs
}
