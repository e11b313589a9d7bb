//! A reader and a writer made from `docs/formats.md` alone, which must agree with the real ones.

use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use tickwright::{BEHAVIOUR, Command, EffectId, Num, Rules, World};
use tickwright_replay::{Recorder, ReplayError, peek};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{record, verify};

pub struct File {
    pub version: u32,
    pub behaviour: u32,
    pub chunks: Vec<(u8, Vec<u8>)>,
}

impl File {
    pub fn read(bytes: &[u8]) -> Self {
        let number = |bytes: &[u8]| u32::from_le_bytes(bytes[..4].try_into().unwrap());
        let (mut rest, mut chunks) = (&bytes[24..], Vec::new());
        while !rest.is_empty() {
            let end = 9 + number(&rest[1..]) as usize;
            chunks.push((rest[0], rest[9..end].to_vec()));
            rest = &rest[end + 8..];
        }
        Self { version: number(&bytes[8..]), behaviour: number(&bytes[12..]), chunks }
    }

    /// The preamble and then each chunk, with checks that hold.
    pub fn pieces(&self) -> Vec<Vec<u8>> {
        let (version, behaviour) = (self.version.to_le_bytes(), self.behaviour.to_le_bytes());
        let preamble = [&b"TWPLAY\r\n"[..], &version, &behaviour].concat();
        let mut check = xxh3_64(&preamble);
        let mut pieces = vec![[&preamble[..], &check.to_le_bytes()].concat()];
        for (kind, payload) in &self.chunks {
            let header = [&[*kind][..], &(payload.len() as u32).to_le_bytes()].concat();
            let hash = xxh3_64_with_seed(&header, check);
            check = xxh3_64_with_seed(payload, hash);
            pieces
                .push([&header, &hash.to_le_bytes()[..4], payload, &check.to_le_bytes()].concat());
        }
        pieces
    }

    pub fn write(&self) -> Vec<u8> {
        self.pieces().concat()
    }
}

#[test]
fn the_replay_is_as_documented() {
    let (bytes, world) = record(300);
    let file = File::read(&bytes);
    assert_eq!(file.write(), bytes);
    assert_eq!((file.version, file.behaviour), (1, BEHAVIOUR));
    assert_eq!(file.chunks.iter().map(|chunk| chunk.0).collect::<Vec<_>>(), [1, 2, 3, 3, 4]);
    assert_eq!(file.chunks[4].1, world.checksum().to_le_bytes());

    // The second chunk of frames has 44 ticks, of which the last had no events.
    let frames = &file.chunks[3].1;
    let checksum = world.checksum().to_le_bytes();
    let mixed = xxh3_64(&[checksum, xxh3_64(&[]).to_le_bytes()].concat()).to_le_bytes();
    assert_eq!(frames[0], 43);
    assert_eq!(frames[1 + 43 * 4..][..4], [checksum[0], checksum[1], mixed[0], mixed[1]]);
    // Three idle ticks, then one command and no bytes of the game's at tick 260.
    let entries = decompress_size_prepended(&frames[1 + 44 * 4 + 8..]).unwrap();
    let place = |names: &[&str], name| names.iter().position(|it| *it == name).unwrap() as u8;
    let rules = world.rules();
    let effects: Vec<_> = rules.ids::<EffectId>().map(|id| rules.name(id)).collect();
    let three = postcard::to_allocvec(&Num::from_int(3)).unwrap();
    // An apply of an effect by its place, with no level, one stack and one number; on and by the hero.
    let hit = [&[2, 0, place(&effects, "Hit"), 0, 1, 1, 0, 0][..], &three, &[2, 2]].concat();
    assert_eq!(entries, [&[3, 1][..], &hit, &[0]].concat());
}

