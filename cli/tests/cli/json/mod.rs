//! Every key of the `--json` outputs, on which scripts rely. The listing may only grow.
//!
//! It lacks the words that only a fault of the library brings about: a failure's `mode` other than
//! `straight`, the finding `disagreement` and the cause `events`.

mod listing;

use std::collections::BTreeSet;

use tickwright::{Command, EventKind, Rules, World};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::listing::Listing;
use crate::{
    Desk,
    comparing::{openly, peer, secretly},
    migrating::patch,
    simulating::duel,
    warnings::DOUBTFUL,
};

struct Survey {
    desk: Desk,
    listing: Listing,
}

impl Survey {
    #[track_caller]
    fn add(&mut self, code: i32, arguments: &str) {
        let command = arguments.split(' ').next().unwrap();
        self.listing.add(command, &self.desk.json(code, arguments));
    }

    /// A command that cannot go on prints only its error.
    #[track_caller]
    fn refused(&mut self, kind: &str, arguments: &str) {
        let object = self.desk.json(2, arguments);
        assert_eq!(object["error"]["kind"], kind);
        self.listing.add("any that cannot go on", &object);
    }

    fn rules(&mut self) {
        self.add(0, "new slower");
        self.desk.edit("slower/rules.toml", "0.8", "0.5");
        self.desk.edit("slower/rules.toml", "add = -2", "add = -3");
        self.desk.write("doubtful.toml", DOUBTFUL);
        for command in ["check", "test", "run", "fuzz --runs 1"] {
            self.add(1, &format!("{command} doubtful.toml --deny-warnings"));
        }
        self.desk.write("typo.toml", "effect.Rest.duraton = 1");
        let invariant = "invariant = [{ name = 'never', holds = 'false' }]";
        self.desk.write("never.toml", format!("{invariant}\n{}", script("{ spawn = 'a' }")));
        self.desk
            .write("refused.toml", script("{ spawn = 'a' }, { despawn = 'a', refused = 'cost' }"));
        self.add(2, "test game slower typo.toml never.toml refused.toml game/rules.toml");
        self.add(0, "run everything.toml --record all.twr --save all.tws");
        self.add(1, "run slower");
        self.desk.write("spells.toml", crate::exporting::SPELLS);
        self.add(0, "export spells.toml");
        self.add(0, "export everything.toml -o wiki.csv");
        self.add(0, "generate game --lang rust");
        self.add(0, "generate game --lang rust -o names.rs");
        self.add(0, "completions bash");
        self.refused("rules", "check typo.toml");
        self.refused("rules", "check nowhere");
        self.refused("no_scenario", "run game --scenario other");
        self.refused("usage", "verify --no-such-option");
    }

    fn fuzz(&mut self) {
        self.desk.write("idle.toml", "effect.Never.require = false\nability.Nor.require = false");
        self.add(0, "fuzz idle.toml --runs 1");
        for fault in [
            "invariant = [{ name = 'never', holds = 'target.A < 0' }]",
            "effect.E = { duration = 1, modifiers = [{ attribute = 'A', add = 'target.A' }] }",
            "effect.E.on_apply = [{ apply = 'E' }]",
            "effect.E.execute = [{ attribute = 'A', multiply = 2000000000 }]",
            "effect.E.execute = [{ attribute = 'A', divide = 'target.A - 2' }]",
        ] {
            self.desk.write("faulty.toml", format!("attribute.A.base = 2\n{fault}"));
            self.add(1, "fuzz faulty.toml --runs 50 --out found.toml");
        }
    }

