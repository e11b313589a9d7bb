//! JUnit XML, which CI services show as a list of tests.

use std::{io, path::Path, time::Duration};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::{
    files,
    problem::{About, Problem},
    status::Status,
    text::printable,
};

pub struct Case {
    pub name: String,
    pub class: String,
    pub time: Duration,
    pub status: Status,
    /// What went wrong, the gist first.
    pub lines: Vec<String>,
}

pub fn write(path: &Path, suite: &str, cases: &[Case]) -> Result<(), Problem> {
    files::write(path, &render(suite, cases).map_err(Problem::unwritable).about(path)?)
}

fn render(suite: &str, cases: &[Case]) -> io::Result<Vec<u8>> {
    let with = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let totals = [
        ("name", suite.into()),
        ("tests", cases.len().to_string()),
        ("failures", with(Status::Failed)),
        ("errors", with(Status::Unusable)),
        ("time", seconds(cases.iter().map(|case| case.time).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| add(xml, case))).map(drop)
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn add(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attribute(("name", printable(&case.name).as_str()))
        .with_attribute(("classname", printable(&case.class).as_str()))
        .with_attribute(("time", seconds(case.time).as_str()));
    let tag = match case.status {
        Status::Ok => return element.write_empty().map(drop),
        Status::Failed => "failure",
        Status::Unusable => "error",
    };
    let lines: Vec<_> = case.lines.iter().map(|line| printable(line)).collect();
    let gist = ("message", lines.first().map_or("", String::as_str));
    let fault = |xml: &mut Writer<_>| {
        let element = xml.create_element(tag).with_attribute(gist);
        element.write_text_content(BytesText::new(&lines.join("\n"))).map(drop)
    };
    element.write_inner_content(fault).map(drop)
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
