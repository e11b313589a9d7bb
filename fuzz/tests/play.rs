//! Random play finds each kind of fault, and leaves a scenario that fails until the rules are mended.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use tickwright::{Mode, Num, Rules, Suite};
use tickwright_fuzz::{Campaign, Fault, Finding, Fuzzer};
use tickwright_testkit::Generator;

fn fuzzer(rules: &str) -> Fuzzer {
    Fuzzer::new(&Suite::parse(rules).unwrap()).runs(2_000)
}

fn finding(fuzzer: Fuzzer) -> Finding {
    fuzzer.play(|_| ()).finding().expect("nothing was found").clone()
}

fn passes(rules: &str, finding: &Finding) -> bool {
    let files = Rules::builder().file("rules.toml", rules).file("found.toml", finding.scenario());
    let suite = Suite::build(files).unwrap();
    assert_eq!(suite.warnings().len(), 0);
    suite.scenarios()[0].test().is_ok()
}

/// `MEND` in the rules stands for nothing at first, and then for `mend`.
#[track_caller]
fn found_and_mended(rules: &str, mend: &str, kind: &str, steps: usize) -> Finding {
    let (broken, mended) = (rules.replace("MEND", ""), rules.replace("MEND", mend));
    let found = finding(fuzzer(&broken));
    assert_eq!((found.fault().as_str(), found.steps()), (kind, steps), "{}", found.scenario());
    assert!(found.failure().is_some() && !passes(&broken, &found), "{}", found.scenario());
    assert!(passes(&mended, &found), "{}", found.scenario());
    found
}

#[test]
fn a_broken_invariant_passes_once_the_mended_rules_refuse_a_step() {
    let rules = r#"
        tick_rate = 4
        attribute.Gold = { base = 100 }
        invariant = [{ name = "no \"debt\"\t\\", holds = "target.Gold >= 0" }]
        [effect.Buy]
        execute = [{ attribute = "Gold", add = -60 }]
        MEND"#;
    let found = found_and_mended(rules, "require = 'target.Gold >= 60'", "invariant", 3);
    assert!(matches!(found.fault(), Fault::Invariant { name, .. } if name == "no \"debt\"\t\\"));
    assert_eq!(found.failure().unwrap().invariant(), Some("no \"debt\"\t\\"));
}

#[test]
fn a_refusal_that_breaks_the_rules_passes_once_the_mended_rules_accept_it() {
    let rules = r#"
        attribute.Gold = {}
        invariant = [{ name = "no debt", holds = "target.Gold >= 0" }]
        [effect.Full]
        duration = 5
        on_overflow = [{ set = "Gold", add = -1 }]
        stacking = { limit = 1, overflow = "deny" }"#;
    let found = finding(fuzzer(rules));
    let mended = rules.replace("limit = 1, ", "");
    assert_eq!((passes(rules, &found), passes(&mended, &found)), (false, true));
}

#[test]
fn a_cycle_that_does_not_rest() {
    let rules = r#"
        attribute = { Might = { base = 10 }, Will = { base = 10 } }
        effect.Zeal = { duration = 1, modifiers = [{ attribute = "Will", add = "target.Might / 4" }], stacking.limit = 1 }
        [effect.Rage]
        duration = 1
        stacking.limit = 1
        modifiers = [{ attribute = "Might", add = "MEND(target.Will) * 4" }]"#;
    let found = found_and_mended(rules, "base", "cycle_cut", 3);
    assert_eq!(found.culprits(), ["Might", "Will", "Rage", "Zeal"]);
}

#[test]
fn a_chain_that_does_not_end() {
    let rules = r#"
        message."Event.Hit" = {}
        [effect.Thorns]
        duration = 1
        stacking.limit = 1
        listen = [{ message = "Event.Hit", do = [{ send = "Event.HitMEND", on = "sender" }] }]"#;
    let found = found_and_mended(rules, ".Back", "chain_cut", 3);
    assert!(found.culprits().contains(&"Thorns".into()));
}

#[test]
fn saturation_after_a_wait() {
    let rules = r#"
        tick_rate = 7
        attribute.Power = { base = 1 }
        [effect.Surge]
        duration = 3
        period = "ticks(1)"
        stacking.limit = 1
        execute = [{ attribute = "Power", multiply = 1000 MEND }]"#;
    found_and_mended(rules, ", when = 'target.Power < 10'", "saturated", 3);
}

