//! Histograms and sweep curves, as SVG.

use super::tables::number;
use crate::{Measure, Variant};

/// The edges of the plot, within a picture of 420 by 220.
const LEFT: f64 = 64.0;
const RIGHT: f64 = 396.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 196.0;

const COLOURS: [&str; 6] = ["#3b74d9", "#e8890c", "#12936a", "#d92d20", "#8b5cd6", "#667085"];

/// Makes a name inert, as text or within an attribute.
pub fn escape(text: &str) -> String {
    let inert = |each: char| match each {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(each)),
        _ if each.is_control() => each.escape_debug().to_string(),
        _ => each.into(),
    };
    text.chars().map(inert).collect()
}

/// The values that each axis spans.
struct Plot {
    across: (f64, f64),
    up: (f64, f64),
}

/// A span that has room for all these, even if they are equal.
fn span(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let (low, high) = values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(if low < high { (low, high) } else { (low - 1.0, high + 1.0) })
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * (value - self.across.0) / (self.across.1 - self.across.0)
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (value - self.up.0) / (self.up.1 - self.up.0)
    }

    /// `marks` and `legend` are markup.
    fn figure(&self, caption: &str, marks: &str, legend: &str) -> String {
        let ticks = |(low, high): (f64, f64)| [low, (low + high) / 2.0, high];
        let rules = ticks(self.up).map(|value| {
            let (y, label) = (self.y(value), number(value));
            let line = format!(r#"<path class="rule" d="M{LEFT} {y:.1}H{RIGHT}"/>"#);
            format!(r#"{line}<text class="up" x="{}" y="{y:.1}">{label}</text>"#, LEFT - 8.0)
        });
        let labels = ticks(self.across).map(|value| {
            format!(
                r#"<text x="{:.1}" y="{}">{}</text>"#,
                self.x(value),
                BOTTOM + 18.0,
                number(value)
            )
        });
        let (caption, axes) = (escape(caption), rules.concat() + &labels.concat());
        let svg = format!(
            r#"<svg viewBox="0 0 420 220" role="img" aria-label="{caption}">{axes}{marks}</svg>"#
        );
        format!("<figure><figcaption>{caption}</figcaption>{svg}{legend}</figure>\n")
    }
}

pub fn histogram(measure: &Measure) -> Option<String> {
    let histogram = measure.histogram.as_ref()?;
    let edge = |bin: usize| histogram.from + histogram.width * bin as f64;
    let up = (0.0, *histogram.counts.iter().max()? as f64);
    let plot = Plot { across: (edge(0), edge(histogram.counts.len())), up };
    let bars = histogram.counts.iter().enumerate().map(|(bin, &count)| {
        let (left, right, top) = (plot.x(edge(bin)), plot.x(edge(bin + 1)), plot.y(count as f64));
        let tip = format!("{count} from {} to below {}", number(edge(bin)), number(edge(bin + 1)));
        let size = format!(r#"width="{:.1}" height="{:.1}""#, right - left - 1.0, BOTTOM - top);
        format!(r#"<rect x="{left:.1}" y="{top:.1}" {size}><title>{tip}</title></rect>"#)
    });
    Some(plot.figure(&format!("Runs by {}", measure.name), &bars.collect::<String>(), ""))
}

struct Point {
    value: f64,
    mean: f64,
    low: f64,
    high: f64,
}

/// A measure's mean against the swept number at `axis`, with a line for each setting of the others.
/// None if that number takes only one value.
pub fn curves(variants: &[&Variant], axis: usize, name: &str) -> Option<String> {
    let mut lines = Vec::<(String, Vec<Point>)>::new();
    for variant in variants {
        let Some((measure, mean)) = variant.measure(name).and_then(|it| Some((it, it.mean?)))
        else {
            continue;
        };
        let others = variant.values.iter().enumerate().filter(|it| it.0 != axis);
        let label: String = others.map(|(_, (path, value))| format!(" {path}={value}")).collect();
        let (low, high) = (measure.low.unwrap_or(mean), measure.high.unwrap_or(mean));
        let point = Point { value: variant.values[axis].1, mean, low, high };
        match lines.iter_mut().find(|line| line.0 == label) {
            Some(line) => line.1.push(point),
            None => lines.push((label, vec![point])),
        }
    }
    lines.iter().find(|line| line.1.len() > 1)?;
    lines.iter_mut().for_each(|line| line.1.sort_by(|a, b| a.value.total_cmp(&b.value)));
    let points = || lines.iter().flat_map(|line| &line.1);
    let up = span(points().flat_map(|it| [it.low, it.high]))?;
    let plot = Plot { across: span(points().map(|it| it.value))?, up };
    let (mut marks, mut legend) = (String::new(), String::new());
    for ((label, points), colour) in lines.iter().zip(COLOURS.iter().cycle()) {
        marks += &format!(r#"<g stroke="{colour}" fill="{colour}">{}</g>"#, curve(&plot, points));
        if lines.len() > 1 {
            legend += &format!(r#"<div style="color: {colour}">{}</div>"#, escape(label));
        }
    }
    let path = &variants.first()?.values[axis].0;
    Some(plot.figure(&format!("Mean {name} by {path}"), &marks, &legend))
}

fn curve(plot: &Plot, points: &[Point]) -> String {
    let place = |it: &Point| format!("{:.1},{:.1} ", plot.x(it.value), plot.y(it.mean));
    let dots = points.iter().map(|it| {
        let (x, [y, low, high]) = (plot.x(it.value), [it.mean, it.low, it.high].map(|it| plot.y(it)));
        let [mean, least, most] = [it.mean, it.low, it.high].map(number);
        let tip = format!("<title>{}: {mean} ({least} to {most})</title>", it.value);
        format!(r#"<path d="M{x:.1} {low:.1}V{high:.1}"/><circle cx="{x:.1}" cy="{y:.1}" r="3">{tip}</circle>"#)
    });
    let line: String = points.iter().map(place).collect();
    format!(r#"<polyline fill="none" points="{line}"/>{}"#, dots.collect::<String>())
}
