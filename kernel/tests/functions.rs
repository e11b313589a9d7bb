//! The game's own functions: their arguments, versions, declarations and stand-ins.

use tickwright::{Command, Event, Num, Rules, RulesBuilder, Suite, World};

#[test]
fn a_call_has_its_arguments_at_every_depth() {
    for depth in 0..12 {
        let nested = |call| format!("{}{call}{}", "(level + ".repeat(depth), ")".repeat(depth));
        for (call, result) in [("seven()", 7), ("digits(level, seven(), level * 2)", 172)] {
            let text = format!(
                "attribute.X.base = 0\neffect.Hit.execute = [{{ attribute = 'X', add = '{}' }}]",
                nested(call)
            );
            let digits = |x: &[Num]| x.iter().fold(Num::ZERO, |sum, &it| sum * Num::from(10) + it);
            let builder = Rules::builder().function("seven", 0, |_| 7.into());
            let rules = builder.function("digits", 3, digits).file("rules.toml", &text).build();
            let mut world = World::new(&rules.unwrap());
            let hero = world.spawn_with(Command::spawn_plain()).unwrap();
            world.run(Command::apply("Hit", hero)).unwrap();
            assert_eq!(world.get(hero, "X"), Some((result + depth as i32).into()), "{text}");
        }
    }
}

const CALLS: &str =
    "attribute.A = {}\neffect.E.execute = [{ attribute = 'A', add = 'cut(12, 4)' }]";
const DECLARED: &str = "function.cut = { args = ['a', 'b'], stand_in = 'a - b' }";

fn text(declaration: &str) -> RulesBuilder {
    Rules::builder().file("rules.toml", format!("{CALLS}\n{declaration}"))
}

fn game(declaration: &str) -> RulesBuilder {
    text(declaration).function("cut", 2, |x| x[0] / x[1])
}

fn fingerprint(builder: RulesBuilder) -> u64 {
    builder.build().unwrap().fingerprint()
}

fn result(world: &mut World) -> Num {
    let entity = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::apply("E", entity)).unwrap();
    world.get(entity, "A").unwrap()
}

#[track_caller]
fn assert_refused(builder: RulesBuilder, words: &str) {
    let error = builder.build().unwrap_err().to_string();
    assert!(error.contains(words), "no {words:?} in: {error}");
}

#[test]
fn the_version_of_a_function_that_is_called_joins_the_fingerprint() {
    let [none, one, two] = [0, 1, 2].map(|it| fingerprint(game("").function_version("CUT", it)));
    assert!(none != one && one != two && two != none);
    assert_eq!(none, fingerprint(game("")));
    let idle = game("").function("idle", 0, |_| Num::ONE).function_version("idle", 5);
    assert_eq!(none, fingerprint(idle));
    assert_refused(text("").function_version("cut", 1), "register this function before");
}

#[test]
fn a_declaration_changes_neither_the_fingerprint_nor_the_results() {
    for builder in
        [game(DECLARED), game(DECLARED).stand_ins(), game("function.CUT.args = ['x', 'y']")]
    {
        let rules = builder.build().unwrap();
        assert_eq!(rules.fingerprint(), fingerprint(game("")));
        assert_eq!((result(&mut World::new(&rules)), rules.stand_ins().count()), (3.into(), 0));
    }
    let versioned = |text| fingerprint(game(text).function_version("cut", 2));
    assert_eq!(versioned(""), versioned("function.cut = { args = ['a', 'b'], version = 2 }"));
}

#[test]
fn a_declaration_must_agree_with_the_game() {
    assert_refused(
        game("function.cut.args = ['a']"),
        "arguments of `cut` is 1 here, and 2 in the game",
    );
    assert_refused(game(DECLARED).function_version("cut", 4), "version of `cut` is 0 here, and 4");
}

#[test]
fn a_stand_in_serves_only_when_asked_for_and_under_another_fingerprint() {
    assert_refused(text(DECLARED), "rules.toml:2:47: nothing answers the game's function `cut`");
    assert!(Suite::build(text(DECLARED)).is_err());
    let rules = text(DECLARED).stand_ins().build().unwrap();
    assert!(rules.stand_ins().eq(["cut"]) && rules.functions().eq(["cut"]));
    assert_eq!(result(&mut World::new(&rules)), 8);
    let others = [DECLARED.replace("a - b", "b - a"), DECLARED.replace("'a', 'b'", "'b', 'a'")];
    let others = others.map(|other| fingerprint(text(&other).stand_ins()));
    assert!(!others.contains(&rules.fingerprint()));
    assert!(
        World::restore(&game(DECLARED).build().unwrap(), &World::new(&rules).snapshot()).is_err()
    );
}

