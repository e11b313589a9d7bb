//! `tickwright export`

use serde_json::{Value, json};

use crate::{Desk, assert_has};

pub const SPELLS: &str = r#"
attribute = { Power.base = 1, Armor.base = 2 }
archetype.Adept = { attributes = { Power = 10, Armor = 20 }, abilities = ["Bolt"] }
archetype.Master = { extends = "Adept", attributes = { Power = 100 } }
ability.Bolt.ui.text = "{level * source.Power} less {target.Armor}"
effect.Hit.execute = [{ attribute = "Armor", add = "data.Amount" }]
effect.Hit.ui.text = "{source.Power} and {data.Amount}"
"#;

fn named(export: &Value, name: &str) -> Value {
    export["definitions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

#[test]
fn texts_are_filled_in_for_a_caster_a_target_and_a_level() {
    let desk = Desk::new();
    desk.write("spells.toml", SPELLS);
    let export = desk.json(0, "export spells.toml");
    let plain: Value = serde_json::from_str(&desk.run(0, "export spells.toml")).unwrap();
    assert_eq!(plain["definitions"], export["definitions"]);
    let hit = json!({
        "kind": "effect", "name": "Hit", "caster": null, "ui": { "text": "1 and ?" },
        "values": { "source.Power": 1, "data.Amount": null },
    });
    assert_eq!(named(&export, "Hit"), hit);
    let bolt = named(&export, "Bolt");
    assert_eq!((&bolt["caster"], &bolt["ui"]["text"]), (&json!("Adept"), &json!("10 less 2")));
    let export = desk.json(0, "export spells.toml --caster Master --target Adept --level 3");
    assert_eq!(named(&export, "Bolt")["ui"]["text"], "300 less 20");
    assert_has(&desk.run(2, "export spells.toml --caster Mastr"), &["Mastr", "Master"]);
}

#[test]
fn no_number_rests_on_a_function_of_the_games() {
    let desk = Desk::new();
    let lucky = "function.luck.stand_in = 1\nattribute.A.base = 2\nattribute.A.ui.text = '{source.A} {luck()}'\n\
        archetype.B = { attributes = { A = 0 }, effects = ['E'], ui.text = '{source.A}' }\n\
        effect.E = { duration = 1, modifiers = [{ attribute = 'A', add = 'luck()' }] }";
    desk.write("lucky.toml", lucky);
    let export = desk.json(0, "export lucky.toml");
    assert_eq!(["A", "B"].map(|it| named(&export, it)["ui"]["text"].clone()), ["2 ?", "?"]);
}

#[test]
fn text_in_a_cell_stays_text() {
    let desk = Desk::new();
    let ui = r#"a = "=1+1", b = " @x", c = "{-5} a;+1", d = "\"Hi\", she\nsaid", e = "\u001b[1m", f = "a - b""#;
    desk.write("odd.toml", format!("attribute.A.ui = {{ {ui} }}\nattribute.B.ui.F = '＝é'"));
    let table = "kind,name,caster,ui.a,ui.b,ui.c,ui.d,ui.e,ui.f\n\
        attribute,A,,'=1+1,' @x,\"'-5 a;'+1\",\"\"\"Hi\"\", she\nsaid\",\\u{1b}[1m,a - b\n\
        attribute,B,,,,,,,'＝é\n";
    assert_eq!(desk.run(0, "export odd.toml --csv"), table);
    desk.run(0, "export odd.toml -o odd.csv");
    assert_eq!(desk.text("odd.csv"), table);
}

#[test]
fn it_replaces_only_an_earlier_export() {
    let desk = Desk::new();
    for name in ["wiki.json", "wiki.csv"] {
        (0..2).for_each(|_| _ = desk.run(0, &format!("export game -o {name}")));
        desk.write(name, "notes");
        assert_has(&desk.run(2, &format!("export game -o {name}")), &["--force"]);
        assert_eq!(desk.text(name), "notes");
        desk.run(0, &format!("export game -o {name} --force"));
        assert_has(&desk.text(name), &["Frostbolt"]);
    }
    desk.write("game/growth.csv", "Level,1,2\nGrowth,1,2");
    desk.write("game/curve.toml", "curve.Growth.file = 'growth.csv'");
    for options in ["-o game/growth.csv --force", "-o game/rules.toml --force", "--csv -o a.json"] {
        desk.run(2, &format!("export game {options}"));
    }
    assert_eq!(desk.json(2, "export game --csv")["error"]["kind"], "usage");
    let before = desk.read("wiki.json");
    desk.write("game/typo.toml", "effect.A.ui.text = '{nope}'");
    assert_eq!(desk.json(2, "export game -o wiki.json")["error"]["kind"], "rules");
    assert_eq!(desk.read("wiki.json"), before);
}

#[test]
fn every_ability_of_the_arena_has_a_text_with_all_its_numbers() {
    let desk = Desk::new();
    let arena = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena").replace(' ', "~");
    let export = desk.json(0, &format!("export {arena} --caster Mage --target Knight"));
    for ability in
        export["definitions"].as_array().unwrap().iter().filter(|it| it["kind"] == "ability")
    {
        assert!(ability["ui"]["text"].as_str().is_some_and(|it| !it.contains('?')), "{ability}");
    }
    let fireball = "Deals 125 magic damage, and burns for 25 every 1 s over 3 s.";
    assert_eq!(named(&export, "Fireball")["ui"]["text"], fireball);
}
