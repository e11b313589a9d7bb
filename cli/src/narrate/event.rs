//! One event as a sentence.

use tickwright::{AnyId, Event, Message, RequestEnding};

use super::Narrator;

impl Narrator {
    /// Such as `hero Health 100 -> 90 by witch`.
    pub fn event(&self, event: &Event) -> String {
        let who = event.entity().map_or_else(|| "the world".into(), |entity| self.name(entity));
        let what = event.subject().map_or("", |id| self.rules.name(id));
        let source = |word| self.other(word, event.source(), event.entity());
        match *event {
            Event::Spawned { archetype: None, .. } => format!("{who} spawns"),
            Event::Spawned { .. } => format!("{who} spawns as {what}"),
            Event::Despawned { .. } => format!("{who} despawns"),
            Event::AttributeChanged { old, new, .. } => {
                format!("{who} {what} {old} -> {new}{}", source("by"))
            }
            Event::TagAdded { .. } => format!("{who} gains the tag {what}"),
            Event::TagRemoved { .. } => format!("{who} loses the tag {what}"),
            Event::EffectApplied { effect, .. } if self.cooldowns.contains(&effect.into()) => {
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
            Event::CueExecuted { .. } => format!("the cue {what} plays on {who}"),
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
                    _ => "ends",
                };
                format!("the request for the feature {what} {ending} in {state}")
            }
            Event::ComponentAdded { .. } => format!("{who} gains the component {what}"),
            Event::ComponentRemoved { .. } => format!("{who} loses the component {what}"),
            Event::Extension { .. } => format!("{who} gets the extension event {what}"),
            Event::CycleCut { ref members, .. } => {
                let member = |&(entity, id): &(_, AnyId)| {
                    format!("{}.{}", self.name(entity), self.rules.name(id))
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
            _ => format!("{who} {} {what}", event.kind()),
        }
    }

    fn message(&self, message: &Message) -> String {
        let to = message.recipient.map_or_else(|| "everyone".into(), |entity| self.name(entity));
        let from = self.other("from", message.sender, message.recipient);
        let field = |&(id, value)| format!(", {} {value}", self.rules.name(AnyId::Data(id)));
        let fields: String = message.fields.iter().map(field).collect();
        format!("{to} is sent {}{from}{fields}", self.rules.name(message.channel))
    }
}
