//! Links, summoned entities and causes, in each command that shows a match.

use serde_json::json;

use crate::{Desk, assert_has};

const RULES: &str = r#"
tick_rate = 10
link.Owner = {}
attribute.Health = { base = 100 }
archetype.Witch = { attributes.Health = 100, abilities = ["Raise"], tags = ["Living"] }
archetype.Zombie.attributes.Health = 60
ability.Raise.script = [
  { summon = "Zombie", links = { Owner = "source" } },
  { wait = 0.5 },
  { summon = "Zombie", do = [{ link = "Owner", to = "source", first = true }, { apply = "Rot", duration = 3 }] },
]

[effect.Rot]
duration = 1
period = 1
grants = ["Rotting"]
cues = ["Cue.Rot"]
execute = [{ attribute = "Health", add = -5 }]
modifiers = [{ attribute = "Health", at_most = 50 }, { attribute = "Health", at_most = 40 }]

[[scenario]]
name = "raising"
script = [
  { spawn = "witch", archetype = "Witch" },
  { spawn = "cat", links = { Owner = "witch" } },
  { summon = "Zombie", as = "bob", by = "witch" },
  { activate = "Raise", by = "witch" },
  { wait = 2 },
  { expect = "size(linked(witch, Owner)) == 3" },
]
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("r.toml", RULES);
    desk.run(0, "run r.toml --record r.twr --save r.tws");
    desk
}

#[test]
fn the_log_names_the_summoned_and_says_why() {
    let desk = desk();
    let lines = [
        "  cat Owner nobody -> witch\n",
        "  bob spawns as Zombie by witch\n",
        "  Zombie#3 spawns as Zombie by witch  [Raise of witch]\n",
        "  Zombie#4 Owner nobody -> witch  [Raise of witch]\n",
        "plays on Zombie#4, Health -5  [a period of Rot on Zombie#4]\n",
    ];
    assert_has(&desk.run(0, "run r.toml --causes"), &lines);
    assert!(!desk.run(0, "run r.toml").contains("[Raise"));

    let run = desk.json(0, "run r.toml");
    let last = |kind: &str| {
        run["events"].as_array().unwrap().iter().rfind(|it| it["kind"] == kind).unwrap()
    };
    assert_eq!(last("spawned")["source"], "witch");
    assert_eq!(
        last("spawned")["cause"],
        json!({ "kind": "ability", "entity": "witch", "name": "Raise" })
    );
    assert_eq!(
        [&last("link_changed")["old"], &last("link_changed")["new"]],
        [&json!(null), &json!("witch")]
    );
    assert_eq!(last("cue_executed")["changes"], json!({ "Health": -5 }));
}

#[test]
fn inspect_shows_links_and_lists_even_without_the_rules() {
    let desk = desk();
    for file in ["r.twr", "r.tws"] {
        let lines = [
            "  own tags: Living\n  Owner of: Zombie#4, cat, Zombie#3\n",
            "  tags: Rotting\n  links: Owner witch\n",
            "from witch, 15 ticks left of 30\n",
        ];
        assert_has(&desk.run(0, &format!("inspect {file}")), &lines);
    }
    let lines = [
        "at_most 50 from Rot by witch (does not count: another bound",
        "at_most 40 from Rot by witch\n",
    ];
    assert_has(&desk.run(0, "inspect r.twr --explain Zombie#4.Health"), &lines);
}

#[test]
fn diff_and_migrate_name_a_link() {
    let desk = desk();
    desk.edit(
        "r.toml",
        "{ wait = 2 },",
        "{ wait = 1 }, { link = 'Owner', on = 'last(linked(witch, Owner))', to = 'cat' },",
    );
    desk.edit("r.toml", "== 3", "== 2");
    desk.run(0, "run r.toml --record other.twr");
    let lines = ["link Owner to cat on Zombie#3", "Zombie#3 link Owner: #0 | #1"];
    assert_has(&desk.run(1, "diff r.twr other.twr"), &lines);

    desk.write("new.toml", RULES.replace("Owner", "Master"));
    assert_has(&desk.run(1, "migrate r.tws --rules new.toml"), &["missing link Owner"]);
    desk.edit("new.toml", "link.Master = {}", "link.Master.was = ['Owner']");
    assert_has(&desk.run(0, "migrate r.tws --rules new.toml"), &["renamed link Master"]);
    desk.run(0, "verify r.twr --rules new.toml");
}
