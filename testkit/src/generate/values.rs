//! Numbers, queries and expressions.

use super::swarm::{CHANNELS, DATA, KINDS, Kind, Part, STATES, Swarm};
use super::text::{Keys, quoted};

/// What an expression may name where it stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// `source` and `target`.
    pub entities: bool,
    pub sender: bool,
    /// The level, data and snapshots of an effect or ability.
    pub owned: bool,
    pub in_effect: bool,
    pub in_ability: bool,
    pub in_formula: bool,
    /// Whether it is in an interception's `do`.
    pub intercepting: bool,
    /// Whether `old` and `new` are entities.
    pub relinked: bool,
    pub live: bool,
    /// Whether it may neither roll nor take a snapshot, as in `accepts`.
    pub pure: bool,
    pub message: bool,
    /// Whether `on = "targets"` means anything.
    pub targets: bool,
    /// Whether it is in an action on `targets`.
    pub on_targets: bool,
    /// Whether a list, a group or a sum has moved `target`, so that no snapshot may read it.
    pub moved: bool,
    pub outer: bool,
    pub index: bool,
    /// How many groups are around it.
    pub depth: u8,
    /// How many sums are around it.
    pub sums: u8,
    pub locals: &'static [&'static str],
}

impl Place {
    /// What effects and abilities share, as in a snapshot.
    pub fn owned() -> Self {
        Self { entities: true, owned: true, ..Self::default() }
    }

    pub fn ability() -> Self {
        Self { in_ability: true, ..Self::owned() }
    }

    pub fn effect() -> Self {
        Self { in_effect: true, ..Self::owned() }
    }

    pub fn listener() -> Self {
        Self { sender: true, targets: true, ..Self::effect() }
    }

    pub fn on_change() -> Self {
        Self { entities: true, locals: &["old", "new"], ..Self::default() }
    }

    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }
}

