//! The balance simulator. It plays on threads of its own, while Python's go on.

use std::{
    ops::Range,
    panic::resume_unwind,
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use pyo3::{prelude::*, pybacked::PyBackedBytes};
use tickwright_flat as flat;
use tickwright_simulate::{self as simulate, Error, Tally};

use crate::{
    fault::{Fault, Result, guard},
    suite::Suite,
    values::{In, Value},
};

/// How soon Ctrl-C is noticed.
const PATIENCE: Duration = Duration::from_millis(50);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        flat::Error::from(error).into()
    }
}

/// A report as JSON, CSV, HTML and text, and whether it is in balance.
type Report = (String, String, String, String, bool);

#[pyclass(frozen, module = "tickwright._native")]
pub struct Simulation(simulate::Simulation);

impl Simulation {
    /// Plays the runs that `next` gives, until it gives none or a signal's handler raises.
    fn play(
        &self,
        threads: &Value<'_>,
        mut next: impl FnMut(&Tally) -> Option<Range<u64>> + Send,
    ) -> Result<Tally> {
        // Not rayon's global pool, whose threads a forked process would wait for in vain.
        let count = Option::<u16>::read(threads, "threads")?.unwrap_or(0);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count.into()).build();
        let pool = pool.map_err(Fault::bad_argument)?;
        let (stop, (running, ended)) = (&AtomicBool::new(false), mpsc::channel::<()>());
        let work = move || {
            let _until_it_ends = running;
            let mut tally = self.0.tally();
            while let Some(runs) = next(&tally).filter(|_| !stop.load(Relaxed)) {
                pool.install(|| self.0.play_in_parallel(&mut tally, runs, stop, || ()))?;
            }
            Ok(tally)
        };
        threads.py().detach(move || {
            thread::scope(|scope| {
                let (worker, mut signal) = (scope.spawn(work), Ok(()));
                while signal.is_ok()
                    && ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
                {
                    signal = Python::attach(|py| py.check_signals());
                }
                stop.store(true, Relaxed);
                let tally = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
                signal?;
                tally
            })
        })
    }

    fn report(&self, tally: &Tally) -> Result<Report> {
        let report = self.0.report(tally)?;
        let json = serde_json::to_string(&report).expect("a report is plain data");
        let text = report.to_lines().join("\n");
        Ok((json, report.to_csv(), report.to_html(), text, report.is_balanced()))
    }
}

#[pymethods]
impl Simulation {
    /// The sweeps, the stats and the tolerance are texts, as on the command line.
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the command line's options")]
    fn new(
        suite: &Suite,
        place: usize,
        runs: &Value<'_>,
        seed: &Value<'_>,
        vary: Vec<String>,
        against: Option<&Suite>,
        weights: Vec<String>,
        until_error: Option<&str>,
    ) -> PyResult<Self> {
        guard(|| {
            let mut builder = simulate::Simulation::builder(&suite.scenario(place, seed)?);
            if let Some(count) = Option::read(runs, "runs")? {
                builder = builder.runs(count);
            }
            if let Some(tolerance) = until_error {
                builder = builder.until_error(tolerance.parse()?);
            }
            if let Some(old) = against {
                builder = builder.against(&old.0);
            }
            for sweep in vary {
                builder = builder.vary(sweep.parse()?);
            }
            for stat in weights {
                builder = builder.weigh(stat.parse()?);
            }
            Ok(Self(runs.py().detach(|| builder.build())?))
        })
    }

    fn run(&self, threads: &Value<'_>) -> PyResult<Report> {
        guard(|| self.report(&self.play(threads, |tally| self.0.pending(tally))?))
    }

    fn shard(
        &self,
        index: &Value<'_>,
        count: &Value<'_>,
        threads: &Value<'_>,
    ) -> PyResult<Vec<u8>> {
        guard(|| {
            let (index, count) = (u32::read(index, "index")?, u32::read(count, "count")?);
            let mut runs = Some(self.0.shard(index, count)?);
            Ok(self.play(threads, |_| runs.take())?.to_bytes())
        })
    }

    fn merge(&self, parts: &Value<'_>) -> PyResult<Report> {
        guard(|| {
            let mut tally = self.0.tally();
            for part in Vec::<PyBackedBytes>::read(parts, "parts")? {
                tally.merge(&Tally::from_bytes(&part)?)?;
            }
            if let Some(Range { start, end }) = self.0.pending(&tally) {
                let message =
                    format!("a shard is missing: no part has runs {start} to {}", end - 1);
                return Err(Fault::bad_argument(message));
            }
            self.report(&tally)
        })
    }
}
