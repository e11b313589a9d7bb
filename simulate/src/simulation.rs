//! Which runs there are, and the playing of them.

use std::{ops::Range, str::FromStr};

use tickwright::{Measurements, Num, Scenario};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::{
    Error, Tally, grid,
    observer::Observer,
    statistics::Sample,
    tally::{Stumble, VariantTally},
};

/// The runs after which a tolerance is first tested. Each later test comes after an eighth more.
const FIRST_LOOK: u64 = 100;

/// A scenario, its variants and its runs. It never changes: what has been played is in a [`Tally`].
#[derive(Clone, Debug)]
pub struct Simulation {
    /// There is at least one.
    pub(crate) contenders: Vec<Contender>,
    pub(crate) seed: u64,
    runs: u64,
    pub(crate) tolerance: Option<Tolerance>,
    /// Stands for all that decides a tally.
    fingerprint: u64,
}

/// What one variant plays.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub name: String,
    pub role: Role,
    pub values: Vec<(String, Num)>,
    pub scenario: Scenario,
    /// For each measure, the place of its namesake in the first variant.
    pub partners: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The rules that the others are compared with.
    Old,
    /// Rules that could ship, and so must keep the balance.
    Judged,
    /// One stat is raised, by its only value.
    Raised,
}

impl Contender {
    pub fn new(name: String, role: Role, values: Vec<(String, Num)>, scenario: Scenario) -> Self {
        Self { name, role, values, scenario, partners: Vec::new() }
    }
}

/// How far the ends of an interval may be from its mean.
///
/// As text it is `0.5%` of the mean, or `0.01` in the measure's own unit. A share of a mean of 0 is taken of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    size: f64,
    is_relative: bool,
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let percent = text.trim().strip_suffix('%');
        let size = percent.unwrap_or(text).trim().parse::<f64>().ok();
        let advice = "expected an error above 0: a share of the mean such as 0.5%, or an amount";
        let size = size.filter(|it| it.is_finite() && *it > 0.0);
        let (size, is_relative) =
            (size.ok_or_else(|| Error::Invalid(advice.into()))?, percent.is_some());
        Ok(Self { size: if is_relative { size / 100.0 } else { size }, is_relative })
    }
}

impl Tolerance {
    /// A measure that no run has noted is not waited for.
    fn is_met_by(self, sample: &Sample) -> bool {
        let Some(mean) = sample.moments.mean() else { return true };
        let most = self.size * if self.is_relative && mean != 0.0 { mean.abs() } else { 1.0 };
        sample.interval().is_some_and(|(low, high)| (mean - low).max(high - mean) <= most)
    }
}

impl Simulation {
    pub(crate) fn new(
        mut contenders: Vec<Contender>,
        seed: u64,
        runs: u64,
        tolerance: Option<Tolerance>,
    ) -> Self {
        let first = contenders[0].scenario.clone();
        let partner =
            |name: &String| first.measures().iter().position(|it| it.eq_ignore_ascii_case(name));
        let mut hash = Xxh3::new();
        let options = format!("{} {seed} {runs} {tolerance:?}", env!("CARGO_PKG_VERSION"));
        hash.update(options.as_bytes());
        for Contender { name, scenario, partners, .. } in &mut contenders {
            *partners = scenario.measures().iter().map(partner).collect();
            hash.update(name.as_bytes());
            hash.update(&scenario.fingerprint().to_le_bytes());
        }
        Self { contenders, seed, runs, tolerance, fingerprint: hash.digest() }
    }

    /// How many runs it has; with a tolerance, the most.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The seed of a run. The first has the simulation's own. The others are scattered, so that two
    /// simulations with neighbouring seeds share no run, and have 53 bits, which JSON keeps whole.
    pub fn seed_of(&self, run: u64) -> u64 {
        if run == 0 { self.seed } else { xxh3_64_with_seed(&run.to_le_bytes(), self.seed) >> 11 }
    }

    /// A tally of no runs.
    pub fn tally(&self) -> Tally {
        let variant = |it: &Contender| VariantTally::new(it.scenario.measures().len());
        Tally::new(self.fingerprint, self.contenders.iter().map(variant).collect())
    }

