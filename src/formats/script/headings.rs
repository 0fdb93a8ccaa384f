//! Telling a script's columns by their headings and, where a heading is vague, by what stands below it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::Field;
use super::sheet::SheetRow;
use crate::audio;
use crate::channel::fold;
use crate::formats::{has_ending, number};

/// How many rows may stand above the headings.
pub(super) const MAX_TITLE_ROWS: usize = 40;
/// How many cells of a column are looked at.
const SAMPLE_ROWS: usize = 500;

/// Words for one field, without letter case or separators, and the surest first.
struct Vocabulary {
    /// Headings that mean the field whatever is below them.
    sure: &'static str,
    /// Headings that mean it if the cells look right.
    vague: &'static str,
    /// The same for the last word of a longer heading, as in `Quest Line ID`.
    endings: &'static str,
}

fn vocabulary(field: Field) -> Vocabulary {
    match field {
        Field::Id => Vocabulary {
            sure: "lineid id void key linekey identifier stringid locid lockey cueid entrytag dialogueid dialogid \
                   台词id 台詞id",
            vague: "uid guid strref code cue lineno linenumber no nr num number srno index # line name \
                    nummer numero número 番号 编号 번호 номер",
            endings: "id key code no number",
        },
        Field::Character => Vocabulary {
            sure: "character charactername speaker speakername speakingvoice char who role npc characterid speakerid \
                   charakter figur sprecher rolle personnage personaje personagem personaggio postać персонаж \
                   キャラクター キャラ キャラ名 話者 角色 说话人 캐릭터 화자",
            vague: "name actor voice cast talker person 名前 名字 이름 имя",
            endings: "character speaker",
        },
        Field::Text => Vocabulary {
            sure: "text linetext dialoguetext dialogtext spokendialogue spokentext transcript transcription utterance \
                   texte texto testo tekst текст реплика réplique セリフ 台詞 テキスト 台词 对白 文本 대사 텍스트",
            vague: "dialogue dialog line lines voiceline script speech sentence subtitle subtitles words content \
                    message sourcestring source diálogo dialogo english en enus engb",
            endings: "text dialogue dialog line",
        },
        Field::Emotion => Vocabulary {
            sure: "emotion emotions mood expression facialexpression emote feeling stimmung émotion emoción emoção \
                   emozione эмоция 感情 表情 情绪 감정 표정",
            vague: "tone delivery direction voiceactordirection performance",
            endings: "emotion mood expression direction",
        },
        Field::Audio => Vocabulary {
            sure: "audio audiofile audiofilename audiopath audiofilepath audioclip wav wavfile soundfile voicefile \
                   vofile recording audiodatei fichieraudio 音声ファイル 音频 오디오",
            vague: "file filename filepath path clip clipname sound vo voiceover voice voiceclip asset take datei \
                    dateiname fichier archivo arquivo файл 音声 ボイス ファイル名 文件名 파일",
            endings: "audio wav file filename path clip",
        },
        Field::Number => Vocabulary {
            sure: "seq sequence order step lineindex utteranceid",
            vague: "lineno linenumber index no nr num number line #",
            endings: "seq order index no number",
        },
    }
}

struct Heading {
    whole: String,
    last_word: String,
}

impl Heading {
    /// A remark in brackets is no part of it, as in `Text (EN)`.
    fn new(cell: &str) -> Self {
        let name = cell.split(['(', '[']).next().unwrap_or_default().trim();
        let letters = Vec::from_iter(name.char_indices());
        let word_starts = letters.windows(2).filter(|pair| {
            let [(_, before), (_, letter)] = [pair[0], pair[1]];
            letter.is_alphabetic()
                && (!before.is_alphabetic() || before.is_lowercase() && letter.is_uppercase())
        });
        let last_start = word_starts.map(|pair| pair[1].0).next_back().unwrap_or(0);
        Self {
            whole: if name == "#" { name.into() } else { fold(name) },
            last_word: fold(&name[last_start..]),
        }
    }

    /// How well it names a field, the lowest best, and whether that is sure.
    fn rank(&self, field: Field) -> Option<(usize, bool)> {
        let Vocabulary { sure, vague, endings } = vocabulary(field);
        let place = |words: &str, wanted: &str| words.split(' ').position(|word| word == wanted);
        let as_sure = place(sure, &self.whole).map(|place| (place, true));
        let as_vague = || place(vague, &self.whole).map(|place| (100 + place, false));
        let by_ending = || place(endings, &self.last_word).map(|place| (200 + place, false));
        as_sure.or_else(as_vague).or_else(by_ending)
    }
}

