//! Reading the writers' script, however they keep it.

use mouthpiece::formats::script::{Field, ScriptChoices, ScriptTable, read_bytes};

const CLEAN: &str = "id,character,text,emotion,audio\n\
    a1,Anna,\"Well, hello.\",happy,a1.wav\n\
    b1,Bob,Café?,,b1.wav\n\
    a2,Anna,#1 fan here.,sad,a2.wav\n";
const OPENPYXL: &[u8] = include_bytes!("../fixtures/script-openpyxl.xlsx");

pub fn read(text: impl AsRef<[u8]>) -> ScriptTable {
    read_bytes(text.as_ref(), &ScriptChoices::default()).unwrap()
}

/// Each as `id|character|text|emotion|audio`.
pub fn rows(table: &ScriptTable) -> Vec<String> {
    let rows = table.rows.iter();
    rows.map(|row| [&*row.id, &row.character, &row.text, &row.emotion, &row.audio].join("|")).collect()
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let expected =
        ["a1|Anna|Well, hello.|happy|a1.wav", "b1|Bob|Café?||b1.wav", "a2|Anna|#1 fan here.|sad|a2.wav"];
    let separated = |separator: &str| CLEAN.replace(", ", "\0").replace(',', separator).replace('\0', ", ");
    let utf16 =
        Vec::from_iter(format!("\u{feff}{}", separated("\t")).encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("sep=;\n{}", separated(";")),
        separated("|"),
        format!("Act one,,,,\nDraft 3\n\n{}\n,,,,\n", CLEAN.replace("\nb1", "\n\nb1")),
        CLEAN.replace("id,character,text,emotion,audio", "Line ID,SPEAKER,Dialogue (EN),Mood,VO File"),
        CLEAN.replace("Well, hello.", "Well,\nhello.").replace("?,,", "?,null,"),
        CLEAN.replace("\na2,Anna", "\nid,character,text,emotion,audio\na2,Anna (CONT'D)"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(rows(&read(&bytes)), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn text_that_is_not_unicode_is_refused_until_its_encoding_is_named() {
    let bytes = b"id,text\n1,Caf\xe9\n";
    assert!(read_bytes(bytes, &ScriptChoices::default()).unwrap_err().to_string().contains("not Unicode"));
    let choices = ScriptChoices { encoding: Some("windows-1252".into()), ..ScriptChoices::default() };
    assert_eq!(rows(&read_bytes(bytes, &choices).unwrap()), ["1||Café||"]);
}

/// The fixture has a title, merged cells of characters, ids that are numbers shown as `000`, an id that became a
/// date, a list of the cast and a hidden draft. LibreOffice opened it and saved it again.
#[test]
fn workbooks_read_as_their_cells_show() {
    let workbooks: [(&str, &[u8]); 2] =
        [("openpyxl", OPENPYXL), ("LibreOffice", include_bytes!("../fixtures/script-libreoffice.xlsx"))];
    for (maker, bytes) in workbooks {
        let table = read(bytes);
        let expected = [
            "007|Anna|Well, hello.|happy|",
            "008|Anna|Café?||",
            "009|Bob|Two lines.|sad|",
            "101|Bob|Later.||",
        ];
        assert_eq!(rows(&table), expected, "{maker}");
        assert!(
            table.left_out.len() == 1 && table.left_out[0].starts_with("row 7 of “Act 1”: its id is a date")
        );
        assert!(
            table.warnings.len() == 1 && table.warnings[0].ends_with("not read: “Cast”"),
            "{:?}",
            table.warnings
        );
    }
}

#[test]
fn sheets_and_columns_can_be_chosen_and_a_wrong_name_is_refused() {
    let mut choices = ScriptChoices { sheets: vec!["act 2".into()], ..ScriptChoices::default() };
    choices.columns.extend([(Field::Character, Some("sheet name".into())), (Field::Text, Some("B".into()))]);
    assert_eq!(rows(&read_bytes(OPENPYXL, &choices).unwrap()), ["101|Act 2|Bob||"]);
    choices.columns.insert(Field::Text, Some("French".into()));
    assert!(
        read_bytes(OPENPYXL, &choices).unwrap_err().to_string().contains("no column `French` for the text")
    );
}

#[test]
fn a_vague_heading_is_settled_by_its_cells() {
    let table = read(
        "Line,Name,File,English\n10,Anna,Kitchen,Hello there\n20,Bob,Kitchen,Go away\n30,Anna,Hall,Fine\n",
    );
    assert_eq!(rows(&table)[1], "20|Bob|Go away||");
    let table = read("Key,Line,Notes\nintro_1,Hello there,a.ogg\nintro_2,Go away,b.ogg\n");
    assert_eq!(rows(&table)[1], "intro_2||Go away||b.ogg");
}

#[test]
fn an_id_that_names_a_conversation_takes_the_number_of_each_line() {
    let table =
        read("dialogue_id,seq,speaker,text\nd1,0,Anna,Hi\nd1,1,Anna,You\nd1,2,Bob,No\nd2,0,Bob,Yes\n");
    assert_eq!(Vec::from_iter(table.rows.iter().map(|row| &*row.id)), ["d1_0", "d1_1", "d1_2", "d2_0"]);
    assert_eq!(rows(&read("id,seq,text\nx1,0,Hi\nx2,1,You\n"))[1], "x2||You||");
}

#[test]
fn speakers_are_found_where_writers_leave_them_out_or_put_them_in_the_text() {
    let speakers =
        |text: &str| Vec::from_iter(read(text).rows.into_iter().map(|row| row.character)).join(" ");
    assert_eq!(
        speakers("id,who,text\n1,Anna:,Hi\n2,,You\n3,Bob (V.O.),No\n4,ditto,Go\n"),
        "Anna Anna Bob Bob"
    );
    assert_eq!(
        rows(&read("id,text\n1,Anna: Hi\n2,Bob: Look: there\n")),
        ["1|Anna|Hi||", "2|Bob|Look: there||"]
    );
}

#[test]
fn an_open_quote_swallows_no_row() {
    let table = read("id,text,audio\n1,\"Stop,a.wav\n2,Why,b.wav\n3,He said \"go\" twice,c.wav\n");
    assert_eq!(Vec::from_iter(table.rows.iter().map(|row| &*row.audio)), ["a.wav", "b.wav", "c.wav"]);
}

#[test]
fn damaged_scripts_are_refused_or_read_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    for sample in [CLEAN.as_bytes(), OPENPYXL] {
        for _ in 0..150 {
            let mut bytes = sample.to_vec();
            for _ in 0..random.usize(1..6) {
                let place = random.usize(..bytes.len());
                bytes[place] = random.choice(*b"\",;\n\t(0\xff").unwrap();
            }
            if let Ok(table) = read_bytes(&bytes, &ScriptChoices::default()) {
                assert!(table.rows.len() <= 8, "{table:?}");
            }
        }
    }
    let cut = read_bytes(&OPENPYXL[..2000], &ScriptChoices::default());
    assert!(cut.unwrap_err().to_string().contains("is it damaged"));
}
