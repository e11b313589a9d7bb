//! `tickwright report`

mod html;
mod story;
mod tracks;
mod words;

use std::{path::PathBuf, slice};

use indicatif::ProgressBar;
use serde_json::json;
use tickwright::Frame;

use self::story::Story;
use crate::{
    content::Content,
    files::{self, FilePlayer, open_replay},
    narrate::Narrator,
    output::Output,
    problem::{About, Problem},
    product::Force,
    progress::Measure,
    status::Status,
    text::count,
};

/// The most events and points in one page. A browser holds them all as one string at first.
const MOST: usize = 4_000_000;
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
    /// Begin with the state after this tick; without it, at the start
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

        let Story { first_tick, last_tick, .. } = story;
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
        let mut player = open_replay(&self.replay)?;
        let mut narrator = Narrator::new(player.world());
        let step = |player: &mut FilePlayer| -> Result<Option<Frame>, Problem> {
            let tick = player.world().tick();
            if tick.is_multiple_of(TICKS_BETWEEN_MESSAGES) {
                bar.set_message(format!("tick {tick}"));
            }
            player.step().about(&self.replay)
        };
        let from = self.from.unwrap_or(player.first_tick());
        while player.world().tick() < from
            && let Some(frame) = step(&mut player)?
        {
            narrator.meet(&frame, player.world());
        }
        let mut story = Story::new(player.play_to(from).about(&self.replay)?, &narrator);
        while self.to.is_none_or(|to| story.last_tick < to)
            && let Some(frame) = step(&mut player)?
        {
            narrator.meet(&frame, player.world());
            story.add(&frame, player.world(), &narrator);
            if story.size() > MOST {
                let message = format!(
                    "tick {} takes the page past its limit of {MOST} events and points: \
                     choose a part with --from and --to",
                    story.last_tick
                );
                return Err(Problem::usage(message).at(&self.replay));
            }
        }
        // This fails if the replay has no such tick.
        self.to.map(|to| player.play_to(to)).transpose().about(&self.replay)?;
        if let Some(tail) = player.tail() {
            narrator.meet(tail, player.world());
            story.add(tail, player.world(), &narrator);
        }
        Ok(story)
    }
}
