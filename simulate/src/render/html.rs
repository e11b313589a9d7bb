//! A report as one page, which has no script and fetches nothing.

use super::{
    charts::{self, escape},
    tables::{Table, number},
};
use crate::{Report, Variant};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const STYLE: &str = include_str!("style.css");

impl Report {
    /// Every page has it among its first lines.
    #[doc(hidden)]
    pub const HTML_TITLE: &str = "<title>Tickwright simulation</title>";

    /// One page with its tables, a curve for each sweep, and a histogram for each measure.
    pub fn to_html(&self) -> String {
        let (title, heading) = (Self::HTML_TITLE, escape(&self.heading()));
        let mut page = format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
{title}
<style>{STYLE}</style>
<h1>{heading}</h1>
"#
        );
        page.extend(
            self.notes().iter().map(|it| format!("<p class=\"note\">{}</p>\n", escape(it))),
        );
        page.extend(self.variants.iter().map(|variant| self.verdicts(variant)));
        page += &gallery(self.curves());
        page.extend(self.overview().iter().map(Table::html));
        for variant in &self.variants {
            let open = if self.variants.len() <= 2 { " open" } else { "" };
            page += &format!("<details{open}><summary>{}</summary>\n", escape(&variant.name));
            page += &gallery(variant.measures.iter().filter_map(charts::histogram).collect());
            page.extend(variant.details().iter().map(Table::html));
            page += "</details>\n";
        }
        page + "</html>\n"
    }

    fn verdicts(&self, variant: &Variant) -> String {
        let whose =
            if self.variants.len() > 1 { format!(" for {}", variant.name) } else { String::new() };
        let lines = variant.balance.iter().map(|balance| {
            let (class, word) = if balance.ok { ("holds", "Holds") } else { ("fails", "Fails") };
            let known = balance.readings.iter().filter_map(|(text, it)| Some((text, (*it)?)));
            let readings: String =
                known.map(|(text, it)| format!("; {text} is {}", number(it))).collect();
            let text = escape(&format!("{word}{whose}: {}{readings}", balance.condition));
            format!("<p class=\"{class}\">{text}</p>\n")
        });
        lines.collect()
    }

    /// For each measure, one against each number that is swept.
    fn curves(&self) -> Vec<String> {
        let is_swept = |it: &&Variant| !it.values.is_empty() && self.weights.is_empty();
        let swept: Vec<_> = self.variants.iter().filter(is_swept).collect();
        let axes = 0..swept.first().map_or(0, |variant| variant.values.len());
        let names = self.measure_names();
        let pairs = axes.flat_map(|axis| names.iter().map(move |name| (axis, name)));
        pairs.filter_map(|(axis, name)| charts::curves(&swept, axis, name)).collect()
    }
}

fn gallery(figures: Vec<String>) -> String {
    format!("<div class=\"gallery\">{}</div>\n", figures.concat())
}

impl Table {
    fn html(&self) -> String {
        let row = |tag: &str, cells: &mut dyn Iterator<Item = &str>| {
            let cells = cells.enumerate().map(|(column, cell)| {
                let class = if column < self.words { " class=\"word\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escape(cell))
            });
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let header = row("th", &mut self.columns.iter().copied());
        let rows: String =
            self.rows.iter().map(|it| row("td", &mut it.iter().map(String::as_str))).collect();
        format!("<h2>{}</h2>\n<table>\n{header}{rows}</table>\n", self.title)
    }
}
