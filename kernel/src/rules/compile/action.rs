//! Compiles the actions that hooks, scripts and scenarios share.

use alloc::{boxed::Box, format, string::String};

use super::expression::{Namespace, NotAllowed};
use crate::{
    expr::{Expr, Who},
    id::DataId,
    num::Num,
    rules::{
        defs::{Action, DataExprs, Deed, On, Removal, Selection},
        document::{Keyed, Named, Node},
    },
};

/// A namespace in which actions run.
pub(crate) trait ActionNamespace: Namespace {
    /// Fills in the `on` or `by` that an action leaves out.
    fn parties(&self, on: Option<On>, by: Option<Who>) -> (On, Option<Who>);

    /// What the word `"targets"` means; `None` if it is a name like any other.
    fn targets(&self) -> Option<Result<On, NotAllowed>>;

    fn allows(&self, verb: &str, deed: &Deed) -> Result<(), NotAllowed>;

    /// The entity that a key such as `by` names.
    fn party(&self, node: Option<&Node>) -> Option<Who> {
        self.who(node?.text()?, node?.at)
    }

    /// Numbers by name. Only a scenario can give one that the rules never mention.
    fn data(&self, entries: &[Named]) -> DataExprs {
        let link = self.link();
        let entry = |Named { name, at, node }: &Named| {
            let (id, value) = (link.defs.names.find::<DataId>(name), self.value(node));
            if id.is_none() {
                let valid = link.defs.names.all::<DataId>().iter().map(String::as_str);
                let message = format!("the rules never mention the data `{name}`");
                link.report.warn(*at, message, link.report.nearest(name, valid));
            }
            Some((id?, value))
        };
        entries.iter().filter_map(entry).collect()
    }
}

/// `None` after an error.
pub(crate) fn action(namespace: &impl ActionNamespace, node: &Node) -> Option<Action> {
    let (verb, object) = node.verb()?;
    let when = namespace.optional(node.get("when"));
    let on = if verb == "despawn" { Some(object) } else { node.get("on") };
    let on = on.and_then(|node| recipient(namespace, node));
    let (on, by) = namespace.parties(on, namespace.party(node.get("by")));
    let deed = deed(namespace, verb, object, node)?;
    namespace
        .allows(verb, &deed)
        .map_err(|reason| namespace.link().report.error(node.at, reason))
        .ok()?;
    Some(Action { when, on, by, deed })
}

fn recipient(namespace: &impl ActionNamespace, node: &Node) -> Option<On> {
    let is_list = node.text()?.eq_ignore_ascii_case("targets");
    match is_list.then(|| namespace.targets()).flatten() {
        Some(list) => list.map_err(|reason| namespace.link().report.error(node.at, reason)).ok(),
        None => namespace.party(Some(node)).map(On::One),
    }
}

fn deed(namespace: &impl ActionNamespace, verb: &str, object: &Node, node: &Node) -> Option<Deed> {
    let link = namespace.link();
    // Every key is compiled before the verb's own, so that an unknown name hides no other error.
    let [level, stacks, seconds, value, add, oldest, newest] =
        ["level", "stacks", "seconds", "value", "add", "oldest", "newest"]
            .map(|key| namespace.optional(node.get(key)));
    if oldest.is_some() && newest.is_some() {
        link.report.error(node.at, "an action takes `oldest` or `newest`, not both");
    }
    let selection = Selection { from: namespace.party(node.get("from")), oldest, newest };
    let data = namespace.data(node.map("data"));
    let targets: Box<[On]> =
        node.list("targets").iter().filter_map(|node| recipient(namespace, node)).collect();
    let adds = add.is_some();
    let value = value.or(add).or(seconds).unwrap_or(Expr::Const(Num::ZERO));
    let query = || link.query(Some(object));
    Some(match verb {
        "apply" => Deed::Apply { effect: link.applied(object)?, level, stacks, data },
        "remove" if object.text()?.eq_ignore_ascii_case("self") => {
            Deed::Remove { what: Removal::Itself, stacks, selection }
        }
        "remove" => Deed::Remove { what: Removal::Effect(link.id(object)?), stacks, selection },
        "remove_matching" => Deed::Remove { what: Removal::Matching(query()?), stacks, selection },
        "adjust" => Deed::Adjust { query: query()?, seconds: value, selection },
        "set" => Deed::Set { attribute: link.id(object)?, value, add: adds },
        "set_data" => Deed::SetData { name: link.id(object)?, value },
        "add_tag" => Deed::AddTag(link.id(object)?),
        "remove_tag" => Deed::RemoveTag(link.id(object)?),
        "set_global" => Deed::SetGlobal { global: link.id(object)?, value },
        "grant" => Deed::Grant { ability: link.id(object)?, level },
        "revoke" => Deed::Revoke { ability: link.id(object)?, level },
        "activate" => Deed::Activate { ability: link.id(object)?, data, targets },
        "cancel" => Deed::Cancel(query()?),
        "send" | "broadcast" => {
            Deed::Send { channel: link.id(object)?, broadcast: verb == "broadcast", data, targets }
        }
        "cue" => Deed::Cue(link.id(object)?),
        "despawn" => Deed::Despawn,
        _ => return None,
    })
}
