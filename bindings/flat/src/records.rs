//! The records that calls take and give, and the words in them.

use crate::{
    AbilityId, ActionKind, AnyId, AttributeId, ClientId, DataId, EffectId, Entity, EventKind,
    FeatureId, FeatureState, Handle, Key, LinkId, Num, Reason, TagId,
};

/// How a call ended. Unless it says otherwise, a call that fails has changed nothing.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It worked.
    Ok = 0,
    /// No error: there is no such value, as for an attribute that the entity lacks.
    Nothing = 1,
    /// The buffer is too short. The count says how many there are.
    ShortBuffer = 2,
    /// A null pointer, text that is not UTF-8, or a number out of range.
    BadArgument = 3,
    /// The object is null, freed, or of another kind.
    BadHandle = 4,
    /// Another thread is using the object, or this call comes from within a call on it.
    Busy = 5,
    /// A fault in Tickwright. An object that was being changed is now poisoned.
    Panic = 6,
    /// One of the game's functions failed. An object that was being changed is now poisoned.
    FunctionFailed = 7,
    /// An earlier call stopped half way. The object can only be freed.
    Poisoned = 8,
    /// The rules do not load. The details have `diagnostics`.
    BadRules = 9,
    /// The rules do not define the name or the id.
    UnknownName = 10,
    /// The command is unfinished, or its bytes hold none.
    BadCommand = 11,
    /// The world refused a call that has no outcome to say so. The details have the `reason`.
    Refused = 12,
    /// The checkpoint is too old, abandoned, or another world's.
    BadCheckpoint = 13,
    /// The bytes are no snapshot, are damaged, or are of other rules.
    BadSnapshot = 14,
    /// The rules cannot take what a save holds. The details may have what is `missing`.
    NotMigrated = 15,
    /// The recorder did not take the frame.
    NotRecorded = 16,
    /// The replay cannot be read or played, or lacks the tick.
    BadReplay = 17,
    /// The replay did not go as recorded. The details have the `tick`.
    Mismatch = 18,
    /// A message between a client and a server was not taken.
    BadMessage = 19,
    /// A world's caches disagree with its state.
    InvalidWorld = 20,
    /// A scenario faulted, or broke an `expect` or an invariant. The details have the `failure`, and the
    /// `seed` under which it fails again.
    ScenarioFailed = 21,
}

/// The options of a world. All zero gives the defaults.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorldOptions {
    /// Seeds every roll. A snapshot brings its own.
    pub seed: u64,
    /// For how many ticks a checkpoint can be rewound to; 0 for the default, 16.
    pub history: u64,
    /// Saves the time of keeping the checksum up to date. Such a world cannot be recorded.
    pub without_checksums: bool,
}

/// The bounds on each client of a server. One that is 0 has its default.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServerLimits {
    /// The bytes of a command; 256.
    pub command_bytes: u16,
    /// The targets of a command; 16.
    pub targets: u16,
    /// The requests that may be undecided; 32.
    pub undecided: u16,
    /// How far ahead of the server a request may be; 64 ticks.
    pub ticks_ahead: u16,
    /// How far a client may run ahead of its last update; 128 ticks.
    pub history: u16,
    /// The least time between two snapshots for one client; 60 ticks.
    pub snapshot_interval: u16,
}

/// How a command ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The instance that it added or stacked, if it applied a lasting effect.
    pub handle: Handle,
    /// What stood in its way, if it was refused and one thing did.
    pub culprit: AnyId,
    /// The entity that it spawned, or nobody.
    pub entity: Entity,
    /// Whether it was refused.
    pub refused: bool,
    /// The first check that failed, or none.
    pub reason: Reason,
}

/// What is at the root of an event's chain.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A command other than an activation. On a client, also whatever it may not see.
    Command = 0,
    /// A command activated an ability, or its wait was over.
    Ability = 1,
    /// A period of an effect came round.
    Period = 2,
    /// An effect's time ran out.
    Expiry = 3,
}

