//! Scenarios, each by its place in the suite.

use std::path::PathBuf;

use pyo3::prelude::*;
use tickwright::{self as kernel, LoadError, Scenario};
use tickwright_flat as flat;

use crate::{
    fault::{Result, guard},
    object::Object,
    values::{In, Value},
};

/// A scenario's name, file, line and measures.
type Listed<'a> = (&'a str, &'a str, u32, Vec<String>);

#[pyclass(frozen, module = "tickwright._native")]
pub struct Suite(pub kernel::Suite);

fn loaded(suite: std::result::Result<kernel::Suite, LoadError>) -> Result<Suite> {
    Ok(Suite(suite.map_err(flat::Error::from)?))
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

    fn scenarios(&self) -> PyResult<Vec<Listed<'_>>> {
        let all = self.0.scenarios().iter();
        guard(|| {
            Ok(all.map(|it| (it.name(), it.file(), it.line(), it.measures().to_vec())).collect())
        })
    }

    /// Gives the checksum at its end.
    fn test(&self, py: Python<'_>, place: usize, seed: &Value<'_>) -> PyResult<u64> {
        guard(|| {
            let scenario = self.scenario(place, seed)?;
            let end = py.detach(|| scenario.test().map(|world| world.checksum()));
            Ok(end.map_err(|it| flat::Error::of_scenario(&it, &it, scenario.seed()))?)
        })
    }

    fn record(&self, py: Python<'_>, place: usize, seed: &Value<'_>) -> PyResult<Vec<u8>> {
        guard(|| {
            let scenario = self.scenario(place, seed)?;
            let (replay, failed) = py.detach(|| flat::record_scenario(&scenario))?;
            failed.map_or(Ok(replay), |it| Err(it.into()))
        })
    }
}
