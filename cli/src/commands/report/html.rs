//! Puts a story and the viewer into one page.

use std::io::{self, BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;
use tickwright_replay::story::Story;

use crate::content::REPORT_TITLE;

/// The page can fetch nothing, whatever a match holds.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
/// The viewer brings its own styles. These give it the window, and serve until it is there.
const STYLES: &str = "html,body,main{height:100%;margin:0;font-family:system-ui,sans-serif}";
/// Built from `viewer/`, and committed so that installing needs no Node.js.
const VIEWER: &str = include_str!("viewer.js");

pub fn page(title: &str, story: &Story) -> io::Result<String> {
    // With no `<` in it, the data can neither end its element nor open a comment.
    let data = json!({ "title": title, "story": pack(story)? }).to_string().replace('<', "\\u003c");
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
{REPORT_TITLE}
<style>{STYLES}</style>
<main>Loading the match…<noscript> It needs JavaScript.</noscript></main>
<script id="match" type="application/json">{data}</script>
<script type="module">{VIEWER}</script>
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
