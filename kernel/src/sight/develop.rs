//! Turns images into the records of a client's world.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::{
    expr::{Expr, Op},
    id::{AttributeId, Entity, GlobalId, Indexed, LinkId},
    num::{Arithmetic, Fault, Num},
    rules::defs::Defs,
    sim::View,
    state::{
        Attribute, Component, Container, Feature, Global, Grant, Header, Image, Instance, Line,
        Link, Magnitude, Record, Request, Row, Run, State, Stored, TagCount, Veil,
    },
};

/// A client numbers what it predicts, and its runs and grants, from here on. So no handle that it
/// has made up is one of the server's.
const OWN_SERIALS: u64 = 1 << 60;

/// The records of one entity, or of the world, that agree with the rules and with one another.
#[derive(Default)]
pub(crate) struct Developed {
    pub records: Container,
    /// The members of its lists, in order.
    members: Vec<(LinkId, Entity)>,
    is_owned: bool,
}

/// `None` if no server sends such an image at this tick. The keys of its instances become their serials.
pub(crate) fn develop(defs: &Defs, entity: Entity, image: &Image, tick: u64) -> Option<Developed> {
    let mut developed = Developed::default();
    if entity.is_nobody() {
        developed.records = world(defs, image)?;
    } else if !image.is_empty() {
        developed.is_owned = image.lines().any(|line| line.kind() == Image::OWNED);
        developed.members = members(defs, image)?;
        developed.records = self::entity(defs, image, tick)?;
    }
    Some(developed)
}

fn lines<R: Record>(image: &Image) -> impl Iterator<Item = Line<'_>> {
    image.lines().filter(|line| line.kind() == R::KIND)
}

fn read<R: Record>(defs: &Defs, image: &Image) -> Option<Vec<R>> {
    lines::<R>(image).map(|line| Some(line.read::<R>(defs)?.0)).collect()
}

fn add<R: Stored>(own: &mut Container, records: impl IntoIterator<Item = R>) -> Option<()> {
    records.into_iter().for_each(|record| own.push(record));
    own.list::<R>().is_sorted_by(|a, b| a.key() < b.key()).then_some(())
}

/// Each line names a member, and the one before it.
fn members(defs: &Defs, image: &Image) -> Option<Vec<(LinkId, Entity)>> {
    let read = |line: Line<'_>| {
        let link = defs.names.current(LinkId::at((line.lead() >> 16) as u16))?;
        let [member, before] = [line.cell(0)?, line.cell(1)?].map(Entity::from_bits);
        Some(((link, before), member))
    };
    let mut next: BTreeMap<_, _> = lines::<Link>(image).map(read).collect::<Option<_>>()?;
    let mut members = Vec::with_capacity(next.len());
    while let Some(&(link, _)) = next.keys().next() {
        let mut last = next.remove(&(link, Entity::NOBODY))?;
        members.push((link, last));
        while let Some(member) = next.remove(&(link, last)) {
            members.push((link, member));
            last = member;
        }
    }
    Some(members)
}

fn world(defs: &Defs, image: &Image) -> Option<Container> {
    let mut own = Container::default();
    let first = defs.names.ids::<GlobalId>().zip(defs.globals.iter().copied());
    let told = read::<Global>(defs, image)?.into_iter().map(|it| (it.id, it.value));
    let globals: BTreeMap<_, _> = first.chain(told).collect();
    add(&mut own, globals.into_iter().map(|(id, value)| Global { id, value }))?;
    add(&mut own, read::<Feature>(defs, image)?)?;
    add(&mut own, read::<Request>(defs, image)?)?;
    (own.list::<Feature>().len() == defs.features.len()).then_some(own)
}

