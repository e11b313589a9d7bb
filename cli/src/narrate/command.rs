//! One command as a phrase.

use tickwright::{Action, AnyId, Command, Id, Instances, Lookup, Name, Num};

use super::Narrator;

impl Narrator {
    /// Such as `apply Frostbite x2 on hero by witch`. The rarer options are left out.
    pub fn command(&self, command: &Command) -> String {
        let action = match command.action() {
            Action::Spawn { archetype, bases, name, .. } => {
                let archetype = archetype.as_ref().map_or("an entity", |id| self.defined(id));
                let name = name.as_ref().map(|name| format!(" named {name}")).unwrap_or_default();
                format!("spawn {archetype}{name}{}", self.values(bases))
            }
            Action::Despawn { .. } => "despawn".into(),
            Action::Apply { effect, level, stacks, data, .. } => {
                let level = level.map(|level| format!(" at level {level}")).unwrap_or_default();
                format!("apply {} x{stacks}{level}{}", self.defined(effect), self.values(data))
            }
            Action::ApplySpec { spec, stacks, .. } => {
                format!("apply a spec of {} x{stacks}", self.defined(spec.effect()))
            }
            Action::Remove { instances: Instances::Of(effect), .. } => self.verb("remove", effect),
            Action::Remove { instances: Instances::Matching(query), .. } => {
                format!("remove what matches `{query}`")
            }
            Action::Remove { .. } => "remove one instance".into(),
            Action::Adjust { query, seconds, .. } => format!("adjust `{query}` by {seconds} s"),
            Action::Set { attribute, value, .. } => {
                format!("set {} to {value}", self.defined(attribute))
            }
            Action::Add { attribute, value, .. } => {
                format!("add {value} to {}", self.defined(attribute))
            }
            Action::SetData { name, value, .. } => {
                format!("set data.{} to {value}", self.defined(name))
            }
            Action::SetGlobal { global, value, .. } => {
                format!("set global.{} to {value}", self.defined(global))
            }
            Action::AddTag { tag, .. } => self.verb("add_tag", tag),
            Action::RemoveTag { tag, .. } => self.verb("remove_tag", tag),
            Action::Grant { ability, .. } => self.verb("grant", ability),
            Action::Revoke { ability, .. } => self.verb("revoke", ability),
            Action::Activate { ability, data, .. } => {
                self.verb("activate", ability) + &self.values(data)
            }
            Action::Cancel { query, .. } => format!("cancel `{query}`"),
            Action::Send { channel, data, .. } => self.verb("send", channel) + &self.values(data),
            Action::Broadcast { channel, data, .. } => {
                self.verb("broadcast", channel) + &self.values(data)
            }
            Action::Cue { cue, .. } => self.verb("cue", cue),
            Action::Feature { feature, lowest, .. } => {
                format!("feature {} to {lowest}", self.defined(feature))
            }
            Action::FeatureReady { feature, .. } => self.verb("feature_ready", feature),
            Action::FeatureFailed { feature, .. } => self.verb("feature_failed", feature),
            Action::FeatureCancel { feature, .. } => self.verb("feature_cancel", feature),
            Action::Request { component, archetype, .. } => {
                format!("request {} to {}", self.defined(component), self.defined(archetype))
            }
            Action::Release { component, archetype, .. } => {
                format!("release {} to {}", self.defined(component), self.defined(archetype))
            }
            Action::ExtensionEvent { tag, .. } => self.verb("extension_event", tag),
            other => format!("{other:?}"),
        };
        let on = self.other("on", command.target(), None);
        format!("{action}{on}{}", self.other("by", command.source(), command.target()))
    }

    fn defined<I: Id + Into<AnyId>>(&self, name: &Name<I>) -> &str {
        name.lookup(&self.rules).map_or("?", |id| self.rules.name(id))
    }

    fn verb<I: Id + Into<AnyId>>(&self, verb: &str, name: &Name<I>) -> String {
        format!("{verb} {}", self.defined(name))
    }

    fn values<I: Id + Into<AnyId>>(&self, values: &[(Name<I>, Num)]) -> String {
        values.iter().map(|(name, value)| format!(" ({} {value})", self.defined(name))).collect()
    }
}
