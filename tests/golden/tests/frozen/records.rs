//! The golden snapshots, read as `docs/formats.md` describes them, use every piece of state.

use std::fs;

use tickwright_golden::part;

use crate::{HERE, variety::Variety};

const NEVER: u64 = u64::MAX;
const ONE: u64 = 1 << 32;

struct Reader<'a> {
    words: &'a [[u8; 8]],
    kind: u8,
    variety: &'a mut Variety,
}

impl Reader<'_> {
    fn word(&mut self) -> u64 {
        u64::from_le_bytes(*self.words.split_off_first().unwrap())
    }

    fn note(&mut self, field: &str, is_used: bool) {
        self.variety.note(format!("kind {}: {field}", self.kind), is_used);
    }

    /// A word for each name, used if it is not 0, 1, the number one or a timer at rest.
    fn fields(&mut self, names: &[&str]) {
        for name in names {
            let word = self.word();
            self.note(name, ![0, 1, ONE, NEVER].contains(&word));
        }
    }

    fn halves(&mut self, low: &str, high: &str) {
        let word = self.word();
        self.note(low, ![0, u32::MAX].contains(&(word as u32)));
        self.note(high, word >> 32 > 1);
    }

    fn list(&mut self, name: &str, item: &[&str]) {
        let length = self.word();
        self.note(name, length > 0);
        (0..length).for_each(|_| self.fields(item));
    }

    fn record(&mut self, documented_flags: &[usize]) {
        let [kind, flags, id @ .., _, _, _, _] = self.word().to_le_bytes();
        let flag = |bit: usize| flags >> bit & 1 == 1;
        self.kind = kind;
        self.note("any record", true);
        self.note("id", id != [0; 2] || [10, 11].contains(&kind));
        let count = documented_flags[usize::from(kind)];
        assert_eq!(u32::from(flags) >> count, 0, "kind {kind} has a flag that is not documented");
        (0..count).for_each(|bit| self.note(&format!("flag {bit} = {}", flag(bit)), true));
        match kind {
            0 => {
                self.fields(&["rolls"]);
                if flag(1) {
                    (0..self.word().div_ceil(8)).for_each(|_| self.fields(&["name"]));
                }
            }
            1 => self.fields(&["base", "current"]),
            2 => self.fields(&["own count", "total count"]),
            3 => {
                self.fields(&["serial"]);
                self.halves("source", "stacks");
                self.fields(&["level", "expiry", "next period"]);
                if flag(2) {
                    self.list("data", &["data id", "data number"]);
                    self.list("kept numbers", &["kept number"]);
                    if flag(3) {
                        self.fields(&["remainder"]);
                    }
                }
                if flag(5) {
                    self.fields(&["full duration"]);
                }
            }
            4 => {
                self.fields(&["serial"]);
                self.halves("target", "steps begun");
                self.fields(&["level", "end of the wait"]);
                self.list("data", &["data id", "data number"]);
                self.list("snapshots", &["snapshot"]);
                self.list("targets", &["one of the targets"]);
                if flag(1) {
                    self.halves("sender", "channel");
                    self.list("message", &["message id", "message number"]);
                }
            }
            5 => self.fields(&["serial", "level"]),
            6 => self.list("serials", &["serial"]),
            7 => self.fields(&["value"]),
            8 => {
                let bytes = self.word().to_le_bytes();
                (0..7).for_each(|place| self.note(&format!("byte {place}"), bytes[place] > 0));
                (0..3)
                    .for_each(|parked| self.note(&format!("parked {parked}"), bytes[4] == parked));
            }
            9 => {
                self.fields(&["component", "count by the game", "count by features"]);
                if flag(0) {
                    self.fields(&["turn"]);
                }
            }
            10 => self.fields(&["serial", "slot", "value"]),
            11 => self.fields(&["key"; 4]),
            12 => self.fields(&["entity", "rank"]),
            _ => panic!("this test cannot read kind {kind}"),
        }
    }
}

/// How many flags each kind has, by the table of records in the manual.
fn documented_flags() -> Vec<usize> {
    let page = fs::read_to_string(format!("{HERE}/../../docs/formats.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Kind | Record |")).skip(2);
    let flags = rows.map_while(|row| row.split('|').nth(5));
    flags.map(|cell| cell.split(';').filter(|flag| !flag.trim().is_empty()).count()).collect()
}

#[test]
fn every_kind_flag_and_field_of_record_is_used() {
    let (mut variety, flags) = (Variety::default(), documented_flags());
    for (kind, &count) in flags.iter().enumerate() {
        variety.expect(format!("kind {kind}: any record"));
        for (bit, value) in (0..count).flat_map(|bit| [(bit, false), (bit, true)]) {
            variety.expect(format!("kind {kind}: flag {bit} = {value}"));
        }
    }
    for snapshot in part("snapshots") {
        let [_, heading, _, words @ .., _] = snapshot.contents().as_chunks().0 else { panic!() };
        let words = if words[0] == *b"TWLABL\r\n" { &words[2..] } else { words };
        let mut reader = Reader { words, kind: u8::MAX, variety: &mut variety };
        for section in ["legend", "last frame"].into_iter().take_while(|_| heading[0] == 2) {
            (0..reader.word().div_ceil(8)).for_each(|_| reader.fields(&[section]));
        }
        reader.fields(&["seed", "tick", "next entity", "next serial"]);
        while !reader.words.is_empty() {
            reader.record(&flags);
        }
    }
    variety.assert_all_used(100);
}
