//! Dependencies without a cycle settle fully at any depth, and a cycle stops within ten passes.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use tickwright::{Command, Entity, EventKind, Rules, World};

use crate::cases::config;

fn count(world: &World, kind: EventKind) -> usize {
    world.open_frame().events().iter().filter(|event| event.kind() == kind).count()
}

/// One entity with these attributes, each 1 at base, and an effect that adds a value to each.
fn linked(links: &[(String, String)]) -> (World, Entity) {
    let attributes: String =
        links.iter().map(|(name, _)| format!("attribute.{name}.base = 1\n")).collect();
    let modifiers: String = links
        .iter()
        .map(|(name, add)| format!("{{ attribute = '{name}', add = '{add}' }},"))
        .collect();
    let rules = Rules::parse(&format!(
        "{attributes}effect.Link = {{ duration = 1, modifiers = [{modifiers}] }}"
    ));
    let mut world = World::new(&rules.unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("Link", hero)).unwrap();
    (world, hero)
}

/// The numbers below some length, in any order.
fn permutation(lengths: std::ops::Range<usize>) -> impl Strategy<Value = Vec<usize>> {
    lengths.prop_flat_map(|length| Just(Vec::from_iter(0..length)).prop_shuffle())
}

proptest! {
    #![proptest_config(config(10))]

    /// Each attribute reads the one before it and one more, so there is a chain through them all.
    #[test]
    fn a_graph_without_a_cycle_settles_at_any_depth(order in permutation(2..200), others in vec(any::<Index>(), 200)) {
        let name = |depth: usize| format!("A{}", order[depth]);
        let add = |depth: usize| match depth {
            0 => "0".to_owned(),
            _ => format!("max(target.{}, target.{})", name(depth - 1), name(others[depth].index(depth))),
        };
        let (mut world, hero) = linked(&Vec::from_iter((0..order.len()).map(|depth| (name(depth), add(depth)))));
        world.step();
        world.run(Command::set(name(0), hero, 1000)).unwrap();
        for depth in 0..order.len() {
            prop_assert_eq!(world.get(hero, &name(depth)), Some((1000 + depth as i32).into()));
        }
        prop_assert_eq!(count(&world, EventKind::AttributeChanged), order.len());
        prop_assert_eq!(count(&world, EventKind::CycleCut), 0);
    }

    /// The rules alone cannot tell this chain from a cycle, and its order is not that of the ids.
    #[test]
    fn a_chain_across_entities_settles_at_any_depth(order in permutation(2..1000)) {
        let rules = "attribute.X.base = 1\neffect.Link = { duration = 1, modifiers = [{ attribute = 'X', add = 'source.X' }] }";
        let mut world = World::new(&Rules::parse(rules).unwrap());
        let spawned: Vec<_> = order.iter().map(|_| world.spawn_with(Command::spawn_plain()).unwrap()).collect();
        let chain: Vec<_> = order.iter().map(|&index| spawned[index]).collect();
        for pair in chain.windows(2) {
            world.run(Command::apply("Link", pair[1]).by(pair[0])).unwrap();
        }
        world.step();
        world.run(Command::set("X", chain[0], 1000)).unwrap();
        for (value, &entity) in (1000..).zip(&chain) {
            prop_assert_eq!(world.get(entity, "X"), Some(value.into()));
        }
        prop_assert_eq!(count(&world, EventKind::AttributeChanged), chain.len());
        prop_assert_eq!(count(&world, EventKind::CycleCut), 0);
    }
}

proptest! {
    #![proptest_config(config(200))]

    /// In the ring each attribute adds the next, up to a cap: a low one ends the cycle early.
    #[test]
    fn a_cycle_is_what_ten_passes_by_name_make_it(ring in permutation(1..9), cap in 1..60) {
        let mut reads = vec![0; ring.len()];
        (0..ring.len()).for_each(|place| reads[ring[place]] = ring[(place + 1) % ring.len()]);
        let link = |(index, read)| (format!("A{index}"), format!("min(target.A{read}, {cap})"));
        let (world, hero) = linked(&Vec::from_iter(reads.iter().enumerate().map(link)));

        let (mut values, mut before) = (vec![1; ring.len()], Vec::new());
        for _ in 0..10 {
            before.clone_from(&values);
            (0..ring.len()).for_each(|index| values[index] = 1 + values[reads[index]].min(cap));
        }
        prop_assert_eq!(Vec::from_iter(world.attributes(hero).map(|(_, value)| value.to_int())), values.clone());
        prop_assert_eq!(count(&world, EventKind::CycleCut), usize::from(values != before));
    }
}
