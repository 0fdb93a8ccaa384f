//! Small workbooks that stand for gigabytes of cells.

use std::io::{Cursor, Write};

use mouthpiece::formats::script::{ScriptChoices, read_bytes};

use crate::script::{read, rows};

fn refusal(workbook: &[u8]) -> String {
    read_bytes(workbook, &ScriptChoices::default()).map(drop).unwrap_err().to_string()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An ODS workbook with one line, a million empty rows as LibreOffice writes them, and then `last_row`.
fn ods_ending_with(last_row: &str) -> Vec<u8> {
    let row =
        |cells: [&str; 2]| format!("<table:table-row>{}</table:table-row>", cells.map(ods_cell).concat());
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Act 1">{}{}
        <table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-repeated="1024"/></table:table-row>
        <table:table-row>{last_row}</table:table-row>
        </table:table></office:spreadsheet></office:body></office:document-content>"#,
        row(["id", "text"]),
        row(["a1", "Hello."]),
    )
    .replace("\n        ", "");
    zipped(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

fn ods_cell(text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
}

#[test]
fn a_stray_cell_far_down_an_ods_sheet_is_named_before_it_takes_gigabytes() {
    let gap = r#"<table:table-cell table:number-columns-repeated="88"/>"#;
    assert_eq!(rows(&read(ods_ending_with(gap))), ["a1||Hello.||"]);
    let strayed = ods_ending_with(&format!("{gap}{}", ods_cell("x")));
    let error = refusal(&strayed);
    assert!(error.contains("row 1048003 and column 89"), "{error}");
}

/// The texts that the cells of an XLS or XLSB workbook share. The last is long.
fn shared_texts() -> [String; 5] {
    ["id".into(), "text".into(), "a1".into(), "Hello.".into(), "x".repeat(30_000)]
}

/// A script of one line and then some cells, each as its row, its column and the index of its text.
fn script_with(cells: &[[u16; 3]]) -> Vec<[u16; 3]> {
    [&[[0, 0, 0], [0, 1, 1], [1, 0, 2], [1, 1, 3]], cells].concat()
}

fn xls_with(cells: &[[u16; 3]]) -> Vec<u8> {
    let record =
        |kind: u16, data: &[u8]| [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat();
    let start = |kind: u8| record(0x0809, &[0, 6, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut texts = vec![5, 0, 0, 0, 5, 0, 0, 0];
    for text in shared_texts() {
        texts.extend([&(text.len() as u16).to_le_bytes()[..], &[0], text.as_bytes()].concat());
    }
    let mut globals = record(0x00fc, &texts[..8000]);
    for letters in texts[8000..].chunks(8000) {
        globals.extend(record(0x003c, &[&[0], letters].concat()));
    }
    globals.extend(record(0x000a, &[]));
    let sheet =
        |offset: usize| record(0x0085, &[&(offset as u32).to_le_bytes()[..], b"\0\0\x01\0A"].concat());
    let mut stream =
        [start(5), sheet(start(5).len() + sheet(0).len() + globals.len()), globals, start(16)].concat();
    for [row, column, text] in script_with(cells) {
        stream.extend(record(0x00fd, [row, column, 0, text, 0].map(u16::to_le_bytes).as_flattened()));
    }
    stream.extend(record(0x000a, &[]));
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

fn xlsb_with(cells: &[[u16; 3]]) -> Vec<u8> {
    let number = |mut left: usize| {
        let mut bytes = Vec::new();
        while left >= 0x80 {
            bytes.push(left as u8 | 0x80);
            left >>= 7;
        }
        bytes.push(left as u8);
        bytes
    };
    let record = |kind: usize, data: &[u8]| [&number(kind), &number(data.len()), data].concat();
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|&word| u32::from(word).to_le_bytes()));
    let wide = |text: &str| {
        let mut bytes = words(&[text.len() as u16]);
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        bytes
    };
    let sheet_entry = record(0x9c, &[words(&[0, 1]), wide("r"), wide("A")].concat());
    let workbook = [sheet_entry, record(0x90, &[]), record(0x84, &[])].concat();
    let mut texts = record(0x9f, &words(&[5, 5]));
    for text in shared_texts() {
        texts.extend(record(0x13, &[vec![0], wide(&text)].concat()));
    }
    let mut sheet = [record(0x81, &[]), record(0x94, &words(&[0; 4])), record(0x91, &[])].concat();
    for [row, column, text] in script_with(cells) {
        sheet.extend([record(0x00, &words(&[row])), record(0x07, &words(&[column, 0, text]))].concat());
    }
    sheet.extend([record(0x92, &[]), record(0x82, &[])].concat());
    let relations = r#"<Relationships><Relationship Id="r" Target="worksheets/sheet1.bin"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;
    zipped(&[
        ("xl/workbook.bin", &workbook),
        ("xl/_rels/workbook.bin.rels", relations.as_bytes()),
        ("xl/sharedStrings.bin", &texts),
        ("xl/worksheets/sheet1.bin", &sheet),
    ])
}

#[test]
fn a_stray_cell_in_a_far_corner_is_passed_over_in_xlsb_and_refused_in_xls() {
    let stray = [[65_000, 1400, 2]];
    for workbook in [xlsb_with(&stray), xls_with(&[])] {
        assert_eq!(rows(&read(workbook)), ["a1||Hello.||"]);
    }
    assert!(refusal(&xls_with(&stray)).contains("limit of 10 million cells"));
}

#[test]
fn one_long_text_in_very_many_cells_is_refused() {
    let cells = Vec::from_iter((2..60_000).map(|row| [row, 1, 4]));
    let ods = ods_cell(&"x".repeat(30_000))
        .replace("<table:table-cell", r#"<table:table-cell table:number-columns-repeated="9""#);
    let ods = format!(r#"</table:table-row><table:table-row table:number-rows-repeated="9000">{ods}"#);
    for workbook in [xls_with(&cells), xlsb_with(&cells), ods_ending_with(&ods)] {
        let error = refusal(&workbook);
        assert!(error.contains("limit of 200 MB"), "{error}");
    }
}

#[test]
fn an_archive_that_unpacks_to_hundreds_of_megabytes_is_refused() {
    let error = refusal(&zipped(&[("xl/sharedStrings.bin", &vec![0; 200_000_001])]));
    assert!(error.contains("limit of 200 MB"), "{error}");
}
