//! The effect or ability that a text is about, as it is on its target or would be if it started now.
//!
//! Any of its numbers may be missing, and then so is whatever reads that one. No roll is ever made.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::{
    action::{On, Template},
    expr::{Expr, List, Load, Op, Who, Whom},
    id::{AbilityId, DataId, EffectId, Entity, Handle},
    num::Num,
    place::Place,
    rules::defs::{Deed, Defs, Duration, Inputs, Statement},
};

/// Why there is no number. All but the first are so in every world, and a later one is the graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// It reads what is hidden, or was not given.
    Unknown,
    /// It reads what only comes in play: a message, or a list of targets.
    Late,
    Rolls,
    Endless,
}

pub(crate) type Shown = Result<Num, Gap>;

/// Both numbers, or the graver gap.
pub(super) fn both(a: Shown, b: Shown) -> Result<(Num, Num), Gap> {
    a.err().max(b.err()).map_or_else(|| Ok((a?, b?)), Err)
}

/// The rules, and what evaluates an expression that neither rolls nor is late, given its `let` names.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub defs: &'a Defs,
    pub evaluate: &'a Evaluate<'a>,
}

type Evaluate<'a> = dyn Fn(&Expr, &Supposed, &[Shown]) -> Option<Num> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtHand {
    Effect(EffectId),
    Ability(AbilityId),
    /// A definition of another kind.
    Nothing,
}

#[derive(Clone, Debug)]
pub(crate) struct Supposed {
    pub at_hand: AtHand,
    /// Set if it is on its target.
    pub instance: Option<Handle>,
    pub source: Entity,
    pub target: Entity,
    pub level: Shown,
    pub stacks: Shown,
    /// The seconds that it was given, whatever its effect says.
    pub duration: Option<Shown>,
    pub data: BTreeMap<DataId, Shown>,
    pub snapshots: Vec<Shown>,
    pub lets: Vec<Shown>,
}

impl AtHand {
    pub fn named(defs: &Defs, kind: &str, name: &str) -> Self {
        let found = match kind {
            "effect" => defs.names.find(name).map(Self::Effect),
            "ability" => defs.names.find(name).map(Self::Ability),
            _ => None,
        };
        found.unwrap_or(Self::Nothing)
    }

    pub(super) fn inputs(self, defs: &Defs) -> Option<&Inputs> {
        match self {
            Self::Effect(id) => Some(&defs.effects[id.index()].inputs),
            Self::Ability(id) => Some(&defs.abilities[id.index()].inputs),
            Self::Nothing => None,
        }
    }

    /// Each of its actions that applies this effect, after the groups that it stands in. An interception
    /// with `let` names of its own is left out.
    pub(super) fn applications(self, effect: EffectId, defs: &Defs) -> Vec<Vec<&Statement>> {
        /// The limit on the nesting of groups bounds the depth.
        fn search<'a>(
            way: Vec<&'a Statement>,
            effect: EffectId,
            all: &mut Vec<Vec<&'a Statement>>,
        ) {
            let last = way[way.len() - 1];
            last.body.iter().for_each(|it| search([&way[..], &[it]].concat(), effect, all));
            if let Some(Template::Apply { effect: it, .. } | Template::ApplyFor { effect: it, .. }) =
                last.template()
                && *it == effect
            {
                all.push(way);
            }
        }
        let (scripted, hooks): (Vec<_>, Vec<_>) = match self {
            Self::Effect(id) => {
                let def = &defs.effects[id.index()];
                let apart = def.intercepts.iter().filter(|it| !it.lets.is_empty());
                let is_apart = |hook: &_| apart.clone().any(|it| it.actions == *hook);
                (Vec::new(), def.hooks().filter(|hook| !is_apart(hook)).collect())
            }
            Self::Ability(id) => {
                let def = &defs.abilities[id.index()];
                (def.scripted().collect(), [def.on_cancel, def.on_end].into())
            }
            Self::Nothing => Default::default(),
        };
        let hooked = hooks.into_iter().flatten().flat_map(|it| &defs.hooks[it.0 as usize]);
        let mut all = Vec::new();
        scripted.into_iter().chain(hooked).for_each(|it| search([it].into(), effect, &mut all));
        all
    }
}

impl Supposed {
    /// At level 1 with one stack, and with nothing worked out.
    pub fn new(at_hand: AtHand, source: Entity, target: Entity) -> Self {
        let (level, stacks) = (Ok(Num::ONE), Ok(Num::ONE));
        let (instance, duration, data, snapshots, lets) = Default::default();
        Self { at_hand, instance, source, target, level, stacks, duration, data, snapshots, lets }
    }

    /// Starts the one that a text is about. What a lasting effect rolls as it lands is known from then on.
    pub fn started(self, reader: Reader) -> Self {
        self.start(reader, Gap::Unknown)
    }

