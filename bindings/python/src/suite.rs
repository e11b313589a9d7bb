//! Scenarios, each by its place in the suite.

use std::path::PathBuf;

use pyo3::prelude::*;
use tickwright::{self as kernel, Failure, LoadError, Scenario};
use tickwright_flat as flat;
use tickwright_replay::{RecordError, Recorder};

use crate::{
    fault::{Fault, Result, guard},
    object::Object,
    values::{In, Value},
};

#[pyclass(frozen, module = "tickwright._native")]
pub struct Suite(pub kernel::Suite);

fn loaded(suite: std::result::Result<kernel::Suite, LoadError>) -> Result<Suite> {
    Ok(Suite(suite.map_err(flat::Error::from)?))
}

fn failed(scenario: &Scenario, failure: &Failure) -> Fault {
    Fault::of_scenario(failure, failure, scenario.seed())
}

/// The replay of one play.
fn record(scenario: &Scenario) -> Result<Vec<u8>> {
    let mut recording: std::result::Result<Option<Recorder<Vec<u8>>>, RecordError> = Ok(None);
    let end = scenario.play(|world, frame| match (&mut recording, frame) {
        (_, None) => recording = Recorder::new(Vec::new(), world).map(Some),
        (Ok(Some(recorder)), Some(frame)) => {
            if let Err(error) = recorder.record(frame) {
                recording = Err(error);
            }
        }
        (_, Some(_)) => {}
    });
    let end = end.map_err(|failure| failed(scenario, &failure))?;
    let replay = recording.and_then(|it| it.expect("a play shows its start").finish_with(&end));
    Ok(replay.map_err(flat::Error::from)?)
}

impl Suite {
    /// Under this seed, or else its own.
    pub fn scenario(&self, place: usize, seed: &Value<'_>) -> Result<Scenario> {
        let scenario = &self.0.scenarios()[place];
        Ok(Option::read(seed, "seed")?
            .map_or_else(|| scenario.clone(), |it| scenario.with_seed(it)))
    }
}

#[pymethods]
impl Suite {
    #[staticmethod]
    fn of(rules: &Object) -> PyResult<Self> {
        guard(|| loaded(kernel::Suite::new(&rules.read::<flat::Rules>()?.0)))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        guard(|| loaded(kernel::Suite::build(kernel::Rules::builder().stand_ins().path(path))))
    }

    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        let builder = kernel::Rules::builder().stand_ins().file("rules.toml", text);
        guard(|| loaded(kernel::Suite::build(builder)))
    }

    fn rules(&self) -> PyResult<Object> {
        guard(|| Ok(Object::new(flat::Rules(self.0.rules().clone()), None)))
    }

    /// Each one's name, file and line, and whether it measures.
    fn scenarios(&self) -> PyResult<Vec<(&str, &str, u32, bool)>> {
        let all = self.0.scenarios().iter();
        guard(|| {
            Ok(all.map(|it| (it.name(), it.file(), it.line(), !it.measures().is_empty())).collect())
        })
    }

    /// Gives the checksum at its end.
    fn test(&self, py: Python<'_>, place: usize, seed: &Value<'_>) -> PyResult<u64> {
        guard(|| {
            let scenario = self.scenario(place, seed)?;
            let end = py.detach(|| scenario.test().map(|world| world.checksum()));
            end.map_err(|failure| failed(&scenario, &failure))
        })
    }

    fn record(&self, py: Python<'_>, place: usize, seed: &Value<'_>) -> PyResult<Vec<u8>> {
        guard(|| {
            let scenario = self.scenario(place, seed)?;
            py.detach(|| record(&scenario))
        })
    }
}
