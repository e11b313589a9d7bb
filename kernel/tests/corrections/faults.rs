//! A fault fails a scenario, and names the line of the rule.

use tickwright::{EventKind, Suite};

/// The kind, the line and the message. The rules begin on line 2, and the script is on line 1.
#[track_caller]
fn fault(steps: &str, rules: &str) -> (EventKind, u32, String) {
    let script = format!("scenario = [{{ name = 'a', script = [{{ spawn = 'hero' }}, {steps}] }}]");
    let suite = Suite::parse(&format!("{script}\n{rules}")).unwrap();
    let failure = suite.scenarios()[0].test().unwrap_err();
    let diagnostic = failure.diagnostic();
    (failure.fault().unwrap(), diagnostic.line().unwrap(), diagnostic.message().into())
}

#[test]
fn an_expression_is_blamed_for_its_own_fault_and_no_other() {
    let rules = "attribute.A = { base = 2000000000 }
        [effect.E]
        require = 'target.A / 2 > 0'
        execute = [{ attribute = 'A', multiply = 2 }]
        on_apply = [{ cue = 'C', when = 'target.A / 3 > 0' }]";
    let apply = "{ apply = 'E', on = 'hero' }";
    let (kind, line, message) = fault(apply, rules);
    assert_eq!((kind, line), (EventKind::Saturated, 3));
    assert!(message.starts_with("effect `E` makes a number"), "{message}");

    let rules = rules.replace("multiply = 2", "add = -1").replace("/ 3", "/ (level - 1)");
    let (kind, line, _) = fault(apply, &rules);
    assert_eq!((kind, line), (EventKind::DivideByZero, 6));
}

#[test]
fn a_fault_of_a_timer_a_trigger_a_spawn_or_the_start_is_found() {
    let periodic = "attribute.A = {}
        effect.E = { duration = 9, period = 1, execute = [{ attribute = 'A', add = '1 / target.A' }] }";
    assert_eq!(fault("{ apply = 'E', on = 'hero' }, { wait = 2 }", periodic).1, 3);
    let start = "global.G = 0
        feature.F = { start = 'active', on_load = [{ set_global = 'G', value = '1 / global.G' }] }";
    assert_eq!(fault("{ wait = 1 }", start).0, EventKind::DivideByZero);
    let divisor = "attribute.A = {}
        effect.E = { duration = 9, modifiers = [{ attribute = 'A', divide = 'level - 1' }] }";
    assert_eq!(fault("{ apply = 'E', on = 'hero' }", divisor).1, 3);
}

#[test]
fn a_steps_own_value_is_blamed_on_the_step() {
    let (kind, line, message) =
        fault("{ set = 'A', on = 'hero', value = '1 / hero.A' }", "attribute.A = {}");
    assert_eq!((kind, line), (EventKind::DivideByZero, 1));
    assert!(message.starts_with("this step divides by zero"), "{message}");
}
