//! Seeds `fuzz/targets/corpus` from the conformance files, the arena's table and the generator.

#[allow(dead_code, unused_imports, reason = "this needs only the parts that make inputs")]
#[path = "../targets/src/mod.rs"]
mod targets;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use tickwright::{Rules, World};
use tickwright_testkit::Generator;
use walkdir::WalkDir;

use targets::{
    begun, conversation, exports, patch_day, patched_recording, recording, replay_input, snapshots,
    stored_commands,
};

fn main() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let save = |target: &str, inputs: Vec<Vec<u8>>| {
        let folder = here.join("targets/corpus").join(target);
        fs::create_dir_all(&folder)?;
        println!("{target}: {} inputs", inputs.len());
        let mut numbered = inputs.iter().enumerate();
        numbered
            .try_for_each(|(number, input)| fs::write(folder.join(format!("seed-{number}")), input))
    };

    let mut texts: Vec<_> =
        (0..20).map(|seed| Generator::new().steps(8).case(seed).scenario()).collect();
    let folders = ["../tests/conformance", "../tests/golden/format-2/rules/summons"];
    for entry in folders.iter().flat_map(|it| WalkDir::new(here.join(it)).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            texts.push(fs::read_to_string(path)?);
        }
    }
    // A chain that is cut may run 100,000 jobs, which takes seconds when instrumented.
    texts.retain(|text| !text.contains("chain_cut"));
    save("rules", texts.iter().map(|text| text.clone().into()).collect())?;
    save("expression", expressions(&texts))?;

    let table = fs::read_to_string(here.join("../examples/arena/levels.csv"))?;
    let table = table.replace("AttackGrowth", "Damage");
    let wide = "\u{feff}".encode_utf16().chain(table.encode_utf16()).flat_map(u16::to_le_bytes);
    let local = "Title\r\n\r\nname;note;1;2,5\r\n\"Damage\";x;1.200,5;50%\r\n";
    let tables = [table.replace(',', "\t"), local.into(), table.clone()].map(Vec::from);
    save("curve_table", tables.into_iter().chain([wide.collect()]).collect())?;

    save("snapshot", snapshots())?;
    save("migration", snapshots())?;
    save("import", exports())?;
    save("command", stored_commands())?;

    let small =
        texts.iter().filter(|text| text.len() < 1_200).filter_map(|it| Rules::parse(it).ok());
    let worlds = [0, 3, 24].map(begun).into_iter().chain(small.take(4).map(|it| World::new(&it)));
    let replays: Vec<_> =
        worlds.map(recording).chain([0, 9].map(begun).map(patched_recording)).collect();
    save(
        "replay",
        replays.iter().map(|it| replay_input(it)).chain([replays[0].clone()]).collect(),
    )?;

    let (up, mut down): (_, Vec<_>) =
        (0..44).step_by(4).map(|first| conversation(first, first % 8 == 0)).unzip();
    down.extend([false, true].map(patch_day));
    save("client_message", up)?;
    Ok(save("server_message", down)?)
}

/// One quoted call of each function in the texts, and some that fit the target's own names, in each place.
fn expressions(texts: &[String]) -> Vec<Vec<u8>> {
    let (quoted, mut called) =
        (texts.iter().flat_map(|it| it.split('"').skip(1).step_by(2)), BTreeSet::new());
    let found =
        quoted.filter(|text| text.split_once('(').is_some_and(|call| called.insert(call.0)));
    let fitting = [
        "clamp(pow(target.A, 2) / sqrt(base(target.B)), -1e3, global.G) + curve(C, upto(target.B, 0))",
        "if(has(target, T and not M), count(target, T), stacks(target, E)) * round(bonus(target.B))",
        "snapshot(random()) < level or remaining(source, T, target) >= ticks(2) and source != target",
        "min(data.D, message.F, time_left, stacks)",
        "not (T or exactly(M))",
        "sum(linked(target.L, L), mod(target.A, 2) + exp(ln(outer.B))) + roll(2, 6) * exists(source.L)",
        "linked(nth(linked(source, L), size(targets) - 1).L, L)",
    ];
    let everywhere = fitting.iter().flat_map(|&text| (0..10).map(move |place| (place, text)));
    let placed = (0..10).cycle().zip(found.take(100)).chain(everywhere);
    placed.map(|(place, text)| [&[place], text.as_bytes()].concat()).collect()
}
