//! What the bots know of the rules: each hero's kit and shopping list, as ids.

use tickwright::{AbilityId, ArchetypeId, AttributeId, EffectId, FeatureId, GlobalId, Id, Rules};

use self::Aim::*;

/// Whom a spell is cast at.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Caster,
    Enemy,
    Enemies,
    Ally,
    Allies,
}

/// An archetype, its spells, and its items in the order of purchase.
type Build = (&'static str, [(&'static str, Aim); 4], [&'static str; 4]);

const BUILDS: [Build; 5] = [
    (
        "Knight",
        [("ShieldBash", Enemy), ("Bulwark", Caster), ("Sunder", Enemy), ("Quake", Enemies)],
        ["Boots", "Thornmail", "GiantsBelt", "Greatsword"],
    ),
    (
        "Rogue",
        [("Lacerate", Enemy), ("Ambush", Caster), ("Vanish", Caster), ("Execute", Enemy)],
        ["Boots", "PiercingBow", "Greatsword", "VampireFang"],
    ),
    (
        "Mage",
        [("Fireball", Enemy), ("FrostNova", Enemies), ("Scorch", Enemy), ("Meteor", Enemies)],
        ["Boots", "Archstaff", "GiantsBelt", "Thornmail"],
    ),
    (
        "Ranger",
        [("Tumble", Caster), ("Volley", Enemies), ("VenomArrow", Enemy), ("Barrage", Caster)],
        ["Boots", "VampireFang", "Greatsword", "PiercingBow"],
    ),
    (
        "Cleric",
        [("Mend", Ally), ("Ward", Ally), ("Smite", Enemy), ("Hymn", Allies)],
        ["Boots", "Archstaff", "GiantsBelt", "Thornmail"],
    ),
];

/// The size of a team, which has one hero of each kind.
pub(super) const TEAM: usize = BUILDS.len();

/// The cleric's place in a team.
pub(super) const CLERIC: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Kit {
    pub archetype: ArchetypeId,
    pub spells: [(AbilityId, Aim); 5],
    pub items: [EffectId; 5],
}

#[derive(Clone, Debug)]
pub(super) struct Roster {
    pub kits: [Kit; TEAM],
    pub health: AttributeId,
    pub max_health: AttributeId,
    pub attack: AbilityId,
    pub aura: EffectId,
    pub potion: EffectId,
    pub minute: GlobalId,
    pub rapid_fire: FeatureId,
    pub blood_moon: FeatureId,
}

impl Roster {
    pub fn new(rules: &Rules) -> Self {
        let kit = |(archetype, [q, w, e, r], [first, second, third, fourth]): Build| Kit {
            archetype: id(rules, archetype),
            spells: [q, w, e, r, ("Reap", Enemy)].map(|(name, aim)| (id(rules, name), aim)),
            items: [first, second, third, fourth, "PhoenixFeather"].map(|name| id(rules, name)),
        };
        Self {
            kits: BUILDS.map(kit),
            health: id(rules, "Health"),
            max_health: id(rules, "MaxHealth"),
            attack: id(rules, "BasicAttack"),
            aura: id(rules, "Devotion"),
            potion: id(rules, "Potion"),
            minute: id(rules, "Minute"),
            rapid_fire: id(rules, "RapidFire"),
            blood_moon: id(rules, "BloodMoon"),
        }
    }
}

fn id<I: Id>(rules: &Rules, name: &str) -> I {
    rules.id(name).unwrap_or_else(|| panic!("the bots need `{name}`, which these rules lack"))
}
