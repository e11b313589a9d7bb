//! A case's steps as the kernel's commands.

use std::collections::BTreeMap;

use tickwright::{
    Action, BEHAVIOUR, Command, Entity, FeatureState, LoadError, Num, Rules, Spec, World,
};
use toml::{Table, Value};

use crate::{Case, Patched};

/// Loads rules that are only to be played, without the checks for a person's mistakes.
///
/// # Errors
///
/// If they are not valid.
pub fn load(text: &str) -> Result<Rules, LoadError> {
    load_as(BEHAVIOUR, text)
}

fn load_as(behaviour: u32, text: &str) -> Result<Rules, LoadError> {
    Rules::builder().behaviour(behaviour).file("rules.toml", text).build()
}

/// One thing that a game does to a world.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// [`World::run`]
    Command(Command),
    /// [`World::step`]
    Step,
}

impl Input {
    /// Does it. A refusal is in the world's events.
    pub fn feed(&self, world: &mut World) {
        match self {
            Self::Command(command) => _ = world.run(command.clone()),
            Self::Step => _ = world.step(),
        }
    }
}

/// A case in the kernel's terms.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Playable {
    /// Its rules.
    pub rules: Rules,
    /// The seed of its world.
    pub seed: u64,
    /// For each of its steps: a command, some ticks, or for `make_spec` nothing.
    pub steps: Vec<Vec<Input>>,
}

impl Playable {
    /// The world that it starts in.
    pub fn world(&self) -> World {
        World::builder(&self.rules).seed(self.seed).build()
    }

    /// Its inputs, in order.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.steps.iter().flatten()
    }

    /// Adds all the commands that a script cannot spell.
    #[must_use]
    pub fn with_every_command(self) -> Self {
        self.with_reloads().with_imports().with_handles()
    }

    /// Patches the rules after a third of the steps, and takes the patch back after two thirds.
    /// A reload that would be refused is left out.
    fn with_reloads(mut self) -> Self {
        let patched = Patched::random(&self.rules, self.seed);
        let (mut world, third) = (self.world(), self.steps.len() / 3);
        for (index, inputs) in self.steps.iter_mut().enumerate() {
            inputs.iter().for_each(|input| input.feed(&mut world));
            let rules = match index {
                _ if index == third => Some(patched.rules().clone()),
                _ if index == 2 * third => patched.back(),
                _ => None,
            };
            if rules.is_some_and(|rules| world.reload(&rules).is_ok()) {
                inputs.extend(world.open_frame().commands().last().cloned().map(Input::Command));
            }
        }
        self
    }

    /// Now and then imports two entities that were exported ten steps earlier. That begins after the
    /// last spawn, whose entity would otherwise get another id than later steps give it.
    fn with_imports(mut self) -> Self {
        let is_spawn = |input: &Input| match input {
            Input::Command(command) => matches!(command.action(), Action::Spawn { .. }),
            Input::Step => false,
        };
        let last_spawn = self.steps.iter().rposition(|inputs| inputs.iter().any(is_spawn));
        let (mut world, mut export) = (self.world(), None);
        for (index, inputs) in self.steps.iter_mut().enumerate() {
            inputs.iter().for_each(|input| input.feed(&mut world));
            if index % 20 == 5 {
                export = world.export_entities(world.entities().skip(index / 20).take(2)).ok();
            } else if index % 20 == 15 && Some(index) >= last_spawn {
                let import = export.as_deref().map(Command::import_entities);
                let import = import.filter(|import| world.run(import.clone()).is_ok());
                inputs.extend(import.map(Input::Command));
            }
        }
        self
    }

    /// Adds the commands that take a handle: some steps end by changing the data of a live instance,
    /// or by removing it.
    #[must_use]
    pub fn with_handles(mut self) -> Self {
        let mut world = self.world();
        for (index, inputs) in self.steps.iter_mut().enumerate() {
            inputs.iter().for_each(|input| input.feed(&mut world));
            let instances = world.entities().flat_map(|id| world.effects(id));
            let handles: Vec<_> = instances.map(|instance| instance.handle).collect();
            let Some(at) = (index / 4).checked_rem(handles.len()) else { continue };
            let command = match index % 12 {
                3 | 7 => Command::set_data(handles[at], "Amount", (index % 5) as i32),
                11 => Command::remove_instance(handles[at]),
                _ => continue,
            };
            // Rules that use no such data have no name for it.
            if let Ok(input) = command.resolve(&self.rules).map(Input::Command) {
                input.feed(&mut world);
                inputs.push(input);
            }
        }
        self
    }

    /// The commands before each step of the world. A last step follows the last command.
    pub fn ticks(&self) -> Vec<Vec<Command>> {
        let mut ticks = vec![Vec::new()];
        for input in self.inputs() {
            match input {
                Input::Command(command) => {
                    ticks.last_mut().into_iter().for_each(|tick| tick.push(command.clone()))
                }
                Input::Step => ticks.push(Vec::new()),
            }
        }
        ticks
    }
}

