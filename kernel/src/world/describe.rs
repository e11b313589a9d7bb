//! Commands, events and explanations in words, for logs and for debugging. The wording may change.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use super::{Contribution, Explanation, Standing, World};
use crate::{
    action::{Command, Wording},
    event::{Cause, CueDetail, Event, Message, RequestEnding},
    id::{AnyId, Entity},
    rules::{Rules, printable},
};

impl World {
    /// As [`Event::describe`], with each living entity under the name that it was spawned with.
    pub fn describe(&self, event: &Event) -> String {
        event.describe(&self.rules, |entity| {
            self.name(entity).map_or_else(|| entity.to_string(), printable)
        })
    }
}

impl Event {
    /// A sentence for a log, such as `hero Health 100 -> 90 by witch`. The wording may change.
    /// `name` says what to call an entity.
    pub fn describe(&self, rules: &Rules, name: impl Fn(Entity) -> String) -> String {
        Words { rules, name: &name }.event(self)
    }
}

impl Cause {
    /// A phrase for a log, such as `Fireball of mage`. The wording may change. `name` says what to call an
    /// entity.
    pub fn describe(self, rules: &Rules, name: impl Fn(Entity) -> String) -> String {
        let Some((entity, subject)) = self.parts() else { return "a command".into() };
        let (who, what) = (name(entity), rules.name(subject));
        match self {
            Self::Period { .. } => format!("a period of {what} on {who}"),
            Self::Expiry { .. } => format!("the expiry of {what} on {who}"),
            _ => format!("{what} of {who}"),
        }
    }
}

impl Command {
    /// A phrase for a log, such as `apply Frostbite x2 on hero by witch`. The wording may change.
    /// `name` says what to call an entity.
    pub fn describe(&self, rules: &Rules, name: impl Fn(Entity) -> String) -> String {
        let words = Words { rules, name: &name };
        let on = words.other("on", self.target(), None);
        let by = words.other("by", self.source(), self.target());
        format!("{}{on}{by}", self.action.describe(&words))
    }
}

struct Words<'a> {
    rules: &'a Rules,
    name: &'a dyn Fn(Entity) -> String,
}

impl Wording for Words<'_> {
    fn id(&self, id: AnyId) -> &str {
        Some(self.rules.name(id)).filter(|name| !name.is_empty()).unwrap_or("?")
    }

    fn entity(&self, entity: Entity) -> String {
        (self.name)(entity)
    }
}

impl Words<'_> {
    fn event(&self, event: &Event) -> String {
        let who = event.entity().map_or_else(|| "the world".into(), |entity| (self.name)(entity));
        let what = event.subject().map_or("", |id| self.rules.name(id));
        let source = |word| self.other(word, event.source(), event.entity());
        match *event {
            Event::Spawned { archetype: None, .. } => format!("{who} spawns"),
            Event::Spawned { .. } => {
                format!("{who} spawns as {what}{}", self.other("by", event.source(), None))
            }
            Event::Despawned { .. } => format!("{who} despawns"),
            Event::AttributeChanged { old, new, .. } => {
                format!("{who} {what} {old} -> {new}{}", source("by"))
            }
            Event::TagAdded { .. } => format!("{who} gains the tag {what}"),
            Event::TagRemoved { .. } => format!("{who} loses the tag {what}"),
            Event::EffectApplied { effect, .. } if self.rules.is_cooldown(effect) => {
                format!("{who} starts the cooldown {what}")
            }
            Event::EffectApplied { stacks: 1, .. } => {
                format!("{who} gets {what}{}", source("from"))
            }
            Event::EffectApplied { stacks, .. } => {
                format!("{who} gets {what} x{stacks}{}", source("from"))
            }
            Event::EffectExecuted { .. } => format!("{what}{} executes on {who}", source("from")),
            Event::EffectStacksChanged { stacks, .. } => {
                format!("{what} on {who} is now x{stacks}")
            }
            Event::EffectInhibited { .. } => format!("{what} on {who} is inhibited"),
            Event::EffectResumed { .. } => format!("{what} on {who} resumes"),
            Event::EffectRemoved { expired: true, .. } => format!("{what} on {who} expires"),
            Event::EffectRemoved { .. } => format!("{what} on {who} is removed"),
            Event::AbilityActivated { target, .. } => {
                format!("{who} activates {what}{}", self.other("on", Some(target), event.entity()))
            }
            Event::AbilityEnded { .. } => format!("{who} finishes {what}"),
            Event::AbilityCancelled { .. } => format!("{what} of {who} is cancelled"),
            Event::Refused { reason, subject, .. } => {
                let what = subject.map_or("a command", |_| what);
                format!("{what}{} is refused for {who}: {reason}", source("from"))
            }
            Event::CueAdded { .. } => format!("the cue {what} starts on {who}"),
            Event::CueRemoved { .. } => format!("the cue {what} stops on {who}"),
            Event::CueExecuted { ref detail, .. } => {
                format!("the cue {what} plays on {who}{}", self.cue(detail))
            }
            Event::LinkChanged { old, new, .. } => {
                let [old, new] =
                    [old, new].map(|it| it.somebody().map_or_else(|| "nobody".into(), self.name));
                format!("{who} {what} {old} -> {new}")
            }
            Event::Message(ref message) => self.message(message),
            Event::FeatureState { state, .. } => format!("the feature {what} enters {state}"),
            Event::FeatureFailed { step, dependency, .. } => {
                let cause = dependency.map(|id| format!(" because of {}", self.rules.name(id)));
                format!("the feature {what} fails at {step}{}", cause.unwrap_or_default())
            }
            Event::FeatureRequestEnded { state, ending, .. } => {
                let ending = match ending {
                    RequestEnding::Failed => "fails",
                    RequestEnding::Cancelled => "is cancelled",
                    RequestEnding::Reached => "ends",
                };
                format!("the request for the feature {what} {ending} in {state}")
            }
            Event::ComponentAdded { .. } => format!("{who} gains the component {what}"),
            Event::ComponentRemoved { .. } => format!("{who} loses the component {what}"),
            Event::Extension { .. } => format!("{who} gets the extension event {what}"),
            Event::CycleCut { ref members, .. } => {
                let member = |&(entity, id): &(_, AnyId)| {
                    format!("{}.{}", (self.name)(entity), self.rules.name(id))
                };
                let members: Vec<_> = members.iter().map(member).collect();
                format!("a cycle is cut before it settles: {}", members.join(", "))
            }
            Event::ChainCut { ref chain, .. } => {
                let links: Vec<_> = chain.iter().map(|&id| self.rules.name(id)).collect();
                format!("a chain of hooks is cut: {}", links.join(" -> "))
            }
            Event::Saturated => "a result is too large for a number".into(),
            Event::DivideByZero => "something is divided by zero".into(),
            Event::Reloaded(_) => "the world takes new rules".into(),
        }
    }

    fn message(&self, message: &Message) -> String {
        let to = message.recipient.map_or_else(|| "everyone".into(), |entity| (self.name)(entity));
        let from = self.other("from", message.sender, message.recipient);
        let field = |&(id, value)| format!(", {} {value}", self.rules.name(AnyId::Data(id)));
        let fields: String = message.fields.iter().map(field).collect();
        format!("{to} is sent {}{from}{fields}", self.rules.name(message.channel))
    }

    fn cue(&self, detail: &CueDetail) -> String {
        let level = Some(detail.level()).filter(|&it| it != 1).map(|it| format!(", level {it}"));
        let changes = detail.changes().iter().map(|&(id, value)| (AnyId::from(id), value));
        let data = detail.data().iter().map(|&(id, value)| (id.into(), value));
        let numbers =
            changes.chain(data).map(|(id, value)| format!(", {} {value}", self.rules.name(id)));
        level.into_iter().chain(numbers).collect()
    }

    /// ` from witch`, unless that is the entity itself.
    fn other(&self, word: &str, other: Option<Entity>, entity: Option<Entity>) -> String {
        let other = other.filter(|_| other != entity);
        other.map(|other| format!(" {word} {}", (self.name)(other))).unwrap_or_default()
    }
}

