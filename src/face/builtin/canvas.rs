//! Anti-aliased, vertex-coloured brushes that build a mesh in face units.

use epaint::{Color32, Mesh, Pos2, Rect, Vec2, Vertex, emath::TSTransform};

use super::clip;
use super::geometry::{CIRCLE, arch, fraction, height_at, normal};
use super::palette::fade;

/// A bell curve, as (distance from the middle, opacity), for soft brushes.
const FALLOFF: [(f32, f32); 3] = [(0.3, 0.8), (0.7, 0.22), (1.0, 0.0)];

pub struct Canvas {
    mesh: Mesh,
    to_screen: TSTransform,
    /// One physical pixel, in face units.
    pixel: f32,
    visible_top: f32,
}

impl Canvas {
    /// A canvas that shows `view` centred in `rect`, unless there is no room to draw.
    pub fn fit(view: Rect, rect: Rect, pixels_per_point: f32) -> Option<Self> {
        let scale = (rect.size() / view.size()).min_elem();
        let pixel = (scale * pixels_per_point).recip();
        (rect.is_finite() && scale > 0.0 && pixel > 0.0 && pixel < view.height()).then(|| {
            let to_screen = TSTransform::new(rect.center() - view.center() * scale, scale);
            let mut mesh = Mesh::default();
            mesh.reserve_vertices(20_000);
            mesh.reserve_triangles(26_000);
            Self { mesh, to_screen, pixel, visible_top: (to_screen.inverse() * rect.min).y }
        })
    }

    pub fn finish(mut self) -> Mesh {
        self.mesh.transform(self.to_screen);
        self.mesh
    }

    pub(crate) fn visible_top(&self) -> f32 {
        self.visible_top
    }

    /// Whether a detail this wide is worth its triangles.
    pub(crate) fn resolves(&self, width: f32) -> bool {
        width > 0.4 * self.pixel
    }

    /// Fills between two curves of equal length. `paint` gets the fraction along them and one of
    /// `stops`, the fractions across from `from` to `to`.
    pub(crate) fn loft(
        &mut self,
        from: &[Pos2],
        to: &[Pos2],
        stops: &[f32],
        paint: impl Fn(f32, f32) -> Color32,
    ) {
        let length = from.len();
        let width = stops.len();
        let first = self.next_index();
        for (i, (from, to)) in from.iter().zip(to).enumerate() {
            let along = fraction(i, length);
            self.add(stops.iter().map(|&across| (*from + (*to - *from) * across, paint(along, across))));
        }
        self.stitch(first, length, width);
        let rim = (0..length - 1)
            .map(|i| i * width)
            .chain((0..width - 1).map(|j| (length - 1) * width + j))
            .chain((1..length).rev().map(|i| i * width + width - 1))
            .chain((1..width).rev());
        self.feather(&rim.map(|offset| first + offset).collect::<Vec<_>>());
    }

    /// Fills an outline that is wholly in sight of `centre`. `paint` gets a position and one of
    /// `stops`, the fractions of the way out to the outline.
    pub fn fill(
        &mut self,
        centre: Pos2,
        outline: &[Pos2],
        stops: &[f32],
        paint: impl Fn(Pos2, f32) -> Color32,
    ) {
        let first = self.next_index();
        for point in outline.iter().chain(&outline[..1]) {
            self.add(stops.iter().map(|&out| {
                let position = centre + (*point - centre) * out;
                (position, paint(position, out))
            }));
        }
        self.stitch(first, outline.len() + 1, stops.len());
        let rim: Vec<_> = (1..=outline.len()).map(|i| first + i * stops.len() - 1).collect();
        self.feather(&rim);
        let closing = first + (outline.len() + 1) * stops.len() - 1;
        self.mesh.vertices[closing] = self.mesh.vertices[rim[0]];
    }

    /// A flat ellipse with a crisp edge.
    pub fn dot(&mut self, centre: Pos2, radii: Vec2, colour: Color32) {
        let half_pixel = Vec2::splat(0.5 * self.pixel);
        let drawn = radii.max(half_pixel);
        let colour = fade(colour, radii.x * radii.y / (drawn.x * drawn.y));
        let rings = [(drawn - half_pixel, colour), (drawn + half_pixel, Color32::TRANSPARENT)];
        let stride = match drawn.max_elem() / self.pixel {
            ..4.0 => 4,
            ..10.0 => 2,
            _ => 1,
        };
        self.rings(centre, colour, &rings, stride);
    }

    /// An ellipse that fades out from its centre.
    pub(crate) fn glow(&mut self, centre: Pos2, radii: Vec2, colour: Color32) {
        if colour.a() > 0 {
            self.rings(
                centre,
                colour,
                &FALLOFF.map(|(out, opacity)| (radii * out, fade(colour, opacity))),
                2,
            );
        }
    }

    /// A crisp line; `brush` gives its width and colour at a fraction along it.
    pub(crate) fn stroke(&mut self, curve: &[Pos2], brush: impl Fn(f32) -> (f32, Color32)) {
        let pixel = self.pixel;
        self.ribbon(curve, |along| {
            // A line thinner than a pixel gets fainter instead.
            let (width, colour) = brush(along);
            let colour = if width < pixel { fade(colour, width / pixel) } else { colour };
            let core = 0.5 * (width - pixel).max(0.0);
            let clear = Color32::TRANSPARENT;
            [(-core - pixel, clear), (-core, colour), (core, colour), (core + pixel, clear)]
        });
    }

