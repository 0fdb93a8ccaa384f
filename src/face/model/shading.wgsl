// Lights a model like a portrait, with lights that move with the camera. It is compiled with posing.wgsl.

override SHADING: u32;
const PHYSICAL = 0u;
const TOON = 1u;

struct Material {
    colour: vec4f,
    emission: vec4f,
    shade: vec4f,
    matcap: vec4f,
    rim: vec4f,
    outline: vec4f,
    uv: vec4f,
    uv_rotation_rad: f32,
    cutoff: f32,
    roughness: f32,
    metalness: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    shift_strength: f32,
    shift: f32,
    toony: f32,
    ambient_evenness: f32,
    rim_power: f32,
    rim_lift: f32,
    rim_lit: f32,
    outline_lit: f32,
    outline_metres: f32,
    outline_screen_heights: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var sampling: sampler;
@group(1) @binding(2) var colour_map: texture_2d<f32>;
@group(1) @binding(3) var emission_map: texture_2d<f32>;
@group(1) @binding(4) var shade_map: texture_2d<f32>;
@group(1) @binding(5) var matcap_map: texture_2d<f32>;
@group(1) @binding(6) var rim_map: texture_2d<f32>;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var metal_roughness_map: texture_2d<f32>;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var shift_map: texture_2d<f32>;
@group(1) @binding(11) var outline_width_map: texture_2d<f32>;

// From this alpha up, a blended pixel is drawn as a solid one.
const DENSE = 0.95;

// Towards each light, and what it makes of a white surface that faces it.
const TO_KEY = vec3f(-0.4545, 0.4040, 0.7939);
const KEY = vec3f(0.80, 0.76, 0.70);
const TO_FILL = vec3f(0.7798, -0.0520, 0.6239);
const FILL = vec3f(0.22, 0.24, 0.28);
const TO_BACK = vec3f(0.6527, 0.4569, -0.6043);
const BACK = vec3f(0.36, 0.40, 0.48);
const GROUND = vec3f(0.20, 0.18, 0.17);
const SKY = vec3f(0.32, 0.33, 0.36);
// With the ambient light this makes 1, so that a toon's lit side has the colours that were painted.
const TOON_KEY = 0.74;

fn ambient(towards: vec3f) -> vec3f {
    return mix(GROUND, SKY, 0.5 + 0.5 * towards.y);
}

// The surface's directions come from how its texture lies on it, so shapes and bones turn them too.
fn mapped_normal(point: Point, side: f32) -> vec3f {
    let normal = normalize(point.normal);
    if material.normal_strength == 0.0 {
        return normal * side;
    }
    let step_x = dpdx(point.position);
    let step_y = dpdy(point.position);
    let uv_x = dpdx(point.uv);
    let uv_y = dpdy(point.uv);
    let handedness = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    let right = along_surface((step_x * uv_y.y - step_y * uv_x.y) * handedness, normal);
    let down = along_surface((step_y * uv_x.x - step_x * uv_y.x) * handedness, normal);
    let tilt = 2.0 * textureSample(normal_map, sampling, point.uv).xyz - 1.0;
    let aside = (right * tilt.x - down * tilt.y) * material.normal_strength;
    return normalize(aside + normal * max(tilt.z, 0.01)) * side;
}

fn along_surface(direction: vec3f, normal: vec3f) -> vec3f {
    let level = direction - normal * dot(direction, normal);
    return level * inverseSqrt(max(dot(level, level), 1e-30));
}

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // What it mirrors when it is seen straight on.
    mirrored: vec3f,
    roughness: f32,
}

// Lambert's diffuse light and a GGX highlight, as glTF has them.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let between = normalize(to_light + surface.to_eye);
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    let aligned = saturate(dot(surface.normal, between));
    let spread = surface.roughness * surface.roughness;
    let lobe = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    let unshadowed = 0.5 / mix(2.0 * lit * seen, lit + seen, spread);
    let fresnel = mix(surface.mirrored, vec3f(1.0), pow(1.0 - saturate(dot(to_light, between)), 5.0));
    return lit * (surface.diffuse + lobe * lobe * unshadowed * fresnel);
}