impl Case {
    /// Loads the rules and turns the steps into commands. Every generated case is playable; another
    /// is not if its rules do not load or a step names something that is not there.
    ///
    /// It plays the case once, since a spec holds what its source was like.
    pub fn playable(&self) -> Option<Playable> {
        self.playable_as(BEHAVIOUR)
    }

    /// The same, with the rules taken as those of a release with this behaviour number.
    pub fn playable_as(&self, behaviour: u32) -> Option<Playable> {
        let rules = load_as(behaviour, self.rules()).ok()?;
        let mut playable = Playable { rules, seed: self.seed(), steps: Vec::new() };
        let mut reader = StepReader {
            world: playable.world(),
            entities: BTreeMap::new(),
            specs: BTreeMap::new(),
        };
        for step in self.steps() {
            playable.steps.push(reader.play(step.parse::<Value>().ok()?.as_table()?)?);
        }
        Some(playable)
    }
}

/// Turns steps into commands, and plays them to learn which entity or spec each name means.
struct StepReader {
    world: World,
    entities: BTreeMap<String, Entity>,
    specs: BTreeMap<String, Spec>,
}

fn number(value: &Value) -> Option<Num> {
    let decimal = value.as_float().map(|x| x.to_string());
    decimal.or_else(|| Some(value.as_integer()?.to_string()))?.parse().ok()
}

fn count(value: &Value) -> Option<u32> {
    value.as_integer()?.try_into().ok()
}

fn state(value: &Value) -> Option<FeatureState> {
    FeatureState::from_name(value.as_str()?)
}

impl StepReader {
    fn play(&mut self, step: &Table) -> Option<Vec<Input>> {
        let rules = self.world.rules().clone();
        if let Some(seconds) = step.get("wait") {
            let ticks = (number(seconds)?.to_f64() * f64::from(rules.tick_rate())).round();
            let inputs = vec![Input::Step; ticks as usize];
            inputs.iter().for_each(|input| input.feed(&mut self.world));
            return Some(inputs);
        }
        let command = match step.get("key_rolls") {
            Some(key) => Command::key_rolls(key.clone().try_into().ok()?),
            None => {
                step.iter().find_map(|(verb, name)| self.command(verb, name.as_str()?, step))?
            }
        };
        // A summons was given its `by` already.
        let mut options =
            step.iter().filter(|(key, _)| *key != "by" || !step.contains_key("summon"));
        let command =
            options.try_fold(command, |command, (key, value)| self.option(command, key, value))?;
        let command = command.resolve(&rules).ok()?;
        if let Some(name) = step.get("as").filter(|_| step.contains_key("make_spec")) {
            self.specs.insert(name.as_str()?.to_owned(), self.world.make_spec(command).ok()?);
            return Some(Vec::new());
        }
        let recorded = self.world.open_frame().commands().len();
        let entity = self.world.run(command.clone()).ok().and_then(|outcome| outcome.entity());
        if let Some((name, entity)) = step.get("spawn").zip(entity) {
            self.entities.insert(name.as_str()?.to_owned(), entity);
        }
        // A command that makes no sense under the rules stays out of the frame.
        (self.world.open_frame().commands().len() > recorded).then(|| vec![Input::Command(command)])
    }

