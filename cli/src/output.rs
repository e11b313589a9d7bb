//! Standard output and standard error. Every line passes through here, where users' text is made inert.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write},
    mem,
    process::ExitCode,
};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, WeakProgressBar};
use serde_json::{Value, json};
use tickwright::Diagnostic;

use crate::{
    problem::Problem,
    progress::{self, Measure},
    snippet,
    status::Status,
    text::printable,
};

/// A command gives both its lines and its JSON, and this prints whichever was asked for.
pub struct Output {
    json: bool,
    stdout: BufWriter<AutoStream<Stdout>>,
    /// The first write that failed. The command still finishes, so its files and exit code hold.
    fault: Option<io::Error>,
    /// It must make way for each line, for as long as it is shown.
    bar: WeakProgressBar,
}

impl Output {
    pub fn new(json: bool) -> Self {
        // JSON has no colour to strip, and stripping would cost time.
        let choice = if json { ColorChoice::AlwaysAnsi } else { ColorChoice::Auto };
        let stdout = BufWriter::new(AutoStream::new(io::stdout(), choice));
        Self { json, stdout, fault: None, bar: WeakProgressBar::new() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn is_closed(&self) -> bool {
        self.fault.is_some()
    }

    /// Shows progress until the bar is dropped, but not in a pipe or beside JSON.
    pub fn progress(&mut self, measure: Measure) -> ProgressBar {
        if self.json || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        self.flush();
        let bar = progress::bar(measure);
        self.bar = bar.downgrade();
        bar
    }

    /// Writes text of our own as it is.
    pub fn verbatim(&mut self, text: impl Display) {
        self.write(|stdout| writeln!(stdout, "{text}"));
    }

    /// Does nothing once a write has failed.
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<AutoStream<Stdout>>) -> io::Result<()>) {
        let Self { stdout, fault: fault @ None, bar, .. } = self else { return };
        *fault = match bar.upgrade() {
            Some(bar) => bar.suspend(|| write(stdout).and_then(|()| stdout.flush())).err(),
            None => write(stdout).err(),
        };
    }

    pub fn line(&mut self, text: impl Display) {
        if !self.json {
            self.verbatim(printable(&text.to_string()));
        }
    }

    /// A line that begins with a verdict, in the colour of its status.
    pub fn verdict(&mut self, status: Status, word: &str, text: impl Display) {
        let colour = if status == Status::Ok { AnsiColor::Green } else { AnsiColor::Red };
        let style = Style::new().bold().fg_color(Some(colour.into()));
        if !self.json {
            self.verbatim(format_args!("{style}{word}{style:#} {}", printable(&text.to_string())));
        }
    }

    /// A diagnostic with its source line, among the results on standard output.
    pub fn annotated(&mut self, diagnostic: &Diagnostic) {
        if !self.json {
            self.verbatim(snippet::error(diagnostic));
        }
    }

    /// Prints the command's one JSON object, with `ok` added, and gives the status back.
    pub fn conclude(&mut self, status: Status, mut object: Value) -> Status {
        if self.json {
            object["ok"] = json!(status == Status::Ok);
            self.verbatim(object);
        }
        status
    }

    /// As [`conclude`](Self::conclude), with one more key: a list too long to hold in memory. Its items
    /// are printed as `fill` pushes them. If nobody would read them, `fill` is not called.
    pub fn conclude_with_list(
        &mut self,
        status: Status,
        mut object: Value,
        list_key: &str,
        mut fill: impl FnMut(&mut JsonList),
    ) -> Status {
        if !self.json {
            return status;
        }
        (object["ok"], object[list_key]) = (json!(status == Status::Ok), Value::Null);
        for (place, (key, value)) in object.as_object().into_iter().flatten().enumerate() {
            let before = if place == 0 { '{' } else { ',' };
            self.write(|stdout| write!(stdout, "{before}{}:", json!(key)));
            if key != list_key {
                self.write(|stdout| write!(stdout, "{value}"));
                continue;
            }
            self.write(|stdout| stdout.write_all(b"["));
            self.flush();
            if !self.is_closed() {
                fill(&mut JsonList { output: self, is_empty: true });
            }
            self.write(|stdout| stdout.write_all(b"]"));
        }
        self.verbatim('}');
        status
    }

    pub fn warning(&mut self, diagnostic: &Diagnostic) {
        self.aside(format_args!("{}\n", snippet::warning(diagnostic)));
    }

    /// Says on standard error what is wrong, where `--json` was not given.
    pub fn complain(&mut self, problem: &Problem) {
        for diagnostic in &problem.diagnostics {
            self.aside(format_args!("{}\n", snippet::error(diagnostic)));
        }
        let style = Style::new().bold().fg_color(Some(AnsiColor::Red.into()));
        self.aside(format_args!("{style}error{style:#}: {}", printable(&problem.to_string())));
    }

    /// Reports a problem that ends a command, in either form.
    pub fn fail(&mut self, problem: &Problem) -> Status {
        self.complain(problem);
        self.conclude(problem.status, json!({ "error": problem.to_json() }))
    }

    /// A line on standard error, where `--json` was not given.
    pub fn aside(&mut self, text: impl Display) {
        if !self.json {
            self.flush();
            // There is nowhere left to report that standard error is closed.
            let write = || _ = writeln!(anstream::stderr(), "{text}");
            self.bar.upgrade().map_or_else(write, |bar| bar.suspend(write));
        }
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    pub fn finish(mut self, result: Result<Status, Problem>) -> ExitCode {
        let mut status = result.unwrap_or_else(|problem| self.fail(&problem));
        self.flush();
        // A reader such as `head` may leave when it has seen enough.
        if let Some(fault) = self.fault.filter(|fault| fault.kind() != ErrorKind::BrokenPipe) {
            _ = writeln!(io::stderr(), "error: cannot write to standard output: {fault}");
            status = Status::Unusable;
        }
        ExitCode::from(status as u8)
    }
}

/// A list that is being printed. See [`Output::conclude_with_list`].
pub struct JsonList<'a> {
    output: &'a mut Output,
    is_empty: bool,
}

impl JsonList<'_> {
    pub fn push(&mut self, item: &Value) {
        if !mem::take(&mut self.is_empty) {
            self.output.write(|stdout| stdout.write_all(b","));
        }
        self.output.write(|stdout| Ok(serde_json::to_writer(stdout, item)?));
    }

    pub fn is_closed(&self) -> bool {
        self.output.is_closed()
    }
}
