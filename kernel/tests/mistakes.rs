//! Each mistake is refused wherever it stands, and what only looks like one is not.

use std::fmt::Write;

use tickwright::{LoadError, Rules, Suite};

const PRELUDE: &str = "attribute.Health = {}\nglobal.Total = 0\n\
    effect.Hit = { tags = ['Damage'], execute = [{ attribute = 'Health', add = '-data.Amount' }] }\n";

fn load(rules: &str) -> Result<Suite, LoadError> {
    Suite::build(Rules::builder().file("prelude.toml", PRELUDE).file("rules.toml", rules))
}

/// Checks that there is one error, with these words in it, about this very text.
#[track_caller]
fn refuses(rules: &str, marked: &str, words: &str) {
    let error = load(rules).expect_err(rules);
    let [only] = error.diagnostics() else { panic!("{rules}\nhas not one error:\n{error}") };
    assert!(only.to_string().contains(words), "{rules}\n{only}");
    assert_eq!(&only.source_text()[only.span().unwrap()], marked, "{rules}\n{only}");
}

#[track_caller]
fn loads(rules: &str) {
    assert_eq!(load(rules).err(), None, "{rules}");
}

/// A rule set for each place where an action with an entity can stand.
fn everywhere(action: &str) -> [String; 6] {
    [
        format!("effect.A.on_apply = [{action}]"),
        format!("effect.A = {{ duration = 1, listen = [{{ message = 'M', do = [{action}] }}] }}"),
        format!("effect.A = {{ duration = 1, intercept = [{{ do = [{action}] }}] }}"),
        format!("ability.A.script = [{action}]"),
        format!("ability.A.on_end = [{action}]"),
        format!("attribute.A.on_change = [{action}]"),
    ]
}

#[test]
fn misspelt_tags() {
    let stun = "effect.Stun = { duration = 1, grants = ['State.Stunned'] }\n\
                ability.Dash.require = 'not has(source, state.STUNNED)'\n";
    for (line, marked) in [
        ("effect.A.removes = 'State.Stnuned'", "State.Stnuned"),
        ("effect.A.require = 'count(target, State.Stunnedd)'", "State.Stunnedd"),
        ("effect.A.require = 'has(target, Staet.Stunned)'", "Staet.Stunned"),
        ("effect.A = { extends = 'Stun', grants = ['-State.Stuned'] }", "'-State.Stuned'"),
        (
            "ability.A.trigger.tag_added = 'State.Stummed'\ntags = ['State.Stumed']\n\
          component.C.tags = ['State.Stunnet']",
            "'State.Stunnet'",
        ),
        ("archetype.A.tags = ['State.Stuned.Hard']", "'State.Stuned.Hard'"),
        ("pause = 'State'\nability.A.grants = ['State.Stuned']", "'State.Stuned'"),
        ("message.Wounded = {}\nability.A.trigger.message = 'Woundd'", "'Woundd'"),
        ("message.Wounded = {}\nability.A.script = [{ send = 'Woundd' }]", "'Woundd'"),
        ("ability.Blink.cooldown = 1\nability.A.grants = ['Cooldown.Blinc']", "'Cooldown.Blinc'"),
        ("ability.Blink.cooldown = 1\neffect.A.removes = 'Cooldown.Blinc'", "Cooldown.Blinc"),
        (
            "ability.A = { cooldown = 1, cooldown_tag = 'Global' }\n\
          ability.B = { cooldown = 1, cooldown_tag = 'Globl' }",
            "'Globl'",
        ),
    ] {
        refuses(&format!("{stun}{line}"), marked, "is one letter from");
    }
    for line in [
        "tags = ['State.Stunned']\neffect.A.removes = 'State.Stuned'",
        "effect.A.cues = ['State.Stuned']",
        "effect.A = { duration = 1, grants = ['State.Healed', 'State.Sealed'] }",
        "ability.A.require = 'has(source, State.Healed) or has(source, State.Sealed)'",
        "ability.A.script = [{ send = 'Door.Healed' }, { send = 'Door.Sealed' }]",
        "effect.A.tags = ['Rank.Level1', 'Rank.Level2', 'Rank.Level', 'Way.East', 'Way.Fast']",
        "ability.Blink.cooldown = 1\nability.Blank.cooldown = 1",
        "effect.A = { tags = ['Cold.Slowed', 'Cold.Snowed'], removes = 'Cold' }",
        "message = { Healed = {}, Healer = {} }\nability.A.script = [{ send = 'Healed' }]",
    ] {
        loads(&format!("{stun}{line}"));
    }
}

