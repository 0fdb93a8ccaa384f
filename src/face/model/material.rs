//! How a surface looks: glTF's metal and roughness, VRM's MToon, or plain colour.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub shading: Shading,
    pub alpha: Alpha,
    pub double_sided: bool,
    /// Blended parts with a higher one are drawn later.
    pub queue: i64,
    /// In the order of [`Factor`].
    pub factors: [Vec4; Factor::COUNT],
    pub scalars: Scalars,
    /// In the order of [`Map`].
    pub maps: [Option<Texture>; Map::ALL.len()],
}

/// As the shader's `SHADING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shading {
    Physical,
    Toon,
    Unlit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alpha {
    Opaque,
    /// Cut away below the cutoff.
    Mask,
    Blend,
}

/// The values that an expression can change, in the order of the shader's `Material`. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Factor {
    Colour,
    Emission,
    Shade,
    Matcap,
    Rim,
    Outline,
    /// The scale of texture coordinates, then their offset.
    Uv,
}

impl Factor {
    const COUNT: usize = Self::Uv as usize + 1;
}

/// The rest of the shader's `Material`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scalars {
    pub uv_rotation_rad: f32,
    pub cutoff: f32,
    pub roughness: f32,
    pub metalness: f32,
    /// How much of its map counts, as for the next two.
    pub normal_strength: f32,
    pub occlusion_strength: f32,
    pub shift_strength: f32,
    /// Moves a toon's edge between light and shade.
    pub shift: f32,
    /// How hard that edge is, up to 1.
    pub toony: f32,
    /// How little a toon's ambient light depends on direction, up to 1.
    pub ambient_evenness: f32,
    pub rim_power: f32,
    pub rim_lift: f32,
    /// How much the light colours the rim, and below the outline.
    pub rim_lit: f32,
    pub outline_lit: f32,
    pub outline_metres: f32,
    pub outline_screen_heights: f32,
}

/// In the order of the shader's bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Map {
    Colour,
    Emission,
    Shade,
    Matcap,
    Rim,
    Normal,
    MetalRoughness,
    Occlusion,
    Shift,
    OutlineWidth,
}

impl Map {
    pub const ALL: [Self; 10] = [
        Self::Colour,
        Self::Emission,
        Self::Shade,
        Self::Matcap,
        Self::Rim,
        Self::Normal,
        Self::MetalRoughness,
        Self::Occlusion,
        Self::Shift,
        Self::OutlineWidth,
    ];

    /// Colours are stored gamma-encoded, and other values as they are.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::Colour | Self::Emission | Self::Shade | Self::Matcap | Self::Rim)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Texture {
    /// An index into the model's textures.
    pub image: usize,
    pub wrap: [wgpu::AddressMode; 2],
    pub filter: wgpu::FilterMode,
}

/// What a VRM expression adds to a material's factor at full weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaterialChange {
    /// An index into the rig's expressions.
    pub expression: usize,
    pub material: usize,
    pub factor: Factor,
    pub by: Vec4,
}

impl Material {
    /// The colour of a surface whose texture is missing.
    pub const CLAY: Vec3 = Vec3::new(0.56, 0.46, 0.40);
    /// The opacity of a blended one. Without its texture a lash would be a solid sheet across the eye.
    pub const SHEER_CLAY_OPACITY: f32 = 0.4;

    pub fn clay() -> Self {
        let mut factors = [Vec4::ZERO; Factor::COUNT];
        factors[Factor::Colour as usize] = Self::CLAY.extend(1.0);
        factors[Factor::Uv as usize] = Vec4::new(1.0, 1.0, 0.0, 0.0);
        Self {
            shading: Shading::Physical,
            alpha: Alpha::Opaque,
            double_sided: true,
            queue: 0,
            factors,
            scalars: Scalars { roughness: 0.7, ..Scalars::default() },
            maps: [None; Map::ALL.len()],
        }
    }

    pub fn factor(&self, factor: Factor) -> Vec4 {
        self.factors[factor as usize]
    }

    pub fn set(&mut self, factor: Factor, value: Vec4) {
        self.factors[factor as usize] = value;
    }

    pub fn has_outline(&self) -> bool {
        self.shading == Shading::Toon
            && (self.scalars.outline_metres > 0.0 || self.scalars.outline_screen_heights > 0.0)
    }
}