    fn simulate(&mut self) {
        self.desk.write("duel.toml", duel());
        self.desk.write(
            "cruel.toml",
            duel().replace("timeout = 30 },", "timeout = 1 }, { expect = 'time > 1' },"),
        );
        self.add(0, "run duel.toml");
        self.add(1, "simulate duel.toml --runs 1 --vary ability.Fireball.data.Damage=1,500");
        self.add(1, "simulate duel.toml --runs 1 --weights mage.Power --until-error 1%");
        self.desk.write(
            "burn.toml",
            duel().replace(
                "Health\", add = \"-data.Amount\" }]",
                "Health\", add = \"-data.Amount\" }]\neffect.Hit.duration = 1",
            ),
        );
        self.add(1, "simulate burn.toml --runs 1");
        self.add(0, "simulate duel.toml --runs 2 --shard 1/2 -o 1.twp");
        self.add(1, "simulate doubtful.toml --runs 1 --deny-warnings");
        self.add(1, "simulate cruel.toml");
    }

    fn inspect(&mut self) {
        self.add(0, "inspect all.twr --tick 1 --save all.tws --force");
        self.add(0, "inspect all.twr --tick 1 --explain bird.Speed");
        self.add(0, "inspect all.twr --tick 1 --explain bird.Might");
        self.add(1, "inspect cut.twr");
        self.add(0, "report a.twr -o a.html");
        self.refused("io", "inspect nowhere.twr");
    }

    fn diff(&mut self) {
        peer(&self.desk, "calm", |_, _| ());
        peer(&self.desk, "open", openly);
        peer(&self.desk, "secret", secretly);
        peer(&self.desk, "noted", |world, _| world.attach(b"note"));
        peer(&self.desk, "crowded", |world, _| openly(world, Command::spawn_plain()));
        peer(&self.desk, "cold", |world, _| {
            let hero = world.entities().next().unwrap();
            openly(world, Command::apply("Frostbite", hero));
        });
        self.add(0, "diff calm.twr calm.twr");
        for other in ["open.twr", "secret.twr", "noted.twr", "crowded.tws", "cold.tws", "all.twr"] {
            self.add(1, &format!("diff calm.twr {other}"));
        }
        self.desk.edit("game/scenarios.toml", "600\"] },", "600\"] }, { wait = 1 },");
        self.desk.run(0, "run game --record longer.twr");
        self.add(1, "diff a.twr longer.twr");
        self.refused("other_rules", "diff a.twr a.twr --rules slower");
    }

    fn migrate(&mut self) {
        self.desk.run(0, "inspect a.twr --tick 45 --save mid.tws");
        self.desk.add_format_1("old");
        self.desk.write("cut.tws", &self.desk.read("mid.tws")[..99]);
        self.desk.write("out/a.tws/file", "in the way");
        self.desk.write("a.tws", self.desk.read("mid.tws"));
        patch(&self.desk, true);
        self.add(2, "migrate mid.tws a.tws all.tws cut.tws old.tws game --rules patched -o out");

        let rules = self.desk.text("game/rules.toml").replace("Frostbite", "Chill");
        let rules = rules
            .replace("\"MaxHealth\" }", "75 }")
            .replace("abilities", "tags = ['New']\nabilities");
        self.desk.write("harsh.toml", format!("removed = ['Frostbite']\n{rules}"));
        self.add(0, "migrate mid.tws --rules harsh.toml");
        self.desk
            .write("mute.toml", self.desk.text("everything.toml").replace("[{ wait = 9 }]", "[]"));
        self.add(0, "migrate all.tws --rules mute.toml");

        self.desk.go_on("{ wait = 1 }");
        self.add(0, "run game --scenario later --record later.twr");
        self.desk.edit("game/rules.toml", "Frostbite", "Chill");
        self.add(1, "run game --scenario later");
        self.add(1, "verify later.twr --rules game");
    }