impl Explanation {
    /// The base, each channel with its modifiers, the rounding and the bounds: a line for each, as a
    /// failed `expect` shows them. The wording may change. `name` says what to call a source.
    pub fn lines(&self, rules: &Rules, name: impl Fn(Entity) -> String) -> Vec<String> {
        let mut lines = vec![format!("base {}", self.base)];
        for step in &self.channels {
            let (input, output) = (step.input.on_grid(), step.output.on_grid());
            lines.push(format!("channel {}: {input} -> {output}", step.channel));
            lines.extend(step.modifiers.iter().map(|it| modifier(it, rules, &name(it.source))));
        }
        if self.channels.last().map_or(self.base, |step| step.output.on_grid()) != self.unbounded {
            lines.push(format!("rounded to {}", self.unbounded));
        }
        let bounds = [("min", self.min, self.min_attribute), ("max", self.max, self.max_attribute)];
        for (key, bound, attribute) in bounds {
            let Some(bound) = bound else { continue };
            let named = attribute.map(|attribute| format!(" ({})", rules.name(attribute)));
            let holds = self.current != self.unbounded && self.current == bound;
            let holds = if holds { ", which holds it" } else { "" };
            lines.push(format!("{key} {bound}{}{holds}", named.unwrap_or_default()));
        }
        lines
    }
}

fn modifier(modifier: &Contribution, rules: &Rules, source: &str) -> String {
    let Contribution { effect, stacks, operation, magnitude, standing, .. } = *modifier;
    let magnitude = magnitude.map(|magnitude| format!(" {magnitude}")).unwrap_or_default();
    let (effect, source) = (rules.name(effect), printable(source));
    let stacks = if stacks == 1 { String::new() } else { format!(" x{stacks}") };
    let excuse = standing.excuse().map(|it| format!(" (does not count: {it})")).unwrap_or_default();
    format!("  {operation}{magnitude} from {effect}{stacks} by {source}{excuse}")
}

impl Standing {
    /// Why the modifier does not count, unless it does.
    #[doc(hidden)]
    pub fn excuse(self) -> Option<&'static str> {
        Some(match self {
            Self::Counts => return None,
            Self::Inhibited => "inhibited",
            Self::WhenFalse => "its `when` is false",
            Self::Qualified => "only for readers with certain tags",
            Self::Outranked => "another of its group is stronger",
            Self::Overridden => "overridden",
            Self::Superseded => "another bound decides",
        })
    }
}
