//! Which drawing stands in for one that a kit lacks, and which shapes of two sets show the same sound.

use std::collections::BTreeMap;

use super::TileSet;
use crate::track::Viseme::{self, *};
use crate::track::{Event, Phone};

/// The visemes whose drawings can show another, best first. With only an open and a shut mouth, vowels open it
/// and most consonants shut it. Nothing open ever stands in for shut lips.
fn look_alikes(viseme: Viseme) -> &'static [Viseme] {
    match viseme {
        Sil => &[PP],
        PP => &[Sil],
        FF => &[SS, PP, Sil, DD, Ih],
        TH => &[Nn, DD, SS, Kk, Ih, E, CH, Sil, PP, Aa],
        DD => &[SS, Kk, Ih, Nn, E, CH, TH, Sil, PP, Aa],
        Kk => &[DD, E, Ih, SS, Nn, CH, Aa, Oh, Ou],
        CH => &[SS, DD, Ih, RR, Kk, Ou, E, Sil, PP, Aa],
        SS => &[CH, DD, Ih, Kk, E, Nn, Sil, PP, Aa],
        Nn => &[DD, Kk, TH, SS, Ih, E, Sil, PP, Aa],
        RR => &[Ou, CH, Oh, DD, E, SS, Ih, Aa],
        Aa => &[E, Oh, Ih, Kk, Ou, DD, Nn, SS, CH, RR, TH],
        E => &[Ih, Aa, Kk, DD, Oh, SS, Ou, Nn, CH, RR, TH],
        Ih => &[E, SS, DD, Kk, Aa, Oh, Ou, Nn, CH, RR, TH],
        Oh => &[Ou, Aa, RR, E, Ih, Kk, DD, SS, Nn, CH, TH],
        Ou => &[Oh, RR, CH, E, Ih, Aa, Kk, DD, SS, Nn, TH],
    }
}

impl TileSet {
    /// An event that takes one of the set's shapes, and that finds its like in any other set.
    pub(crate) fn sound_of(self, shape: &str) -> Event {
        let phone = match (self, shape) {
            (Self::Rhubarb | Self::Cherry, "H") | (Self::Azure, "14") | (_, "L") => Some(Phone::L),
            (Self::PrestonBlair, "WQ") | (_, "W") => Some(Phone::W),
            (Self::Sounds, "N") => Some(Phone::N),
            (Self::Sounds, "Uh") => Some(Phone::AH),
            (Self::Phones, _) => Phone::from_name(shape),
            _ => None,
        };
        match phone {
            Some(phone) => Event::new(0, phone.viseme(), 1.0).labelled(phone.name()),
            None => {
                let own = self.visemes_of(shape).first();
                let borrowed = || self.visemes_of(self.substitute(shape)?).first();
                Event::new(0, own.or_else(borrowed).copied().unwrap_or(Aa), 1.0)
            }
        }
    }

    /// Shapes that can take the place of a missing one, best first. The five shapes have none, as their
    /// documented lookup says.
    pub(crate) fn look_alikes(self, shape: &str) -> impl Iterator<Item = &'static str> + use<> {
        let viseme = self.sound_of(shape).viseme;
        let visemes = [viseme].into_iter().chain(look_alikes(viseme).iter().copied());
        let count = if self == Self::FiveShapes { 0 } else { usize::MAX };
        visemes.take(count).flat_map(move |viseme| {
            let usual = self.usual_shape(viseme);
            // Such as N beside L, which no viseme takes without a label.
            let labelled = self.shapes().filter(move |&other| {
                self.visemes_of(other).is_empty() && self.sound_of(other).viseme == viseme
            });
            [usual].into_iter().chain(labelled)
        })
    }

    /// Gives what another set's shapes have to this set's shapes for the same sounds.
    pub(crate) fn carry_over<'a, T: Clone>(
        self,
        from: Self,
        had: impl IntoIterator<Item = (&'a str, T)>,
    ) -> BTreeMap<&'static str, T> {
        let had: BTreeMap<_, _> =
            had.into_iter().filter_map(|(shape, item)| Some((from.shape_named(shape)?, item))).collect();
        if from == self {
            return had;
        }
        let carried = self.shapes().filter_map(|shape| {
            let old = had.get(from.shape_of(&self.sound_of(shape)))?;
            Some((shape, old.clone()))
        });
        carried.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shapes_sound_takes_that_shape() {
        for set in [
            TileSet::Rhubarb,
            TileSet::PrestonBlair,
            TileSet::Letters,
            TileSet::Sounds,
            TileSet::Sizes,
            TileSet::Cherry,
        ] {
            for shape in set.shapes() {
                assert_eq!(set.shape_of(&set.sound_of(shape)), shape, "{set:?}");
            }
        }
    }
}
