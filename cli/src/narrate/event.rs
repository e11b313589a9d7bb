//! One event, as JSON.

use serde_json::{Value, json};
use tickwright::{AnyId, Cause, Entity, Event, RequestEnding};

use super::{Narrator, number};

pub fn event_json(narrator: &Narrator, event: &Event, cause: Cause) -> Value {
    let mut object = particulars(narrator, event);
    object["cause"] = json!({
        "kind": cause.kind(),
        "entity": cause.entity().map(|entity| narrator.name(entity)),
        "name": cause.subject().map(|id| narrator.name_of(id)),
    });
    object["kind"] = json!(event.kind().as_str());
    object["entity"] = json!(event.entity().map(|entity| narrator.name(entity)));
    object["source"] = json!(event.source().map(|entity| narrator.name(entity)));
    object["name"] = json!(event.subject().map(|id| narrator.name_of(id)));
    object["text"] = json!(narrator.event(event));
    object
}

/// What only some kinds have.
fn particulars(narrator: &Narrator, event: &Event) -> Value {
    let name = |id: AnyId| narrator.name_of(id);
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
        Event::CueAdded { level, .. } => json!({ "level": number(level) }),
        Event::CueExecuted { ref detail, .. } => {
            let changes = detail.changes().iter().map(|&(id, it)| (name(id.into()), number(it)));
            let data = detail.data().iter().map(|&(id, it)| (name(id.into()), number(it)));
            json!({
                "level": number(detail.level()),
                "changes": changes.collect::<Value>(),
                "data": data.collect::<Value>(),
            })
        }
        Event::LinkChanged { old, new, .. } => {
            let [old, new] = [old, new].map(|it| (it != Entity::NOBODY).then(|| narrator.name(it)));
            json!({ "old": old, "new": new })
        }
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