fn physical(point: Point, base: vec3f, normal: vec3f) -> vec3f {
    let mapped = textureSample(metal_roughness_map, sampling, point.uv);
    let metalness = material.metalness * mapped.b;
    // A perfect mirror would show no glint of a light that has no size.
    let roughness = max(material.roughness * mapped.g, 0.12);
    let to_eye = normalize(-point.position);
    let surface = Surface(normal, to_eye, base * (1.0 - metalness), mix(vec3f(0.04), base, metalness), roughness);
    let direct = KEY * reflected(surface, TO_KEY) + FILL * reflected(surface, TO_FILL)
        + BACK * reflected(surface, TO_BACK);

    let grazing = pow(1.0 - saturate(dot(normal, to_eye)), 5.0) * (1.0 - roughness);
    let mirrored = mix(surface.mirrored, vec3f(1.0), grazing) * (1.0 - 0.5 * roughness);
    let around = surface.diffuse * ambient(normal) + mirrored * ambient(reflect(-to_eye, normal));
    let open = mix(1.0, textureSample(occlusion_map, sampling, point.uv).r, material.occlusion_strength);
    return direct + around * open;
}

// VRM's MToon 1.0, under the key light alone.
fn toon(point: Point, base: vec3f, normal: vec3f) -> vec3f {
    let shift = material.shift + material.shift_strength * textureSample(shift_map, sampling, point.uv).r;
    let feather = max(1.0 - material.toony, 1e-3);
    let lit = saturate((dot(normal, TO_KEY) + shift + feather) / (2.0 * feather));
    let shade = material.shade.rgb * textureSample(shade_map, sampling, point.uv).rgb;
    let around = mix(ambient(normal), vec3f(1.0 - TOON_KEY), material.ambient_evenness);

    let to_eye = normalize(-point.position);
    let right = normalize(vec3f(to_eye.z, 0.0, -to_eye.x));
    let on_ball = vec2f(dot(right, normal), -dot(cross(to_eye, right), normal)) * 0.495 + 0.5;
    let matcap = material.matcap.rgb * textureSample(matcap_map, sampling, on_ball).rgb;
    let edge = max(saturate(1.0 - dot(normal, to_eye) + material.rim_lift), 1e-5);
    let rim = (matcap + material.rim.rgb * pow(edge, material.rim_power))
        * textureSample(rim_map, sampling, point.uv).rgb
        * mix(vec3f(1.0), TOON_KEY + around, material.rim_lit);
    return TOON_KEY * mix(shade, base, lit) + around * base + rim;
}

// Linear, with straight alpha.
fn shaded(point: Point, is_front: bool) -> vec4f {
    let base = material.colour * point.colour * textureSample(colour_map, sampling, point.uv);
    if SHADING > TOON {
        return base;
    }
    let normal = mapped_normal(point, select(-1.0, 1.0, is_front));
    let emission = material.emission.rgb * textureSample(emission_map, sampling, point.uv).rgb;
    if SHADING == PHYSICAL {
        return vec4f(physical(point, base.rgb, normal) + emission, base.a);
    }
    return vec4f(toon(point, base.rgb, normal) + emission, base.a);
}

fn encoded(colour: vec3f) -> vec3f {
    let linear = saturate(colour);
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

@fragment
fn solid(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shaded(point, is_front);
    if colour.a < material.cutoff {
        discard;
    }
    return vec4f(encoded(colour.rgb), 1.0);
}

@fragment
fn outline(point: Point) -> @location(0) vec4f {
    let colour = shaded(point, true);
    if colour.a < material.cutoff {
        discard;
    }
    return vec4f(encoded(material.outline.rgb * mix(vec3f(1.0), colour.rgb, material.outline_lit)), 1.0);
}

@fragment
fn dense(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shaded(point, is_front);
    if colour.a < DENSE {
        discard;
    }
    return vec4f(encoded(colour.rgb), 1.0);
}

@fragment
fn sheer(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shaded(point, is_front);
    if colour.a >= DENSE {
        discard;
    }
    let alpha = saturate(colour.a);
    return vec4f(encoded(colour.rgb) * alpha, alpha);
}
