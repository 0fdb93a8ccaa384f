//! The sets of names that tracks give their shapes. One letter means different things in different sets.

use super::ipa;
use super::rhubarb::Shape;
use crate::track::{Phone, Viseme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LabelSet {
    Visemes,
    Rhubarb,
    PrestonBlair,
    FlemingDobbs,
    Arpabet,
    /// Consonants in capitals, which X-SAMPA would take for other sounds, and vowels as in IPA.
    GlobalPhone,
    /// IPA, or X-SAMPA.
    Ipa,
}

const FLEMING_DOBBS: [(&str, Viseme); 10] = [
    ("MBP", Viseme::PP),
    ("NLTDR", Viseme::DD),
    ("FV", Viseme::FF),
    ("TH", Viseme::TH),
    ("GK", Viseme::Kk),
    ("SH", Viseme::CH),
    ("O", Viseme::Oh),
    ("EHSZ", Viseme::E),
    ("AA", Viseme::Aa),
    ("IY", Viseme::Ih),
];

/// What aligners and transcribers write where nobody speaks.
pub(super) fn is_silence(label: &str) -> bool {
    let names = ["rest", "sil", "sp", "spn", "ns", "pau", "epi", "h#", "silence", "pause", "noise", "br"];
    let in_brackets = |(open, close)| label.len() > 2 && label.starts_with(open) && label.ends_with(close);
    label.chars().all(|c| "_#*-.".contains(c))
        || names.iter().any(|name| name.eq_ignore_ascii_case(label))
        || [('<', '>'), ('{', '}'), ('[', ']'), ('+', '+')].into_iter().any(in_brackets)
}

impl LabelSet {
    /// The set that knows the most of these labels; of equals, the first.
    pub fn fitting<'a>(sets: &[Self], labels: impl Iterator<Item = &'a str> + Clone) -> Self {
        let known =
            |set: &Self| labels.clone().take(5000).filter(|label| set.viseme(label).is_some()).count();
        sets.iter().rev().copied().max_by_key(known).unwrap_or(Self::Visemes)
    }

    pub fn viseme(self, label: &str) -> Option<Viseme> {
        match self {
            Self::Visemes => Viseme::from_name(label),
            _ if is_silence(label) => Some(Viseme::Sil),
            Self::Rhubarb => Shape::from_letter(label).map(Shape::viseme),
            Self::PrestonBlair => Shape::from_preston_blair(label).map(Shape::viseme),
            Self::FlemingDobbs => {
                FLEMING_DOBBS.iter().find(|(name, _)| name.eq_ignore_ascii_case(label)).map(|entry| entry.1)
            }
            Self::Arpabet => arpabet(label),
            Self::GlobalPhone if label == "NJ" => Some(Viseme::Nn),
            Self::GlobalPhone if label.contains(|c: char| c.is_lowercase() && !"aeiouy".contains(c)) => None,
            Self::GlobalPhone => arpabet(label).or_else(|| ipa::viseme(&label.to_lowercase())),
            Self::Ipa => ipa::viseme(label),
        }
    }

    /// The label that an event keeps, and its viseme. People add drawings of their own to the
    /// cartoon sets, such as TH, so viseme names count there too.
    pub fn read(self, label: &str) -> (&str, Option<Viseme>) {
        match (self, self.viseme(label)) {
            (Self::Visemes, Some(viseme))
            | (Self::Arpabet | Self::GlobalPhone | Self::Ipa, Some(viseme @ Viseme::Sil)) => {
                ("", Some(viseme))
            }
            (Self::Rhubarb, Some(viseme)) => {
                (Shape::from_letter(label).unwrap_or(Shape::X).letter(), Some(viseme))
            }
            (Self::Rhubarb | Self::PrestonBlair, None) => (label, Viseme::from_name(label)),
            (_, viseme) => (label, viseme),
        }
    }
}

/// In either case, with or without a stress digit or Kaldi's position mark.
fn arpabet(label: &str) -> Option<Viseme> {
    let name = label.split('_').next()?.trim_end_matches(['0', '1', '2']).to_ascii_uppercase();
    // TIMIT's and Buckeye's extra phones.
    let name = match name.as_str() {
        "AX" | "AX-H" => "AH",
        "IX" => "IH",
        "UX" => "UW",
        "AXR" => "ER",
        "EL" => "L",
        "EM" | "PCL" | "BCL" => "M",
        "EN" | "NX" | "ENG" => "N",
        "DX" | "TCL" | "DCL" => "D",
        "KCL" | "GCL" | "Q" => "K",
        "H" | "HV" => "HH",
        "WH" => "W",
        name => name,
    };
    Phone::from_name(name).map(Phone::viseme)
}
