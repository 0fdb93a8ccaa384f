// Moves a model's vertices by its shapes, and then by its joints. It is compiled with shading.wgsl.

struct Morph {
    first_vertex: u32,
    vertex_count: u32,
    first_delta: u32,
    weight: f32,
}

struct Scene {
    view: mat4x4f,
    projection: mat4x4f,
    morph_count: u32,
    radii_per_metre: f32,
    padding: vec2u,
    morphs: array<Morph, 1000>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var deltas: texture_2d<u32>;
@group(0) @binding(2) var movements: texture_2d<u32>;

const JOINTS_PER_ROW = 64u;

struct Vertex {
    @builtin(vertex_index) number: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) joints: vec4u,
    @location(5) shares: vec4f,
}

// In the camera's space.
struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
}

// Its columns are the movement's rows, so a point goes on its left.
fn movement_of(joint: u32) -> mat3x4f {
    let at = vec2u(3u * (joint % JOINTS_PER_ROW), joint / JOINTS_PER_ROW);
    return mat3x4f(
        bitcast<vec4f>(textureLoad(movements, at, 0)),
        bitcast<vec4f>(textureLoad(movements, at + vec2u(1u, 0u), 0)),
        bitcast<vec4f>(textureLoad(movements, at + vec2u(2u, 0u), 0)),
    );
}

fn posed(vertex: Vertex) -> Point {
    var position = vertex.position;
    var normal = vertex.normal;
    let width = textureDimensions(deltas).x;
    let width_bits = firstTrailingBit(width);
    for (var i = 0u; i < scene.morph_count; i++) {
        let run = scene.morphs[i];
        // Before the run this wraps around, and so fails the test too.
        let along = vertex.number - run.first_vertex;
        if along < run.vertex_count {
            let at = run.first_delta + along;
            let delta = textureLoad(deltas, vec2u(at & (width - 1u), at >> width_bits), 0);
            let turn = bitcast<vec3i>(vec3u(delta.w << 24u, delta.w << 16u, delta.w << 8u)) >> vec3u(24u);
            position += run.weight * bitcast<vec3f>(delta.xyz);
            normal += run.weight / 64.0 * vec3f(turn);
        }
    }
    let shares = vertex.shares / dot(vertex.shares, vec4f(1.0));
    let movement = movement_of(vertex.joints.x) * shares.x + movement_of(vertex.joints.y) * shares.y
        + movement_of(vertex.joints.z) * shares.z + movement_of(vertex.joints.w) * shares.w;
    let seen = scene.view * vec4f(vec4f(position, 1.0) * movement, 1.0);
    let seen_normal = normalize((scene.view * vec4f(vec4f(normal, 0.0) * movement, 0.0)).xyz);

    let scaled = vertex.uv * material.uv.xy;
    let cosine = cos(material.uv_rotation_rad);
    let sine = sin(material.uv_rotation_rad);
    let uv = mat2x2f(cosine, -sine, sine, cosine) * scaled + material.uv.zw;
    return Point(scene.projection * seen, seen.xyz, seen_normal, uv, vertex.colour);
}

@vertex
fn surface(vertex: Vertex) -> Point {
    return posed(vertex);
}

@vertex
fn hull(vertex: Vertex) -> Point {
    var point = posed(vertex);
    let screen_height = -2.0 * point.position.z / scene.projection[1][1];
    let width = material.outline_metres * scene.radii_per_metre + material.outline_screen_heights * screen_height;
    point.position += point.normal * width * textureSampleLevel(outline_width_map, sampling, point.uv, 0.0).g;
    point.clip = scene.projection * vec4f(point.position, 1.0);
    return point;
}