    fn verify(&mut self) {
        let good = self.desk.read("a.twr");
        self.desk.write("bad/damaged.twr", [&good[..100], &[!good[100]], &good[101..]].concat());
        self.desk.write("bad/foreign.twr", "something else");
        self.desk.write("bad/new.twr", from_release(&good, 99, tickwright::BEHAVIOUR));
        let rules = Rules::builder().file("rules.toml", "effect.E.require = 'luck(1)'");
        let calls = World::new(&rules.function("luck", 1, |x| x[0]).build().unwrap());
        let recorder = tickwright_replay::Recorder::without_answers(Vec::new(), &calls).unwrap();
        self.desk.write("bad/calls.twr", recorder.finish().unwrap());
        let lucky = "function.luck = {}\nattribute.A = {}\n\
            archetype.B = { attributes = { A = 0 }, effects = ['E'] }\n\
            effect.E = { duration = 1, modifiers = [{ attribute = 'A', add = 'luck()' }] }";
        let rules = Rules::builder().file("rules.toml", lucky).function("luck", 0, |_| 1.into());
        let mut world = World::new(&rules.build().unwrap());
        world.spawn("B").unwrap();
        self.desk.record("lucky.twr", &world);
        self.desk.write("luckier.toml", lucky.replace("luck = {}", "luck.version = 2"));
        self.add(2, "verify lucky.twr --rules luckier.toml");
        self.add(2, "verify a.twr cut.twr secret.twr bad game");

        let mut late = World::new(&Rules::load(self.desk.path("game")).unwrap());
        late.step();
        self.desk.record("late.twr", &late);
        self.add(1, "verify a.twr calm.twr late.twr --rules slower");
        self.desk
            .write("windy.toml", self.desk.text("everything.toml").replace("Wind = 3", "Wind = 4"));
        self.add(1, "verify all.twr --rules windy.toml");
        self.desk.write("other.twr", from_release(&good, 1, 99));
        self.refused("other_behaviour", "diff other.twr other.twr --rules everything.toml");
    }
}

fn script(steps: &str) -> String {
    format!("scenario = [{{ name = 'one', script = [{steps}] }}]")
}

/// A replay with these numbers in its preamble, and checks that hold.
fn from_release(replay: &[u8], version: u32, behaviour: u32) -> Vec<u8> {
    let mut bytes = [&replay[..8], &version.to_le_bytes(), &behaviour.to_le_bytes()].concat();
    let mut check = xxh3_64(&bytes);
    bytes.extend(check.to_le_bytes());
    while let Some(header) = replay.get(bytes.len()..bytes.len() + 5) {
        let length = u32::from_le_bytes(header[1..].try_into().unwrap()) as usize;
        let (hash, payload) =
            (xxh3_64_with_seed(header, check), &replay[bytes.len() + 9..][..length]);
        check = xxh3_64_with_seed(payload, hash);
        bytes.extend([header, &hash.to_le_bytes()[..4], payload, &check.to_le_bytes()].concat());
    }
    bytes
}

#[test]
fn every_output_is_listed() {
    let mut survey = Survey { desk: Desk::new(), listing: Listing::default() };
    survey.desk.write("everything.toml", include_str!("everything.toml"));
    survey.desk.write("cut.twr", survey.desk.read("a.twr").split_last().unwrap().1);
    survey.rules();
    survey.fuzz();
    survey.simulate();
    survey.inspect();
    survey.diff();
    survey.verify();
    survey.migrate();
    // No scenario can reload.
    let kinds = EventKind::ALL.iter().filter(|&&kind| kind != EventKind::Reloaded);
    let kinds: BTreeSet<_> = kinds.map(|kind| format!("\"{kind}\"")).collect();
    assert_eq!(survey.listing.seen("<event>", "kind"), &kinds);
    assert_eq!(survey.listing.gaps(), [""; 0]);
    insta::assert_snapshot!("json", survey.listing);
}

#[test]
fn numbers_have_their_decimal_digits() {
    let desk = Desk::new();
    let text = desk.run(0, "inspect a.twr --tick 30 --explain hero.Speed --json");
    crate::assert_has(&text, &[r#""magnitude":0.8,"#, r#""current":480,"#]);
}