#[test]
fn incoming_names() {
    let guard =
        |keys: &str| format!("effect.Guard = {{ duration = 1, intercept = [{{ {keys} }}] }}\n");
    let pierce = guard("effects = 'Damage', when = 'INCOMING.pierce'");
    let absent = "reads or is given `";
    refuses(&pierce, "INCOMING.pierce", absent);
    refuses(&format!("{pierce}effect.Other.data.Pierce = 1"), "INCOMING.pierce", absent);
    refuses(&guard("let = ['x = incoming.Amout']"), "incoming.Amout", "did you mean `Amount`?");
    refuses(&guard("incoming.Amout = 'incoming.Amout / 2'"), "incoming.Amout", absent);
    refuses(&guard("incoming.Amout = 0"), "Amout", "did you mean `Amount`?");
    loads(&format!("{pierce}ability.A = {{ data.Pierce = 1, script = [{{ apply = 'Hit' }}] }}"));
    loads(&format!(
        "{pierce}effect.A = {{ duration = 1, intercept = [{{ incoming.Pierce = 2 }}] }}"
    ));
    loads(&guard("when = 'not incoming.Seen', incoming.Seen = true"));
    loads(&guard("incoming.Taken = 5, do = [{ set = 'Health', add = 'incoming.Taken' }]"));
}

#[test]
fn data_that_is_not_read() {
    for rules in everywhere("{ apply = 'hit', data = { Amount = 1, Amout = 2 } }") {
        refuses(&rules, "Amout", "did you mean `Amount`?");
    }
    let giving = |action| format!("ability.A.script = [{{ {action}, data.Power = 1 }}]\n");
    refuses(&(giving("activate = 'B'") + "ability.B = {}"), "Power", "neither `B`");
    refuses(&giving("send = 'M'"), "Power", "has no field `Power`");
    loads(&(giving("send = 'M.Child'") + "message.M.fields = ['Power']"));
    let apply = giving("apply = 'B'");
    loads(&format!("{apply}message.M.fields = ['Power']\neffect.B.on_apply = [{{ send = 'M' }}]"));
    loads(&format!("{apply}effect = {{ B.extends = 'C', C.require = 'data.Power' }}"));
    loads(&format!("{apply}effect.B = {{ duration = 1, cues = ['Glow'] }}"));
    let slip = format!("{apply}effect.B = {{ cues = ['Glow'], require = 'data.Powers' }}");
    refuses(&slip, "Power", "did you mean `Powers`?");
    let renamed = "effect = { B.require = 'data.Might', C.require = 'data.Power' }";
    refuses(&format!("{apply}{renamed}\nwas.data.Might = 'Power'"), "Power", "neither `B`");
}

#[test]
fn data_that_can_never_be_there() {
    let never = "`Hit` needs the data `Amount`";
    refuses("component.C.effects = ['Hit']", "'Hit'", never);
    refuses("attribute.A.on_change = [{ apply = 'Hit' }]", "'Hit'", never);
    let message = "message.M.fields = ['Amount']\n";
    refuses(&format!("{message}feature.F.on_load = [{{ broadcast = 'M' }}]"), "'M'", "`M` needs");
    let aura = |keys: &str| {
        format!(
            "archetype.Z.effects = ['Aura']\neffect.Aura = {{ extends = 'Base', {keys} }}\n\
             effect.Base = {{ duration = 1, on_end = [{{ apply = 'Base' }}, {{ apply = 'Hit' }}] }}\n"
        )
    };
    refuses(&aura("tags = []"), "'Aura'", never);
    loads(&aura("on_apply = [{ set_data = 'Amount', value = 1 }]"));
    loads(&aura("intercept = [{ data.Amount = 'incoming.Amount' }]"));
    loads(
        &(aura("tags = []") + "effect.G = { duration = 1, intercept = [{ incoming.Amount = 1 }] }"),
    );
    // The instance is refused before its hook could write it.
    let own = aura("require = 'data.Amount', on_apply = [{ set_data = 'Amount', value = 1 }]");
    refuses(&own, "'Aura'", "`Aura` needs");
}

#[test]
fn data_that_passes_over_a_default() {
    let cleave = |keys| {
        format!(
            "ability.Bleed = {{ data.X = 5, require = 'data.X' }}\n\
             effect.Cleave = {{ require = 'data.x', on_apply = [{{ activate = 'Bleed' }}], {keys} }}"
        )
    };
    refuses(&cleave("tags = []"), "'Bleed'", "would pass down over the 5");
    refuses(&cleave("data.X = 6"), "'Bleed'", "would pass down over the 5");
    loads(&cleave("data.X = 5"));
}

