//! Compiles `was` and `removed`.

use alloc::{format, string::String, vec::Vec};

use super::{
    Compiled, Cooldowns,
    ability::{cooldown_tag, default_cooldown_tag},
    link::position,
};
use crate::{
    expr::parse::is_name,
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, FeatureId,
        GlobalId, Id, LinkId, RawId, TagId,
    },
    place::Place,
    rules::{
        defs::Names,
        document::{Keyed, Named, Node, Table},
        report::{MAX_DEFINITIONS, Report},
    },
};

/// One former name, and the name that the thing has now.
#[derive(Clone, Copy)]
struct Rename<'a> {
    old: &'a str,
    at: Place,
    new: &'a Named,
}

/// What the `was` of each of these definitions says.
fn of_definitions(definitions: &[Named]) -> impl Iterator<Item = Rename<'_>> {
    definitions.iter().flat_map(|new| renames(new, new.node.list("was")))
}

/// What one part of the top-level `was` says.
fn of_table<'a>(document: &'a Table, key: &str) -> impl Iterator<Item = Rename<'a>> + use<'a> {
    let entries = document.get("was").map_or(&[][..], |was| was.map(key));
    entries.iter().flat_map(|new| renames(new, new.node.items()))
}

fn renames<'a>(new: &'a Named, olds: &'a [Node]) -> impl Iterator<Item = Rename<'a>> {
    olds.iter().filter_map(move |old| Some(Rename { old: old.text()?, at: old.at, new }))
}

impl Compiled {
    /// Lets former names lead to the things that had them. `None` if there are too many.
    pub(super) fn remember(
        &mut self,
        document: &Table,
        cooldowns: &Cooldowns,
        report: &Report,
    ) -> Option<()> {
        for node in document.list("removed") {
            let Some(name) = node.text() else { continue };
            if !name.split('.').all(is_name) {
                let message =
                    format!("`{name}` is no name; write one such as `Burn` or `Hero.Gold`");
                report.error(node.at, message);
            }
            self.defs.former.removed.insert(RawId::stamp_of(name));
        }
        let defined = |key| of_definitions(document.map(key));
        self.rename_all::<AttributeId>(defined("attribute"), report);
        self.rename_all::<LinkId>(defined("link"), report);
        self.rename_all::<EffectId>(defined("effect"), report);
        self.rename_all::<AbilityId>(defined("ability"), report);
        self.rename_all::<ArchetypeId>(defined("archetype"), report);
        self.rename_all::<ComponentId>(defined("component"), report);
        self.rename_all::<FeatureId>(defined("feature"), report);
        self.rename_all::<GlobalId>(of_table(document, "global"), report);
        defined("curve").for_each(|rename| self.rename_curve(rename, report));
        of_table(document, "data").for_each(|rename| self.rename_data(rename, report));
        let tags: Vec<_> = of_table(document, "tag").chain(defined("message")).collect();
        self.rename_all::<TagId>(tags.iter().copied(), report);
        for (old, tag) in self.former_tags(document, &tags, report)? {
            if self.defs.names.add_former(&old, tag.into()) == tag.into()
                && let Some(&effect) = cooldowns.get(&tag)
            {
                self.defs.names.add_former(&old, effect.into());
            }
        }
        Some(())
    }

    fn rename_all<'a, I: Id + Into<AnyId>>(
        &mut self,
        renames: impl Iterator<Item = Rename<'a>>,
        report: &Report,
    ) {
        for Rename { old, at, new } in renames {
            let Some(id) = self.link(report).find::<I>(&new.name, new.at) else { continue };
            let is_in_use = self.defs.names.find::<I>(old).is_some();
            let found = self.defs.names.add_former(old, id.into());
            if !old.split('.').all(is_name) {
                report
                    .error(at, format!("`{old}` is no name; give one former name in each string"));
            } else if found != id.into() {
                let other = self.defs.names.get(found).filter(|_| !is_in_use);
                report.error(at, taken(I::KIND, old, other));
            }
        }
    }

    fn rename_curve(&mut self, Rename { old, at, new }: Rename<'_>, report: &Report) {
        let (curves, stamp) = (&mut self.defs.former.curves, RawId::stamp_of(&new.name));
        if position(&self.glossary.curves, old).is_some() && !old.eq_ignore_ascii_case(&new.name) {
            report.error(at, taken("curve", old, None));
        } else if *curves.entry(RawId::stamp_of(old)).or_insert(stamp) != stamp {
            report.error(at, format!("two curves say that they were `{old}`"));
        }
    }

    /// Definitions share their data names, so one may give up a name that others keep.
    fn rename_data(&mut self, rename: Rename<'_>, report: &Report) {
        let find = |name| self.defs.names.find::<DataId>(name);
        match find(&rename.new.name).zip(find(rename.old)) {
            Some((new, old)) => self.defs.former.data.entry(new).or_default().push(old),
            None => self.rename_all::<DataId>([rename].into_iter(), report),
        }
    }

    /// Every former name of a tag, the nearest first: as written; as the child of a tag that was
    /// renamed; and as the cooldown of an ability that was, or that has come to share one.
    fn former_tags(
        &self,
        document: &Table,
        written: &[Rename<'_>],
        report: &Report,
    ) -> Option<Vec<(String, TagId)>> {
        let names = &self.defs.names;
        let (all, ids) = (names.all::<TagId>(), names.ids().collect::<Vec<TagId>>());
        let mut written = written.to_vec();
        written
            .sort_by_key(|it| (core::cmp::Reverse(it.old.len()), it.new.name.to_ascii_lowercase()));
        let mut former = Vec::new();
        for Rename { old, at, new } in written {
            former.extend(names.find(&new.name).map(|tag| (old.into(), tag)));
            // A slash sorts straight after a dot.
            let [first, end] = [".", "/"]
                .map(|end| format!("{}{end}", new.name))
                .map(|bound| all.partition_point(|name| Names::compare(name, &bound).is_lt()));
            let child =
                |place: usize| (format!("{old}{}", &all[place][new.name.len()..]), ids[place]);
            former.extend((first..end).map(child));
            if former.len() > MAX_DEFINITIONS {
                report.too_many(at, "former names of tags");
                return None;
            }
        }
        for ability in document.map("ability") {
            let Some(tag) = names.find(&cooldown_tag(ability)) else { continue };
            let olds = renames(ability, ability.node.list("was")).map(|rename| rename.old);
            let olds = olds.chain(ability.node.has("cooldown_tag").then_some(&*ability.name));
            former.extend(olds.map(|old| (default_cooldown_tag(old), tag)));
        }
        Some(former)
    }
}

/// Why `old` cannot be a former name: it is in use, or `other` had it.
fn taken(kind: &str, old: &str, other: Option<&str>) -> String {
    match other {
        Some(other) => format!("the {kind} `{other}` says that it was `{old}` too"),
        None => format!(
            "the {kind} `{old}` is still in these rules, so a save could mean either; \
             finish the rename, or give the new one another name"
        ),
    }
}
