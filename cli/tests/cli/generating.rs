//! `tickwright generate`. `.ci/bindings` compiles what it writes for C# and C++.

use tickwright::{AttributeId, Command, EffectId, Rules, TagId, World};

use crate::{Desk, assert_has};

const RULES: &str = r#"
tags = ["State.Stunned"]
attribute = { maxHealth.base = 9, Attributes = {}, class = {} }
effect.Chill = { duration = 1, grants = ["State.Stunned"] }
"#;

mod names {
    include!("snapshots/names.rs");
}

#[test]
fn each_language_gets_a_constant_for_each_name() {
    let desk = Desk::new();
    desk.write("rules.toml", RULES);
    let code = |language: &str| desk.run(0, &format!("generate rules.toml --lang {language}"));
    let bits = Rules::parse(RULES).unwrap().require::<TagId>("State.Stunned").unwrap().to_bits();
    let made = format!("State_Stunned => new global::Tickwright.TagId({bits:#x});");
    assert_has(
        &code("csharp --namespace My.Game"),
        &["namespace My.Game", &made, " Class ", " Attributes_ "],
    );
    assert_has(&code("cpp"), &["namespace names {", &format!("TagId State_Stunned{{{bits:#x}}};")]);
    assert_has(&code("typescript"), &["  MaxHealth: \"maxHealth\",", "export type TagName ="]);
    assert_has(&code("python"), &["class Tags:", "    STATE_STUNNED: Final = \"State.Stunned\""]);
    assert_eq!(code("rust"), include_str!("snapshots/names.rs"));
}

#[test]
fn a_constant_outlives_a_patch_and_names_nothing_of_another_kind() {
    let patched = RULES.replace("attribute = {", "attribute = { Armor = {},");
    let rules = Rules::parse(&patched.replace("Chill = {", "Frost = { was = ['Chill'],")).unwrap();
    let mut world = World::new(&rules);
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply(names::effects::CHILL, hero)).unwrap();
    assert!(world.has_tag(hero, names::tags::STATE_STUNNED));
    assert_eq!(world.get(hero, names::attributes::MAX_HEALTH), Some(9.into()));
    assert_eq!(rules.id("maxHealth"), Some(names::attributes::MAX_HEALTH));

    let armor = rules.require::<AttributeId>("Armor").unwrap().to_bits();
    assert_eq!(rules.name(EffectId::from_bits(armor)), "");
    assert_eq!([0, 1, 1 << 48, u64::MAX].map(|it| rules.name(AttributeId::from_bits(it))), [""; 4]);
}

#[test]
fn it_replaces_only_its_own_file_and_refuses_what_would_not_compile() {
    let desk = Desk::new();
    desk.write("Mine.cs", "class Mine { }");
    assert_has(&desk.run(2, "generate game --lang csharp -o Mine.cs"), &["--force"]);
    desk.run(0, "generate game --lang csharp -o Names.cs");
    desk.run(0, "generate game --lang csharp -o Names.cs --namespace Game");

    desk.write("twins.toml", "tags = ['A.B', 'A_B']");
    assert_has(&desk.run(2, "generate twins.toml --lang csharp -o Names.cs"), &["`A.B` and `A_B`"]);
    assert_has(&desk.run(2, "generate game --lang cpp --namespace My.Game"), &["`::`"]);
    assert_has(&desk.run(2, "generate game --lang rust --namespace game"), &["csharp and cpp"]);
    assert_eq!(desk.text("Mine.cs"), "class Mine { }");
    assert_has(&desk.text("Names.cs"), &["namespace Game"]);
}