/// Something that happened. Each kind has a type of its own to read it as, with all its fields by name.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Its kind.
    pub kind: EventKind,
    /// Why it happened.
    pub cause: Cause,
    /// The entity that it happened to, or nobody.
    pub entity: Entity,
    /// The entity that it came from, or nobody.
    pub source: Entity,
    /// The owner of the ability or the holder of the effect that is its cause, or nobody.
    pub cause_entity: Entity,
    /// The attribute, tag, effect or other thing that it is about, or none.
    pub subject: AnyId,
    /// The ability or the effect that is its cause, or none.
    pub cause_subject: AnyId,
    /// A field of its kind's own.
    pub word0: u64,
    /// Another.
    pub word1: u64,
}

/// What a detail of an event or a request is.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DetailKind {
    /// A field of a message, or data of a cue or a request: an id and a value.
    Data = 0,
    /// What the execution behind a cue added to a base: an id and a value.
    Change = 1,
    /// An entity that came with a message or a request.
    Target = 2,
    /// A part of a cycle or a chain that was cut: an id, and in a cycle an entity.
    Member = 3,
    /// A running ability that a request would cancel: an id and an entity.
    Cancel = 4,
}

/// One entry of the lists that messages, cues, cuts and requests carry.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    /// Which list it is of.
    pub kind: DetailKind,
    /// Its entity, or nobody.
    pub entity: Entity,
    /// Its name, or none.
    pub id: AnyId,
    /// Its number, or 0.
    pub value: Num,
}

/// How sure an event is.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeStatus {
    /// It has appeared, and may yet be taken back. Start sounds and visuals here.
    Predicted = 0,
    /// It is final, with these values. Keep score here.
    Confirmed = 1,
    /// It never happened. Take down what its prediction put up.
    Cancelled = 2,
}

/// What a feed or a client says of one event.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notice {
    /// The event: with its final values if confirmed, else as it was predicted.
    pub event: Event,
    /// The same in both notices of an event.
    pub id: u64,
    /// The tick of its frame.
    pub tick: u64,
    /// The client's own request that caused it, or none.
    pub key: Key,
    /// How sure it is.
    pub status: NoticeStatus,
}

/// An attribute and its current value.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeValue {
    /// The attribute.
    pub attribute: AttributeId,
    /// Its value.
    pub value: Num,
}

/// One number of an effect's data.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DataValue {
    /// Its name.
    pub name: DataId,
    /// Its value.
    pub value: Num,
}

/// A tag that an entity has.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagCount {
    /// The tag.
    pub tag: TagId,
    /// How many times.
    pub count: u64,
}

/// A link that is set.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkValue {
    /// The link.
    pub link: LinkId,
    /// The entity that it leads to.
    pub to: Entity,
}

/// An instance of a lasting effect.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActiveEffect {
    /// Names this instance in commands and events.
    pub handle: Handle,
    /// Its definition.
    pub effect: EffectId,
    /// The level of its newest application.
    pub level: Num,
    /// Ticks until it expires, if it is timed.
    pub ticks_left: u64,
    /// The same in seconds.
    pub time_left: Num,
    /// Ticks that it had when its time was last set, if it is timed: for a radial timer.
    pub duration_ticks: u64,
    /// The same in seconds.
    pub duration: Num,
    /// Ticks until its next execution, if it is periodic.
    pub ticks_to_period: u64,
    /// The source of its newest application.
    pub source: Entity,
    /// How many stacks it has.
    pub stacks: u32,
    /// Whether its `while` is false.
    pub inhibited: bool,
    /// Whether it expires.
    pub timed: bool,
    /// Whether it has a period.
    pub periodic: bool,
}

/// A cue that is on.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActiveCue {
    /// The cue.
    pub cue: TagId,
    /// The instance that it is of.
    pub handle: Handle,
}

/// An ability that an entity has.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GrantedAbility {
    /// Its definition.
    pub ability: AbilityId,
    /// The highest level at which it is granted.
    pub level: Num,
    /// How many times it is granted.
    pub grants: u64,
}

/// An ability that has started and is waiting.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningAbility {
    /// Its definition.
    pub ability: AbilityId,
    /// The level at which it started.
    pub level: Num,
    /// Ticks until its wait is over or times out, if it is timed.
    pub ticks_left: u64,
    /// Its target.
    pub target: Entity,
    /// Whether its wait has an end.
    pub timed: bool,
}

