//! Warns of attributes that an archetype lacks, where that loses a number.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format, vec,
    vec::Vec,
};

use crate::{
    expr::{
        Binary,
        parse::{Form, Syntax},
    },
    id::{ArchetypeId, AttributeId},
    rules::{
        defs::{Bound, ComponentDef},
        document::{Keyed, Value},
        review::{Review, Written, name_after},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    missing_metas(review);
    absent_factors(review);
}

/// What is executed on an attribute that the entity lacks is lost.
fn missing_metas(review: &Review) {
    let defs = review.link.defs;
    let givers = defs.archetypes.iter().map(|def| &def.gives).chain(&defs.components);
    let given: BTreeSet<_> = givers.flat_map(|def| &def.attributes).map(|it| it.0).collect();
    if defs.archetypes.is_empty() || given.is_empty() {
        return;
    }
    for (id, (attribute, def)) in defs.names.ids::<AttributeId>().zip(review.attributes()) {
        if def.meta && !given.contains(&id) {
            let message = format!(
                "no archetype or component has `{0}`, so what is executed on it is lost; \
                 add `{0} = 0` to the `attributes` of those that take it",
                attribute.name
            );
            review.link.report.warn(
                Warning::MissingMeta,
                &[&attribute.node],
                attribute.at,
                message,
            );
        }
    }
}

/// One write anywhere makes a stat a pool, which reads 0 and not its `base` where it is absent.
fn absent_factors(review: &Review) {
    let (link, defs) = (review.link, review.link.defs);
    let spent: BTreeSet<_> =
        defs.abilities.iter().flat_map(|def| &def.cost).map(|it| it.attribute).collect();
    // None of what is spent or filled is just what an entity without it has.
    let is_doubtful = |id: &AttributeId| {
        let def = &defs.attributes[id.index()];
        let is_filled = def.max.and_then(Bound::attribute).is_some();
        def.absent.is_none()
            && def.plan.absent != def.base.on_grid()
            && !(def.meta || is_filled || spent.contains(id))
    };
    let (makeups, mut lacking) = (makeups(review), BTreeMap::new());
    review.each_key(|written @ Written { owner, table, key, node }| {
        let changed = table.word("attribute").or(table.word("set"));
        let changed = changed.and_then(|name| defs.names.find::<AttributeId>(name));
        let mut check = |factor: &Syntax| {
            let Some(pool) = review.attribute_read(factor).filter(is_doubtful) else { return };
            // Only an entity that has what is changed comes to harm.
            let changed = changed.filter(|_| name_after("target", factor).is_some() && !table.has("on"));
            let archetype = *lacking.entry((pool, changed)).or_insert_with(|| {
                let mut all = makeups.iter();
                all.find(|it| !it.has(pool) && changed.is_none_or(|id| it.has(id))).map(|it| it.archetype)
            });
            if let Some(archetype) = archetype {
                let (attribute, base) = (review.attribute(pool), defs.attributes[pool.index()].base);
                let message = format!(
                    "`{}` lacks `{}`, which the rules write, so this factor is 0 there and not \
                     {base}; give the attribute `absent = {base}`, or `absent = 0` if that is meant",
                    link.name(archetype),
                    attribute.name
                );
                link.report.warn(Warning::AbsentFactor, &[owner, &attribute.node], factor.at, message);
            }
        };
        if let ("multiply" | "divide" | "compound", Value::Expression(syntax)) = (key, &node.value) {
            check(bare(syntax));
        }
        written.each_value(|part| {
            if let Form::Chain(first, rest) = &part.form
                && matches!(rest.first(), Some(((_, Binary::Multiply | Binary::Divide), _)))
            {
                let factors = [&**first].into_iter().chain(rest.iter().map(|it| &it.1));
                factors.map(bare).for_each(&mut check);
            }
        });
    });
}

/// Without a minus, `snapshot` or `base` round it.
fn bare(mut syntax: &Syntax) -> &Syntax {
    loop {
        let wrapped = syntax.arguments_of("snapshot").or(syntax.arguments_of("base"));
        syntax = match (&syntax.form, wrapped) {
            (Form::Negate(inner), _) => inner,
            (_, Some([inner])) => inner,
            _ => return syntax,
        };
    }
}

/// An archetype, with all that it inherits, lists, or is given by a feature.
struct Makeup<'a> {
    archetype: ArchetypeId,
    parts: Vec<&'a ComponentDef>,
}

impl Makeup<'_> {
    fn has(&self, id: AttributeId) -> bool {
        self.parts.iter().any(|part| part.attributes.binary_search_by_key(&id, |it| it.0).is_ok())
    }
}

/// Those that none extends, and that have any attribute.
fn makeups<'a>(review: &Review<'a>) -> Vec<Makeup<'a>> {
    let defs = review.link.defs;
    let mut added = vec![Vec::new(); defs.archetypes.len()];
    for &(component, to) in defs.features.iter().flat_map(|def| &def.add) {
        added[to.index()].push(component);
    }
    let own = |id: ArchetypeId| {
        let def = &defs.archetypes[id.index()];
        let components = def.components.iter().chain(&added[id.index()]);
        components.map(|it| &defs.components[it.index()]).chain([&def.gives])
    };
    let makeup = |archetype| {
        let parts = defs.ancestry(archetype).flat_map(own).filter(|it| !it.attributes.is_empty());
        Makeup { archetype, parts: parts.collect() }
    };
    review.leaf_archetypes().map(makeup).filter(|it| !it.parts.is_empty()).collect()
}