#[test]
fn a_function_without_a_body_or_a_stand_in_is_an_error_only_where_it_is_called() {
    assert_refused(
        text("function.cut.args = ['a', 'b']").stand_ins(),
        "give its declaration a `stand_in`",
    );
    let scenario =
        "function.idle = {}\nscenario = [{ name = 's', script = [{ expect = 'idle()' }] }]";
    let error = Suite::new(&Rules::parse(scenario).unwrap()).unwrap_err().to_string();
    assert!(error.contains(":2:") && error.contains("function `idle`"), "{error}");
}

#[test]
fn a_reload_takes_the_games_function_in_its_version_and_never_a_stand_in() {
    let reload = |builder: RulesBuilder| {
        let mut world = World::new(&Rules::parse("").unwrap());
        world.reload(&builder.build().unwrap()).unwrap();
        Command::from_bytes(&world.open_frame().commands()[0].to_bytes()).unwrap()
    };
    let world = |builder: RulesBuilder| World::new(&builder.build().unwrap());
    let refusal = world(text(DECLARED).stand_ins()).run(reload(game(DECLARED))).unwrap_err();
    assert!(refusal.to_string().contains("nothing answers the game's function `cut`"));
    let refusal = world(game("")).run(reload(game("").function_version("cut", 2))).unwrap_err();
    assert!(refusal.to_string().contains("version of `cut` is 2 here, and 0 in the game"));
    // A peer follows exactly, whichever the other had.
    for (theirs, value) in [(game(DECLARED), 3), (text(DECLARED).stand_ins(), 8)] {
        let mut peer = world(game(""));
        peer.run(reload(theirs.clone())).unwrap();
        assert_eq!(
            (peer.rules().fingerprint(), result(&mut peer)),
            (fingerprint(theirs), value.into())
        );
    }
}

#[test]
fn a_stand_in_has_curves_and_reports_its_faults() {
    let curved = "curve.C.points = [[0, 0], [24, 48]]\n\
        function.cut = { args = ['Level', 'b'], stand_in = 'if(b > 3, curve(C, level), 1) + 1 / (b - 4)' }";
    let mut world = World::new(&text(curved).stand_ins().build().unwrap());
    assert_eq!(result(&mut world), 24);
    assert!(world.open_frame().events().contains(&Event::DivideByZero));
}

#[test]
fn mistakes_in_a_declaration_are_found_even_if_the_game_has_the_function() {
    let many = format!("args = [{}]", (0..256).map(|it| format!("'a{it}',")).collect::<String>());
    let pure = "can use only its `args`";
    for (keys, words) in [
        ("args = ['a', 'A']", "`A` is defined twice"),
        ("args = ['a b']", "is no name"),
        ("args = ['true']", "has a meaning already"),
        ("args = ['7']", "has a meaning already"),
        (&many, "limit of 255 arguments"),
        ("args = ['amount'], stand_in = 'amont'", "did you mean `amount`"),
        ("stand_in = 'target.A'", pure),
        ("stand_in = 'global.G'", pure),
        ("stand_in = 'random()'", pure),
        ("stand_in = 'f()'", pure),
        ("stand_in = 'cut(1, 2)'", pure),
        ("stand_in = 'has(target, Tag)'", "unknown entity"),
    ] {
        assert_refused(game(&format!("global.G = 1\nfunction.f = {{ {keys} }}")), words);
    }
    assert_refused(game("function.min = {}"), "the language has a function of this name");
}

#[test]
fn a_save_follows_a_changed_body_once_its_version_is_raised() {
    let text = "attribute.A = {}\n\
        effect.E = { duration = 9, modifiers = [{ attribute = 'A', add = 'boost()' }] }";
    let rules = |boost: i32, version| {
        let builder =
            Rules::builder().file("a.toml", text).function("boost", 0, move |_| boost.into());
        builder.function_version("boost", version).build().unwrap()
    };
    let mut world = World::new(&rules(1, 0));
    assert_eq!(result(&mut world), 1);
    let error = world.reload(&rules(2, 0)).unwrap_err().to_string();
    assert!(error.contains("has changed and kept its version"), "{error}");
    world.reload(&rules(2, 1)).unwrap();
    assert_eq!(world.get(world.entities().next().unwrap(), "A"), Some(2.into()));
}
