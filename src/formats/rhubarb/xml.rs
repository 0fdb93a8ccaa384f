//! Rhubarb's XML: a `rhubarbResult` with `metadata` and `mouthCues`.

use std::error::Error;
use std::io::Write;

use quick_xml::Reader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};

use super::Timed;
use crate::formats::cue_list::{Cue, CueList};
use crate::formats::cues::Cues;
use crate::formats::labels::LabelSet;
use crate::formats::text::{Text, named_number};
use crate::formats::{Export, FormatError, Import};

pub(in crate::formats) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let xml = text.as_str();
    let opening = xml.trim_start().strip_prefix('<')?.chars().take(4000).collect::<String>();
    opening.to_ascii_lowercase().contains("rhubarbresult").then(|| {
        let mut reader = Reader::from_str(xml);
        let mut cues = Cues::default();
        let mut list = CueList::new("cue");
        read_elements(&mut reader, &mut list, &mut cues).map_err(|cause| {
            let before = xml.bytes().take(reader.buffer_position() as usize);
            FormatError::on_line(1 + before.filter(|&byte| byte == b'\n').count() as u64, cause)
        })?;
        let set = LabelSet::fitting_any(LabelSet::Rhubarb, list.labels());
        list.add_to(&mut cues, set)?;
        cues.finish("Rhubarb XML")
    })
}

fn read_elements(
    reader: &mut Reader<&[u8]>,
    list: &mut CueList,
    cues: &mut Cues,
) -> Result<(), Box<dyn Error>> {
    reader.config_mut().expand_empty_elements = true;
    let is = |name: &str, wanted: &str| name.eq_ignore_ascii_case(wanted);
    loop {
        match reader.read_event()? {
            Event::Start(cue) if is(cue.local_name().as_ref(), "mouthCue") => {
                let start_s = time(&cue, "start")?.ok_or("`start` is missing")?;
                let end_s = time(&cue, "end")?;
                let label = match content(reader)?.trim() {
                    "" => return Err("the shape is missing".into()),
                    label => label.into(),
                };
                list.push(Cue { place: list.cues.len() as u64 + 1, start_s, end_s, label, weight: 1.0 })?;
            }
            Event::Start(element) if is(element.local_name().as_ref(), "duration") => {
                cues.end_at(named_number(content(reader)?.trim(), "the duration")?);
            }
            Event::End(element) if is(element.local_name().as_ref(), "rhubarbResult") => return Ok(()),
            Event::Eof => return Err("the file is truncated: `rhubarbResult` is not closed".into()),
            _ => {}
        }
    }
}

/// The text up to the next tag.
fn content(reader: &mut Reader<&[u8]>) -> Result<String, Box<dyn Error>> {
    let mut text = String::new();
    loop {
        match reader.read_event()? {
            Event::Text(part) => text += &*part,
            Event::CData(part) => text += &*part,
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", &*name))?,
            Event::Comment(_) => {}
            _ => return Ok(text),
        }
    }
}

fn time(cue: &BytesStart, name: &str) -> Result<Option<f64>, Box<dyn Error>> {
    for attribute in cue.attributes().with_checks(false) {
        let attribute = attribute?;
        if attribute.key.as_ref().eq_ignore_ascii_case(name) {
            return Ok(Some(named_number(&attribute.value, format!("`{name}`"))?));
        }
    }
    Ok(None)
}

pub(in crate::formats) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let timed = Timed::new(export);
    // XML has no way to write these characters, and a file's name may hold them.
    let sound_file =
        export.options.sound_file.replace(|c: char| c.is_control() || c > '\u{fffd}' && c < '\u{10000}', " ");
    writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<rhubarbResult>\n  <metadata>")?;
    writeln!(out, "    <soundFile>{}</soundFile>", escape(sound_file))?;
    writeln!(out, "    <duration>{}</duration>\n  </metadata>\n  <mouthCues>", timed.duration())?;
    for (start, end, name) in timed.cues() {
        writeln!(out, "    <mouthCue start=\"{start}\" end=\"{end}\">{}</mouthCue>", escape(name))?;
    }
    Ok(writeln!(out, "  </mouthCues>\n</rhubarbResult>")?)
}
