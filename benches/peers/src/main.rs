//! Runs Tickwright and its peers on the same work, and judges each ratio against its target.

mod alchemy;
mod gauge;
mod peer;
mod race;
mod report;
mod rows;
mod stat;
mod status;

use std::io::{self, Write};

use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::rows::MEASUREMENTS;

/// Runs Tickwright and its peers on the same work, and prints a Markdown table of ratios and targets.
///
/// A missed target is reported, and is no error. A contestant that computes wrong values is one.
#[derive(Parser)]
struct Options {
    /// What to measure; everything if none is given
    #[arg(value_parser = PossibleValuesParser::new(MEASUREMENTS.iter().map(|(name, _)| name)))]
    rows: Vec<String>,
    /// Print only a JSON array, with an object for each row
    #[arg(long)]
    json: bool,
    /// How many turns each contestant gets; its median counts
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..=200))]
    rounds: u16,
}

fn main() -> io::Result<()> {
    let options = Options::parse();
    let is_picked =
        |name: &str| options.rows.is_empty() || options.rows.iter().any(|row| row == name);
    let picked = MEASUREMENTS.iter().filter(|(name, _)| is_picked(name));
    let mut rows = picked.flat_map(|(_, measure)| measure(options.rounds));
    let mut out = io::stdout();
    if options.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&rows.collect::<Vec<_>>())?)
    } else {
        writeln!(out, "{}", report::HEADER)?;
        rows.try_for_each(|row| writeln!(out, "{row}"))
    }
}
