//! The crowd's rules, as TOML.

use super::plan::{self, ATTRIBUTES, BUFFS, Change, Plan, Style};

/// The definitions that the crowd uses.
pub fn used(plan: Plan) -> String {
    let is_game = plan.style == Style::Game;
    let mut text = plan::attribute_rules();
    for (buff, (attribute, change)) in BUFFS.into_iter().enumerate() {
        let change = match change {
            Change::Add(amount) => format!("add = {amount}"),
            Change::Multiply(factor) => format!("multiply = {factor}"),
        };
        let (attribute, duration) = (ATTRIBUTES[attribute].0, plan.duration());
        text += &format!(
            r#"[effect.Buff{buff}]
            duration = {duration}
            modifiers = [{{ attribute = "{attribute}", {change} }}]
            "#
        );
        if is_game {
            text += &format!(
                r#"tags = ["Buff.Kind{buff}"]
                grants = ["State.Buffed{buff}"]
                stacking = {{ limit = 3 }}
                "#
            );
        }
    }
    let (period, damage) = (plan.period(), if is_game { "'-source.Strength / 10'" } else { "-1" });
    text += &format!(
        r#"[effect.Poison]
        duration = "infinite"
        period = {period}
        execute = [{{ attribute = "Health", add = {damage} }}]
        "#
    );
    if is_game {
        text += "[effect.Alive]\nduration = 'infinite'\nuntil = 'target.Health <= 0'\n";
    }
    text
}

/// The same after a patch. An effect is renamed, a buff modifies a new attribute and grants a new tag,
/// and the names that come in move every id.
pub fn patched(plan: Plan) -> String {
    let modifier = "modifiers = [{ attribute = 'Agility', add = 5 }, ";
    used(plan)
        .replace("[effect.Poison]", "[effect.Venom]\nwas = ['Poison']")
        .replacen("modifiers = [", modifier, 1)
        .replacen("grants = [", "grants = ['Agile', ", 1)
        + "[attribute.Agility]\nbase = 10\n[effect.Blessing]\nduration = 5\n"
}

/// 200 definitions that nothing uses. Between them they follow, modify, guard and trigger on every
/// attribute, tag and effect that the crowd does use, in twenty different ways.
pub fn unused() -> String {
    const EFFECTS: [&str; 16] = [
        "until = 'target.$A <= $N'",
        "while = 'target.$A > $N and has(target, State.Buffed$B)'\ngrants = ['State.Other$N']",
        "modifiers = [{ attribute = '$A', add = 'target.Strength * $N' }]",
        "modifiers = [{ attribute = '$A', multiply = '1 + source.$A / 1000' }]",
        "modifiers = [{ attribute = '$A', compound = 0.9, group = 'Slow', channel = 2 }]",
        "modifiers = [{ attribute = '$A', add = $N, source_tags = 'Buff', target_tags = 'State' }]",
        "modifiers = [{ attribute = '$A', override = $N, when = 'count(target, State) > 2' }]",
        "modifiers = [{ attribute = 'Range', add = 'base(target.$A) + upto(target.$A, 0)' }]",
        "modifiers = [{ attribute = 'Mana', add = 'stacks(target, Buff$B) + global.Hour' }]",
        "immune_to = 'Buff.Kind$B'\nblocks = 'Spell'",
        "intercept = [{ effects = 'Buff', refuse = 'target.$A > $N' }]",
        "listen = [{ message = 'News', do = [{ set = '$A', add = 1 }] }]",
        "period = 2\nexecute = [{ attribute = '$A', add = '-source.Attack' }]\ncues = ['Cue.Hit']",
        "removes = 'Buff'\non_end = [{ apply = 'Buff$B' }]",
        "abilities = ['Unused196']\nstacking = { by = 'source', limit = 5, expiry = 'drop_one' }",
        "until = 'not has(source, State.Buffed$B)'\nfeature = 'Mode'",
    ];
    const ABILITIES: [&str; 4] = [
        "trigger = { tag_added = 'State.Buffed$B' }\nscript = [{ apply = 'Poison' }]",
        "trigger = { tag_present = 'State' }\nscript = [{ wait = 3 }]",
        "trigger = { message = 'News' }\ncost = { $A = 1 }\ncooldown = 2",
        "tags = ['Spell']\nwhile = 'target.$A > 0'\nscript = [{ wait = 1 }, { send = 'News' }]",
    ];
    let definition = |number: usize| {
        let (round, kind) = (number / 20, number % 20);
        let keys = match EFFECTS.get(kind) {
            Some(keys) => format!("[effect.Unused$N]\nduration = 5\n{keys}\n"),
            None => format!("[ability.Unused$N]\n{}\n", ABILITIES[kind - EFFECTS.len()]),
        };
        keys.replace("$N", &number.to_string())
            .replace("$A", ATTRIBUTES[round % ATTRIBUTES.len()].0)
            .replace("$B", &(round % BUFFS.len()).to_string())
    };
    let definitions: String = (0..200).map(definition).collect();
    definitions + "[global]\nHour = 0\n[message.News]\n[feature.Mode]\n"
}