#[test]
fn a_default_that_extends_drops() {
    let sword = "effect.Item = { data.Price = 1, require = 'data.Price' }\n\
                 effect.Gear.extends = 'Item'\neffect.Sword = { extends = 'Gear', data = {} }\n";
    refuses(sword, "data", "add `Price = 1`");
    loads(&format!("{sword}ability.A.script = [{{ apply = 'Sword', data.Price = 2 }}]"));
    loads(&format!("{sword}ability.A = {{ data.Price = 2, script = [{{ apply = 'Sword' }}] }}"));
    loads(&format!("{sword}effect.Saber = {{ extends = 'Sword', data.Price = 3 }}"));
}

#[test]
fn constants_and_periods() {
    refuses("effect = { A.chance = '50 * 2', B.extends = 'A' }", "'50 * 2'", "`A` is 100");
    for zero in ["'ticks(0)'", "'1 / 0'", "false", "'snapshot(0)'"] {
        refuses(&format!("effect.A.duration = {zero}"), zero, "would be one tick");
    }
    refuses("attribute = { A.min = 'B', B.meta = true }", "'B'", "meta attribute");
    let pulse = "effect.Pulse = { duration = 5, period = 1 }\n";
    refuses(&format!("{pulse}effect.Child.extends = 'Pulse'"), "Child", "nothing to execute");
    loads(&format!("{pulse}effect.Child = {{ extends = 'Pulse', cues = ['Beat'] }}"));
    loads(&format!("{pulse}effect.Child = {{ extends = 'Pulse', execute = [] }}"));
}

#[test]
fn decimal_commas() {
    let value = |text: &str| format!("attribute.A1 = {{}}\neffect.A.require = '{text}'");
    refuses(&value("min(level, (1 + 2) * 0,75)"), "0,75", "write `0.75`");
    refuses("scenario = [{ name = 'a', script = [{ wait = 'max(1, 2,5)' }] }]", "2,5", "`2.5`");
    for text in [
        "max(1,2,3)",
        "clamp(level,1,100)",
        "max(min(1,2), 3)",
        "max(target.A1,5, 6)",
        "max(0.5,1, 2)",
    ] {
        loads(&value(text));
    }
}

#[test]
fn snapshots_and_ignored_targets() {
    let script = |action: &str| format!("ability.A.script = [{{ {action} }}]");
    let each = |value| script(&format!("set = 'Health', on = 'Targets', add = '{value}'"));
    refuses(&each("snapshot(1 + base(Target.Health))"), "Target.Health", "not that of the list");
    refuses(
        &script("despawn = 'targets', when = 'snapshot(has(target, T))'"),
        "target",
        "not that of the list",
    );
    loads(&each("snapshot(source.Health + has(source, Target)) + target.Health"));
    refuses("effect.A.let = ['x = snapshot(2 * TIME_LEFT)']", "TIME_LEFT", "would be 0");
    for action in ["set_global = 'Total', value = 1", "broadcast = 'M'"] {
        for rules in everywhere(&format!("{{ {action}, on = 'source' }}")) {
            refuses(&rules, "'source'", "leave out `on`");
        }
        refuses(&script(&format!("{action}, on = 'targets'")), "'targets'", "leave out `on`");
    }
    refuses("effect.A.on_apply = [{ remove = 'SELF', on = 'source' }]", "'source'", "at hand");
    refuses(&script("despawn = 'target', on = 'source'"), "'source'", "`despawn = \"source\"`");
    refuses(&script("despawn = 'source', on = 'targets'"), "'targets'", "`despawn = \"target\"`");
    let steps =
        "{ spawn = 'target' }, { spawn = 'targets' }, { despawn = 'target', on = 'Targets' }";
    refuses(
        &format!("scenario = [{{ name = 's', script = [{steps}] }}]"),
        "'Targets'",
        "without `on`",
    );
    loads(&script("set_global = 'Total', on = 'targets', value = 'global.Total + 1'"));
    loads(&script("broadcast = 'M', on = 'targets', when = 'target.Health'"));
}

#[test]
fn many_effects_in_one_chain_need_no_deep_stack() {
    let mut rules = String::from("archetype.A.effects = ['e4999']\neffect.e0.require = 'data.X'\n");
    for next in 1..5_000 {
        writeln!(rules, "effect.e{next}.on_apply = [{{ apply = 'e{}' }}]", next - 1).unwrap();
    }
    let small = std::thread::Builder::new().stack_size(256 << 10);
    small.spawn(move || refuses(&rules, "'e4999'", "`e0` needs")).unwrap().join().unwrap();
}
