//! Rules from files, and edits to them.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_tickwright::{
    Gameplay, GameplayError, GameplayRules, RuleLoader, RuleSet, RulesChanged, SpawnGameplay,
    TickwrightPlugin,
    tickwright::{Command, Rules, RulesBuilder},
};

use crate::game::{self, Game};

/// Its assets are in `folder`, and its plugins are in the order that needs more care.
fn app(folder: &Path) -> App {
    let file_path = folder.display().to_string();
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
    game::app((TickwrightPlugin::default(), assets))
}

fn load(app: &mut App, path: &'static str, builder: RulesBuilder) -> Handle<RuleSet> {
    let load = move |mut loader: RuleLoader| loader.load_with(path, builder.clone());
    app.world_mut().run_system_once(load).unwrap()
}

fn until<T>(app: &mut App, mut found: impl FnMut(&mut App) -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        app.update();
        if let Some(found) = found(app) {
            return found;
        }
        assert!(began.elapsed().as_secs() < 60, "nothing came: {:?}", app.told::<GameplayError>());
        thread::sleep(Duration::from_millis(10));
    }
}

fn next<M: Message>(app: &mut App) -> M {
    until(app, |app| app.told().pop())
}

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&path);
        fs::create_dir_all(path.join("rules/more")).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }
}

const HERO: &str = r#"
attribute = { Speed.base = 600, Health.base = 100 }
curve.Bonus = { file = "../Tables/Bonus.txt", column = "Bonus" }
effect.Boots = { duration = "infinite", modifiers = [{ attribute = "Speed", add = "twice(curve(Bonus, 1))" }] }
archetype.Hero = { attributes = { Speed = 600, Health = 100 }, effects = ["Boots"] }
"#;

#[test]
fn each_kind_of_edit_reaches_the_running_world_and_a_broken_one_does_not() {
    let folder = Folder::new("edits");
    fs::create_dir(folder.0.join("tables")).unwrap();
    folder.write("rules/hero.toml", HERO);
    folder.write("rules/.hero.toml", "an editor's own file");
    folder.write("rules/notes.md", "no table");
    folder.write("tables/bonus.txt", "Level,Bonus\n1,5\n2,6\n");
    let mut app = app(&folder.0);
    let rules = load(&mut app, "rules", Rules::builder().function("twice", 1, |x| x[0] + x[0]));
    app.insert_resource(GameplayRules::new(rules).with_world(|world| world.seed(7)));
    let entity = app.world_mut().spawn(SpawnGameplay::archetype("Hero")).id();
    assert_eq!(next::<RulesChanged>(&mut app), RulesChanged::Started);
    let hero = app.id(entity);
    app.gameplay().run(Command::set("Health", hero, 40)).unwrap();
    let values = |app: &mut App| {
        ["Speed", "Health"].map(|it| app.gameplay().get(hero, it).unwrap().to_int())
    };
    let reloaded = |app: &mut App| assert!(matches!(next(app), RulesChanged::Reloaded(_)));
    assert_eq!((values(&mut app), app.gameplay().seed()), ([610, 40], 7));

    // As a spreadsheet saves: to another file, which then takes the name.
    folder.write("tables/saving", "Level,Bonus\n1,50\n2,60\n");
    fs::rename(folder.0.join("tables/saving"), folder.0.join("tables/bonus.txt")).unwrap();
    reloaded(&mut app);
    assert_eq!(values(&mut app), [700, 40]);

    folder.write("rules/hero.toml", &HERO.replace("attribute = \"Speed\"", "attribute = \"Sped\""));
    let GameplayError::Load { error, .. } = next(&mut app) else { panic!() };
    let fault = &error.diagnostics()[0];
    assert_eq!(
        (fault.file(), fault.line(), fault.suggestion()),
        ("hero.toml", Some(4), Some("Speed"))
    );
    assert_eq!(values(&mut app), [700, 40]);

    folder.write("rules/hero.toml", &HERO.replace("Hero", "Knight"));
    assert!(matches!(next(&mut app), GameplayError::Migration(_)));
    assert_eq!(values(&mut app), [700, 40]);

    folder.write("rules/hero.toml", &HERO.replace("twice", "-twice"));
    reloaded(&mut app);
    assert_eq!(values(&mut app), [500, 40]);

    folder.write("rules/more/rate.toml", "tick_rate = 20");
    reloaded(&mut app);
    assert_eq!(app.world().resource::<Time<Fixed>>().timestep(), Duration::from_millis(50));

    fs::remove_file(folder.0.join("rules/more/rate.toml")).unwrap();
    reloaded(&mut app);
    assert_eq!((app.gameplay().rules().tick_rate(), app.find(hero)), (60, Some(entity)));

    folder.write(
        "rules/hero.toml",
        &format!("removed = ['Hero']\n{}", HERO.replace("Hero", "Knight")),
    );
    reloaded(&mut app);
    assert_eq!(app.check_links(), 0);
    assert!(app.told::<GameplayError>().is_empty());
}