/// What committing an ability takes, beside its charges.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Refused if the cost cannot be worked out, as for an ability that is not granted.
    pub outcome: Outcome,
    /// How many ticks its cooldown lasts; 0 if it starts none.
    pub cooldown_ticks: u64,
}

/// One amount that committing an ability takes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    /// What it is taken from.
    pub attribute: AttributeId,
    /// How much.
    pub amount: Num,
    /// The owner, or the entity at one of its links.
    pub payer: Entity,
}

/// Why a feature last fell back.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureError {
    /// The dependency that failed it, or none if it was the game's answer.
    pub dependency: FeatureId,
    /// The step that failed.
    pub step: FeatureState,
}

/// How the thing that a tooltip is for would be cast. All zero gives the defaults.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Casting {
    /// Its level; 0 for the one at which the caster has the ability, or else 1.
    pub level: Num,
    /// The stacks of an effect; 0 for 1.
    pub stacks: u32,
}

/// What an entry of a preview is about.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// By how much an attribute's current value would change.
    Attribute = 0,
    /// The chance that a lasting effect would land or be renewed.
    Gained = 1,
    /// The chance that an effect which is on now would end sooner.
    Lost = 2,
    /// How many entities of an archetype would be spawned.
    Spawned = 3,
    /// The chance that an entity would be despawned.
    Despawned = 4,
}

/// One entry of a preview. Its three numbers are the same for a chance, and where nothing rolls.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// What it is about.
    pub kind: ChangeKind,
    /// Its entity, or nobody.
    pub entity: Entity,
    /// Its attribute, effect or archetype, or none.
    pub subject: AnyId,
    /// The least that it came to.
    pub least: Num,
    /// Its mean.
    pub mean: Num,
    /// The greatest that it came to.
    pub greatest: Num,
}

/// A replay that played to its end as it was recorded.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verified {
    /// The tick of its start.
    pub first_tick: u64,
    /// The tick of its last frame.
    pub last_tick: u64,
    /// How many commands it holds after its start.
    pub commands: u64,
    /// The checksum at its end.
    pub checksum: u64,
}

/// What came of a message from the server.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    /// One more tick is final.
    Confirmed = 0,
    /// The update led to another view than the server has. The client asks for a snapshot.
    Mismatch = 1,
    /// The client cannot use updates until the snapshot that it asks for arrives.
    Waiting = 2,
    /// The client goes on from a snapshot. The events in between are lost: rebuild what is shown.
    Restored = 3,
    /// Its tick was final already.
    Duplicate = 4,
}

/// Why a client's request did not run.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It was not rejected.
    None = 0,
    /// The game does not let this client issue this command.
    NotAllowed = 1,
    /// The world refused the command.
    Refused = 2,
    /// The request that it depends on was not accepted.
    Parent = 3,
    /// It was too far ahead of the server.
    TooEarly = 4,
    /// The command has too many bytes or targets.
    TooLarge = 5,
    /// Too many requests are undecided.
    TooMany = 6,
    /// Its bytes are not a command.
    Malformed = 7,
}

/// What a client's own world, or later the server, says to a request.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The request, or none if the client rejected it and sent nothing.
    pub key: Key,
    /// Whether it was rejected.
    pub rejected: bool,
    /// Why, or none.
    pub rejection: Rejection,
    /// Why the world refused it, or none.
    pub reason: Reason,
}

/// A client's command, put to the game just before it would run. Its data, its further targets and the
/// abilities that it would cancel come beside it, as details.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// Who asks.
    pub client: ClientId,
    /// The ability, effect or other thing that it names first, or none.
    pub subject: AnyId,
    /// The level that it gives, or else 1.
    pub level: Num,
    /// The stacks that it gives, or else 1. For a removal of all stacks, every bit is set.
    pub stacks: u32,
    /// The entity that it comes from. For an activation, the owner.
    pub source: Entity,
    /// The entity that it acts on.
    pub target: Entity,
    /// What it does.
    pub action: ActionKind,
    /// Whether a plain step would allow it.
    pub is_allowed_by_default: bool,
    /// Whether the client owns the source.
    pub owns_source: bool,
    /// Whether the client owns the target.
    pub owns_target: bool,
    /// Whether the target is living, and the client sees it.
    pub sees_target: bool,
}
