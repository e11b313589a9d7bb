//! How the game links its entities, as far as the rules and the scenarios show it.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{ArchetypeId, LinkId, Suite};

/// An archetype. As the holder of a link or its entity, none stands for any.
pub type Kind = Option<ArchetypeId>;

/// The links of one spawn, each with the place of the first that leads to the same entity, and its kind.
pub type Kit = Vec<(LinkId, usize, Kind)>;

pub struct Linking {
    /// Those that the game spawns: as a scenario shows in a way that can be followed, or else unless the
    /// rules summon them with links.
    pub archetypes: Vec<ArchetypeId>,
    /// The ways in which the scenarios spawn each archetype.
    kits: BTreeMap<Kind, Vec<Kit>>,
    /// Each link that no rule sets, from a holder to an entity: as the scenarios show it, or else anyhow.
    pub ties: Vec<(Kind, LinkId, Kind)>,
}

impl Linking {
    pub fn of(suite: &Suite) -> Self {
        let (mut kits, mut ties) = (BTreeMap::<_, Vec<_>>::new(), suite.shown_links());
        for (holder, kit) in suite.shown_spawns() {
            ties.extend(kit.iter().flatten().map(|&(link, _, to)| (holder, link, to)));
            kits.entry(holder).or_default().extend(kit);
        }
        let summoned = suite.rules().linked_summons();
        let is_the_games =
            |id: &_| kits.get(&Some(*id)).map_or(!summoned.contains(id), |kits| !kits.is_empty());
        let mut archetypes: Vec<_> = suite.rules().ids().filter(is_the_games).collect();
        if archetypes.is_empty() {
            archetypes.extend(suite.rules().ids::<ArchetypeId>());
        }
        let free: BTreeSet<_> = suite.rules().outside_links().collect();
        ties.retain(|tie| free.contains(&tie.1));
        let shown: BTreeSet<_> = ties.iter().map(|tie| tie.1).collect();
        ties.extend(free.difference(&shown).map(|&link| (None, link, None)));
        Self { archetypes, kits, ties: ties.into_iter().collect() }
    }

    /// None if no scenario spawns it.
    pub fn kits(&self, archetype: Kind) -> &[Kit] {
        self.kits.get(&archetype).map_or(&[], Vec::as_slice)
    }

    /// Whether the game gives any link.
    pub fn is_used(&self) -> bool {
        !self.ties.is_empty() || self.kits.values().flatten().any(|kit| !kit.is_empty())
    }

    /// Whether the scenarios never spawn this archetype without this link.
    pub fn is_always_set(&self, archetype: Kind, link: LinkId) -> bool {
        let kits = self.kits(archetype);
        !kits.is_empty() && kits.iter().all(|kit| kit.iter().any(|it| it.0 == link))
    }
}
