//! Compiles the actions that hooks, scripts and scenarios share.

use alloc::{boxed::Box, format, sync::Arc};

use super::{
    constant::constant_part,
    link::Linker,
    site::{Around, Namespace, NotAllowed, Site},
};
use crate::{
    action::{ActionKind, Allowed, Compiler, DataExprs, GROUP, On, Parties, Removal, Template},
    expr::{Expr, Who, Whom},
    id::{AttributeId, DataId, EffectId, Id, LinkId},
    keyword::FeatureState,
    rules::{
        defs::{Deed, Duration, Each, Statement},
        document::{Keyed, Named, Node, Value},
    },
};

/// The most groups within one another.
const DEEPEST: u8 = 16;

/// What stands for an `on` or a `by` that is not written, outside any group.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    /// `target` and `source`.
    Own,
    /// The holder, for both.
    Holder,
    EachOther,
}

/// A namespace in which actions run.
pub(crate) trait ActionNamespace: Namespace {
    fn defaults(&self) -> Defaults;

    /// Whether it is an interception's.
    fn intercepts(&self) -> bool {
        false
    }

    /// Whether an action may stand here. `written` is how an error quotes it.
    fn allows(&self, written: &str, allowed: Allowed, around: Around) -> Result<(), NotAllowed>;

    /// The slot of the spec that `name` names; `None` after an error.
    fn spec(&self, name: &Node) -> Option<usize>;
}

impl<N: Namespace> Site<'_, N> {
    /// Numbers by name. Only a scenario can give one that the rules never mention.
    pub fn data(self, entries: &[Named]) -> DataExprs {
        let link = self.namespace.link();
        let entry = |Named { name, node, .. }: &Named| {
            let (id, value) = (link.defs.names.find::<DataId>(name), self.value(node));
            Some((id?, value))
        };
        entries.iter().filter_map(entry).collect()
    }
}

/// The action whose verb a table has. `None` for a group, and if it has none, which has been reported.
pub(crate) fn action_kind(node: &Node) -> Option<ActionKind> {
    ActionKind::of(node.verb()?.0, |key| node.has(key))
}

/// Whether an action runs for each of `targets`.
pub(crate) fn is_on_targets(action: &Node) -> bool {
    let on = action.word("on").or(action.word("despawn"));
    on.is_some_and(|on| on.eq_ignore_ascii_case("targets"))
}

/// Those of a list of actions that have no error.
pub(crate) fn statements<'a, N: ActionNamespace>(
    site: Site<'a, N>,
    nodes: &'a [Node],
) -> impl Iterator<Item = Statement> + 'a {
    nodes.iter().filter_map(move |node| statement(site, action_kind(node), node))
}

/// Reads a table as an action of this kind, or else as a group. `None` after an error.
pub(crate) fn statement<N: ActionNamespace>(
    outer: Site<'_, N>,
    kind: Option<ActionKind>,
    node: &Node,
) -> Option<Statement> {
    let (namespace, (verb, object)) = (outer.namespace, node.verb()?);
    let parties = kind.map_or(Parties::OnAndBy, ActionKind::parties);
    let named = (parties == Parties::NamedByVerb).then_some(object);
    let written = node.get("on").or(named);
    let is_list = written
        .is_some_and(|it| it.is_list() && (it.text().is_none() || namespace.targets().is_some()));
    let site = if is_list { outer.moved().indexed() } else { outer };
    let keys = ActionKeys { site, verb, node };
    let rounds = if node.has("repeat") { site.indexed() } else { site };
    let when = rounds.optional(node.get("when"));
    let (each, on) = keys.recipients(outer, written, named);
    let defaults = if outer.around.source { Defaults::Own } else { namespace.defaults() };
    let has_party = written.is_some() || node.has("by");
    if defaults == Defaults::EachOther
        && kind.is_some()
        && !has_party
        && matches!(parties, Parties::OnAndBy | Parties::OwnedBy)
    {
        keys.error(&format!("this `{verb}` needs `on` or `by`"));
    }
    let (on, by) = match (defaults, keys.entity("by")) {
        (Defaults::EachOther, by) => {
            let on = on.or_else(|| by.clone()).unwrap_or(Who::Target.into());
            (on.clone(), by.or(Some(on)))
        }
        (_, by) => (
            on.unwrap_or(Who::Target.into()),
            by.or((defaults == Defaults::Own).then(|| Who::Source.into())),
        ),
    };
    let moves = written.is_some() || defaults == Defaults::EachOther && has_party;
    let (deed, data) = match kind {
        None => keys.group(is_list, moves),
        Some(ActionKind::Apply | ActionKind::ApplyFor) if keys.is_reflection(object) => {
            keys.reflection()
        }
        Some(kind) => keys.action(kind, object)?,
    };
    let mut inner = match kind {
        None if is_list || !moves => rounds,
        _ => rounds.moved(),
    };
    inner.around.source |= kind.is_some() || has_party || defaults != Defaults::EachOther;
    inner.around.groups += 1;
    let body = match node.list(GROUP.name) {
        [_, ..] if inner.around.groups > DEEPEST => {
            keys.error(&format!("this is past the limit of {DEEPEST} groups within one another"));
            return None;
        }
        [] => Arc::default(),
        actions => statements(inner, actions).collect(),
    };
    let query = namespace.link().query(Some(object));
    Some(Statement { at: node.at, each, when, on, by, deed, query, data, body })
}

