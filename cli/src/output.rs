//! Standard output and standard error. Every line passes through here, where users' text is made inert.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Stdout, Write},
    process::ExitCode,
};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};
use tickwright::Diagnostic;

use crate::{problem::Problem, snippet, status::Status, text::printable};

/// A command gives both its lines and its JSON, and this prints whichever was asked for.
pub struct Output {
    json: bool,
    stdout: BufWriter<AutoStream<Stdout>>,
    /// The first write that failed. The command still finishes, so its files and exit code hold.
    fault: Option<io::Error>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        // JSON has no colour to strip, and stripping would cost time.
        let choice = if json { ColorChoice::AlwaysAnsi } else { ColorChoice::Auto };
        Self { json, stdout: BufWriter::new(AutoStream::new(io::stdout(), choice)), fault: None }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn is_closed(&self) -> bool {
        self.fault.is_some()
    }

    /// Writes text of our own as it is.
    pub fn verbatim(&mut self, text: impl Display) {
        if self.fault.is_none() {
            self.fault = writeln!(self.stdout, "{text}").err();
        }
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

    pub fn aside(&mut self, text: impl Display) {
        if !self.json {
            self.flush();
            // There is nowhere left to report that standard error is closed.
            _ = writeln!(anstream::stderr(), "{text}");
        }
    }

    pub fn flush(&mut self) {
        if self.fault.is_none() {
            self.fault = self.stdout.flush().err();
        }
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
