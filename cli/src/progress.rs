//! A line on standard error that shows how far the work is, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const BETWEEN_DRAWS: Duration = Duration::from_millis(100);

/// How the work is counted.
#[derive(Clone, Copy)]
pub enum Measure<'a> {
    /// So many things, of which this is the singular.
    Count(usize, &'a str),
    /// Its length is not known, and the bar's message tells of it.
    Open,
}

/// It is erased when it is dropped.
pub fn bar(measure: Measure) -> ProgressBar {
    let (bar, template) = match measure {
        Measure::Count(all, noun) => (
            ProgressBar::new(all as u64).with_message(crate::text::count(all, noun)),
            "{spinner} {elapsed} {pos} of {msg} {wide_bar}",
        ),
        Measure::Open => (ProgressBar::no_length(), "{spinner} {elapsed} {wide_msg}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.tick();
        bar.enable_steady_tick(BETWEEN_DRAWS);
    }
    bar
}
