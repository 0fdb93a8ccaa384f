//! One description of each setting, from which come its check, its schema and its control.

use std::ops::RangeInclusive;

use super::{PresetError, check_range};

/// A setting of the group `G`.
pub struct Field<G> {
    /// Its name in a preset file.
    pub key: &'static str,
    /// Its name in the window.
    pub label: &'static str,
    /// The lines of its doc comment.
    pub doc: &'static str,
    /// Its type, and the way to its value.
    pub kind: FieldKind<G>,
}

/// A setting's type, with a function that finds it in its group.
pub enum FieldKind<G> {
    /// On or off.
    Switch(fn(&mut G) -> &mut bool),
    /// A number in a range.
    Number(fn(&mut G) -> &mut f64, Scale),
}

/// A number's unit and ranges.
#[derive(Clone, Debug)]
pub struct Scale {
    /// Such as `ms`.
    pub unit: &'static str,
    /// What a slider spans.
    pub usual: RangeInclusive<f64>,
    /// What may be typed or stored.
    pub allowed: RangeInclusive<f64>,
}

impl<G> Field<G> {
    /// What it does, in plain words.
    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }
}

/// A struct of described settings.
pub trait Settings: Clone + Default + PartialEq + 'static {
    /// In the order of a file.
    const FIELDS: &'static [Field<Self>];

    /// Names the first number that is out of range, after `path`.
    fn check(&self, path: &str) -> Result<(), PresetError>;
}

/// Each number comes with its key and its range. [`Settings::FIELDS`] would serve, but would bring every
/// setting's help into a game.
#[doc(hidden)]
pub fn check_numbers(path: &str, numbers: &[(&str, f64, RangeInclusive<f64>)]) -> Result<(), PresetError> {
    numbers
        .iter()
        .try_for_each(|(key, value, allowed)| check_range(|| format!("{path}{key}"), *value, allowed))
}

/// Declares a [`Settings`] struct. Fields after `nested` are stored but have no [`Field`].
#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    (
        $(#[$meta:meta])*
        pub struct $group:ident {
            $(
                $(#[doc = $doc:literal])+
                $(#[serde($($serde:tt)*)])?
                $key:ident: $type:ident = $default:expr, $label:literal $(, $unit:literal, $usual:expr, $allowed:expr)?;
            )*
        }
        $(nested { $($(#[$nested_meta:meta])* $nested:ident: $nested_type:ty,)* })?
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        #[serde(deny_unknown_fields)]
        pub struct $group {
            $($(#[doc = $doc])+ $(#[serde($($serde)*)])? pub $key: $type,)*
            $($($(#[$nested_meta])* pub $nested: $nested_type,)*)?
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($key: $default,)* $($($nested: Default::default(),)*)? }
            }
        }

        impl $crate::engine::preset::Settings for $group {
            const FIELDS: &'static [$crate::engine::preset::Field<Self>] = &[$(
                $crate::engine::preset::Field {
                    key: stringify!($key),
                    label: $label,
                    doc: concat!($($doc),+),
                    kind: $crate::engine::preset::settings!(@kind $key $(, $unit, $usual, $allowed)?),
                },
            )*];

            fn check(&self, path: &str) -> Result<(), $crate::engine::preset::PresetError> {
                $crate::engine::preset::check_numbers(path, &[$($((stringify!($key), self.$key, $allowed),)?)*])
            }
        }
    };
    (@kind $key:ident) => {
        $crate::engine::preset::FieldKind::Switch(|group| &mut group.$key)
    };
    (@kind $key:ident, $unit:literal, $usual:expr, $allowed:expr) => {
        $crate::engine::preset::FieldKind::Number(
            |group| &mut group.$key,
            $crate::engine::preset::Scale { unit: $unit, usual: $usual, allowed: $allowed },
        )
    };
}
#[doc(inline)]
pub use __settings as settings;