/// How many fields a row would name if it were the headings.
pub(super) fn count_known(row: &SheetRow) -> usize {
    let is_short = |cell: &&String| cell.split_whitespace().count() <= 4 && !cell.ends_with(['!', '?']);
    let headings = Vec::from_iter(row.cells.iter().filter(is_short).map(|cell| Heading::new(cell)));
    let fields = || Field::ALL.into_iter().filter(|&field| field != Field::Number);
    let names = |field: Field| headings.iter().any(|heading| heading.rank(field).is_some());
    let known = headings.iter().filter(|heading| fields().any(|field| heading.rank(field).is_some()));
    known.count().min(fields().filter(|&field| names(field)).count())
}

/// Gives a column to each of `fields` that has one, leaving those in `columns` as they are.
pub(super) fn guess(
    headings: &[String],
    rows: &[SheetRow],
    fields: &[Field],
    columns: &mut BTreeMap<Field, usize>,
) {
    let mut candidates = Vec::new();
    for (column, cell) in headings.iter().enumerate() {
        let heading = Heading::new(cell);
        let cells = rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        let sample = Sample(cells.take(SAMPLE_ROWS).collect());
        for &field in fields.iter().filter(|&&field| field != Field::Number) {
            match heading.rank(field) {
                Some((rank, true)) => candidates.push((sample.0.is_empty(), rank, field, column)),
                Some((rank, false)) if sample.suits(field) => candidates.push((false, rank, field, column)),
                _ => {}
            }
        }
        // Under any heading, names of sound files are the audio.
        if fields.contains(&Field::Audio) && sample.most(names_audio) {
            candidates.push((false, 50, Field::Audio, column));
        }
    }
    candidates.sort_unstable();
    for (_, _, field, column) in candidates {
        if !columns.values().any(|&taken| taken == column) {
            columns.entry(field).or_insert(column);
        }
    }
    if fields.contains(&Field::Number)
        && let Some(column) = numbering_column(headings, rows, columns)
    {
        columns.insert(Field::Number, column);
    }
}

/// A column of numbers that tells rows apart where their id and character do not.
fn numbering_column(
    headings: &[String],
    rows: &[SheetRow],
    columns: &BTreeMap<Field, usize>,
) -> Option<usize> {
    let id = *columns.get(&Field::Id)?;
    let rows = Vec::from_iter(rows.iter().filter(|row| !row.cell(id).is_empty()).take(SAMPLE_ROWS));
    let tells_apart = |column: usize| {
        let pairs: HashSet<_> = rows.iter().map(|row| (row.cell(id), row.cell(column))).collect();
        10 * pairs.len() >= 9 * rows.len()
    };
    if tells_apart(columns.get(&Field::Character).copied().unwrap_or(id)) {
        return None;
    }
    let is_free = |column: &usize| !columns.values().any(|taken| taken == column);
    let ranked = |column: usize| Some((Heading::new(&headings[column]).rank(Field::Number)?, column));
    let candidates = (0..headings.len()).filter(is_free).filter_map(ranked);
    candidates.filter(|&(_, column)| tells_apart(column)).min().map(|(_, column)| column)
}

fn names_audio(cell: &str) -> bool {
    has_ending(Path::new(cell), audio::EXTENSIONS)
}

/// The first cells of a column that are not empty.
struct Sample<'a>(Vec<&'a str>);

impl Sample<'_> {
    fn most(&self, test: impl Fn(&str) -> bool) -> bool {
        2 * self.0.iter().filter(|cell| test(cell)).count() > self.0.len()
    }

    fn is_mostly_distinct(&self) -> bool {
        10 * HashSet::<&str>::from_iter(self.0.iter().copied()).len() >= 8 * self.0.len()
    }

    fn suits(&self, field: Field) -> bool {
        let is_number = |cell: &str| number(cell).is_some();
        let is_code =
            |cell: &str| !cell.contains(' ') && cell.contains(|c: char| c.is_ascii_digit() || c == '_');
        let has_other_ending = |cell: &str| {
            let ending = Path::new(cell).extension().and_then(|ending| ending.to_str());
            ending.is_some_and(|ending| ending.bytes().all(|byte| byte.is_ascii_alphabetic()))
                && !names_audio(cell)
        };
        match field {
            _ if self.0.is_empty() => false,
            Field::Id => self.is_mostly_distinct() && self.most(is_code) && !self.most(names_audio),
            Field::Character if self.is_mostly_distinct() && self.most(is_code) => false,
            Field::Text => !self.most(is_code),
            Field::Character | Field::Emotion => !self.most(is_number),
            Field::Number => self.most(is_number),
            Field::Audio => self.is_mostly_distinct() && self.most(is_code) && !self.most(has_other_ending),
        }
    }
}
