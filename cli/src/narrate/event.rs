//! One event, as a sentence and as JSON.

use serde_json::{Value, json};
use tickwright::{AnyId, Cause, Entity, Event, RequestEnding};

use super::{Narrator, number};

impl Narrator {
    pub fn event(&self, event: &Event) -> String {
        event.describe(self.rules_of(event.subject()), |entity| self.name(entity))
    }

    /// Such as `Fireball of mage`.
    pub fn cause(&self, cause: Cause) -> String {
        cause.describe(self.rules_of(cause.subject()), |entity| self.name(entity))
    }

    pub fn event_json(&self, event: &Event, cause: Cause) -> Value {
        let mut object = self.particulars(event);
        object["cause"] = json!({
            "kind": cause.kind(),
            "entity": cause.entity().map(|entity| self.name(entity)),
            "name": cause.subject().map(|id| self.name_of(id)),
        });
        object["kind"] = json!(event.kind().as_str());
        object["entity"] = json!(event.entity().map(|entity| self.name(entity)));
        object["source"] = json!(event.source().map(|entity| self.name(entity)));
        object["name"] = json!(event.subject().map(|id| self.name_of(id)));
        object["text"] = json!(self.event(event));
        object
    }

    /// What only some kinds have.
    fn particulars(&self, event: &Event) -> Value {
        let name = |id: AnyId| self.name_of(id);
        match *event {
            Event::AttributeChanged { old, new, .. } => {
                json!({ "old": number(old), "new": number(new) })
            }
            Event::EffectApplied { stacks, .. } | Event::EffectStacksChanged { stacks, .. } => {
                json!({ "stacks": stacks })
            }
            Event::EffectRemoved { expired, .. } => json!({ "expired": expired }),
            Event::AbilityActivated { target, .. }
            | Event::AbilityEnded { target, .. }
            | Event::AbilityCancelled { target, .. } => json!({ "target": self.name(target) }),
            Event::Refused { reason, .. } => json!({ "reason": reason.as_str() }),
            Event::CueAdded { level, .. } => json!({ "level": number(level) }),
            Event::CueExecuted { ref detail, .. } => {
                let changes =
                    detail.changes().iter().map(|&(id, it)| (name(id.into()), number(it)));
                let data = detail.data().iter().map(|&(id, it)| (name(id.into()), number(it)));
                json!({
                    "level": number(detail.level()),
                    "changes": changes.collect::<Value>(),
                    "data": data.collect::<Value>(),
                })
            }
            Event::LinkChanged { old, new, .. } => {
                let [old, new] = [old, new].map(|it| (it != Entity::NOBODY).then(|| self.name(it)));
                json!({ "old": old, "new": new })
            }
            Event::Message(ref message) => {
                let field = |&(id, value)| (name(AnyId::Data(id)), number(value));
                json!({
                    "fields": message.fields.iter().map(field).collect::<Value>(),
                    "targets": message.targets.iter().map(|&it| self.name(it)).collect::<Value>(),
                })
            }
            Event::FeatureState { state, .. } => json!({ "state": state.as_str() }),
            Event::FeatureFailed { step, dependency, .. } => {
                json!({ "state": step.as_str(), "dependency": dependency.map(|id| name(id.into())) })
            }
            Event::FeatureRequestEnded { state, ending, .. } => {
                let ending = match ending {
                    RequestEnding::Reached => "reached",
                    RequestEnding::Failed => "failed",
                    RequestEnding::Cancelled => "cancelled",
                    _ => "other",
                };
                json!({ "state": state.as_str(), "ending": ending })
            }
            Event::CycleCut { ref members, .. } => {
                let member =
                    |&(entity, id)| json!({ "entity": self.name(entity), "name": name(id) });
                json!({ "members": members.iter().map(member).collect::<Value>() })
            }
            Event::ChainCut { ref chain, .. } => {
                json!({ "chain": chain.iter().copied().map(name).collect::<Value>() })
            }
            _ => json!({}),
        }
    }
}
