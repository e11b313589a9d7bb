//! Puts the data, the scripts and the styles into one page.

use std::io::{self, BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use super::story::Story;
use crate::content::REPORT_TITLE;

/// The page can fetch nothing, whatever a match holds.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
const STYLES: &str = concat!(include_str!("uplot/uPlot.min.css"), include_str!("page/style.css"));
const BODY: &str = include_str!("page/body.html");
const LIBRARY: &str = concat!(
    "/*\n",
    include_str!("uplot/LICENSE"),
    "\n*/\n",
    include_str!("uplot/uPlot.iife.min.js")
);
const SCRIPTS: &str = concat!(
    include_str!("page/match.js"),
    include_str!("page/view.js"),
    include_str!("page/plot.js"),
    include_str!("page/curves.js"),
    include_str!("page/timeline.js"),
    include_str!("page/log.js"),
    include_str!("page/lists.js"),
    include_str!("page/main.js"),
);

pub fn page(title: &str, story: &Story) -> io::Result<String> {
    // With no `<` in it, the data can neither end its element nor open a comment.
    let data = json!({ "title": title, "story": pack(story)? }).to_string().replace('<', "\\u003c");
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
{REPORT_TITLE}
<style>{STYLES}</style>
{BODY}<script id="match" type="application/json">{data}</script>
<script>{LIBRARY}</script>
<script type="module">{SCRIPTS}</script>
</html>
"#
    ))
}

/// JSON, gzipped, in Base64.
fn pack(story: &Story) -> io::Result<String> {
    let mut json = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(4)));
    serde_json::to_writer(&mut json, story)?;
    json.flush()?;
    Ok(BASE64_STANDARD.encode(json.into_parts().0.finish()?))
}
