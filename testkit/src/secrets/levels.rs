//! Who sees each thing, read from the TOML of a rule set as `docs/rules/secrets.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use tickwright::{AbilityId, AnyId, DataId, EffectId, Rules, TagId};
use toml::{Table, Value};

/// Who sees a thing. It also says how much a client sees of an entity: all up to that level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    All,
    Owner,
    Server,
}

#[derive(Debug, Clone)]
pub struct Levels {
    pub rules: Rules,
    /// By the kind of thing, and then by name.
    things: BTreeMap<&'static str, BTreeMap<String, Level>>,
    /// The data that each effect and ability reads, or has a default for.
    takes: BTreeMap<AnyId, BTreeSet<DataId>>,
    /// The cues that effects have.
    effect_cues: BTreeSet<String>,
    /// The channels of messages that trigger abilities.
    triggers: BTreeMap<AbilityId, TagId>,
}

fn level(key: Option<&Value>) -> Level {
    match key.and_then(Value::as_str) {
        Some("owner") => Level::Owner,
        Some("server") => Level::Server,
        _ => Level::All,
    }
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn is_within(tag: &str, ancestor: &str) -> bool {
    tag.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A definition, and then each that it extends.
fn chain<'a>(document: &'a Table, kind: &'a str, name: &str) -> impl Iterator<Item = &'a Value> {
    let find = move |name: &str| document.get(kind)?.get(name);
    successors(find(name), move |it| find(it.get("extends")?.as_str()?))
}

impl Levels {
    pub fn of_rules(rules: &Rules) -> Self {
        let text = String::from_utf8_lossy(rules.sources()[0].bytes());
        let document: &Table = &text.parse().expect("the rules are TOML");
        let key = |kind, name: &str, key| chain(document, kind, name).find_map(|it| it.get(key));
        let names =
            |kind| document.get(kind).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let (things, takes, effect_cues, triggers) = Default::default();
        let mut all = Self { rules: rules.clone(), things, takes, effect_cues, triggers };
        for kind in ["attribute", "effect", "ability", "global", "link", "tag", "message"] {
            for name in names(kind) {
                let table = if kind == "message" { "tag" } else { kind };
                all.hide(table, name, level(key(kind, name, "visible")));
            }
        }
        let cues = names("effect").flat_map(|name| texts(key("effect", name, "cues")));
        all.effect_cues.extend(cues.map(String::from));

        let mut givers = Vec::new();
        for kind in ["effect", "ability"] {
            for name in names(kind) {
                let grants = chain(document, kind, name).flat_map(|it| texts(it.get("grants")));
                givers.extend(grants.map(|tag| (tag.to_owned(), all.named(kind, name))));
            }
        }
        let cooling = names("ability").filter(|name| key("ability", name, "cooldown").is_some());
        let cooldowns = Vec::from_iter(cooling.map(|name| {
            let tag = key("ability", name, "cooldown_tag").and_then(Value::as_str);
            (tag.map_or(format!("Cooldown.{name}"), String::from), all.named("ability", name))
        }));
        all.hide_tags(&cooldowns, &givers);

        for name in names("ability") {
            let channel = key("ability", name, "trigger").and_then(|it| it.get("message"));
            let channel = channel.and_then(|it| rules.id::<TagId>(it.as_str()?));
            all.triggers.extend(rules.id::<AbilityId>(name).zip(channel));
        }
        let effects = rules.ids::<EffectId>();
        let effects = effects.map(|id| ("effect", id.into(), rules.effect_needs(id).collect()));
        let abilities = rules.ids::<AbilityId>();
        let abilities =
            abilities.map(|id| ("ability", id.into(), rules.ability_needs(id).collect()));
        for (kind, id, needs) in effects.chain(abilities) {
            let id: AnyId = id;
            let defaults = key(kind, rules.name(id), "data").and_then(Value::as_table);
            let defaults = defaults.into_iter().flat_map(Table::keys);
            let mut takes: BTreeSet<DataId> = needs;
            takes.extend(defaults.filter_map(|name| rules.id::<DataId>(name)));
            takes.iter().for_each(|&data| all.hide("data", rules.name(data), all.of(id)));
            all.takes.insert(id, takes);
        }
        for channel in names("message") {
            let level = all.named("tag", channel);
            texts(key("message", channel, "fields")).for_each(|it| all.hide("data", it, level));
        }
        all
    }

    /// Each list pairs a tag with the level of something that gives it.
    fn hide_tags(&mut self, cooldowns: &[(String, Level)], givers: &[(String, Level)]) {
        for (tag, _) in cooldowns {
            let sharers = cooldowns.iter().chain(givers).filter(|it| is_within(&it.0, tag));
            let level = sharers.map(|it| it.1).min();
            self.hide("tag", tag, level.unwrap_or_default());
        }
        let rules = self.rules.clone();
        for tag in rules.ids::<TagId>() {
            rules.lineage(tag).for_each(|it| self.hide("tag", rules.name(tag), self.of(it)));
        }
        cooldowns.iter().for_each(|(tag, _)| self.hide("effect", tag, self.named("tag", tag)));
    }

    fn hide(&mut self, kind: &'static str, name: &str, level: Level) {
        let held = self.things.entry(kind).or_default().entry(name.into()).or_default();
        *held = level.max(*held);
    }

    pub fn named(&self, kind: &str, name: &str) -> Level {
        self.things.get(kind).and_then(|it| it.get(name)).copied().unwrap_or_default()
    }

    /// Nobody sees what these rules lack.
    pub fn of(&self, id: impl Into<AnyId>) -> Level {
        let id = id.into();
        let kind = match id {
            AnyId::Attribute(_) => "attribute",
            AnyId::Effect(_) => "effect",
            AnyId::Ability(_) => "ability",
            AnyId::Global(_) => "global",
            AnyId::Link(_) => "link",
            AnyId::Tag(_) => "tag",
            AnyId::Data(_) => "data",
            _ => "",
        };
        match self.rules.name(id) {
            "" => Level::Server,
            name => self.named(kind, name),
        }
    }

    /// Who sees a tag and all its descendants.
    pub fn of_family(&self, tag: TagId) -> Level {
        let name = self.rules.name(tag);
        let family = self.things["tag"].iter().filter(|it| is_within(it.0, name));
        family.fold(self.of(tag), |level, it| level.max(*it.1))
    }

    /// Whether a visible effect or ability shows this data of its own.
    pub fn shows_data(&self, holder: impl Into<AnyId>, data: DataId) -> bool {
        self.of(data) == Level::All || self.takes[&holder.into()].contains(&data)
    }

    /// Whether a hidden message may have started a run of the ability.
    pub fn has_hidden_trigger(&self, ability: AbilityId) -> bool {
        self.triggers.get(&ability).is_some_and(|&tag| self.of_family(tag) > Level::All)
    }

    /// Generated effects share no cue with an action.
    pub fn is_cue_of_effects(&self, cue: TagId) -> bool {
        self.effect_cues.contains(self.rules.name(cue))
    }
}