    fn entity(&self, name: &Value) -> Option<Entity> {
        self.entities.get(name.as_str()?).copied()
    }

    fn command(&self, verb: &str, name: &str, step: &Table) -> Option<Command> {
        let text = |key: &str| step.get(key)?.as_str();
        let value = |key: &str| number(step.get(key)?);
        let on = || self.entity(step.get("on").or(step.get("by"))?);
        Some(match verb {
            "spawn" => {
                text("archetype").map_or_else(Command::spawn_plain, Command::spawn).named(name)
            }
            "despawn" => Command::despawn(*self.entities.get(name)?),
            "summon" => Command::summon(name, self.entity(step.get("by")?)?),
            "link" => Command::link(name, on()?, self.entity(step.get("to")?)?),
            "unlink" => Command::unlink(name, on()?),
            "shuffle" => Command::shuffle(name, on()?),
            "copy" => Command::copy(name, on()?, self.entity(step.get("to")?)?),
            "apply" | "make_spec" => Command::apply(name, on()?),
            "apply_spec" => Command::apply_spec(self.specs.get(name)?.clone(), on()?),
            "remove" => Command::remove(name, on()?),
            "remove_matching" => Command::remove_matching(name, on()?),
            "adjust" => Command::adjust(name, on()?, value("seconds")?),
            "set" if step.contains_key("add") => Command::add(name, on()?, value("add")?),
            "set" => Command::set(name, on()?, value("value")?),
            "add_tag" => Command::add_tag(name, on()?),
            "remove_tag" => Command::remove_tag(name, on()?),
            "set_global" => Command::set_global(name, value("value")?),
            "grant" => Command::grant(name, on()?),
            "revoke" => Command::revoke(name, on()?),
            "activate" => Command::activate(name, on()?),
            "cancel" => Command::cancel(name, on()?),
            "send" => Command::send(name, on()?),
            "broadcast" => Command::broadcast(name),
            "cue" => Command::cue(name, on()?),
            "extension_event" => Command::extension_event(name, on()?),
            "feature" => match step.get("to")? {
                Value::Array(ends) => {
                    Command::feature_within(name, state(ends.first()?)?..=state(ends.last()?)?)
                }
                to => Command::feature(name, state(to)?),
            },
            "feature_ready" => Command::feature_ready(name),
            "feature_failed" => Command::feature_failed(name),
            "feature_cancel" => Command::feature_cancel(name),
            "request" => Command::request(name, text("to")?),
            "release" => Command::release(name, text("to")?),
            _ => return None,
        })
    }

    fn option(&self, command: Command, key: &str, value: &Value) -> Option<Command> {
        let mut entries = value.as_table().into_iter().flatten();
        Some(match key {
            "by" => command.by(self.entity(value)?),
            "from" => command.from_source(self.entity(value)?),
            "level" => command.level(number(value)?),
            "stacks" => command.stacks(count(value)?),
            "oldest" => command.oldest(count(value)?),
            "newest" => command.newest(count(value)?),
            "data" => entries
                .try_fold(command, |command, (name, x)| Some(command.data(name, number(x)?)))?,
            "attributes" => entries
                .try_fold(command, |command, (name, x)| Some(command.base(name, number(x)?)))?,
            "links" => entries.try_fold(command, |command, (link, to)| {
                Some(command.linked(link, self.entity(to)?))
            })?,
            "as" if matches!(command.action(), Action::Summon { .. }) => {
                command.named(value.as_str()?)
            }
            "like" => command.like(self.entity(value)?),
            "first" => command.first(),
            "move" => command.moving(),
            "max_duration" => command.max_duration(number(value)?),
            "duration" if value.is_str() => command.forever(),
            "duration" => command.duration(number(value)?),
            "targets" => {
                let targets: Option<Vec<_>> =
                    value.as_array()?.iter().map(|name| self.entity(name)).collect();
                command.targets(targets?)
            }
            _ => command,
        })
    }
}
