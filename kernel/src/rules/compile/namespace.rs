//! What each place in a definition may read, and what the definition needs as a result.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use core::cell::{Cell, RefCell};

use super::{
    action::{ActionNamespace, Defaults, statements},
    functions::{BuiltIn, RuleFunction},
    link::Linker,
    signatures,
    site::{Around, Binding, Namespace, NotAllowed, barred},
};
use crate::{
    action::Allowed,
    expr::{
        Expr, Fact, Load, Op, Read, Who,
        parse::{Syntax, is_number},
    },
    id::{DataId, TagId},
    place::Place,
    rules::{
        defs::{Deed, HookId, Inputs, Snapshot, Statement},
        document::{Field, Keyed, Node, Value},
        report::MAX_DEFINITIONS,
    },
    signature::Signature,
};

const WORDS: &[&str] = &[
    "target",
    "source",
    "sender",
    "level",
    "stacks",
    "time_left",
    "old",
    "new",
    "data",
    "message",
    "incoming",
];

const IN_SNAPSHOT: &str = "put it in `snapshot(…)`";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OwnerKind {
    Effect,
    Ability,
    Attribute,
    Link,
    Feature,
}

/// One definition while it is compiled: what its expressions have asked for so far.
pub(super) struct Owner<'a> {
    link: Linker<'a>,
    hooks: &'a RefCell<Vec<Box<[Statement]>>>,
    subject: OwnerKind,
    data: RefCell<BTreeSet<DataId>>,
    snapshots: RefCell<Vec<Snapshot>>,
    captured: RefCell<Vec<Signature>>,
    source_reads: RefCell<BTreeMap<Read, Signature>>,
    mentions_targets: Cell<bool>,
}

impl<'a> Owner<'a> {
    pub fn new(
        link: Linker<'a>,
        hooks: &'a RefCell<Vec<Box<[Statement]>>>,
        subject: OwnerKind,
    ) -> Self {
        let (data, snapshots, captured, source_reads, mentions_targets) = Default::default();
        Self { link, hooks, subject, data, snapshots, captured, source_reads, mentions_targets }
    }

    pub fn namespace(&self) -> RuleNamespace<'_> {
        RuleNamespace {
            owner: self,
            timing: Timing::Once,
            incoming: Incoming::Nothing,
            lets: &NO_LETS,
        }
    }

    /// Call this after all its actions are compiled.
    pub fn mentions_targets(&self) -> bool {
        self.mentions_targets.get()
    }

    /// Keeps an ability's `let` names as snapshots, after all the others. Returns the place of the first.
    pub fn keep_lets(&self, values: Box<[Expr]>, nodes: &[Node]) -> usize {
        let mut snapshots = self.snapshots.borrow_mut();
        let first = snapshots.len();
        for (value, syntax) in values.into_iter().zip(nodes.iter().filter_map(Node::syntax)) {
            let rolls =
                value.ops().iter().any(|op| op.rolls() || matches!(op, Op::Load(Load::Let(_))));
            snapshots.push(Snapshot { value, reads_target: true, rolls, at: syntax.at });
            self.captured.borrow_mut().push(signatures::of_expression(syntax));
        }
        first
    }

    /// Call this after all its expressions are compiled.
    pub fn inputs<'k>(
        &self,
        definition: &impl Keyed,
        fields: impl Iterator<Item = &'k Field>,
    ) -> Inputs {
        let snapshots = self.snapshots.take();
        Inputs {
            defaults: self.link.map(definition.map("data"), Node::number),
            required: self.data.take().into_iter().collect(),
            captured: self.captured.take().into(),
            places: signatures::of_places(fields, snapshots.iter().map(|snapshot| snapshot.at)),
            snapshots: snapshots.into(),
        }
    }

    pub fn source_reads(&self) -> (Box<[Read]>, Box<[Signature]>) {
        let (reads, signatures): (Vec<_>, Vec<_>) = self.source_reads.take().into_iter().unzip();
        (reads.into(), signatures.into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Once,
    Live,
    Snapshot,
    /// In `accepts`.
    BeforeSnapshots,
}

/// What has come from a `sender`.
#[derive(Clone, Copy)]
pub(super) enum Incoming<'a> {
    Nothing,
    /// A message on one of these channels. There is at least one.
    Message(&'a [TagId]),
    Application,
}

/// The place of each `let` name in its list, by its lowercased name.
#[derive(Default)]
pub(super) struct Lets(BTreeMap<String, u16>);

static NO_LETS: Lets = Lets(BTreeMap::new());

/// A place for expressions and actions.
#[derive(Clone, Copy)]
pub(super) struct RuleNamespace<'a> {
    owner: &'a Owner<'a>,
    timing: Timing,
    incoming: Incoming<'a>,
    lets: &'a Lets,
}

