// Morphs a model, and lights it like a portrait. The lights move with the camera.

struct Morph {
    first_vertex: u32,
    vertex_count: u32,
    first_delta: u32,
    weight: f32,
}

struct Scene {
    view: mat4x4f,
    projection: mat4x4f,
    morph_count: vec4u,
    morphs: array<Morph, 1000>,
}

struct Material {
    colour: vec4f,
    emission: vec3f,
    roughness: f32,
    cutoff: f32,
    toon: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var deltas: texture_2d<u32>;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var emission_map: texture_2d<f32>;
@group(1) @binding(3) var sampling: sampler;

// From this alpha up, a blended pixel is drawn as a solid one.
const DENSE = 0.95;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
}

@vertex
fn morph(
    @builtin(vertex_index) vertex: u32,
    @location(0) rest: vec3f,
    @location(1) rest_normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
) -> Point {
    var position = rest;
    var normal = rest_normal;
    let width = textureDimensions(deltas).x;
    for (var i = 0u; i < scene.morph_count.x; i++) {
        let run = scene.morphs[i];
        // Before the run this wraps around, and so fails the test too.
        let along = vertex - run.first_vertex;
        if along < run.vertex_count {
            let at = run.first_delta + along;
            let delta = textureLoad(deltas, vec2u(at % width, at / width), 0);
            let turn = bitcast<vec3i>(vec3u(delta.w << 24u, delta.w << 16u, delta.w << 8u)) >> vec3u(24u);
            position += run.weight * bitcast<vec3f>(delta.xyz);
            normal += run.weight / 64.0 * vec3f(turn);
        }
    }
    let seen = scene.view * vec4f(position, 1.0);
    let seen_normal = normalize((scene.view * vec4f(normal, 0.0)).xyz);
    return Point(scene.projection * seen, seen.xyz, seen_normal, uv, colour);
}

// Light that wraps a little past the terminator, as it does in skin.
fn wrapped(normal: vec3f, towards: vec3f, wrap: f32) -> f32 {
    return saturate((dot(normal, towards) + wrap) / (1.0 + wrap));
}

// Gamma-encoded, with straight alpha.
fn shade(point: Point, front: bool) -> vec4f {
    let base = material.colour * point.colour * textureSample(colour_map, sampling, point.uv);
    let emission = material.emission * textureSample(emission_map, sampling, point.uv).rgb;
    let normal = normalize(point.normal) * select(-1.0, 1.0, front);
    let to_eye = normalize(-point.position);

    let key = normalize(vec3f(-0.5, 0.45, 0.75));
    let fill = normalize(vec3f(0.75, -0.05, 0.6));
    let ambient = mix(vec3f(0.13, 0.11, 0.10), vec3f(0.24, 0.25, 0.28), 0.5 + 0.5 * normal.y);
    let light = ambient
        + vec3f(0.92, 0.87, 0.80) * pow(wrapped(normal, key, 0.2), 1.4)
        + vec3f(0.20, 0.22, 0.26) * wrapped(normal, fill, 0.3);
    let smoothness = 1.0 - material.roughness;
    let highlight = pow(saturate(dot(normal, normalize(key + to_eye))), 8.0 + 220.0 * smoothness * smoothness);
    let rim = pow(1.0 - saturate(dot(normal, to_eye)), 4.0) * wrapped(normal, vec3f(0.7, 0.6, -0.4), 0.4);
    let sheen = highlight * (0.015 + 0.35 * smoothness * smoothness) + rim * vec3f(0.16, 0.18, 0.22);

    let lit = base.rgb * light + sheen;
    let toon = base.rgb * mix(vec3f(1.0), min(light, vec3f(1.0)), 0.4);
    let linear = saturate(mix(lit, toon, material.toon) + emission);
    let encoded = select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
    return vec4f(encoded, base.a);
}

@fragment
fn solid(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let colour = shade(point, front);
    if colour.a < material.cutoff {
        discard;
    }
    return vec4f(colour.rgb, 1.0);
}

@fragment
fn dense(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let colour = shade(point, front);
    if colour.a < DENSE {
        discard;
    }
    return vec4f(colour.rgb, 1.0);
}

@fragment
fn sheer(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let colour = shade(point, front);
    if colour.a >= DENSE {
        discard;
    }
    return vec4f(colour.rgb * colour.a, colour.a);
}
