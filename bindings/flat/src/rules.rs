//! Loading rules, and asking about their definitions.

use std::mem;

use tickwright as kernel;

use crate::{
    AbilityId, AnyId, ArchetypeId, AttributeId, Command, DataId, EffectId, FeatureId, IdKind, Json,
    Num, Result, TagId, json,
};

/// One of the game's functions. To fail, it unwinds: the world that called it is then half changed.
pub type Function = Box<dyn Fn(&[Num]) -> Num + Send + Sync>;

/// Makes rules from several files, or with functions of the game's.
#[derive(Debug, Default)]
pub struct RulesBuilder(pub(crate) kernel::RulesBuilder);

impl RulesBuilder {
    /// A builder without files.
    pub fn new() -> Self {
        Self::default()
    }

    fn change(&mut self, change: impl FnOnce(kernel::RulesBuilder) -> kernel::RulesBuilder) {
        self.0 = change(mem::take(&mut self.0));
    }

    /// Adds a file: rules if its name ends in `.toml`, and else a table that they name.
    pub fn file(&mut self, name: &str, bytes: &[u8]) {
        self.change(|it| it.file(name, bytes));
    }

    /// Adds a file on disk, or every file of rules under a folder.
    pub fn path(&mut self, path: &str) {
        self.change(|it| it.path(path));
    }

    /// Lets expressions call a function with so many arguments. It must be pure, use no floats, and be
    /// safe to call from any thread that uses the rules. Raise its version when its results change.
    pub fn function(&mut self, name: &str, arguments: u8, version: u32, body: Function) {
        let call = move |given: &[kernel::Num]| {
            let mut few = [Num::default(); 8];
            let Some(few) = few.get_mut(..given.len()) else {
                return body(&given.iter().map(|&it| it.into()).collect::<Vec<_>>()).into();
            };
            few.iter_mut().zip(given).for_each(|(to, &from)| *to = from.into());
            body(few).into()
        };
        self.change(|it| it.function(name, arguments, call).function_version(name, version));
    }

    /// For tests: lets the `stand_in` of a declared function answer, unless the function is added.
    pub fn stand_ins(&mut self) {
        self.change(kernel::RulesBuilder::stand_ins);
    }

    /// Takes these as old rules, which a release with this behaviour number has run.
    pub fn behaviour(&mut self, number: u32) {
        self.change(|it| it.behaviour(number));
    }

    /// Checks and compiles the rules. The error lists every fault, with its file and line.
    pub fn build(&self) -> Result<Rules> {
        Ok(Rules(self.0.clone().build()?))
    }
}

/// A checked and compiled rule set. It never changes, and any number of threads may share it.
/// Whatever is made from it keeps it alive.
#[derive(Clone, Debug)]
pub struct Rules(pub kernel::Rules);

impl Rules {
    /// Loads a rule set that is one TOML text. The error lists every fault, with its line.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self(kernel::Rules::parse(text)?))
    }

    /// Loads a file or a folder. The error lists every fault, with its file and line.
    pub fn load(path: &str) -> Result<Self> {
        Ok(Self(kernel::Rules::load(path)?))
    }

    /// Stands for what these rules do in this release. Peers compare it before they play.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    /// The behaviour number whose results they give.
    pub fn behaviour(&self) -> u32 {
        self.0.behaviour()
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate()
    }

    /// What loads, but is probably a mistake: a JSON array of diagnostics.
    pub fn warnings(&self) -> Json {
        json::diagnostics(&self.0.warnings())
    }

    /// The id for a name, whatever its ASCII letter case. The error gives the nearest valid name.
    pub fn id(&self, kind: IdKind, name: &str) -> Result<AnyId> {
        kind.require(&self.0, name)
    }

    /// Every id of one kind, by name.
    pub fn ids(&self, kind: IdKind) -> Vec<AnyId> {
        kind.ids(&self.0)
    }

    /// The name of an id, as it was defined.
    pub fn name(&self, id: AnyId) -> Result<String> {
        Ok(self.0.name(id.known(&self.0)?).into())
    }

    /// The tags that a query finds on an effect or an ability, with their ancestors.
    pub fn tags(&self, id: AnyId) -> Result<impl Iterator<Item = TagId>> {
        Ok(self.0.tags(id.known(&self.0)?).iter().map(|&it| it.into()))
    }

    /// The tag itself, then its parent, and so on to the root.
    pub fn lineage(&self, tag: TagId) -> Result<impl Iterator<Item = TagId>> {
        Ok(self.0.lineage(tag.known(&self.0)?).map(Into::into))
    }

    /// The fields that a message on this channel carries.
    pub fn fields(&self, channel: TagId) -> Result<impl Iterator<Item = DataId>> {
        Ok(self.0.fields(channel.known(&self.0)?).map(Into::into))
    }

    /// The data that must be given to apply this effect.
    pub fn effect_needs(&self, effect: EffectId) -> Result<impl Iterator<Item = DataId>> {
        Ok(self.0.effect_needs(effect.known(&self.0)?).map(Into::into))
    }

    /// The data that must be given to activate this ability.
    pub fn ability_needs(&self, ability: AbilityId) -> Result<impl Iterator<Item = DataId>> {
        Ok(self.0.ability_needs(ability.known(&self.0)?).map(Into::into))
    }

    /// Whether the ability has a `trigger`, by which the rules start it.
    pub fn has_trigger(&self, ability: AbilityId) -> Result<bool> {
        Ok(self.0.has_trigger(ability.known(&self.0)?))
    }

    /// The most targets that an activation of this ability may be given.
    pub fn max_targets(&self, ability: AbilityId) -> Result<u32> {
        Ok(self.0.max_targets(ability.known(&self.0)?))
    }

    /// Whether the effect stays on its target, rather than being instant.
    pub fn is_lasting(&self, effect: EffectId) -> Result<bool> {
        Ok(self.0.is_lasting(effect.known(&self.0)?))
    }

    /// The most stacks that applying the effect again can make; nothing if it has no `stacking`.
    pub fn stack_limit(&self, effect: EffectId) -> Result<Option<u32>> {
        Ok(self.0.stack_limit(effect.known(&self.0)?))
    }

    /// Whether the effect is a cooldown.
    pub fn is_cooldown(&self, effect: EffectId) -> Result<bool> {
        Ok(self.0.is_cooldown(effect.known(&self.0)?))
    }

    /// Whether the attribute is a meta attribute, which stores nothing.
    pub fn is_meta(&self, attribute: AttributeId) -> Result<bool> {
        Ok(self.0.is_meta(attribute.known(&self.0)?))
    }

    /// Whether the archetype is the ancestor, or extends it however distantly.
    pub fn is_a(&self, archetype: ArchetypeId, ancestor: ArchetypeId) -> Result<bool> {
        Ok(self.0.is_a(archetype.known(&self.0)?, ancestor.known(&self.0)?))
    }

    /// The feature that must be loaded for this effect or ability to be used, if there is one.
    pub fn feature_of(&self, id: AnyId) -> Result<Option<FeatureId>> {
        Ok(self.0.feature_of(id.known(&self.0)?).map(Into::into))
    }

    /// A command as a few portable bytes, to send or to keep. [`Command::from_bytes`] takes them.
    pub fn command_bytes(&self, command: Command<'_>) -> Result<Vec<u8>> {
        Ok(command.build(&self.0)?.resolve(&self.0)?.to_bytes())
    }

    /// A command as a phrase for a log. The wording may change.
    pub fn describe(&self, command: Command<'_>) -> Result<String> {
        Ok(command.build(&self.0)?.describe(&self.0, |entity| entity.to_string()))
    }
}
