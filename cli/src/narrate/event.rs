//! One event, as JSON.

use serde_json::{Value, json};
use tickwright::{AnyId, Event, RequestEnding};

use super::{Narrator, number};

pub fn event_json(narrator: &Narrator, event: &Event) -> Value {
    let mut object = particulars(narrator, event);
    object["kind"] = json!(event.kind().as_str());
    object["entity"] = json!(event.entity().map(|entity| narrator.name(entity)));
    object["source"] = json!(event.source().map(|entity| narrator.name(entity)));
    object["name"] = json!(narrator.subject(event));
    object["text"] = json!(narrator.event(event));
    object
}

/// What only some kinds have.
fn particulars(narrator: &Narrator, event: &Event) -> Value {
    let name = |id: AnyId| narrator.rules().name(id);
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
        | Event::AbilityCancelled { target, .. } => json!({ "target": narrator.name(target) }),
        Event::Refused { reason, .. } => json!({ "reason": reason.as_str() }),
        Event::Message(ref message) => {
            let field = |&(id, value)| (name(AnyId::Data(id)), number(value));
            json!({
                "fields": message.fields.iter().map(field).collect::<Value>(),
                "targets": message.targets.iter().map(|&it| narrator.name(it)).collect::<Value>(),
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
                |&(entity, id)| json!({ "entity": narrator.name(entity), "name": name(id) });
            json!({ "members": members.iter().map(member).collect::<Value>() })
        }
        Event::ChainCut { ref chain, .. } => {
            json!({ "chain": chain.iter().copied().map(name).collect::<Value>() })
        }
        _ => json!({}),
    }
}
