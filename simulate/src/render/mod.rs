//! A report as text, as CSV and as a page.

mod charts;
mod csv;
mod html;
mod tables;
mod text;
