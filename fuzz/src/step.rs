//! The steps of a run: as commands, and as the script of a scenario.

use tickwright::{
    AbilityId, ArchetypeId, Command, DataId, EffectId, Entity, FeatureId, FeatureState, GlobalId,
    LinkId, Num, Rules, Suite, TagId, World,
};

/// An entity of a script. Unlike its id, this stays the same when an earlier spawn is dropped.
pub type Actor = usize;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verb {
    Wait(u64),
    Spawn(Option<ArchetypeId>),
    /// Names one of the entities of an archetype that the rules have summoned, as a scenario's `find` does.
    Find(ArchetypeId, usize),
    Despawn,
    /// With whether it goes first. Its entity is in `links`.
    Link(bool),
    Unlink(LinkId),
    Import,
    Apply(EffectId),
    Remove(EffectId),
    Grant(AbilityId),
    Revoke(AbilityId),
    Activate(AbilityId),
    Send(TagId),
    Broadcast(TagId),
    SetGlobal(GlobalId, Num),
    Feature(FeatureId, FeatureState),
    FeatureReady(FeatureId),
    FeatureFailed(FeatureId),
    FeatureCancel(FeatureId),
}

/// An entity that an import exports, and the one that it brings in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Traveller {
    pub original: Actor,
    pub copy: Actor,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub verb: Verb,
    /// Whom it spawns or acts on; for a broadcast, the sender.
    pub on: Option<Actor>,
    /// The source, if that is not `on`.
    pub by: Option<Actor>,
    pub level: Option<i32>,
    pub stacks: Option<u32>,
    pub data: Vec<(DataId, Num)>,
    pub targets: Vec<Actor>,
    pub links: Vec<(LinkId, Actor)>,
    pub travellers: Vec<Traveller>,
}

impl Step {
    pub fn new(verb: Verb) -> Self {
        let (data, targets, links, travellers) = Default::default();
        Self {
            verb,
            on: None,
            by: None,
            level: None,
            stacks: None,
            data,
            targets,
            links,
            travellers,
        }
    }

    pub fn on(verb: Verb, actor: Actor) -> Self {
        Self { on: Some(actor), ..Self::new(verb) }
    }

    /// Whom it spawns or finds.
    pub fn spawns(&self) -> Option<Actor> {
        self.on.filter(|_| matches!(self.verb, Verb::Spawn(_) | Verb::Find(..)))
    }

    /// Whom it spawns, finds or imports, in the order of their ids.
    pub fn newcomers(&self) -> impl Iterator<Item = Actor> {
        self.spawns().into_iter().chain(self.travellers.iter().map(|it| it.copy))
    }

    /// The command that a scenario gives for this step. A wait or a find has none, nor has an import whose
    /// export is refused.
    pub fn command(
        &self,
        world: &World,
        entity: impl Fn(Option<Actor>) -> Entity,
    ) -> Option<Command> {
        let (on, by) = (entity(self.on), entity(self.by.or(self.on)));
        let mut command = match self.verb {
            Verb::Wait(_) | Verb::Find(..) => return None,
            Verb::Spawn(archetype) => {
                let spawn = archetype.map_or_else(Command::spawn_plain, Command::spawn);
                self.links.iter().fold(spawn, |spawn, it| spawn.linked(it.0, entity(Some(it.1))))
            }
            Verb::Link(is_first) => {
                let &(link, to) = self.links.first()?;
                let command = Command::link(link, on, entity(Some(to)));
                if is_first { command.first() } else { command }
            }
            Verb::Unlink(link) => Command::unlink(link, on),
            Verb::Despawn => Command::despawn(on),
            Verb::Import => {
                let originals = self.travellers.iter().map(|it| entity(Some(it.original)));
                Command::import_entities(&world.export_entities(originals).ok()?)
            }
            Verb::Apply(effect) => Command::apply(effect, on).by(by),
            Verb::Remove(effect) => Command::remove(effect, on),
            Verb::Grant(ability) => Command::grant(ability, on),
            Verb::Revoke(ability) => Command::revoke(ability, on),
            Verb::Activate(ability) => Command::activate(ability, by).on(on),
            Verb::Send(channel) => Command::send(channel, on).by(by),
            Verb::Broadcast(channel) => Command::broadcast(channel).by(by),
            Verb::SetGlobal(global, value) => Command::set_global(global, value),
            Verb::Feature(feature, state) => Command::feature(feature, state),
            Verb::FeatureReady(feature) => Command::feature_ready(feature),
            Verb::FeatureFailed(feature) => Command::feature_failed(feature),
            Verb::FeatureCancel(feature) => Command::feature_cancel(feature),
        };
        command = self.level.into_iter().fold(command, Command::level);
        command = self.stacks.into_iter().fold(command, Command::stacks);
        command = self.data.iter().fold(command, |command, it| command.data(it.0, it.1));
        if !self.targets.is_empty() {
            command = command.targets(self.targets.iter().map(|&actor| entity(Some(actor))));
        }
        Some(command)
    }