#[test]
fn division_by_zero_in_an_ability_that_the_game_must_grant_and_feed() {
    let rules = r#"
        attribute = { Armor = {}, Health = {} }
        [ability."Удар"]
        MEND
        script = [{ set = "Health", add = "data.Сила / target.Armor" }]"#;
    found_and_mended(rules, "require = 'target.Armor > 0'", "divide_by_zero", 3);
}

#[test]
fn a_division_by_a_global_names_its_line() {
    let rules = r#"
        global.Players = 2
        attribute.Gold = {}
        [effect.Share]
        execute = [{ attribute = "Gold", add = "100 / global.Players" }]
        MEND"#;
    let found = found_and_mended(rules, "require = 'global.Players > 0'", "divide_by_zero", 3);
    assert_eq!(found.failure().unwrap().diagnostic().line(), Some(5));
}

#[test]
fn data_that_a_hook_lacks_but_not_data_that_is_only_passed_on() {
    let rules = r#"
        attribute.Health = {}
        effect.Wound.execute = [{ attribute = "Health", add = "-data.Amount" }]
        effect.Physical.on_apply = [{ apply = "Wound" }]
        ability.Slash.script = [{ apply = "Physical", data.Amount = 5 }]
        effect.Bomb = { duration = 1, on_expire = [{ apply = "Physical" MEND }] }"#;
    found_and_mended(rules, ", data.Amount = 9", "missing_data", 3);
    let mended = fuzzer(&rules.replace("MEND", ", data.Amount = 9")).runs(100).play(|_| ());
    assert!(mended.finding().is_none());
}

#[test]
fn a_fault_before_the_first_step() {
    let rules = r#"
        global = { Players = 0, Share = 0 }
        [feature.Mode]
        start = "active"
        on_activate = [{ set_global = "Share", value = "1 / (global.Players MEND)" }]"#;
    found_and_mended(rules, "+ 1", "divide_by_zero", 0);
}

#[test]
fn a_fault_that_needs_an_archetype_and_a_feature_that_waits() {
    let rules = r#"
        attribute.Speed = { base = 1 MEND }
        archetype = { Wall = {}, Hero.attributes.Speed = 1 }
        component.Mud.effects = ["Stuck"]
        effect.Stuck = { feature = "Rain", duration = "infinite", stacking.limit = 1, modifiers = [{ attribute = "Speed", add = -2 }] }
        feature.Rain = { waits = ["loading"], add = [{ component = "Mud", to = "Hero" }] }
        invariant = [{ name = "onward", archetype = "Hero", holds = "target.Speed >= 0" }]"#;
    let (broken, mended) = (rules.replace("MEND", ""), rules.replace("MEND", ", min = 0"));
    let found = finding(fuzzer(&broken));
    assert!(found.scenario().contains("{ feature_ready = \"Rain\" }"), "{}", found.scenario());
    assert!(found.scenario().contains("{ spawn = \"hero_1\", archetype = \"Hero\" }"));
    assert_eq!((passes(&broken, &found), passes(&mended, &found)), (false, true));
}

#[test]
fn a_fault_that_needs_an_import() {
    // Only one crown is ever claimed.
    let rules = r#"
        global.Crowns = 0
        attribute = { Crown = {}, Fame = {} }
        archetype.Heir = { attributes = { Crown = 0, Fame = 0 }, effects = ["Claim"] }
        [effect.Claim]
        require = "global.Crowns == 0"
        execute = [{ attribute = "Crown", add = 1 }]
        on_apply = [{ set_global = "Crowns", value = 1 }]
        [effect.Duel]
        require = "source != target and source.Crown == 1 MEND"
        execute = [{ attribute = "Fame", add = "1 / (1 - target.Crown)" }]"#;
    let found = found_and_mended(rules, "and target.Crown == 0", "divide_by_zero", 3);
    let step = r#"{ import = "heir_1", as = "heir_2" }"#;
    assert!(found.scenario().contains(step), "{}", found.scenario());
}

