//! Where a simulation's report goes, or a shard's part of it.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use tickwright_simulate::{Report, Tally};

use crate::{
    content::Content, files, output::Output, problem::Problem, product::Force, text::printable,
};

#[derive(clap::Args)]
pub struct Outputs {
    /// Write the measures as CSV; without a file, print that and no table
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<Option<PathBuf>>,
    /// Write one page with histograms and sweep curves; without a file, print that and no table
    #[arg(long, value_name = "FILE.html")]
    html: Option<Option<PathBuf>>,
    /// The file for this shard's runs
    #[arg(short, long, value_name = "FILE.twp", requires = "shard")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Outputs {
    /// Refuses, before the work, what could not be written after it.
    pub fn check(&self, output: &Output, inputs: &[PathBuf]) -> Result<(), Problem> {
        let printed = [self.csv == Some(None), self.html == Some(None), output.is_json()];
        if printed.iter().filter(|&&it| it).count() > 1 {
            let advice = "only one of --csv, --html and --json can be printed; name a file";
            return Err(Problem::usage(advice));
        }
        let [csv, html] = [&self.csv, &self.html].map(|it| it.as_ref().and_then(Option::as_deref));
        if let Some((csv, html)) = csv.zip(html)
            && files::whole(csv) == files::whole(html)
        {
            return Err(Problem::usage("--csv and --html need a file each").at(html));
        }
        for (path, extension, content, noun) in [
            (csv, "csv", Content::SimulationTable, "table of a simulation"),
            (html, "html", Content::SimulationPage, "page of a simulation"),
            (self.out.as_deref(), "twp", Content::SimulationPart, "part of a simulation"),
        ] {
            let Some(path) = path else { continue };
            files::check_output(path, extension, inputs)?;
            self.force.check_kind(path, content, noun)?;
        }
        Ok(())
    }

    pub fn takes_standard_output(&self) -> bool {
        self.csv == Some(None) || self.html == Some(None)
    }

    /// A line for people, which must not get into a CSV or a page that is printed.
    pub fn say(&self, output: &mut Output, text: impl Display) {
        match self.takes_standard_output() {
            true => output.aside(printable(&text.to_string())),
            false => output.line(text),
        }
    }

    pub fn write_part(&self, output: &mut Output, tally: &Tally) -> Result<(), Problem> {
        self.out.iter().try_for_each(|path| self.write(output, path, &tally.to_bytes()))
    }

    /// A report that is not whole is not worth losing an older file for.
    pub fn show(
        &self,
        output: &mut Output,
        report: &Report,
        is_whole: bool,
    ) -> Result<(), Problem> {
        if !self.takes_standard_output() {
            report.to_lines().iter().for_each(|line| output.line(line));
        }
        let forms = [(&self.csv, Report::to_csv as fn(_) -> _), (&self.html, Report::to_html)];
        for (place, form) in forms.into_iter().filter(|_| is_whole) {
            match place {
                Some(Some(path)) => self.write(output, path, form(report).as_bytes())?,
                Some(None) => form(report).lines().for_each(|line| output.line(line)),
                None => {}
            }
        }
        Ok(())
    }

    fn write(&self, output: &mut Output, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        files::write(path, bytes)?;
        self.say(output, format_args!("wrote {}", path.display()));
        Ok(())
    }
}
