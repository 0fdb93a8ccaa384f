//! The conventions by which mouth drawings are named, and which drawing each viseme takes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::track::Viseme::{self, *};
use crate::track::{Event, Phone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TileSet {
    FiveShapes,
    Letters,
    Rhubarb,
    PrestonBlair,
    Visemes,
    Azure,
    FlemingDobbs,
    Phones,
    /// From two to four mouths, from shut to wide open.
    Sizes,
    /// Any number of mouths, each named for what it says.
    Sounds,
    /// Rhubarb's nine, and three more.
    Cherry,
}

/// A drawing's name, the visemes that take it, and the drawing to use if it is missing.
type Drawing = (&'static str, &'static [Viseme], Option<&'static str>);

const FIVE_SHAPES: &[Drawing] = &[
    ("closed", &[Sil, PP, FF], None),
    ("mid", &[E, TH, DD, Kk, Nn], None),
    ("wide", &[Ih, SS], None),
    ("round", &[Oh, Ou, CH, RR], None),
    ("open", &[Aa], None),
];

const LETTERS: &[Drawing] = &[
    ("A", &[Aa], None),
    ("E", &[E, TH, DD, Kk], None),
    ("I", &[Ih, SS, CH], Some("E")),
    ("O", &[Oh], Some("U")),
    ("U", &[Ou, RR], Some("O")),
    ("M", &[Sil, FF], Some("B")),
    ("B", &[PP], Some("M")),
    ("L", &[Nn], Some("E")),
];

const RHUBARB: &[Drawing] = &[
    ("A", &[PP], Some("X")),
    ("B", &[SS, TH, DD, Kk, CH, Nn, RR, Ih], None),
    ("C", &[E], None),
    ("D", &[Aa], None),
    ("E", &[Oh], None),
    ("F", &[Ou], None),
    ("G", &[FF], Some("A")),
    ("H", &[], Some("C")),
    ("X", &[Sil], Some("A")),
];

const CHERRY: &[Drawing] = &[
    ("A", &[PP], Some("X")),
    ("B", &[SS, TH, DD, Kk, Nn], None),
    ("C", &[E], None),
    ("D", &[Aa], None),
    ("E", &[Oh], None),
    ("F", &[Ou], None),
    ("G", &[FF], Some("B")),
    ("H", &[], Some("C")),
    ("I", &[Ih], Some("B")),
    ("J", &[CH], Some("B")),
    ("K", &[RR], Some("E")),
    ("X", &[Sil], Some("A")),
];

const PRESTON_BLAIR: &[Drawing] = &[
    ("AI", &[Aa], None),
    ("E", &[E, Ih], None),
    ("O", &[Oh], None),
    ("U", &[Ou], Some("WQ")),
    ("WQ", &[RR], Some("U")),
    ("L", &[], Some("etc")),
    ("FV", &[FF], Some("MBP")),
    ("MBP", &[PP], Some("rest")),
    ("etc", &[SS, TH, DD, Kk, CH, Nn], Some("E")),
    ("rest", &[Sil], Some("MBP")),
];

const VISEMES: &[Drawing] = &[
    ("sil", &[Sil], Some("PP")),
    ("PP", &[PP], Some("sil")),
    ("FF", &[FF], Some("PP")),
    ("TH", &[TH], Some("DD")),
    ("DD", &[DD], Some("E")),
    ("kk", &[Kk], Some("DD")),
    ("CH", &[CH], Some("SS")),
    ("SS", &[SS], Some("ih")),
    ("nn", &[Nn], Some("DD")),
    ("RR", &[RR], Some("ou")),
    ("aa", &[Aa], None),
    ("E", &[E], None),
    ("ih", &[Ih], Some("E")),
    ("oh", &[Oh], Some("ou")),
    ("ou", &[Ou], Some("oh")),
];

const AZURE: &[Drawing] = &[
    ("0", &[Sil], Some("21")),
    ("1", &[], Some("2")),
    ("2", &[Aa], Some("1")),
    ("3", &[], Some("8")),
    ("4", &[E], Some("5")),
    ("5", &[], Some("4")),
    ("6", &[Ih], None),
    ("7", &[Ou], None),
    ("8", &[Oh], Some("3")),
    ("9", &[], Some("7")),
    ("10", &[], Some("8")),
    ("11", &[], Some("2")),
    ("12", &[], Some("20")),
    ("13", &[RR], None),
    ("14", &[], Some("19")),
    ("15", &[SS], None),
    ("16", &[CH], None),
    ("17", &[TH], None),
    ("18", &[FF], None),
    ("19", &[DD, Nn], None),
    ("20", &[Kk], None),
    ("21", &[PP], Some("0")),
];

const FLEMING_DOBBS: &[Drawing] = &[
    ("AA", &[Aa], None),
    ("EHSZ", &[E, SS], None),
    ("IY", &[Ih], None),
    ("O", &[Oh, Ou], None),
    ("MBP", &[PP], Some("rest")),
    ("FV", &[FF], Some("MBP")),
    ("TH", &[TH], Some("NLTDR")),
    ("NLTDR", &[DD, Nn, RR], None),
    ("GK", &[Kk], Some("NLTDR")),
    ("SH", &[CH], Some("EHSZ")),
    ("rest", &[Sil], Some("MBP")),
];

const SIZES: &[Drawing] = &[
    ("closed", &[Sil, PP], None),
    ("small", &[SS, FF, TH, DD, CH, Nn], Some("half")),
    ("half", &[E, Ih, Ou, RR, Kk], Some("small")),
    ("open", &[Aa, Oh], Some("half")),
];

const SOUNDS: &[Drawing] = &[
    ("rest", &[Sil], Some("M")),
    ("M", &[PP], Some("rest")),
    ("Ah", &[Aa], None),
    ("Eh", &[E], Some("Uh")),
    ("Ee", &[Ih], None),
    ("Oh", &[Oh], None),
    ("Oo", &[Ou], Some("W")),
    ("F", &[FF], None),
    ("S", &[SS], None),
    ("D", &[DD], Some("N")),
    ("L", &[Nn], Some("N")),
    ("K", &[Kk], None),
    ("CH", &[CH], None),
    ("TH", &[TH], None),
    ("R", &[RR], None),
    ("N", &[], Some("D")),
    ("W", &[], Some("Oo")),
    ("Uh", &[], Some("Ah")),
];

/// A drawing for each phone. A viseme with no phone for its label takes the most typical.
static PHONES: LazyLock<Vec<Drawing>> = LazyLock::new(|| {
    let typical = ["rest", "M", "F", "TH", "D", "K", "CH", "S", "N", "R", "AA", "EH", "IY", "OW", "UW"];
    let drawn = Phone::ALL.into_iter().filter(|phone| ![Phone::AX, Phone::IX].contains(phone));
    let shapes = drawn.map(|phone| match (phone.name(), phone.viseme() as usize) {
        ("SIL", _) => ("rest", &[Sil][..], Some("M")),
        (name, viseme) if name == typical[viseme] => (name, &Viseme::ALL[viseme..=viseme], None),
        (name, viseme) => (name, &[][..], Some(typical[viseme])),
    });
    shapes.collect()
});

impl TileSet {
    /// File names that fit several sets equally are taken for the first.
    pub const ALL: [Self; 11] = [
        Self::FiveShapes,
        Self::Letters,
        Self::Rhubarb,
        Self::PrestonBlair,
        Self::Visemes,
        Self::Azure,
        Self::FlemingDobbs,
        Self::Phones,
        Self::Sizes,
        Self::Sounds,
        Self::Cherry,
    ];

    pub fn name(self) -> &'static str {
        [
            "five shapes",
            "letters",
            "Rhubarb",
            "Preston Blair",
            "15 visemes",
            "Azure ids",
            "Fleming and Dobbs",
            "CMU phones",
            "sizes",
            "sounds",
            "Cherry",
        ][self as usize]
    }

    fn table(self) -> &'static [Drawing] {
        [
            FIVE_SHAPES,
            LETTERS,
            RHUBARB,
            PRESTON_BLAIR,
            VISEMES,
            AZURE,
            FLEMING_DOBBS,
            &PHONES,
            SIZES,
            SOUNDS,
            CHERRY,
        ][self as usize]
    }

    pub fn shapes(self) -> impl Iterator<Item = &'static str> {
        self.table().iter().map(|&(name, ..)| name)
    }

    /// The set's spelling of a word from a file's name or a pin.
    pub(crate) fn shape_named(self, word: &str) -> Option<&'static str> {
        let word = match self {
            Self::Azure if word.len() > 1 => word.strip_prefix('0').unwrap_or(word),
            Self::Rhubarb | Self::Cherry if word.eq_ignore_ascii_case("rest") => "X",
            Self::Visemes => Viseme::from_name(word)?.name(),
            _ => word,
        };
        self.shapes().find(|shape| shape.eq_ignore_ascii_case(word))
    }

    /// Says which name is not one of its shapes.
    pub(super) fn check_names<'a>(self, mut names: impl Iterator<Item = &'a String>) -> Result<(), String> {
        match names.find(|name| self.shape_named(name).is_none()) {
            Some(name) => Err(format!("`{name}` is not a tile of the {} set", self.name())),
            None => Ok(()),
        }
    }

    /// The visemes that usually take a shape.
    pub(crate) fn visemes_of(self, shape: &str) -> &'static [Viseme] {
        self.table().iter().find(|&&(name, ..)| name == shape).map_or(&[], |&(_, visemes, _)| visemes)
    }

    pub(crate) fn usual_shape(self, viseme: Viseme) -> &'static str {
        let shape = self.table().iter().find(|(_, visemes, _)| visemes.contains(&viseme));
        shape.expect("a test checks that each set has every viseme").0
    }

    /// A drawing that can take the place of a missing one.
    pub(crate) fn substitute(self, shape: &str) -> Option<&'static str> {
        self.table().iter().find(|&&(name, ..)| name == shape)?.2
    }

    /// The drawing for an event: its pin, a drawing that its label calls for, or its viseme's.
    pub(crate) fn shape_of(self, event: &Event) -> &'static str {
        let viseme = if event.is_rest() { Sil } else { event.viseme };
        let label = event.label.as_deref().unwrap_or_default();
        let is = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(label));
        let pinned = event.pin.as_deref().and_then(|pin| self.shape_named(pin));
        pinned.unwrap_or_else(|| match (self, viseme) {
            (Self::Rhubarb | Self::Cherry, Nn) if is(&["L", "H"]) => "H",
            (Self::PrestonBlair, Nn) if is(&["L", "H"]) => "L",
            (Self::Azure, Nn) if is(&["L", "H"]) => "14",
            (Self::PrestonBlair, Ou) if is(&["W", "WQ"]) => "WQ",
            (Self::Sounds, Nn) if is(&["N", "NG"]) => "N",
            (Self::Sounds, Ou) if is(&["W", "WQ"]) => "W",
            (Self::Sounds, Aa) if matches!(event.phone(), Some(Phone::AH | Phone::AX)) => "Uh",
            (Self::Letters, PP) if is(&["M"]) => "M",
            (Self::Azure, _) if let Some(id) = self.shape_named(label) => id,
            (Self::Phones, _)
                if let Some(phone) = Phone::from_name(label).filter(|phone| phone.viseme() == viseme) =>
            {
                self.shape_named(phone.name()).unwrap_or(self.usual_shape(viseme))
            }
            _ => self.usual_shape(viseme),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_gives_every_viseme_one_drawing_and_substitutes_its_own() {
        for set in TileSet::ALL {
            let mut taken: Vec<_> =
                set.table().iter().flat_map(|(_, visemes, _)| *visemes).copied().collect();
            taken.sort();
            assert_eq!(taken, Viseme::ALL, "{set:?}");
            for substitute in set.shapes().filter_map(|shape| set.substitute(shape)) {
                assert_eq!(set.shape_named(substitute), Some(substitute));
            }
        }
    }
}