#[test]
fn a_fault_that_needs_two_entities_to_be_imported_together() {
    // Only one oath is ever sworn, and a copy of it has a source to crown only if that came along.
    let rules = r#"
        tick_rate = 2
        global = { Oaths = 0, Kings = 0 }
        attribute.Crown.on_change = [{ set_global = "Kings", value = "global.Kings + 1" }]
        invariant = [{ name = "one king", holds = "global.Kings <= 1" }]
        [effect.Oath]
        require = "global.Oaths == 0 and source != target"
        on_apply = [{ set_global = "Oaths", value = 1 }]
        duration = "infinite"
        stacking.limit = 1
        period = 1
        execute = [{ attribute = "Crown", on = "source", override = 1 }]
        MEND"#;
    let found = found_and_mended(rules, "execute_on_apply = true", "invariant", 5);
    assert!(found.scenario().contains(r#"], as = ["entity_3", "entity_4"] }"#), "{found:?}");
}

#[test]
fn a_function_that_is_not_pure_disagrees_under_rewind() {
    static CALLS: AtomicI32 = AtomicI32::new(0);
    let suite = |luck: fn(&[Num]) -> Num| {
        let rules = r#"
            attribute.Gold = {}
            effect.Loot.execute = [{ attribute = "Gold", override = "luck(1)" }]"#;
        Suite::build(Rules::builder().file("rules.toml", rules).function("luck", 1, luck)).unwrap()
    };
    let impure = suite(|_| CALLS.fetch_add(1, Ordering::Relaxed).into());
    let found = finding(Fuzzer::new(&impure).runs(100));
    assert_eq!((found.fault(), found.steps()), (&Fault::Disagreement, 2));
    assert_eq!(found.failure().unwrap().mode(), Mode::Rewinding);
    let pure = suite(|x| x[0]).with_text("found.toml", found.scenario()).unwrap();
    pure.scenarios()[0].test().unwrap();
}

#[test]
fn a_fault_that_needs_a_summoned_entity_to_act() {
    let rules = r#"
        link.Owner.gone = "despawn"
        attribute.Gold = {}
        archetype = { Witch = { attributes.Gold = 1, abilities = ["Raise"] }, Zombie.abilities = ["Beg"] }
        ability.Raise.script = [{ summon = "Zombie", links.Owner = "source" }]
        invariant = [
          { name = "no debt", holds = "target.Gold >= 0" },
          { name = "owned", archetype = "Zombie", holds = "exists(target.Owner)" },
        ]
        [ability.Beg]
        script = [{ set = "Gold", on = "source.Owner", add = -2 }]
        MEND"#;
    let mend = "require = 'source.Owner.Gold >= 2'";
    let found = found_and_mended(rules, mend, "invariant", 4);
    let steps = "{ find = \"zombie_2\", archetype = \"Zombie\" },\n  { activate = \"Beg\"";
    assert!(found.scenario().contains(steps), "{}", found.scenario());
    let mended = fuzzer(&rules.replace("MEND", mend)).runs(60).play(|_| ());
    assert!(mended.finding().is_none(), "{:?}", mended.finding());
}

#[test]
fn a_fault_that_needs_a_link_which_only_the_game_sets() {
    let rules = r#"
        link.Leader = {}
        attribute.Share = {}
        [effect.Split]
        execute = [{ attribute = "Share", add = "1 / (2 - size(linked(target, Leader)))" }]
        MEND"#;
    let (broken, mended) = (
        rules.replace("MEND", ""),
        rules.replace("MEND", "require = 'size(linked(target, Leader)) < 2'"),
    );
    let found = finding(fuzzer(&broken));
    assert!(found.steps() <= 5 && found.scenario().contains("Leader"), "{}", found.scenario());
    assert_eq!((passes(&broken, &found), passes(&mended, &found)), (false, true));
}

#[test]
fn it_spawns_with_the_links_that_the_scenarios_show() {
    let rules = r#"
        tick_rate = 2
        link = { Deck.gone = "despawn", Hand.gone = "despawn" }
        archetype = { Player.abilities = ["Draw"], Card = {} }
        ability.Draw.script = [{ on = "linked(source, Deck)", take = 1, do = [{ unlink = "Deck" }, { link = "Hand", to = "source" }] }]
        ability.Return.script = [{ on = "linked(source, Hand)", do = [{ unlink = "Hand" }, { link = "Deck", to = "source" }] }]
        invariant = [
          { name = "in one pile", archetype = "Card", holds = "exists(target.Deck) + exists(target.Hand) == 1" },
          { name = "only players have cards", archetype = "Card", holds = "size(linked(target, Deck)) == 0" },
          { name = "hand size", holds = "size(linked(target, Hand)) <= MOST" },
        ]
        [[scenario]]
        name = "deal"
        script = [{ spawn = "p", archetype = "Player" }, { spawn = "c", archetype = "Card", links.Deck = "p" }]"#;
    let sound = fuzzer(&rules.replace("MOST", "99")).runs(60).play(|_| ());
    assert!(sound.finding().is_none(), "{:?}", sound.finding());
    let found = finding(fuzzer(&rules.replace("MOST", "2")));
    assert_eq!(
        (found.failure().unwrap().invariant(), found.steps()),
        (Some("hand size"), 7),
        "{found:?}"
    );
}

#[test]
fn a_scenarios_shortcut_does_not_overfill_a_list_that_the_rules_keep() {
    let rules = r#"
        tick_rate = 2
        link.Owner = {}
        archetype = { Witch.abilities = ["Raise"], Zombie = {} }
        invariant = [{ name = "cap", holds = "size(linked(target, Owner)) <= 1" }]
        scenario = [{ name = "s", script = [{ spawn = "w", archetype = "Witch" }, { spawn = "z", archetype = "Zombie", links.Owner = "w" }] }]
        ability.Raise.script = [{ summon = "Zombie", links.Owner = "source" MEND }]"#;
    let capped = rules.replace("MEND", ", when = 'size(linked(source, Owner)) < 1'");
    let sound = fuzzer(&capped).runs(40).play(|_| ());
    assert!(sound.finding().is_none(), "{:?}", sound.finding());
    let found = finding(fuzzer(&rules.replace("MEND", "")));
    assert!(found.steps() == 3 && found.scenario().contains("Raise"), "{found:?}");
}

#[test]
fn an_activation_is_aimed_at_the_one_of_many_that_it_accepts() {
    let rules = r#"
        tick_rate = 2
        link.Owner = {}
        attribute.Rank = {}
        archetype = { Player = { effects = ["Deal"], abilities = ["Play"] }, Card.attributes.Rank = 0 }
        effect.Deal.on_apply = [{ repeat = 20, do = [{ summon = "Card", attributes.Rank = "index", links.Owner = "target" }] }]
        ability.Play = { accepts = "target.Rank == 13", script = [{ set = "Rank", value = "1 / (target.Rank - 13)" }] }"#;
    let found = finding(fuzzer(rules).shard(1, NonZeroU64::MIN).runs(8));
    assert!(found.steps() == 3 && found.scenario().contains("nth = 13"), "{found:?}");
}

#[test]
fn breeding_ends_a_run_and_is_a_fault_only_if_it_is_at_once() {
    let rules = r#"
        tick_rate = 2
        archetype.Rat.effects = ["Breed"]
        invariant = [{ name = "rats", holds = "exists(target)" }]
        effect.Breed = { duration = "infinite", period = 1, on_execute = [{ summon = "Rat" }] }"#;
    let slow = fuzzer(rules).shard(1, NonZeroU64::MIN).runs(3).play(|_| ());
    assert!(slow.runs() == 2 && slow.finding().is_none(), "{slow:?}");
    let found =
        finding(fuzzer(&rules.replace("period = 1", "period = 1, execute_on_apply = true")));
    assert_eq!((found.fault(), found.steps()), (&Fault::ChainCut, 1));
}

/// Fifty effects, of which any two slows leave some speed.
fn three_slows() -> String {
    let effect = |number: usize| {
        let modifier = match number {
            7 | 23 | 41 => "attribute = 'Speed', multiply = 0.6",
            _ => "attribute = 'Armor', add = 3",
        };
        format!(
            "effect.E{number} = {{ duration = 2, stacking.limit = 1, modifiers = [{{ {modifier} }}] }}\n"
        )
    };
    (0..50).map(effect).collect::<String>()
        + "tick_rate = 4\n"
        + "attribute = { Speed = { base = 600 }, Armor = {} }\n"
        + "invariant = [{ name = 'onward', holds = 'target.Speed >= 0' }]\n"
}

#[test]
fn three_slows_among_fifty_effects() {
    for seed in 0..3 {
        let found = finding(fuzzer(&three_slows()).seed(seed));
        assert_eq!(found.steps(), 4, "{}", found.scenario());
        for slow in ["E7", "E23", "E41"] {
            assert!(
                found.scenario().contains(&format!("{{ apply = \"{slow}\", on = \"entity_1\" }}"))
            );
        }
    }
}

#[test]
fn the_finding_is_the_same_on_any_number_of_threads() {
    let outcomes = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let campaign = pool.install(|| fuzzer(&three_slows()).seed(4).play(|_| ()));
        let found = campaign.finding().unwrap();
        assert!(found.run() > 5 && campaign.runs() == found.run() + 1);
        (found.scenario().to_owned(), campaign.steps(), campaign.unreached_effects().count())
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:#?}");
}

#[test]
fn shards_share_the_runs_out() {
    let shards = |fuzzer: Fuzzer| {
        let three = NonZeroU64::new(3).unwrap();
        [0, 1, 2].map(|index| fuzzer.clone().shard(index, three).play(|_| ()))
    };
    let sound = fuzzer("tick_rate = 2\neffect.Rest.duration = 1").runs(20);
    let (whole, parts) = (sound.play(|_| ()), shards(sound));
    assert_eq!(parts.each_ref().map(Campaign::runs), [7, 7, 6]);
    assert_eq!(parts.iter().map(Campaign::steps).sum::<u64>(), whole.steps());
    assert_eq!(parts.iter().map(Campaign::ticks).sum::<u64>(), whole.ticks());

    let first = finding(fuzzer(&three_slows()));
    let parts = shards(fuzzer(&three_slows()).runs(first.run() + 1));
    let found: Vec<_> = parts.iter().filter_map(Campaign::finding).map(Finding::scenario).collect();
    assert_eq!(found, [first.scenario()]);
}

#[test]
fn it_keeps_to_what_a_game_would_do_and_names_what_it_never_reached() {
    let rules = r#"
        tick_rate = 4
        tags = ["Cheat"]
        attribute = { Mana = {}, Marks = {} }
        archetype = { Mage = { attributes.Mana = 5, abilities = ["Bolt", "Ruin", "Parry", "Secret"] }, Rock.attributes.Marks = 0 }
        message."Event.Hit".fields = ["Amount"]
        ability.Bolt = { cooldown = 1, script = [{ set = "Marks", on = "source", add = 1 }] }
        ability.Ruin.cost.Mana = 6
        ability.Parry.trigger = { message = "Event", match = "partial" }
        ability.Secret.trigger.tag_added = "Cheat"
        ability.Learned = {}
        effect.Never.require = false
        effect.Big.require = "level > 5 or stacks > 1 or data.Size > 50 or data.Size < 0"
        effect.Pile = { duration = 1, stacking.limit = 9, require = "level == 5 and stacks == 3" }
        invariant = [{ name = "rocks cast nothing", archetype = "Rock", holds = "target.Marks == 0" }]"#;
    let mut reports = Vec::new();
    let campaign = fuzzer(rules).runs(100).play(|so_far| reports.push(so_far.runs()));
    assert!(campaign.finding().is_none(), "{:?}", campaign.finding());
    assert_eq!(campaign.unreached_effects().collect::<Vec<_>>(), ["Big", "Never"]);
    assert_eq!(campaign.unreached_abilities().collect::<Vec<_>>(), ["Ruin", "Secret"]);
    assert_eq!(reports.last(), Some(&100));
}

#[test]
fn no_time_is_no_runs_and_empty_rules_are_sound() {
    assert_eq!(fuzzer(&three_slows()).time(Duration::ZERO).play(|_| ()).runs(), 0);
    let campaign = fuzzer("").runs(5).play(|_| ());
    assert!(campaign.runs() == 5 && campaign.finding().is_none());
}

#[test]
fn on_random_rules_every_finding_fails_as_a_scenario_for_its_own_reason() {
    let mut found = 0;
    for seed in 0..20 {
        // Run 0 is always played with rewinds too, which is slow without optimisation.
        let fuzzer = fuzzer(Generator::new().case(seed).rules()).shard(1, NonZeroU64::MIN);
        let campaign = fuzzer.runs(3).seed(seed).play(|_| ());
        let Some(finding) = campaign.finding() else { continue };
        let kind = finding.failure().and_then(|failure| failure.fault()).map(|kind| kind.as_str());
        let expected = finding.fault().as_str().replace("missing_data", "refused");
        assert_eq!(kind, Some(expected.as_str()), "case {seed}: {finding:?}");
        found += 1;
    }
    assert!(found >= 3, "only {found} findings");
}