impl Swarm {
    pub fn number(&self) -> &'static str {
        if self.maybe(Part::Extremes, 15) {
            return self.pick(&[
                "2147483647",
                "-2147483647",
                "2000000000",
                "65536",
                "100000.5",
                "0.00004",
                "-0.00005",
            ]);
        }
        if self.maybe(Part::Fractions, 10) {
            return self.pick(&["0.00003", "0.016667", "-0.33333", "2.49996"]);
        }
        self.pick(&[
            "0", "1", "1", "2", "3", "5", "10", "25", "100", "-1", "-7", "-20", "0.5", "0.1",
            "7.25", "-3.3333",
        ])
    }

    pub fn base(&self) -> &'static str {
        if self.odds(25) { self.number() } else { self.pick(&["10", "20", "50", "100", "33.3"]) }
    }

    /// A time of a few ticks, as a plain number of seconds.
    pub fn seconds(&self, most_ticks: usize) -> String {
        format!("{:.4}", self.between(1..=most_ticks) as f64 / f64::from(self.tick_rate))
    }

    pub fn state_query(&self) -> String {
        self.query(&[STATES, &["State"]].concat())
    }

    /// A query about effects or abilities.
    pub fn kind_query(&self) -> String {
        self.query(&[KINDS, &["Kind", "Kind", "State"]].concat())
    }

    fn query(&self, tags: &[&str]) -> String {
        let tag = || match self.maybe(Part::Exactly, 20) {
            true => format!("exactly({})", self.pick(tags)),
            false => self.pick(tags).to_owned(),
        };
        match self.between(0..=9) {
            0 => format!("not {}", tag()),
            1 => format!("{} or {}", tag(), tag()),
            2 => format!("{} and not ({} or {})", tag(), tag(), tag()),
            _ => tag(),
        }
    }

    pub fn entity(&self, place: Place) -> String {
        let sees_outer = place.outer || place.on_targets && self.uses(Part::Outer);
        let root = if place.sender && self.odds(25) {
            "sender".into()
        } else if sees_outer && self.odds(35) {
            "outer".into()
        } else if place.relinked && self.odds(40) {
            self.pick(&["old", "new"]).into()
        } else if let Some(member) = self.odds(10).then(|| self.member(place)).flatten() {
            member
        } else {
            self.pick(&["target", "target", "source"]).into()
        };
        self.through_links(root)
    }

    pub fn attribute_of(&self, place: Place) -> String {
        let entity = match self.has(Kind::Link) && self.odds(15) {
            true => format!("source.{}", self.any(Kind::Link)),
            false => self.entity(place),
        };
        format!("{entity}.{}", self.any(Kind::Attribute))
    }

    /// Some data, each name with a value.
    pub fn data<T: std::fmt::Display>(&self, value: impl Fn() -> T) -> String {
        Keys::of(DATA[0], value()).when(self.odds(60), DATA[1], &value).inline()
    }

    /// The defaults of an effect or an ability. One that is missing, or unlike another's, is a mistake.
    pub fn defaults(&self) -> Option<String> {
        if self.uses(Part::Mistakes) {
            return self.maybe(Part::Data, 85).then(|| self.data(|| self.number()));
        }
        self.uses(Part::Data).then(|| Keys::of(DATA[0], 3).with(DATA[1], 0.5).inline())
    }

    fn leaf(&self, place: Place) -> String {
        let snapshots = self.uses(Part::Snapshots) && place.owned && !place.pure;
        let sees_target = !place.moved && (!place.on_targets || self.uses(Part::Mistakes));
        let rolls = place.entities && !place.live && !place.pure && self.uses(Part::Random);
        let reads = place.entities && self.uses(Part::Reads);
        let only_from = || match self.odds(30) {
            true => format!(", {}", self.through_links("source".into())),
            false => String::new(),
        };
        self.until(|| {
            Some(match self.between(0..=32) {
                0..=2 => self.number().to_owned(),
                3..=7 if reads => self.attribute_of(place),
                8 if reads => {
                    format!("{}({})", self.pick(&["base", "bonus"]), self.attribute_of(place))
                }
                9 if reads => {
                    format!("upto({}, {})", self.attribute_of(place), self.between(0..=2))
                }
                10 if reads => format!("count({}, {})", self.entity(place), self.pick(STATES)),
                11 if reads => format!(
                    "stacks({}, {}{})",
                    self.entity(place),
                    self.any(Kind::Effect),
                    only_from()
                ),
                12 if reads && !place.live => {
                    format!(
                        "min(9, remaining({}, {}{}))",
                        self.entity(place),
                        self.kind_query(),
                        only_from()
                    )
                }
                13 if place.owned => "level".to_owned(),
                14 if place.in_effect => "stacks".to_owned(),
                15 if place.in_effect && !place.live => "min(9, time_left)".to_owned(),
                16 | 17 if place.owned && self.uses(Part::Data) => {
                    format!("data.{}", self.pick(DATA))
                }
                18 if self.uses(Part::Globals) => format!("global.G{}", self.between(0..=1)),
                19 if rolls => "random() * 10".to_owned(),
                20 if snapshots && sees_target => {
                    let Place { in_formula, sums, .. } = place;
                    let within = Place { in_formula, sums, ..Place::owned() };
                    format!("snapshot({})", self.expression(within, 1))
                }
                20 if snapshots => format!("snapshot(source.{})", self.any(Kind::Attribute)),
                21 if place.message => "message.Amount".to_owned(),
                22..=24 if !place.locals.is_empty() => self.pick(place.locals).to_owned(),
                25..=27 if place.entities => self.measure(place)?,
                28 | 29 if place.index => "index".to_owned(),
                30 if place.in_ability
                    && self.uses(Part::Qualifiers)
                    && self.uses(Part::AbilityKeys) =>
                {
                    format!("qualified({})", self.attribute_of(place))
                }
                31 if rolls && self.uses(Part::Mathematics) => {
                    format!(
                        "roll({}, {})",
                        self.pick(&["1", "2", "3.5", "0"]),
                        self.pick(&["6", "20", "1", "0.5"])
                    )
                }
                32 if self.uses(Part::Formulas) && !place.in_formula => {
                    self.formula_call(place, rolls, snapshots && sees_target)
                }
                _ => return None,
            })
        })
    }

    pub fn expression(&self, place: Place, depth: usize) -> String {
        if depth == 0 || self.odds(35) {
            return self.leaf(place);
        }
        let inner = || self.expression(place, depth - 1);
        let functions = self.uses(Part::Functions);
        match self.between(0..=14) {
            0 if functions => format!("{}({}, {})", self.pick(&["min", "max"]), inner(), inner()),
            1 if functions => format!("clamp({}, {}, {})", inner(), self.number(), self.number()),
            2 if functions => format!(
                "{}({})",
                self.pick(&["abs", "floor", "ceil", "round", "sqrt", "-"]),
                inner()
            ),
            3 if functions && self.maybe(Part::Fractions, 60) => {
                let exponent = match self.odds(30) {
                    true => format!("clamp({}, -3, 3)", inner()),
                    false => self.pick(&["0.5", "1.5", "-0.25", "2.00001", "2.99996"]).to_owned(),
                };
                format!("pow({}, {exponent})", inner())
            }
            3 if functions => format!("pow({}, {})", inner(), self.pick(&[-2, 0, 2, 3])),
            4 if functions => {
                format!("if({}, {}, {})", self.comparison(place, depth - 1), inner(), inner())
            }
            5 if self.uses(Part::Curves) => {
                format!("curve({}, {})", self.pick(&["Ramp", "Stairs"]), inner())
            }
            6 | 7 => format!("{} * {}", inner(), self.pick(&["0.1", "0.25", "-0.5"])),
            8 => format!("{} {} ({})", inner(), self.pick(&["*", "/"]), inner()),
            9 if self.uses(Part::Mathematics) => match self.between(0..=3) {
                0 => format!("exp(({}) / 20)", inner()),
                1 => format!("ln({})", inner()),
                _ => format!("mod({}, {})", inner(), self.number()),
            },
            10 if self.uses(Part::Formulas) && !place.in_formula => {
                format!("Blend({}, {})", inner(), inner())
            }
            _ => format!("{} {} {}", inner(), self.pick(&["+", "-"]), inner()),
        }
    }

    fn comparison(&self, place: Place, depth: usize) -> String {
        let order = || self.pick(&["<", "<=", ">", ">=", ">", "<", "==", "!="]);
        match self.between(0..=11) {
            0..=3 if place.entities => {
                format!("has({}, {})", self.entity(place), self.state_query())
            }
            4..=6 if place.entities => {
                format!("{} {} {}", self.attribute_of(place), order(), self.base())
            }
            7 | 9 if place.entities && self.has(Kind::Link) => self.entity_test(place),
            7 if place.entities => format!("source {} target", self.pick(&["==", "!="])),
            8 if place.message => format!("channel({})", self.pick(CHANNELS)),
            _ => format!("{} {} {}", self.expression(place, depth), order(), self.number()),
        }
    }

    pub fn condition(&self, place: Place) -> String {
        let test = || self.comparison(place, 1);
        quoted(match self.between(0..=9) {
            0 | 1 => format!("not {}", test()),
            2 => format!("{} {} {}", test(), self.pick(&["and", "or"]), test()),
            _ => test(),
        })
    }

    /// A live condition that is likely to change both ways during a script.
    pub fn switch(&self, place: Place) -> String {
        if self.odds(40) {
            return self.condition(place.live());
        }
        quoted(format!(
            "{}has({}, {})",
            self.pick(&["", "not "]),
            self.entity(place.live()),
            self.pick(&["State", "Mark"])
        ))
    }

    pub fn value(&self, place: Place) -> String {
        if self.odds(35) { self.number().to_owned() } else { quoted(self.expression(place, 2)) }
    }

    /// A value near 1.
    pub fn factor(&self, place: Place) -> String {
        match self.between(0..=9) {
            0 => self.value(place),
            1..=3 => quoted(format!("clamp(1 + ({}) / 50, 0.5, 2)", self.expression(place, 1))),
            _ => self.pick(&["0.5", "0.5", "0.8", "1.1", "1.2", "1.5", "2"]).to_owned(),
        }
    }

    /// A value that is mostly a few ticks.
    pub fn time(&self, place: Place, most_ticks: usize) -> String {
        // A constant of 0 or less is a mistake.
        let least = u8::from(!self.uses(Part::Mistakes));
        match self.between(0..=11) {
            0 if least == 0 => self.value(place),
            1 | 2 => quoted(format!(
                "ticks(clamp({}, {least}, {most_ticks}))",
                self.expression(place, 1)
            )),
            3..=7 if self.uses(Part::Fractions) => {
                let part = self.pick(&["3", "5", "5", "75", "99997"]);
                quoted(format!("ticks({}.{part})", self.between(0..=most_ticks - 1)))
            }
            _ => self.seconds(most_ticks),
        }
    }

    /// A value that is mostly 1 to 3.
    pub fn small(&self, place: Place) -> String {
        match self.between(0..=7) {
            0 => quoted(format!("clamp({}, 0, 4)", self.expression(place, 1))),
            _ => self.between(1..=3).to_string(),
        }
    }
}
