//! A replay or a message holds only what the rules do.

use tickwright::{Patch, Rules};

#[test]
fn comments_notes_scenarios_and_file_names_are_left_out() {
    let rules = r#"
        curve.Growth = { file = "secret.csv", interpolate = "step" } # a secret plan
        [[effect."Огонь".execute]]
        attribute = 'Health'
        # another secret
        add = """-curve(Growth, level)
          * 1e1"""
        [attribute.Health]
        base = 0x10
        [[scenario]]
        name = "secret"
        script = [{ expect = "true" }]"#;
    let table = "Level,1,2,Notes\nGrowth,0.1,2000000000,secret\nSecretBoss,1,2,";
    let rules =
        Rules::builder().file("secret.toml", rules).file("secret.csv", table).build().unwrap();
    let patch = Patch::of(&rules);
    let bytes = postcard::to_allocvec(&patch).unwrap().to_ascii_lowercase();
    assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
    assert_eq!(patch.load(None).unwrap().fingerprint(), rules.fingerprint());
}

#[test]
fn every_key_comes_back_at_any_behaviour() {
    for behaviour in 1..=tickwright::BEHAVIOUR {
        let files = Rules::builder().file("all.toml", include_str!("../everything.toml"));
        let rules = files.behaviour(behaviour).build().unwrap();
        let again = Patch::of(&rules).load(None).unwrap();
        assert_eq!((again.fingerprint(), again.behaviour()), (rules.fingerprint(), behaviour));
        assert_eq!(Patch::of(&again), Patch::of(&rules));
    }
}