#[test]
fn rules_that_fail_at_first_start_the_match_once_they_are_mended() {
    let folder = Folder::new("mended");
    let mut app = app(&folder.0);
    let rules = load(&mut app, "rules", Rules::builder());
    app.insert_resource(GameplayRules::new(rules));
    assert!(matches!(next(&mut app), GameplayError::Read { .. }));

    folder.write("rules/a.toml", "curve.Xp = { file = 'xp.csv', column = 'Xp' }");
    assert!(next::<GameplayError>(&mut app).to_string().contains("unknown table `xp.csv`"));
    assert!(!app.world().contains_resource::<Gameplay>());

    folder.write("rules/xp.csv", "Level,Xp\n1,5\n2,6\n");
    assert_eq!(next::<RulesChanged>(&mut app), RulesChanged::Started);
}

#[test]
fn a_bad_path_is_an_error_that_names_it() {
    let folder = Folder::new("paths");
    folder.write("outside.toml", "curve.Xp.file = '../xp.csv'");
    fs::File::create(folder.0.join("huge.toml")).unwrap().set_len(33 << 20).unwrap();
    let mut app = app(&folder.0);
    for (path, expected) in [
        ("nowhere", "nowhere: cannot read it"),
        ("nowhere.toml", "nowhere.toml: cannot read it: it is not there"),
        ("../paths", "../paths: cannot read it: it is outside"),
        ("outside.toml", "../xp.csv: cannot read it: it is outside"),
        ("huge.toml", "huge.toml: cannot read it: the rule set is past the limit of 32 MiB"),
        ("unknown://rules", "rules: cannot read it"),
        ("://#", "://#: cannot read it"),
    ] {
        let _kept = load(&mut app, path, Rules::builder());
        let error = next::<GameplayError>(&mut app).to_string();
        assert!(error.starts_with(expected), "{path}: {error}");
    }
}

#[test]
fn an_asset_has_the_rules_that_the_kernel_loads_from_the_same_path() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut app = app(&root);
    let mut paths = vec!["examples/arena", "cli/template/rules.toml"];
    paths.extend(cfg!(feature = "spreadsheets").then_some("tests/golden/format-2/rules/sheets"));
    for path in paths {
        let handle = load(&mut app, path, Rules::builder());
        let loaded = |app: &mut App| {
            Some(app.world().resource::<Assets<RuleSet>>().get(&handle)?.fingerprint())
        };
        assert_eq!(until(&mut app, loaded), Rules::load(root.join(path)).unwrap().fingerprint());
    }
}

#[test]
fn a_world_of_the_games_own_migrates_only_if_the_asset_differs() {
    let mut app = app(Path::new("."));
    let handle = app.world_mut().add_asset::<RuleSet>(game::rules());
    app.insert_resource(game::new_match()).insert_resource(GameplayRules::new(handle)).updates(3);
    assert_eq!(app.told::<RulesChanged>(), []);

    let slow = app.world_mut().add_asset::<RuleSet>(Rules::parse("tick_rate = 5").unwrap());
    app.world_mut().resource_mut::<GameplayRules>().handle = slow;
    app.updates(3);
    assert_eq!((app.told::<RulesChanged>().len(), app.gameplay().rules().tick_rate()), (1, 5));
}
