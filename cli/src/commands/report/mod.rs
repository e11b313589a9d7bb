//! `tickwright report`

mod html;

use std::{path::PathBuf, slice};

use indicatif::ProgressBar;
use serde_json::json;
use tickwright_replay::story::{Story, StoryError};

use crate::{
    content::Content,
    files,
    input::open_replay,
    output::Output,
    problem::{About, Problem},
    product::Force,
    progress::Measure,
    status::Status,
    text::count,
};

const TICKS_BETWEEN_MESSAGES: u64 = 256;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    replay: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Begin with this tick and its events; without it, at the start
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// End with this tick; without it, at the replay's end
    #[arg(long, value_name = "TICK")]
    to: Option<u64>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        if let Some((from, to)) = self.from.zip(self.to).filter(|(from, to)| from > to) {
            return Err(Problem::usage(format!("--from {from} is after --to {to}")));
        }
        files::check_output(&self.out, "html", slice::from_ref(&self.replay))?;
        self.force.check_kind(&self.out, Content::Report, "report")?;
        let bar = output.progress(Measure::Open);
        let story = self.gather(&bar)?;
        bar.set_message("writing the page");
        let title = self.replay.file_name().unwrap_or_default().to_string_lossy();
        let page = html::page(&title, &story).map_err(Problem::unwritable).about(&self.out)?;
        files::write(&self.out, page.as_bytes())?;
        drop(bar);

        let (first_tick, last_tick) = (story.first_tick(), story.last_tick());
        let (path, events) = (self.out.to_string_lossy(), count(story.events(), "event"));
        output.line(format_args!("wrote {path}: ticks {first_tick} to {last_tick}, {events}"));
        let object = json!({
            "path": path,
            "bytes": page.len(),
            "first_tick": first_tick,
            "last_tick": last_tick,
            "counts": { "entities": story.entities(), "events": story.events() },
        });
        Ok(output.conclude(Status::Ok, object))
    }

    fn gather(&self, bar: &ProgressBar) -> Result<Story, Problem> {
        let progress = |tick: u64| {
            if tick.is_multiple_of(TICKS_BETWEEN_MESSAGES) {
                bar.set_message(format!("tick {tick}"));
            }
        };
        let story = Story::of_replay(open_replay(&self.replay)?, self.from, self.to, progress);
        story.map_err(|error| match error {
            StoryError::Replay(error) => Problem::from(error).at(&self.replay),
            StoryError::TooLong { .. } => {
                Problem::usage(format!("{error}: choose a part with --from and --to"))
                    .at(&self.replay)
            }
        })
    }
}