    /// An inline table.
    fn written(&self, rules: &Rules, name: impl Fn(Actor) -> String) -> String {
        let who = |actor| format!("\"{}\"", name(actor));
        let (on, by) = (self.on.map(who), self.by.map(who));
        let mut keys = Vec::new();
        let mut add = |key: &str, value: Option<String>| {
            keys.extend(value.map(|value| format!("{key} = {value}")));
        };
        let (verb, object) = match self.verb {
            Verb::Wait(ticks) => return format!("{{ wait = {} }}", seconds(ticks, rules)),
            Verb::Spawn(archetype) => {
                add("spawn", on);
                add("archetype", archetype.map(|id| format!("\"{}\"", rules.name(id))));
                add("links", table(self.links.iter().map(|it| (rules.name(it.0), who(it.1)))));
                return format!("{{ {} }}", keys.join(", "));
            }
            Verb::Find(archetype, place) => {
                add("find", on);
                add("archetype", Some(format!("\"{}\"", rules.name(archetype))));
                add("nth", (place > 0).then(|| place.to_string()));
                return format!("{{ {} }}", keys.join(", "));
            }
            Verb::Link(_) => ("link", self.links.first().map_or("", |it| rules.name(it.0))),
            Verb::Unlink(id) => ("unlink", rules.name(id)),
            Verb::Despawn => return format!("{{ despawn = {} }}", on.unwrap_or_default()),
            Verb::Import => {
                add("import", one_or_list(self.travellers.iter().map(|it| who(it.original))));
                add("as", one_or_list(self.travellers.iter().map(|it| who(it.copy))));
                return format!("{{ {} }}", keys.join(", "));
            }
            Verb::Apply(id) => ("apply", rules.name(id)),
            Verb::Remove(id) => ("remove", rules.name(id)),
            Verb::Grant(id) => ("grant", rules.name(id)),
            Verb::Revoke(id) => ("revoke", rules.name(id)),
            Verb::Activate(id) => ("activate", rules.name(id)),
            Verb::Send(id) => ("send", rules.name(id)),
            Verb::Broadcast(id) => ("broadcast", rules.name(id)),
            Verb::SetGlobal(id, _) => ("set_global", rules.name(id)),
            Verb::Feature(id, _) => ("feature", rules.name(id)),
            Verb::FeatureReady(id) => ("feature_ready", rules.name(id)),
            Verb::FeatureFailed(id) => ("feature_failed", rules.name(id)),
            Verb::FeatureCancel(id) => ("feature_cancel", rules.name(id)),
        };
        add(verb, Some(format!("\"{object}\"")));
        match self.verb {
            Verb::SetGlobal(_, value) => add("value", Some(value.to_string())),
            Verb::Feature(_, state) => add("to", Some(format!("\"{state}\""))),
            Verb::Activate(_) | Verb::Broadcast(_) if by.is_none() => add("by", on),
            _ => add("on", on),
        }
        add("by", by);
        add("to", self.links.first().map(|it| who(it.1)));
        add("first", (self.verb == Verb::Link(true)).then(|| "true".into()));
        add("level", self.level.map(|level| level.to_string()));
        add("stacks", self.stacks.map(|stacks| stacks.to_string()));
        add("data", table(self.data.iter().map(|it| (rules.name(it.0), it.1.to_string()))));
        add("targets", joined(self.targets.iter().copied().map(who)).map(|all| format!("[{all}]")));
        format!("{{ {} }}", keys.join(", "))
    }
}