impl<'a> RuleNamespace<'a> {
    pub fn live(self) -> Self {
        Self { timing: Timing::Live, ..self }
    }

    pub fn before_snapshots(self) -> Self {
        Self { timing: Timing::BeforeSnapshots, ..self }
    }

    pub fn hearing(self, incoming: Incoming<'a>) -> Self {
        Self { incoming, ..self }
    }

    pub fn seeing(self, lets: &'a Lets) -> Self {
        Self { lets, ..self }
    }

    /// Compiles a `let` list, in which each entry sees those before it.
    pub fn lets(&self, nodes: &[Node]) -> (Lets, Box<[Expr]>) {
        let report = self.owner.link.report;
        let (mut lets, mut values) = (Lets::default(), Vec::new());
        for node in nodes {
            let Value::Let(name, _) = &node.value else { continue };
            if values.len() == MAX_DEFINITIONS {
                report.too_many(node.at, "`let` names");
                break;
            }
            values.push(self.seeing(&lets).value(node));
            let lower = name.to_ascii_lowercase();
            let mut reserved = WORDS[..6].iter().chain(&["true", "false", "and", "or", "not"]);
            if reserved.any(|word| *word == lower) || is_number(name) {
                report.error(node.at, format!("`{name}` has a meaning already; use another name"));
            } else if lets.0.insert(lower, values.len() as u16 - 1).is_some() {
                report.error(node.at, format!("`{name}` is defined twice"));
            }
        }
        (lets, values.into())
    }

    pub fn hook(&self, definition: &impl Keyed, key: &str) -> Option<HookId> {
        let actions: Box<[_]> =
            statements(self.site(Around::default()), definition.list(key)).collect();
        let mut hooks = self.owner.hooks.borrow_mut();
        let id = HookId(hooks.len() as u32);
        (!actions.is_empty()).then(|| {
            hooks.push(actions);
            id
        })
    }

    /// Whether one of a hook's actions applies `"incoming"`.
    pub fn reflects(&self, hook: HookId) -> bool {
        let hooks = self.owner.hooks.borrow();
        let mut all = hooks[hook.0 as usize].iter().flat_map(Statement::and_within);
        all.any(|it| matches!(it.deed, Deed::Reflect { .. }))
    }

    fn is(&self, subject: OwnerKind) -> bool {
        self.owner.subject == subject
    }

    fn needs_spec(&self, word: &str) -> Result<(), NotAllowed> {
        let has_spec = self.is(OwnerKind::Effect) || self.is(OwnerKind::Ability);
        only(has_spec, word, "in an effect or an ability")
    }

    fn needs_entity(&self, word: &str) -> Result<(), NotAllowed> {
        only(!self.is(OwnerKind::Feature), word, "where there is an entity; a feature has none")
    }

    fn outside_snapshot(&self, word: &str) -> Result<(), NotAllowed> {
        only(self.timing != Timing::Snapshot, word, "outside `snapshot`")
    }

    fn outside_accepts(&self, word: &str) -> Result<(), NotAllowed> {
        only(self.timing != Timing::BeforeSnapshots, word, "outside `accepts`")
    }

    fn not_live(&self, word: &str, advice: &str) -> Result<(), NotAllowed> {
        match self.timing {
            Timing::Live if self.is(OwnerKind::Ability) => Err(format!(
                "a `while` or `wait_until` cannot follow `{word}`; test it in a step's `when` after a `wait`, \
                 or to keep its value from the start, {advice}"
            )),
            Timing::Live => {
                Err(format!("a modifier, `while` or `until` cannot follow `{word}`; {advice}"))
            }
            _ => Ok(()),
        }
    }

    fn channels(&self, word: &str) -> Result<&[TagId], NotAllowed> {
        self.outside_snapshot(word)?;
        match self.incoming {
            Incoming::Message(channels) => Ok(channels),
            _ => Err(exists(word, "in `listen`, or after a message trigger or `wait_for`")),
        }
    }

    fn field(&self, name: &str, at: Place) -> Result<Load, NotAllowed> {
        let link = self.owner.link;
        let channels = self.channels("message")?;
        let field = link.defs.names.find(name);
        let declared = |&field: &DataId| channels.iter().any(|&it| link.defs.has_field(it, field));
        let Some(field) = field.filter(declared) else {
            let message = format!("the channel `{}` has no field `{name}`", link.name(channels[0]));
            let fields = channels.iter().flat_map(|&channel| link.defs.fields_of(channel));
            link.report.misspelt(at, message, name, fields.map(|each| link.name(each)));
            return Ok(Load::Level);
        };
        Ok(Load::Heard(field))
    }