    /// A crisp line that tapers to a point at both ends.
    pub fn line(&mut self, curve: &[Pos2], width: f32, colour: Color32) {
        if colour.a() > 0 {
            self.stroke(curve, |along| (width * arch(along), colour));
        }
    }

    /// An airbrushed line that fades out at both ends and at `reach` to either side.
    pub(crate) fn haze(&mut self, curve: &[Pos2], reach: f32, colour: Color32) {
        if colour.a() > 0 {
            self.ribbon(curve, |along| {
                let [core, skirt, edge] =
                    FALLOFF.map(|(out, opacity)| (reach * out, fade(colour, opacity * arch(along))));
                let mirrored = |(offset, colour): (f32, Color32)| (-offset, colour);
                [mirrored(edge), mirrored(skirt), mirrored(core), core, skirt, edge]
            });
        }
    }

    /// Keeps only the part of `draw` between two curves that run towards +x and meet at their ends.
    /// The cut is not anti-aliased, so a line should be drawn over it.
    pub(crate) fn between(&mut self, top: &[Pos2], bottom: &[Pos2], draw: impl FnOnce(&mut Self)) {
        let start = clip::Mark::at_end_of(&self.mesh);
        draw(self);
        let left = top[0].x;
        let right = top[top.len() - 1].x;
        clip::keep_inside(&mut self.mesh, start, |point| (point.x - left).min(right - point.x));
        clip::keep_inside(&mut self.mesh, start, |point| point.y - height_at(top, point.x));
        clip::keep_inside(&mut self.mesh, start, |point| height_at(bottom, point.x) - point.y);
    }

    /// Moves each point of what `draw` makes.
    pub(crate) fn moved(&mut self, place: impl Fn(Pos2) -> Pos2, draw: impl FnOnce(&mut Self)) {
        let first = self.next_index();
        draw(self);
        for vertex in &mut self.mesh.vertices[first..] {
            vertex.pos = place(vertex.pos);
        }
    }

    fn ribbon<const N: usize>(&mut self, curve: &[Pos2], section: impl Fn(f32) -> [(f32, Color32); N]) {
        let first = self.next_index();
        for (i, point) in curve.iter().enumerate() {
            let sideways = normal(curve, i);
            self.add(
                section(fraction(i, curve.len()))
                    .map(|(offset, colour)| (*point + sideways * offset, colour)),
            );
        }
        self.stitch(first, curve.len(), N);
    }

    /// Concentric ellipses, through every `stride`th point of [`CIRCLE`].
    fn rings(&mut self, centre: Pos2, centre_colour: Color32, rings: &[(Vec2, Color32)], stride: usize) {
        let hub = self.next_index();
        let spokes = CIRCLE.len() / stride;
        self.add([(centre, centre_colour)]);
        for spoke in 0..=spokes {
            let direction = CIRCLE[spoke * stride % CIRCLE.len()];
            self.add(rings.iter().map(|&(radii, colour)| (centre + direction * radii, colour)));
        }
        for inner in (0..spokes).map(|spoke| hub + 1 + spoke * rings.len()) {
            self.mesh.add_triangle(hub as u32, inner as u32, (inner + rings.len()) as u32);
        }
        self.stitch(hub + 1, spokes + 1, rings.len());
    }

    /// Fades a loop of existing vertices out over one pixel, centred on the loop.
    fn feather(&mut self, rim: &[usize]) {
        let mut points = Vec::with_capacity(rim.len() + 2);
        points.extend(
            rim[rim.len() - 1..].iter().chain(rim).chain(&rim[..1]).map(|&i| self.mesh.vertices[i].pos),
        );
        let area: f32 =
            points[1..].windows(2).map(|pair| pair[0].x * pair[1].y - pair[1].x * pair[0].y).sum();
        let half_pixel = 0.5 * self.pixel * area.signum();
        let first = self.next_index();
        for (i, &inner) in rim.iter().enumerate() {
            let outward = normal(&points, i + 1) * half_pixel;
            self.mesh.vertices[inner].pos -= outward;
            self.add([(points[i + 1] + outward, Color32::TRANSPARENT)]);
            let next = if i + 1 == rim.len() { 0 } else { i + 1 };
            self.mesh.indices.extend(quad([inner, first + i], [rim[next], first + next]));
        }
    }

    /// Joins `rows` runs of `width` vertices into a sheet.
    fn stitch(&mut self, first: usize, rows: usize, width: usize) {
        for row in (0..rows - 1).map(|row| first + row * width) {
            for i in row..row + width - 1 {
                self.mesh.indices.extend(quad([i, i + 1], [i + width, i + width + 1]));
            }
        }
    }

    fn add(&mut self, vertices: impl IntoIterator<Item = (Pos2, Color32)>) {
        self.mesh
            .vertices
            .extend(vertices.into_iter().map(|(position, colour)| Vertex::untextured(position, colour)));
    }

    fn next_index(&self) -> usize {
        self.mesh.vertices.len()
    }
}

fn quad([a, b]: [usize; 2], [c, d]: [usize; 2]) -> [u32; 6] {
    [a as u32, b as u32, c as u32, c as u32, b as u32, d as u32]
}