fn joined(items: impl Iterator<Item = String>) -> Option<String> {
    items.reduce(|list, item| format!("{list}, {item}"))
}

fn table<'a>(entries: impl Iterator<Item = (&'a str, String)>) -> Option<String> {
    let entry = |(name, value): (&str, _)| match name.is_ascii() {
        true => format!("{name} = {value}"),
        false => format!("\"{name}\" = {value}"),
    };
    joined(entries.map(entry)).map(|all| format!("{{ {all} }}"))
}

fn one_or_list(items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let is_one = items.len() == 1;
    joined(items).map(|all| if is_one { all } else { format!("[{all}]") })
}

/// In seconds where three decimals say it exactly.
fn seconds(ticks: u64, rules: &Rules) -> String {
    let rate = u64::from(rules.tick_rate());
    match (ticks * 1000).is_multiple_of(rate) {
        true => (ticks as f64 / rate as f64).to_string(),
        false => format!("\"ticks({ticks})\""),
    }
}

/// All that it takes to play a run again.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// Of its world's rolls.
    pub seed: u32,
    pub steps: Vec<Step>,
}

impl Script {
    /// In the order in which they come.
    pub fn cast(&self) -> Vec<Actor> {
        self.steps.iter().flat_map(Step::newcomers).collect()
    }

    /// A copy has that of its original.
    pub fn archetype(&self, mut actor: Actor) -> Option<ArchetypeId> {
        for step in self.steps.iter().rev() {
            match step.verb {
                Verb::Spawn(archetype) if step.on == Some(actor) => return archetype,
                Verb::Find(archetype, _) if step.on == Some(actor) => return Some(archetype),
                _ => {}
            }
            let traveller = step.travellers.iter().find(|it| it.copy == actor);
            actor = traveller.map_or(actor, |it| it.original);
        }
        None
    }

    /// A `[[scenario]]`. Mended rules may refuse a step that these accept, so it allows refusals.
    pub fn scenario(&self, suite: &Suite, title: &str) -> String {
        let rules = suite.rules();
        let cast = self.cast();
        let name = |actor| {
            let place = cast.iter().position(|&it| it == actor).unwrap_or(cast.len());
            let kind = self.archetype(actor).map_or("entity", |id| rules.name(id));
            format!("{}_{}", kind.to_ascii_lowercase(), place + 1)
        };
        let steps = self.steps.iter().map(|step| step.written(rules, name));
        let script: String = steps.map(|step| format!("  {step},\n")).collect();
        let title = title.replace(|c: char| c.is_control() || c == '\\', " ").replace('"', "'");
        let head = format!("name = \"{title}\"\nseed = {}\nallow_refusals = true", self.seed);
        // Without an invariant, only a fault can fail it.
        let allow = if suite.invariants().len() == 0 { "allow = [\"no_assertion\"]\n" } else { "" };
        format!("[[scenario]]\n{head}\n{allow}script = [\n{script}]\n")
    }

    /// The steps of its first `ticks` ticks.
    pub fn opening(&self, mut ticks: u64) -> Self {
        let within = self.steps.iter().map_while(|step| match step.verb {
            _ if ticks == 0 => None,
            Verb::Wait(wait) => {
                let wait = wait.min(ticks);
                ticks -= wait;
                Some(Step::new(Verb::Wait(wait)))
            }
            _ => Some(step.clone()),
        });
        Self { seed: self.seed, steps: within.collect() }
    }
}
