//! Turns of the head and the eyes.

macro_rules! rotations {
    ($($variant:ident $name:literal,)*) => {
        /// An angle in degrees, in Live Link Face's wire order and with its signs: the head turns to its
        /// left, up, and towards its right shoulder; an eye turns to the right and down. See [`super::Turn`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rotation {
            $(#[doc = $name] $variant,)*
        }

        impl Rotation {
            /// All of them, in wire order.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// The spelling in files and in the window.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

rotations! {
    HeadYaw "headYaw",
    HeadPitch "headPitch",
    HeadRoll "headRoll",
    LeftEyeYaw "leftEyeYaw",
    LeftEyePitch "leftEyePitch",
    LeftEyeRoll "leftEyeRoll",
    RightEyeYaw "rightEyeYaw",
    RightEyePitch "rightEyePitch",
    RightEyeRoll "rightEyeRoll",
}

impl Rotation {
    /// How many there are.
    pub const COUNT: usize = 9;

    /// Whether it turns the head, and not an eye.
    pub fn turns_the_head(self) -> bool {
        matches!(self, Self::HeadYaw | Self::HeadPitch | Self::HeadRoll)
    }
}