    fn dotted(&self, head: &str, name: &str, at: Place) -> Option<Result<Load, NotAllowed>> {
        // Mentioning a data name declares it, unless it is malformed.
        let id = || self.owner.link.defs.names.find(name).ok_or(format!("`{name}` is no name"));
        Some(match head {
            "data" => self.needs_spec("data").and_then(|()| id()).map(|id| {
                self.owner.data.borrow_mut().insert(id);
                Load::Data(id)
            }),
            "message" => self.field(name, at),
            "incoming" => {
                only(matches!(self.incoming, Incoming::Application), head, "in `intercept`")
                    .and_then(|()| self.outside_snapshot(head))
                    .and_then(|()| id().map(Load::Heard))
            }
            _ => return None,
        })
    }

    fn snapshot(&self, syntax: &Syntax, around: Around) -> Result<Op, NotAllowed> {
        self.needs_spec("snapshot").and(self.outside_accepts("snapshot"))?;
        let around = around.in_snapshot(self.owner.link.report.seeks_mistakes());
        let value = Self { timing: Timing::Snapshot, ..*self }.site(around).compile(syntax);
        if let Some(constant) = value.constant() {
            return Ok(Op::Const(constant));
        }
        let mut snapshots = self.owner.snapshots.borrow_mut();
        if snapshots.len() == MAX_DEFINITIONS {
            return Err("there are more snapshots than the limit of 65,000".into());
        }
        let inner = value.ops().iter().filter_map(|op| match op {
            Op::Load(Load::Snapshot(inner)) => Some(&snapshots[usize::from(*inner)]),
            _ => None,
        });
        let rolls = value.ops().iter().any(Op::rolls) || inner.clone().any(|it| it.rolls);
        let reads_target = rolls
            || value.parties().any(|party| party.who == Who::Target)
            || inner.clone().any(|it| it.reads_target);
        snapshots.push(Snapshot { value, reads_target, rolls, at: syntax.at });
        self.owner.captured.borrow_mut().push(signatures::of_expression(syntax));
        Ok(Op::Load(Load::Snapshot(snapshots.len() as u16 - 1)))
    }
}

fn exists(word: &str, there: &str) -> NotAllowed {
    format!("`{word}` can be used only {there}")
}

fn only(allowed: bool, word: &str, there: &str) -> Result<(), NotAllowed> {
    if allowed { Ok(()) } else { Err(exists(word, there)) }
}