    /// Gives it its default data, takes the snapshots that it lacks, and works out its `let` names.
    /// A snapshot that an instance keeps has at most the `gravest` gap.
    fn start(mut self, reader: Reader, gravest: Gap) -> Self {
        let defs = reader.defs;
        let Some(inputs) = self.at_hand.inputs(defs) else { return self };
        inputs.defaults.iter().for_each(|it| _ = self.data.entry(it.0).or_insert(Ok(it.1)));
        match self.at_hand {
            AtHand::Effect(id) => {
                let (def, target) = (&defs.effects[id.index()], self.target);
                if let (Ok(stacks), Some(stacking)) = (&mut self.stacks, def.stacking) {
                    *stacks = Num::from_count(stacking.limit.into()).min(*stacks);
                }
                let is_kept = !matches!(def.duration, Duration::Instant);
                for snapshot in inputs.snapshots.iter().skip(self.snapshots.len()) {
                    // It is taken when the spec is made, and no `target_tags` can count then.
                    self.target = if snapshot.reads_target { target } else { Entity::NOBODY };
                    let value = self.value(&snapshot.value, reader);
                    self.snapshots
                        .push(value.map_err(|it| if is_kept { it.min(gravest) } else { it }));
                }
                self.target = target;
                def.lets.iter().for_each(|it| self.lets.push(self.value(it, reader)));
            }
            AtHand::Ability(id) => {
                let (taken, lets) = inputs.snapshots.split_at(defs.abilities[id.index()].first_let);
                taken.iter().for_each(|it| self.snapshots.push(self.value(&it.value, reader)));
                lets.iter().for_each(|it| self.lets.push(self.value(&it.value, reader)));
            }
            AtHand::Nothing => {}
        }
        self
    }

    /// An effect as this one applies it, in its only action that does.
    pub(super) fn applying(&self, effect: EffectId, reader: Reader) -> Option<Self> {
        let way = self.at_hand.applications(effect, reader.defs).pop()?;
        let (action, groups) = way.split_last()?;
        let mut around = self.clone();
        for group in groups {
            let (by, on) = around.parties(group, self.target, reader);
            let is_summons = matches!(group.deed, Deed::Act { .. });
            (around.source, around.target) = (by, if is_summons { Entity::NOBODY } else { on });
        }
        let (source, target) = around.parties(action, self.target, reader);
        let (level, stacks, duration) = match action.template()? {
            Template::Apply { level, stacks, .. } => (level, stacks, &None),
            Template::ApplyFor { level, stacks, duration, .. } => (level, stacks, duration),
            _ => return None,
        };
        let value = |expr| around.value(expr, reader);
        let given = action.data.iter().map(|(name, expr)| (*name, value(expr)));
        let applied = Self {
            level: level.as_ref().map_or(self.level, value),
            stacks: value(stacks).map(|it| Num::from_count(it.to_count().into())),
            duration: duration.as_ref().map(|it| it.as_ref().map_or(Err(Gap::Endless), value)),
            data: self.data.clone().into_iter().chain(given).collect(),
            ..Self::new(AtHand::Effect(effect), source, target)
        };
        Some(applied.start(reader, Gap::Rolls))
    }

    /// The `by` and the `on` of an action. The target stands for each of `targets`, and nobody for the
    /// members of another list.
    fn parties(&mut self, action: &Statement, holder: Entity, reader: Reader) -> (Entity, Entity) {
        if action.each.as_ref().is_some_and(|each| !matches!(each.list, On::Targets)) {
            self.target = Entity::NOBODY;
        }
        let entity = |whom: &Whom| {
            let number = match whom {
                Whom::Picked(code) => self.value(code, reader),
                Whom::Party(party) => {
                    let code = Expr::new([Op::Load(Load::Entity(*party))].into(), Place::default());
                    self.value(&code, reader)
                }
            };
            number.map_or(Entity::NOBODY, Entity::from_number)
        };
        (action.by.as_ref().map_or(holder, entity), entity(&action.on))
    }

    /// The value of one of its definition's own expressions.
    pub(super) fn value(&self, expr: &Expr, reader: Reader) -> Shown {
        self.value_with(expr, &self.lets, reader)
    }

    pub(super) fn value_with(&self, expr: &Expr, lets: &[Shown], reader: Reader) -> Shown {
        let gap = |op: &Op| match op {
            _ if op.rolls() => Some(Gap::Rolls),
            Op::Load(Load::Heard(_) | Load::Channel(_) | Load::Index | Load::TargetCount)
            | Op::Pick(List::Targets)
            | Op::Sum(List::Targets, _) => Some(Gap::Late),
            Op::Load(load) => self.load(load, lets)?.err(),
            _ => None,
        };
        let late = expr.parties().find(|it| matches!(it.who, Who::Sender | Who::Outer));
        match expr.ops().iter().filter_map(gap).max().max(late.map(|_| Gap::Late)) {
            // What is unknown may lie in a branch that is not taken.
            None | Some(Gap::Unknown) => (reader.evaluate)(expr, self, lets).ok_or(Gap::Unknown),
            Some(gap) => Err(gap),
        }
    }

    /// What a load gives, if it is one of this effect's or ability's own numbers.
    pub fn load(&self, load: &Load, lets: &[Shown]) -> Option<Shown> {
        let found = match *load {
            Load::Level => Some(&self.level),
            Load::Stacks => Some(&self.stacks),
            Load::Data(name) => self.data.get(&name),
            Load::Let(place) => lets.get(usize::from(place)),
            Load::Snapshot(place) => self.snapshots.get(usize::from(place)),
            _ => return None,
        };
        Some(found.copied().unwrap_or(Err(Gap::Unknown)))
    }
}