#[test]
fn the_snapshot_and_the_checksum_are_as_documented() {
    let rules = "attribute.Speed = { base = 6 }\n\
        effect.Haste = { duration = 1, modifiers = [{ attribute = \"Speed\", add = 1 }] }";
    let rules = Rules::parse(rules).unwrap();
    let mut world = World::builder(&rules).seed(42).build();
    let hero = world.spawn_with(Command::spawn_plain().named("hero")).unwrap();
    world.run(Command::apply("Haste", hero)).unwrap();
    world.step();

    let bytes = |words: &[u64]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let number = |whole| Num::from_int(whole).to_bits() as u64;
    let records = [
        vec![0x0200, 0, 4, u64::from_le_bytes(*b"hero\0\0\0\0")],
        vec![0x0101, number(6), number(7)],
        vec![0x0103, 1, 1 << 32, number(1), 60, u64::MAX],
    ];
    let counters = [42, 1, 1, 2];
    let sum = records.iter().fold(0, |sum: u64, it| sum.wrapping_add(xxh3_64(&bytes(it))));
    assert_eq!(world.checksum(), xxh3_64(&bytes(&[&counters[..], &[sum]].concat())));

    let heading =
        [u64::from_le_bytes(*b"TWSNAP\r\n"), 2 | u64::from(BEHAVIOUR) << 32, rules.fingerprint()];
    let section = |mut content: Vec<u8>| {
        let length = content.len();
        content.resize(length.next_multiple_of(8), 0);
        [bytes(&[length as u64]), content].concat()
    };
    let legend = [
        &[60, 2, 0, 0, 5][..], // the tick rate; two names, of attribute 0
        b"Speed",
        &[1, 0, 5], // and of effect 0
        b"Haste",
        &[0, 0, 1],                 // no meta attribute or global; one effect
        &[0, 1, 60, 0, 0, 0, 0, 0], // which lasts 60 ticks, and has nothing else
        &[0, 0, 0],                 // no ability, archetype or component
    ];
    let frame = world.last_frame().unwrap();
    let spans = vec![frame.events_of(0), frame.events_of(1)];
    let causes: [(usize, tickwright::Cause); 0] = [];
    let frame = (
        frame.commands(),
        (frame.events(), &causes[..]),
        spans,
        frame.attachment(),
        frame.checksum(),
    );
    let sealed = [
        bytes(&heading),
        section(legend.concat()),
        section(postcard::to_allocvec(&frame).unwrap()),
        bytes(&[&counters[..], &records.concat()].concat()),
    ]
    .concat();
    assert_eq!(world.snapshot(), [&sealed[..], &xxh3_64(&sealed).to_le_bytes()].concat());
}

#[test]
fn a_label_is_stored_as_documented_and_changes_nothing_else() {
    let (plain, world) = record(0);
    let labelled = Recorder::labelled(Vec::new(), &world, 7).unwrap().finish().unwrap();
    let mut file = File::read(&labelled);
    assert_eq!(file.chunks.remove(0), (0x82, 7u64.to_le_bytes().into()));
    assert_eq!(file.write(), plain);
    assert_eq!([&labelled, &plain].map(|it| peek(&it[..]).unwrap().1), [Some(7), None]);

    let (plain, labelled) = (world.snapshot(), world.labelled_snapshot(7));
    assert_eq!(labelled[24..40], [*b"TWLABL\r\n", 7u64.to_le_bytes()].concat());
    assert_eq!(World::restore(world.rules(), &labelled).unwrap().snapshot(), plain);
    assert_eq!([&labelled, &plain].map(|it| World::peek(it).unwrap().1), [Some(7), None]);
}

#[test]
fn answers_are_stored_as_documented_and_are_what_a_player_goes_by() {
    let text = "attribute.A = {}\neffect.E.execute = [{ attribute = 'A', add = 'Twice(data.X)' }]";
    let rules = Rules::builder().file("a.toml", text).function("Twice", 1, |x| x[0] * 2);
    let mut world = World::new(&rules.function_version("Twice", 7).build().unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    for x in [5, 3, 5] {
        world.run(Command::apply("E", hero).data("X", x)).unwrap();
        recorder.record(world.step()).unwrap();
    }
    let mut file = File::read(&recorder.finish().unwrap());
    assert_eq!(file.chunks.iter().map(|it| it.0).collect::<Vec<_>>(), [1, 0x83, 2, 0x83, 3, 4]);

    let answers = |calls: &[(i32, i32)]| {
        let call = |&(x, result): &(i32, i32)| (vec![Num::from(x)], 0u32, Num::from(result));
        let functions = vec![("twice", 7u32, calls.iter().map(call).collect::<Vec<_>>())];
        postcard::to_allocvec(&(false, functions)).unwrap()
    };
    let unpacked = |place: usize| decompress_size_prepended(&file.chunks[place].1).unwrap();
    assert_eq!([unpacked(1), unpacked(3)], [vec![0, 0], answers(&[(3, 6), (5, 10)])]);

    let mut verify_with = |payload: Vec<u8>| {
        file.chunks[3].1 = compress_prepend_size(&payload);
        verify(&file.write())
    };
    assert!(verify_with(answers(&[(3, 6), (5, 10)])).is_ok());
    let wrong = verify_with(answers(&[(3, 7), (5, 10)]));
    assert!(matches!(wrong, Err(ReplayError::Mismatch(it)) if it.tick == 2));
    let lacking = verify_with(answers(&[(5, 10)]));
    assert!(matches!(lacking, Err(ReplayError::MissingAnswer { tick: 2, .. })));
    assert!(matches!(verify_with(vec![0, 200]), Err(ReplayError::Damaged { .. })));
}