fn entity(defs: &Defs, image: &Image, tick: u64) -> Option<Container> {
    let mut own = Container::default();
    let [header] = <[Header; 1]>::try_from(read(defs, image)?).ok()?;
    own.push(header);
    add(&mut own, read::<Attribute>(defs, image)?)?;
    add(&mut own, read::<Component>(defs, image)?)?;
    // One that has come into view has a later serial than its place in the image says.
    let mut instances: Vec<_> = lines::<Instance>(image).collect();
    instances.sort_by_key(|line| line.key);
    for line in instances {
        let ((instance, values), serial) = (line.read::<Instance>(defs)?, line.key);
        let live = defs.effects[instance.effect.index()].plan.live.len();
        (values.len() == live && instance.due() > tick && serial < OWN_SERIALS).then_some(())?;
        own.push(Instance { serial, ..instance });
        for (value, slot) in values.into_iter().zip(0..) {
            own.push(Magnitude::new(serial, slot, Some(value).filter(|&it| it != Veil::UNKNOWN)));
        }
    }
    add::<Instance>(&mut own, [])?;
    let runs = read::<Run>(defs, image)?;
    runs.iter().all(|run| run.due() > tick).then_some(())?;
    add(&mut own, runs.into_iter().zip(0..).map(|(run, serial)| Run { serial, ..run }))?;
    let grants = read::<Grant>(defs, image)?.into_iter().zip(0..);
    add(&mut own, grants.map(|(grant, serial)| Grant { serial, ..grant }))?;

    let counts = read::<TagCount>(defs, image)?;
    counts.is_sorted_by(|a, b| a.tag < b.tag).then_some(())?;
    for (tag, total) in own.tag_totals(&counts, defs) {
        let count = counts.binary_search_by_key(&tag, |it| it.tag).map_or(0, |it| counts[it].own);
        own.push(Some(TagCount { tag, own: count, total }).filter(|_| total < 1 << 62)?);
    }
    Some(own)
}

/// Puts these records in place of those that their entities had. The state must keep no journal.
pub(crate) fn install(defs: &Defs, state: &mut State, changes: Vec<(Entity, Developed)>) {
    let mut veil = state.veil.take().unwrap_or_default();
    let living = changes.iter().filter(|it| !it.1.records.list::<Header>().is_empty());
    let counters = &mut state.counters;
    counters.next_serial = counters.next_serial.max(OWN_SERIALS);
    counters.next_entity = living
        .clone()
        .map(|it| it.0.0 + 1)
        .fold(counters.next_entity.max(Entity::FIRST_PROVISIONAL), u32::max);
    state.make_rows(living.map(|it| it.0));
    let mut lists = Vec::with_capacity(changes.len());
    for (entity, Developed { mut records, members, is_owned }) in changes {
        records.edit_each(|run: &mut Run| run.serial = state.take_serial());
        records.edit_each(|grant: &mut Grant| grant.serial = state.take_serial());
        state.replace(entity, &records);
        _ = if is_owned { veil.owned.insert(entity) } else { veil.owned.remove(&entity) };
        lists.push((entity, members));
    }
    lists.iter().for_each(|(entity, members)| state.replace_lists(*entity, members));
    state.veil = Some(veil);
    for (entity, _) in lists {
        state.row(entity).into_iter().for_each(|row| work_out_magnitudes(defs, state, row));
        let offsets = offsets(View { defs, state, math: &Arithmetic::default() }, entity);
        if let Some(veil) = &mut state.veil {
            _ = if offsets.is_empty() {
                veil.offsets.remove(&entity)
            } else {
                veil.offsets.insert(entity, offsets)
            };
        }
    }
}

/// No magnitude that comes through a link is sent. The client's own must be what it would predict, so that
/// the offset is all that it cannot see.
fn work_out_magnitudes(defs: &Defs, state: &mut State, row: Row) {
    for place in (0..state.list::<Magnitude>(row).len()).take_while(|_| !defs.links.is_empty()) {
        let (Magnitude { serial, slot, .. }, math) =
            (state.list(row)[place], &Arithmetic::default());
        let Some(instance) = state.get::<Instance>(row, serial) else { continue };
        let def = &defs.effects[instance.effect.index()];
        let modifier = &def.modifiers[def.plan.live[slot as usize].place as usize];
        if modifier.when.iter().chain([&modifier.value]).flat_map(Expr::ops).any(Op::reaches_others)
        {
            let value = View { defs, state, math }.magnitude(row, instance, modifier);
            state.edit(row, place, |it: &mut Magnitude| {
                it.set(value.filter(|_| !math.has(Fault::Unknown)))
            });
        }
    }
}

fn offsets(view: View<'_>, entity: Entity) -> BTreeMap<AttributeId, Num> {
    let Some(row) = view.state.row(entity) else { return BTreeMap::new() };
    let stored = view.state.list::<Attribute>(row).iter();
    let stored = stored.filter(|it| !view.defs.attributes[it.id.index()].meta);
    let offset = |it: &Attribute| view.math.sub(it.current, view.values(row).recomputed(it, None));
    stored.map(|it| (it.id, offset(it))).filter(|it| it.1 != Num::ZERO).collect()
}