    /// The next runs that this tally lacks; none once it is complete, or if it is another simulation's.
    /// They may be played in any slices. With a tolerance, play them all before any later one.
    pub fn pending(&self, tally: &Tally) -> Option<Range<u64>> {
        self.check(tally).ok()?;
        let gap = tally.first_gap();
        let goal = match (tally.stumble, self.tolerance) {
            (Some(stumble), _) => stumble.run,
            (None, None) => self.runs,
            (None, Some(_)) => {
                let mut looks = std::iter::successors(Some(FIRST_LOOK), |it| Some(it + it / 8));
                let is_whole = gap.start == tally.runs();
                let is_due = |&look: &u64| {
                    look > gap.start || look == gap.start && is_whole && self.is_precise(tally)
                };
                looks.find(is_due)?.min(self.runs)
            }
        };
        Some(gap.start..gap.end.min(goal)).filter(|runs| !runs.is_empty())
    }

    /// One of `count` equal shares of the runs, from 0.
    ///
    /// # Errors
    ///
    /// There is no such share; or it has a tolerance, and no share could know when to stop.
    pub fn shard(&self, index: u32, count: u32) -> Result<Range<u64>, Error> {
        let start = |index: u32| self.runs * u64::from(index) / u64::from(count);
        let message = match self.tolerance {
            Some(_) => "a shard cannot know when all of them have played enough; give the runs",
            None if index >= count => "there are not so many shards",
            None => return Ok(start(index)..start(index + 1)),
        };
        Err(Error::Invalid(message.into()))
    }

    /// Plays these runs on this thread, and adds them to the tally. A run that fails is noted there, and
    /// no later one is played.
    ///
    /// # Errors
    ///
    /// The tally is another simulation's or has one of these runs, or there are not so many.
    pub fn play(&self, tally: &mut Tally, runs: Range<u64>) -> Result<(), Error> {
        self.admit(tally, &runs)?;
        runs.take_while(|&run| self.play_one(tally, run)).for_each(drop);
        Ok(())
    }

    pub(crate) fn admit(&self, tally: &Tally, runs: &Range<u64>) -> Result<(), Error> {
        self.check(tally)?;
        if runs.end > self.runs {
            return Err(Error::Invalid(format!("this simulation has only {} runs", self.runs)));
        }
        tally.check_lacks(runs)
    }

    pub(crate) fn check(&self, tally: &Tally) -> Result<(), Error> {
        let measures = self.contenders.iter().map(|it| it.scenario.measures().len());
        let fits = tally.is_of(self.fingerprint, measures);
        if fits { Ok(()) } else { Err(Error::OtherSimulation) }
    }

    /// Gives whether later runs are still wanted.
    pub(crate) fn play_one(&self, tally: &mut Tally, run: u64) -> bool {
        if !tally.wants(run) {
            return false;
        }
        let mut first = None::<Measurements>;
        for (variant, contender) in self.contenders.iter().enumerate() {
            let VariantTally { timeouts, measures, ledger } = &mut tally.variants[variant];
            let mut observer = Observer::new(ledger);
            let scenario = contender.scenario.with_seed(self.seed_of(run));
            let Ok(measured) = scenario.measure(|scene| observer.see(scene)) else {
                tally.note_stumble(Stumble { run, variant });
                return false;
            };
            observer.finish();
            *timeouts += u64::from(measured.timed_out);
            let firsts = &first.as_ref().unwrap_or(&measured).values;
            let each = measures.iter_mut().zip(&measured.values).zip(&contender.partners);
            for ((measure, value), partner) in each {
                let Some(value) = value.map(grid::steps) else { continue };
                measure.values.add(run, value);
                if let Some(partner) = partner.and_then(|place| firsts[place]) {
                    measure.differences.add(value - grid::steps(partner));
                }
            }
            first.get_or_insert(measured);
        }
        tally.note_played(run..run + 1);
        true
    }

    /// Whether it has a tolerance, which every mean meets.
    pub(crate) fn is_precise(&self, tally: &Tally) -> bool {
        let mut measures = tally.variants.iter().flat_map(|variant| &variant.measures);
        self.tolerance.is_some_and(|tolerance| measures.all(|it| tolerance.is_met_by(&it.values)))
    }
}
