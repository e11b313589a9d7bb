//! `simulate`, and the seeds of `run` and `test`.

use serde_json::json;

use crate::{Desk, assert_has, manual::assert_sessions};

const PAGE: &str = include_str!("../../../docs/simulating.md");

/// The rule set of the manual's page.
pub fn duel() -> String {
    PAGE.split("```toml\n").nth(1).unwrap().split("```").next().unwrap().into()
}

/// With `duel.toml`, and `free.toml`, which has no `balance`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("duel.toml", duel());
    desk.write("free.toml", duel().replace("balance =", "# balance ="));
    desk
}

#[test]
fn the_manuals_sessions_are_true() {
    assert_sessions(&desk(), PAGE, 2);
}

#[test]
fn variants_come_in_the_order_given_and_their_seeds_replay() {
    let (desk, path) = (desk(), "ability.Fireball.data.Damage");
    let report = desk.json(0, &format!("simulate free.toml --runs 12 --vary {path}=150,60"));
    let variants = report["variants"].as_array().unwrap();
    for (variant, value) in variants.iter().zip([150.0, 60.0]) {
        assert_eq!(variant["values"], json!({ path: value }));
        let seconds = &variant["measures"]["Seconds"];
        for (seed, figure) in [("best", "max"), ("median", "median"), ("worst", "min")] {
            let seed = &seconds["seeds"][seed];
            let run =
                format!("run free.toml --seed {seed} --vary {path}={value} --record a.twr --force");
            assert_eq!(
                desk.json(0, &run)["measures"]["Seconds"].as_f64(),
                seconds[figure].as_f64()
            );
        }
        desk.run(0, "verify a.twr");
    }
    let win = |variant: usize| &variants[variant]["measures"]["Win"];
    let gain = win(1)["mean"].as_f64().unwrap() - win(0)["mean"].as_f64().unwrap();
    assert!(gain > 0.5 && (win(1)["difference"]["mean"].as_f64().unwrap() - gain).abs() < 1e-9);
}

#[test]
fn threads_and_shards_give_the_same_bytes() {
    let desk = desk();
    let simulate = "simulate free.toml --runs 10 --seed 7 --vary ability.Slash.cooldown=1,2";
    let outputs = |more: &str, threads: &str| {
        let mut command =
            desk.command(&format!("{simulate} --json --csv a.csv --html a.html{more}"));
        let printed = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(printed.status.success());
        (printed.stdout, desk.text("a.csv"), desk.text("a.html"))
    };
    (1..=3).for_each(|it| _ = desk.run(0, &format!("{simulate} --shard {it}/3 -o {it}.twp")));
    let alone = outputs("", "1");
    assert!(alone == outputs("", "4") && alone == outputs(" --merge 3.twp 1.twp 2.twp", "2"));
    assert_has(
        &alone.2,
        &["Mean Win by ability.Slash.cooldown", "<polyline", "Runs by Seconds", "<rect"],
    );
    assert_eq!(desk.run(0, &format!("{simulate} --csv")), alone.1);

    for (merge, wanted) in [
        ("--merge 1.twp 3.twp", "no file has runs 3 to 5"),
        ("--merge 1.twp 2.twp 2.twp 3.twp", "counted twice"),
        ("--merge 1.twp 2.twp 3.twp --against duel.toml", "another simulation"),
        ("--merge a.twr", "no part of a simulation"),
        ("--merge 9.twp", "cannot read"),
        ("--shard 1/2", "--out"),
        ("--shard 1/2 -o 1.twp --until-error 1%", "cannot be used with"),
    ] {
        assert_has(&desk.run(2, &format!("{simulate} {merge}")), &[wanted]);
    }
}

#[test]
fn a_false_balance_and_a_failed_run_exit_1() {
    let desk = desk();
    desk.write("soft.toml", duel().replace("Damage = 100", "Damage = 10"));
    let text = desk.run(1, "simulate soft.toml --runs 5 --against duel.toml --csv a.csv");
    assert_has(&text, &["`mean(Win) < 0.6` is false", "for new", "mean(Win) = 1", "wrote a.csv"]);

    let before = desk.text("a.csv");
    desk.edit("free.toml", "  { measure", "  { expect = 'mage.Health == 0' },\n  { measure");
    let report = desk.json(1, "simulate free.toml --runs 50 --csv a.csv");
    assert!(report.get("variants").is_none() && desk.text("a.csv") == before);
    for command in ["run", "test"] {
        let text = desk.run(1, &format!("{command} free.toml --seed {}", report["failed"]["seed"]));
        assert_has(&text, &["expected `mage.Health == 0`"]);
    }
}

#[test]
fn the_seed_defaults_to_the_scenarios() {
    let desk = desk();
    desk.write("five.toml", desk.text("free.toml").replace("# balance", "seed = 5\n#"));
    for command in ["run", "test", "simulate --runs 3"] {
        let gist = |rest: &str| {
            let it = desk.json(0, &format!("{command} {rest}"));
            json!([it["checksum"], it["scenarios"][0]["checksum"], it["variants"]])
        };
        assert!(
            gist("five.toml") == gist("free.toml --seed 5")
                && gist("five.toml") != gist("free.toml")
        );
    }
}

#[test]
fn bad_usage_is_refused_before_any_file_is_touched() {
    let desk = desk();
    desk.write("mine.csv", "my,numbers\n");
    desk.write("old/levels.csv", "Level,1\nGrowth,2\n");
    desk.write("old/rules.toml", format!("curve.Growth.file = 'levels.csv'\n{}", duel()));
    for (options, wanted) in [
        ("--csv mine.csv", "--force"),
        ("--html duel.toml --force", "named as an input"),
        ("--against old --csv old/levels.csv --force", "this is an input"),
        ("--csv both --html both", "a file each"),
        ("--csv --html", "only one"),
        ("--vary ability.Firebal.cooldown=1", "did you mean `Fireball`?"),
        ("--vary tick_rate=0", "the variant `tick_rate=0` does not load"),
        ("--weights mage", "ENTITY.ATTRIBUTE"),
        ("--until-error 0", "above 0"),
        ("--runs 0", "from 1 to"),
        ("--scenario other", "no scenario is named"),
    ] {
        assert_has(&desk.run(2, &format!("simulate free.toml {options}")), &[wanted]);
    }
    assert_eq!(desk.text("mine.csv"), "my,numbers\n");
    assert_has(&desk.run(2, "run free.toml --vary tick_rate=1,2"), &["one value"]);
}