impl Namespace for RuleNamespace<'_> {
    type Function = RuleFunction;

    fn link(&self) -> Linker<'_> {
        self.owner.link
    }

    fn entity(&self, word: &str) -> Option<Result<Who, NotAllowed>> {
        let there = "in `listen` and `intercept`, or after a message trigger or `wait_for`";
        Some(match word.to_ascii_lowercase().as_str() {
            "source" => self.needs_entity(word).map(|()| Who::Source),
            "target" => self.needs_entity(word).map(|()| Who::Target),
            "sender" => only(!matches!(self.incoming, Incoming::Nothing), word, there)
                .and_then(|()| self.outside_snapshot(word))
                .map(|()| Who::Sender),
            "outer" => {
                Err(exists(word, "in an action on a list, in a group with `on`, or in a `sum`"))
            }
            "old" if self.is(OwnerKind::Link) => Ok(Who::Old),
            "new" if self.is(OwnerKind::Link) => Ok(Who::New),
            _ => return None,
        })
    }

    fn word(&self, word: &str, at: Place) -> Option<Result<Load, NotAllowed>> {
        if let Some((head, name)) = word.split_once('.') {
            return self.dotted(&head.to_ascii_lowercase(), name, at);
        }
        let lower = word.to_ascii_lowercase();
        if let Some(&index) = self.lets.0.get(&lower) {
            return Some(self.outside_snapshot(word).map(|()| Load::Let(index)));
        }
        let changed = || only(self.is(OwnerKind::Attribute), word, "in `on_change`");
        Some(match lower.as_str() {
            "level" => self.needs_spec(word).map(|()| Load::Level),
            "stacks" => self.needs_spec(word).map(|()| Load::Stacks),
            "time_left" => only(self.is(OwnerKind::Effect), word, "in an effect")
                .and_then(|()| self.not_live(word, "read it in `execute` or a hook"))
                .map(|()| Load::TimeLeft),
            "old" | "new" if self.is(OwnerKind::Link) => return None,
            "old" => changed().map(|()| Load::Old),
            "new" => changed().map(|()| Load::New),
            _ => return None,
        })
    }

    fn vocabulary(&self) -> impl Iterator<Item = &str> {
        let fits = |word: &&str| match *word {
            "data" if self.needs_spec(word).is_ok() => true,
            "message" if self.channels(word).is_ok() => true,
            "incoming" if matches!(self.incoming, Incoming::Application) => {
                self.outside_snapshot(word).is_ok()
            }
            _ => {
                matches!(self.entity(word), Some(Ok(_)))
                    || matches!(self.word(word, Place::default()), Some(Ok(_)))
            }
        };
        self.lets.0.keys().map(String::as_str).chain(WORDS.iter().copied()).filter(fits)
    }

    fn offers(&self, function: RuleFunction) -> bool {
        match function {
            RuleFunction::Snapshot => self.needs_spec("").and(self.outside_accepts("")).is_ok(),
            RuleFunction::Channel => self.channels("").is_ok(),
            RuleFunction::Random => self.rolls("", Around::default()).is_ok(),
        }
    }

    fn call(
        &self,
        function: RuleFunction,
        arguments: &[Syntax],
        at: Place,
        around: Around,
    ) -> Option<Op> {
        let link = self.owner.link;
        let op = match function {
            RuleFunction::Snapshot => self.snapshot(&arguments[0], around),
            RuleFunction::Channel => {
                let heard = self.channels(function.name());
                heard.map(|_| Op::Load(Load::Channel(link.tags(&arguments[0]))))
            }
            RuleFunction::Random => self.rolls("random()", around).map(|()| Op::Load(Load::Random)),
        };
        op.map_err(|reason| link.report.error(at, reason)).ok()
    }

    fn rolls(&self, function: &str, around: Around) -> Result<(), NotAllowed> {
        match around.target {
            Binding::None => self.needs_entity(function)?,
            Binding::Bound => {}
            Binding::Barred => return Err(barred(function)),
        }
        self.outside_accepts(function).and(self.once(function))
    }

    fn once(&self, function: &str) -> Result<(), NotAllowed> {
        self.not_live(function, IN_SNAPSHOT)
    }

    fn qualifies(&self) -> Result<bool, NotAllowed> {
        self.needs_spec("qualified").map(|()| self.is(OwnerKind::Ability))
    }

    fn targets(&self) -> Option<Result<(), NotAllowed>> {
        self.owner.mentions_targets.set(true);
        let has_list = self.is(OwnerKind::Ability) || matches!(self.incoming, Incoming::Message(_));
        let is_known = self.is(OwnerKind::Ability) || self.timing != Timing::Snapshot;
        Some(only(has_list, "targets", "in an ability or in `listen`").and(only(
            is_known,
            "targets",
            "outside `snapshot`",
        )))
    }

    fn read(&self, read: &Read) -> Result<(), NotAllowed> {
        if matches!(read.fact, Fact::Remaining(..)) {
            self.not_live("remaining", IN_SNAPSHOT)?;
        }
        Ok(())
    }

    fn note_read(&self, read: &Read, written: &Syntax) {
        if read.who == Who::Source && self.timing != Timing::Snapshot && self.is(OwnerKind::Effect)
        {
            let mut reads = self.owner.source_reads.borrow_mut();
            reads.entry(read.clone()).or_insert_with(|| signatures::of_expression(written));
        }
    }
}

impl ActionNamespace for RuleNamespace<'_> {
    fn defaults(&self) -> Defaults {
        let by_holder = self.is(OwnerKind::Effect) && !matches!(self.incoming, Incoming::Nothing);
        if by_holder { Defaults::Holder } else { Defaults::Own }
    }

    fn intercepts(&self) -> bool {
        matches!(self.incoming, Incoming::Application)
    }

    fn allows(&self, written: &str, allowed: Allowed, around: Around) -> Result<(), NotAllowed> {
        match allowed {
            Allowed::Anywhere => Ok(()),
            Allowed::WithEntity if around.target == Binding::Bound => Ok(()),
            Allowed::WithEntity => self.needs_entity(written),
            Allowed::InEffect => only(self.is(OwnerKind::Effect), written, "in an effect"),
            Allowed::InScenario => Err(exists(written, "in a scenario")),
            Allowed::Nowhere => Err(exists(written, "by the game")),
        }
    }

    fn spec(&self, name: &Node) -> Option<usize> {
        self.owner.link.report.error(name.at, "only a scenario has specs by name");
        None
    }
}