/// Reports a `duration` that is given to an instant effect. The effects must have been compiled.
pub(crate) fn check_duration(statement: &Statement, link: Linker) {
    if let Some(&Template::ApplyFor { effect, .. }) = statement.template()
        && link
            .defs
            .effects
            .get(effect.index())
            .is_some_and(|it| matches!(it.duration, Duration::Instant))
    {
        let message = format!("`{}` is instant, so it takes no `duration`", link.name(effect));
        link.report.error(statement.at, message);
    }
}

/// One written action, in the place where it stands.
struct ActionKeys<'a, N> {
    site: Site<'a, N>,
    verb: &'static str,
    node: &'a Node,
}

impl<N: ActionNamespace> ActionKeys<'_, N> {
    fn link(&self) -> Linker<'_> {
        self.site.namespace.link()
    }

    /// Its list, and the one entity that it then acts on. `named` is the value of a verb that names that.
    fn recipients(
        &self,
        outer: Site<'_, N>,
        written: Option<&Node>,
        named: Option<&Node>,
    ) -> (Option<Box<Each>>, Option<Whom>) {
        let (verb, report) = (self.verb, self.link().report);
        let named = named.zip(self.node.get("on"));
        let list = match written.map(|node| outer.on(node)) {
            Some(None) => return (None, None),
            Some(Some(On::One(whom))) => Err(Some(whom)),
            Some(Some(list)) => Ok(list),
            None => Err(None),
        };
        let is_fixed =
            |whom: &Node| whom.text().is_some_and(|it| !it.eq_ignore_ascii_case("target"));
        if let Some((whom, on)) = named.filter(|it| list.is_err() || is_fixed(it.0)) {
            let [whom, other] = [whom, on].map(|node| node.text().unwrap_or("…"));
            let advice = match list {
                Ok(_) => format!("for each of `{other}`, write `{verb} = \"target\"`"),
                Err(_) => format!("for `{other}`, write `{verb} = \"{other}\"` without `on`"),
            };
            report.error(
                on.at,
                format!("this `{verb}` takes `{whom}`, whatever `on` says; {advice}"),
            );
        }
        match list {
            Ok(list) => {
                let (filter, sort) = (self.value("where"), self.value("sort"));
                let each = Each { list, filter, sort, take: outer.optional(self.node.get("take")) };
                let member = named.map_or(Some(Who::Target.into()), |it| self.site.whom(it.0));
                (Some(Box::new(each)), member)
            }
            Err(whom) => {
                for field in ["where", "sort", "take"].iter().filter_map(|key| self.node.field(key))
                {
                    let message = format!(
                        "`{}` narrows a list, such as `on = \"targets\"`; for one entity, use `when`",
                        field.key.name
                    );
                    report.error(field.at, message);
                }
                (None, whom)
            }
        }
    }

    fn group(&self, is_list: bool, moves: bool) -> (Deed, DataExprs) {
        if is_list && self.node.has("repeat") {
            self.error("a group takes a list or `repeat`, not both; put one group within another");
        }
        (
            Deed::Group { repeat: self.value("repeat"), moves: moves && !is_list },
            DataExprs::default(),
        )
    }

    /// Only stored rules can have an effect of that name, which then wins.
    fn is_reflection(&self, object: &Node) -> bool {
        let name = object.text().filter(|name| name.eq_ignore_ascii_case("incoming"));
        name.is_some_and(|name| self.link().defs.names.find::<EffectId>(name).is_none())
    }

    fn reflection(&self) -> (Deed, DataExprs) {
        if !self.site.namespace.intercepts() {
            self.error("`apply = \"incoming\"` can be used only in the `do` of an interception");
        }
        let (level, stacks) = (self.value("level"), self.value("stacks"));
        let duration =
            self.node.get("duration").map(|it| it.text().is_none().then(|| self.site.value(it)));
        (Deed::Reflect { level, stacks, duration }, self.data("data"))
    }

    fn action(&self, kind: ActionKind, object: &Node) -> Option<(Deed, DataExprs)> {
        let Site { namespace, around } = self.site;
        if matches!(kind, ActionKind::Apply | ActionKind::ApplyFor) {
            // Only for the error, if the effect is a cooldown.
            self.link().applied(object);
        }
        let mut template = kind.compile(self)?;
        let is_step = namespace.defaults() == Defaults::EachOther && around.groups == 0;
        let allowed = match &mut template {
            Template::Remove { instances: Removal::Itself, .. } => {
                namespace.allows("remove = \"self\"", Allowed::InEffect, around)
            }
            Template::Summon { name: Some(_), .. } if !is_step => {
                Err("`as` can be used only on a scenario's own step".into())
            }
            template => {
                if let Template::Copy { new_source, .. } = template {
                    *new_source = self.node.has("by");
                }
                namespace.allows(self.verb, kind.allowed(), around)
            }
        };
        allowed.map_err(|reason| self.error(&reason)).ok()?;
        let (constant, data) = constant_part(&template);
        Some((Deed::Act { template, constant }, data))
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
        self.link().id(self.node.get(key)?)
    }

    fn value(&self, key: &str) -> Option<Expr> {
        self.site.optional(self.node.get(key))
    }

    fn entity(&self, key: &str) -> Option<Whom> {
        self.site.whom(self.node.get(key)?)
    }

    fn flag(&self, key: &str) -> bool {
        self.node.flag(key).unwrap_or(false)
    }

    fn entities(&self, key: &str) -> Box<[On]> {
        self.node.list(key).iter().filter_map(|node| self.site.on(node)).collect()
    }

    fn data(&self, key: &str) -> DataExprs {
        self.site.data(self.node.map(key))
    }

    fn bases(&self, key: &str) -> Box<[(AttributeId, Expr)]> {
        self.link().map(self.node.map(key), |node| self.site.value(node))
    }

    fn links(&self, key: &str) -> Box<[(LinkId, Whom)]> {
        let links = self.link().map(self.node.map(key), |node| self.site.whom(node));
        links.into_iter().filter_map(|(link, whom)| Some((link, whom?))).collect()
    }

    fn states(&self, key: &str) -> Option<(FeatureState, FeatureState)> {
        let node = self.node.get(key)?;
        let states: Option<Box<[_]>> = node.items().iter().map(Node::feature_state).collect();
        match *states? {
            [state] => Some((state, state)),
            [lowest, highest] if lowest <= highest => Some((lowest, highest)),
            _ => {
                let message = "expected one resting state, or a lower one and a higher one";
                self.link().report.error(node.at, message);
                None
            }
        }
    }

    fn spec(&self, key: &str) -> Option<usize> {
        self.site.namespace.spec(self.node.get(key)?)
    }

    fn error(&self, message: &str) {
        self.link().report.error(self.node.at, message);
    }
}
