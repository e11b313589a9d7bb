//! JUnit XML, which CI services show as a list of tests.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};
use tickwright::Diagnostic;

use crate::{
    content::Content,
    files,
    problem::{About, Problem},
    product::Force,
    sources::inputs_at,
    status::Status,
    text::printable,
};

pub struct Case {
    pub name: String,
    pub class: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub time: Duration,
    pub status: Status,
    /// What went wrong, the gist first.
    pub lines: Vec<String>,
}

impl Case {
    /// For what could not be tested. It stands at its first error.
    pub fn of_problem(name: String, problem: &Problem) -> Self {
        let first = problem.diagnostics.first();
        let path = problem.path.as_ref().map(|path| path.display().to_string());
        Self {
            class: name.clone(),
            name,
            file: first.map(|it| it.file().into()).or(path),
            line: first.and_then(Diagnostic::line),
            time: Duration::ZERO,
            status: problem.status,
            lines: problem.lines().iter().flat_map(|it| it.lines()).map(String::from).collect(),
        }
    }

    pub fn of_denied(warning: &Diagnostic) -> Self {
        let (file, line) = (warning.file(), warning.line());
        let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        Self {
            name: format!("warning: {}{place}", warning.name().unwrap_or(warning.message())),
            class: file.into(),
            file: Some(file.into()),
            line,
            time: Duration::ZERO,
            status: Status::Failed,
            lines: vec![warning.to_string()],
        }
    }
}

/// The file that `--junit` names, if it was given.
pub struct Junit<'a> {
    path: Option<&'a Path>,
    suite: String,
}

impl<'a> Junit<'a> {
    /// Refuses a file that cannot be written, or must not be.
    pub fn new(
        path: Option<&'a Path>,
        command: &str,
        (rules, replays): (&[PathBuf], &[PathBuf]),
        force: Force,
    ) -> Result<Self, Problem> {
        if let Some(path) = path {
            // A table may have any name, but is no JUnit file, so only force could replace one.
            let named = rules.iter().filter(|_| force.is_given()).flat_map(|it| inputs_at(it));
            let inputs: Vec<_> = rules.iter().chain(replays).cloned().chain(named).collect();
            files::check_output(path, "xml", &inputs)?;
            force.check_kind(path, Content::Junit, "JUnit file")?;
        }
        Ok(Self { path, suite: format!("tickwright {command}") })
    }

    /// Keeps the file failing until `work` writes its cases, so that no earlier result outlives a run
    /// that stops, even one that is killed.
    pub fn failing_until<T>(
        &self,
        work: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.fail(&Problem::usage("it was stopped before it had finished"))?;
        // The first problem is the one to tell of, and the file fails either way.
        work().inspect_err(|problem| _ = self.fail(problem))
    }

    fn fail(&self, problem: &Problem) -> Result<(), Problem> {
        self.write(&[Case::of_problem(self.suite.clone(), problem)])
    }

    pub fn write(&self, cases: &[Case]) -> Result<(), Problem> {
        let Some(path) = self.path else { return Ok(()) };
        files::write(path, &render(&self.suite, cases).map_err(Problem::unwritable).about(path)?)
    }
}

/// Writes the failing file that arguments ask for though they do not parse. Clap stops at its first
/// error, so it cannot be asked.
pub fn report_bad_usage(arguments: &[OsString], problem: &Problem) {
    let words = arguments.iter().map(|each| each.to_str().unwrap_or_default());
    let Some(command @ ("test" | "verify")) = words.clone().find(|it| !it.starts_with('-')) else {
        return;
    };
    for (place, word) in words.take_while(|&word| word != "--").enumerate() {
        let next = arguments.get(place + 1).filter(|it| !it.as_encoded_bytes().starts_with(b"-"));
        let path = match word {
            "--junit" => next.map(Path::new),
            _ => word.strip_prefix("--junit=").map(Path::new),
        };
        // The bad usage is what the user is told of. Nothing is forced, as the inputs are not known.
        _ = Junit::new(path, command, (&[], &[]), Force::default())
            .and_then(|junit| junit.fail(problem));
    }
}

fn render(suite: &str, cases: &[Case]) -> io::Result<Vec<u8>> {
    let with = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let totals = [
        ("name", suite.into()),
        ("tests", cases.len().to_string()),
        ("failures", with(Status::Failed)),
        ("errors", with(Status::Unusable)),
        ("time", seconds(cases.iter().map(|case| case.time).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| add(xml, case))).map(drop)
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn add(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let (file, line) = (case.file.as_deref().map(printable), case.line.map(|it| it.to_string()));
    let element = xml
        .create_element("testcase")
        .with_attribute(("name", printable(&case.name).as_str()))
        .with_attribute(("classname", printable(&case.class).as_str()))
        .with_attributes(file.as_deref().map(|file| ("file", file)))
        .with_attributes(line.as_deref().map(|line| ("line", line)))
        .with_attribute(("time", seconds(case.time).as_str()));
    let tag = match case.status {
        Status::Ok => return element.write_empty().map(drop),
        Status::Failed => "failure",
        Status::Unusable | Status::Interrupted => "error",
    };
    let lines: Vec<_> = case.lines.iter().map(|line| printable(line)).collect();
    let gist = ("message", lines.first().map_or("", String::as_str));
    let fault = |xml: &mut Writer<_>| {
        let element = xml.create_element(tag).with_attribute(gist);
        element.write_text_content(BytesText::new(&lines.join("\n"))).map(drop)
    };
    element.write_inner_content(fault).map(drop)
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
