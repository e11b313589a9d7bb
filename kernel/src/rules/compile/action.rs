//! Compiles the actions that hooks, scripts and scenarios share.

use alloc::{boxed::Box, format};

use super::{
    constant::constant_part,
    expression::{Namespace, NotAllowed},
};
use crate::{
    action::{ActionKind, Allowed, Compiler, DataExprs, On, Parties, Removal, Template},
    expr::{Expr, Who},
    id::{AttributeId, DataId, Id},
    keyword::FeatureState,
    num::Num,
    rules::{
        defs::Statement,
        document::{Keyed, Named, Node, Value},
    },
};

/// A namespace in which actions run.
pub(crate) trait ActionNamespace: Namespace {
    /// Fills in the `on` or `by` that an action leaves out.
    fn parties(&self, on: Option<On>, by: Option<Who>) -> (On, Option<Who>);

    /// What the word `"targets"` means; `None` if it is a name like any other.
    fn targets(&self) -> Option<Result<On, NotAllowed>>;

    /// Whether an action may stand here. `written` is how an error quotes it.
    fn allows(&self, written: &str, allowed: Allowed) -> Result<(), NotAllowed>;

    /// The slot of the spec that `name` names; `None` after an error.
    fn spec(&self, name: &Node) -> Option<usize>;

    /// Numbers by name. Only a scenario can give one that the rules never mention.
    fn data(&self, entries: &[Named]) -> DataExprs {
        let link = self.link();
        let entry = |Named { name, node, .. }: &Named| {
            let (id, value) = (link.defs.names.find::<DataId>(name), self.value(node));
            Some((id?, value))
        };
        entries.iter().filter_map(entry).collect()
    }
}

/// The action whose verb a table has. `None` if it has none, which has been reported.
pub(crate) fn action_kind(node: &Node) -> Option<ActionKind> {
    ActionKind::of(node.verb()?.0, |key| node.has(key))
}

/// Whether an action runs for each of `targets`.
pub(crate) fn is_on_targets(action: &Node) -> bool {
    let on = action.word("on").or(action.word("despawn"));
    on.is_some_and(|on| on.eq_ignore_ascii_case("targets"))
}

/// Reads a table as an action of this kind. `None` after an error.
pub(crate) fn statement(
    namespace: &impl ActionNamespace,
    kind: ActionKind,
    node: &Node,
) -> Option<Statement> {
    let (link, (verb, object)) = (namespace.link(), node.verb()?);
    let keys = ActionKeys { namespace, verb, node };
    let when = keys.value("when");
    let on =
        if kind.parties() == Parties::NamedByVerb { keys.named(object) } else { node.get("on") };
    let (on, by) = namespace.parties(on.and_then(|node| keys.recipient(node)), keys.entity("by"));
    let query = link.query(Some(object));
    if kind == ActionKind::Apply {
        // Only for the error, if the effect is a cooldown.
        link.applied(object);
    }
    let template = kind.compile(&keys)?;
    let allowed = if let Template::Remove { instances: Removal::Itself, .. } = template {
        namespace.allows("remove = \"self\"", Allowed::InEffect)
    } else {
        namespace.allows(verb, kind.allowed())
    };
    allowed.map_err(|reason| keys.error(&reason)).ok()?;
    let (constant, data) = constant_part(&template);
    Some(Statement { at: node.at, when, on, by, template, constant, query, data })
}

/// One written action, in the place where it stands.
struct ActionKeys<'a, N> {
    namespace: &'a N,
    verb: &'static str,
    node: &'a Node,
}

impl<'a, N: ActionNamespace> ActionKeys<'a, N> {
    /// Whom a verb that names its own target acts on: `object`, or each `target` of a list in `on`.
    fn named(&self, object: &'a Node) -> Option<&'a Node> {
        let Some(on) = self.node.get("on") else { return Some(object) };
        let (verb, whom, other) = (self.verb, object.text()?, on.text()?);
        let is_list = is_on_targets(self.node) && self.namespace.targets().is_some();
        let advice = match (is_list, whom.eq_ignore_ascii_case("target")) {
            (true, true) => return Some(on),
            (true, false) => format!("for each of `{other}`, write `{verb} = \"target\"`"),
            (false, _) => format!("for `{other}`, write `{verb} = \"{other}\"` without `on`"),
        };
        let message = format!("this `{verb}` takes `{whom}`, whatever `on` says; {advice}");
        self.namespace.link().report.error(on.at, message);
        Some(object)
    }

    fn recipient(&self, node: &Node) -> Option<On> {
        let (namespace, word) = (self.namespace, node.text()?);
        match word.eq_ignore_ascii_case("targets").then(|| namespace.targets()).flatten() {
            Some(list) => {
                list.map_err(|reason| namespace.link().report.error(node.at, reason)).ok()
            }
            None => namespace.who(word, node.at).map(On::One),
        }
    }
}

impl<N: ActionNamespace> Compiler for ActionKeys<'_, N> {
    fn verb(&self) -> &'static str {
        self.verb
    }

    fn text(&self, key: &str) -> Option<&str> {
        let node = self.node.get(key)?;
        if let Value::Query(_, text) = &node.value { Some(text) } else { node.text() }
    }

    fn is_query(&self, key: &str) -> bool {
        self.node.get(key).is_some_and(|node| matches!(node.value, Value::Query(..)))
    }

    fn id<I: Id>(&self, key: &str) -> Option<I> {
        self.namespace.link().id(self.node.get(key)?)
    }

    fn value(&self, key: &str) -> Option<Expr> {
        self.namespace.optional(self.node.get(key))
    }

    fn entity(&self, key: &str) -> Option<Who> {
        let node = self.node.get(key)?;
        self.namespace.who(node.text()?, node.at)
    }

    fn entities(&self, key: &str) -> Box<[On]> {
        self.node.list(key).iter().filter_map(|node| self.recipient(node)).collect()
    }

    fn data(&self, key: &str) -> DataExprs {
        self.namespace.data(self.node.map(key))
    }

    fn bases(&self, key: &str) -> Box<[(AttributeId, Num)]> {
        self.namespace.link().bases(self.node.map(key))
    }

    fn states(&self, key: &str) -> Option<(FeatureState, FeatureState)> {
        let node = self.node.get(key)?;
        let states: Option<Box<[_]>> = node.items().iter().map(Node::feature_state).collect();
        match *states? {
            [state] => Some((state, state)),
            [lowest, highest] if lowest <= highest => Some((lowest, highest)),
            _ => {
                let message = "expected one resting state, or a lower one and a higher one";
                self.namespace.link().report.error(node.at, message);
                None
            }
        }
    }

    fn spec(&self, key: &str) -> Option<usize> {
        self.namespace.spec(self.node.get(key)?)
    }

    fn error(&self, message: &str) {
        self.namespace.link().report.error(self.node.at, message);
    }
}
