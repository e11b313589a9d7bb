//! `.xlsx` and `.ods`. The two samples hold the same sheets, as openpyxl and odfpy write them.

use std::io::{Cursor, Read, Write};

use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, assert_same};

const XLSX: &[u8] = include_bytes!("files/book.xlsx");
const ODS: &[u8] = include_bytes!("files/book.ods");
const ATTRIBUTES: &str = "\nattribute = { Life = {}, Might = {} }";

fn import(file: &str, keys: &str) -> String {
    format!("import = [{{ file = '{file}', into = 'archetype', {keys} }}]{ATTRIBUTES}")
}

/// The workbook with one of its parts changed.
fn edited(book: &[u8], name: &str, edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(book)).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for name in
        old.file_names().flatten().map(String::from).filter(|it| it != name).collect::<Vec<_>>()
    {
        new.raw_copy_file(old.by_name(&name).unwrap()).unwrap();
    }
    let mut text = String::new();
    old.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    new.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    new.write_all(edit(text).as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

#[test]
fn numbers_are_read_by_their_shortest_decimal() {
    for (file, book) in [("a.xlsx", XLSX), ("a.ODS", ODS)] {
        let curve = format!("\ncurve.Xp = {{ file = '{file}', sheet = 'Levels', column = 'Xp' }}");
        let written = format!(
            "archetype.Rat = {{ attributes = {{ Life = 8, Might = 0.1 }}, tags = ['Beast', 'Small'] }}
            archetype.Ogre.attributes.Life = 1.125
            curve.Xp.points = [[1, 0], [2, 0.3], [3, 0.00001]]{ATTRIBUTES}"
        );
        assert_same(
            &(import(file, "sheet = 'units', ignore = ['Notes']") + &curve),
            book,
            &written,
        );
    }
}

#[test]
fn an_error_names_the_sheet_the_row_and_the_column() {
    for (file, book) in [("a.xlsx", XLSX), ("a.ods", ODS)] {
        let faulty =
            |it: &str| format!("sheet = 'Faults', ignore = 'others', columns.{it} = 'Life'");
        for (keys, parts) in [
            (String::new(), &["which `sheet`", "`Units`, `Levels`, `Faults`"][..]),
            ("sheet = 'Unit'".into(), &["no sheet `Unit`"]),
            ("sheet = 'Empty'".into(), &["empty"]),
            ("sheet = 'Units'".into(), &[":3:", "sheet `Units`, row 3, column F", "`Notes`"]),
            (faulty("Dated"), &[":2:5: sheet `Faults`, row 2, column B (`Dated`)", "a date"]),
            (faulty("Uncalculated"), &["row 2, column C", "no result"]),
            (faulty("Typed"), &["row 2, column D", "decimals or thousands"]),
            (
                faulty("Typed").replace("Life", "effects"),
                &[":2:", "sheet `Faults`, row 2, column D"],
            ),
        ] {
            assert_refused(&import(file, &keys), book, parts);
        }
        assert_refused(&import(file, ""), &book[..book.len() / 2], &["rules.toml:1", "damaged"]);
        assert_refused(&import(file, ""), "Id,Life\nRat,1", &["no workbook"]);
    }
}

#[test]
fn a_far_cell_costs_nothing_in_an_xlsx_file() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
    let book = edited(XLSX, "xl/worksheets/sheet2.xml", |xml| xml.replace("</sheetData>", far));
    let rules = "curve.C = { file = 'a.xlsx', sheet = 'Levels', column = 'Xp' }";
    assert_same(rules, book, "curve.C.points = [[1, 0], [2, 0.3], [3, 0.00001]]");
}

#[test]
fn a_small_file_that_unpacks_to_a_vast_one_is_refused() {
    let book = edited(XLSX, "xl/worksheets/sheet1.xml", |xml| xml + &" ".repeat(129 << 20));
    assert!(book.len() < 2 << 20);
    assert_refused(&import("a.xlsx", ""), book, &["128 MiB"]);

    let long = format!("<text:p>{}</text:p>", "x".repeat(10_000));
    for (rows, columns, content, limit) in [
        (1_000_000, 99, "<text:p>x</text:p>", "2,000,000 cells"),
        (1_000, 1_000, &*long, "128 MiB"),
        (1_000, 1_000, r#"<text:p><text:s text:c="30000"/></text:p>"#, "128 MiB"),
    ] {
        let table = format!(
            r#"<table:table table:name="Vast"><table:table-row table:number-rows-repeated="{rows}">
            <table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">{content}
            </table:table-cell></table:table-row></table:table></office:spreadsheet>"#
        );
        let book = edited(ODS, "content.xml", |xml| xml.replace("</office:spreadsheet>", &table));
        assert_refused(&import("a.ods", ""), book, &[limit]);
    }
}
