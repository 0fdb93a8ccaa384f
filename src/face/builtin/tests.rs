use epaint::{Color32, ColorImage, Pos2, Rect, WHITE_UV, pos2, vec2};

use super::geometry::height_at;
use super::{Controls, Framing, MouthShape, Posture, Turning, mesh};
use crate::channel::Arkit::{self, *};
use crate::channel::Turn;
use crate::face::raster::rasterise;

type Pose = &'static [(Arkit, f32)];

const SIZE_PX: usize = 200;

/// The pose table that `TryllLipSync` documents.
#[rustfmt::skip]
const DOCUMENTED: [(&str, Pose); 15] = [
    ("sil", &[]),
    ("PP", &[(MouthClose, 0.55), (MouthPressLeft, 0.45), (MouthPressRight, 0.45), (MouthPucker, 0.15)]),
    ("FF", &[(JawOpen, 0.12), (MouthLowerDownLeft, 0.55), (MouthLowerDownRight, 0.55), (MouthFunnel, 0.15)]),
    ("TH", &[(JawOpen, 0.18), (MouthStretchLeft, 0.25), (MouthStretchRight, 0.25),
             (MouthUpperUpLeft, 0.2), (MouthUpperUpRight, 0.2)]),
    ("DD", &[(JawOpen, 0.22), (MouthClose, 0.15)]),
    ("kk", &[(JawOpen, 0.32)]),
    ("CH", &[(JawOpen, 0.18), (MouthFunnel, 0.45), (MouthPucker, 0.2)]),
    ("SS", &[(JawOpen, 0.08), (MouthStretchLeft, 0.55), (MouthStretchRight, 0.55)]),
    ("nn", &[(JawOpen, 0.14), (MouthClose, 0.2)]),
    ("RR", &[(JawOpen, 0.16), (MouthPucker, 0.35), (MouthFunnel, 0.15)]),
    ("aa", &[(JawOpen, 0.72)]),
    ("E", &[(JawOpen, 0.38), (MouthStretchLeft, 0.45), (MouthStretchRight, 0.45)]),
    ("ih", &[(JawOpen, 0.28), (MouthStretchLeft, 0.28), (MouthStretchRight, 0.28)]),
    ("oh", &[(JawOpen, 0.48), (MouthFunnel, 0.55), (MouthPucker, 0.25)]),
    ("ou", &[(JawOpen, 0.28), (MouthPucker, 0.72), (MouthFunnel, 0.35)]),
];

fn weights(pose: &[(Arkit, f32)]) -> [f32; 52] {
    let mut weights = [0.0; 52];
    for &(channel, weight) in pose {
        weights[channel as usize] = weight;
    }
    weights
}

/// All ones, all at the maximum, then seeded mixes from sparse to dense.
fn extreme_weights() -> impl Iterator<Item = [f32; 52]> {
    let mut random = fastrand::Rng::with_seed(52);
    let mixes = (0..300).map(move |_| {
        let density = random.f32();
        std::array::from_fn(|_| if random.f32() < density { 1.5 * random.f32() } else { 0.0 })
    });
    [[1.0; 52], [1.5; 52]].into_iter().chain(mixes)
}

fn frame() -> Rect {
    Rect::from_min_size(Pos2::ZERO, vec2(SIZE_PX as f32, SIZE_PX as f32))
}

fn picture(pose: &[(Arkit, f32)], framing: Framing) -> ColorImage {
    rasterise(&mesh(&weights(pose), frame(), framing, 1.0), [SIZE_PX; 2])
}

/// The column of each pixel that differs enough to be seen.
fn changed_columns(a: &ColorImage, b: &ColorImage) -> Vec<usize> {
    let differ = |a: Color32, b: Color32| (0..4).any(|i| a[i].abs_diff(b[i]) > 16);
    (0..SIZE_PX * SIZE_PX).filter(|&i| differ(a.pixels()[i], b.pixels()[i])).map(|i| i % SIZE_PX).collect()
}

/// Counts over the middle half of the close-up, which leaves out the hair.
fn count_in_mouth(pose: &[(Arkit, f32)], matches: fn(Color32) -> bool) -> usize {
    let image = picture(pose, Framing::Mouth);
    let middle = SIZE_PX / 4..3 * SIZE_PX / 4;
    let rows = image.pixels().chunks(SIZE_PX).take(middle.end);
    rows.flat_map(|row| &row[middle.clone()]).filter(|&&pixel| matches(pixel)).count()
}

fn is_tooth(pixel: Color32) -> bool {
    pixel.b() > 215
}

fn is_throat(pixel: Color32) -> bool {
    pixel.r() < 90
}

#[test]
fn every_channel_shows() {
    let rest = picture(&[], Framing::Portrait);
    for channel in Arkit::ALL {
        let changed = changed_columns(&rest, &picture(&[(channel, 1.0)], Framing::Portrait)).len();
        assert!(changed >= 30, "{} changes {changed} pixels", channel.name());
    }
}

#[test]
fn left_channels_act_on_the_viewers_right() {
    let rest = picture(&[], Framing::Portrait);
    let shifts = [JawLeft, JawRight, MouthLeft, MouthRight];
    for channel in Arkit::ALL.into_iter().filter(|channel| !shifts.contains(channel)) {
        let name = channel.name();
        if name.ends_with("Left") || name.ends_with("Right") {
            let columns = changed_columns(&rest, &picture(&[(channel, 1.0)], Framing::Portrait));
            let own_side = columns.iter().filter(|&&x| (x >= SIZE_PX / 2) == name.ends_with("Left")).count();
            assert!(3 * own_side > 2 * columns.len(), "{name}: {own_side} of {}", columns.len());
        }
    }
}

#[test]
fn left_shifts_move_towards_the_viewers_right() {
    let shape = |channel| MouthShape::new(&Controls::new(&weights(&[(channel, 1.0)])));
    assert!(shape(JawLeft).chin_offset.x > 5.0 && shape(JawRight).chin_offset.x < -5.0);
    assert!(shape(MouthLeft).centre_x > 5.0 && shape(MouthRight).centre_x < -5.0);
}

#[test]
fn documented_poses_differ_pairwise() {
    let pictures = DOCUMENTED.map(|(name, pose)| (name, picture(pose, Framing::Mouth)));
    for (i, (name, image)) in pictures.iter().enumerate() {
        for (other_name, other) in &pictures[..i] {
            let changed = changed_columns(image, other).len();
            assert!(changed >= 400, "{name} and {other_name} differ in {changed} pixels");
        }
    }
}

#[test]
fn closed_poses_hide_teeth_and_throat() {
    let closed: [Pose; 6] = [
        &[],
        DOCUMENTED[1].1,
        &[(MouthClose, 1.5)],
        &[(JawOpen, 0.8), (MouthClose, 0.78)],
        &[(JawOpen, 0.02), (MouthSmileLeft, 1.0), (MouthSmileRight, 1.0), (MouthStretchLeft, 1.0)],
        &[(MouthFunnel, 0.1), (MouthLowerDownLeft, 0.1), (MouthUpperUpLeft, 0.1), (MouthUpperUpRight, 0.1)],
    ];
    for pose in closed {
        assert_eq!(count_in_mouth(pose, |pixel| is_tooth(pixel) || is_throat(pixel)), 0, "{pose:?}");
    }
}

#[test]
fn a_slightly_open_jaw_shows_teeth_and_throat() {
    let pose = [(JawOpen, 0.15)];
    assert!(count_in_mouth(&pose, is_tooth) > 50);
    assert!(count_in_mouth(&pose, is_throat) > 200);
}

#[test]
fn a_blink_hides_the_iris_wherever_it_looks() {
    let iris_pixels = |pose: &[(Arkit, f32)]| {
        let image = picture(pose, Framing::Portrait);
        image.pixels()[..SIZE_PX * SIZE_PX / 2].iter().filter(|pixel| pixel.g() > pixel.r()).count()
    };
    assert!(iris_pixels(&[]) > 100);
    assert_eq!(iris_pixels(&[(EyeBlinkLeft, 0.99), (EyeBlinkRight, 1.5), (EyeLookDownLeft, 1.0)]), 0);
}

#[test]
fn any_weights_give_a_valid_mesh_inside_the_rect() {
    let rect = Rect::from_min_size(pos2(30.0, -70.0), vec2(300.0, 380.0));
    let broken = [f32::NAN, f32::INFINITY, -1.0].map(|weight| [weight; 52]);
    for weights in extreme_weights().chain(broken) {
        let mesh = mesh(&weights, rect, Framing::Portrait, 2.0);
        assert!(mesh.is_valid() && !mesh.is_empty());
        assert!(mesh.vertices.iter().all(|v| rect.contains(v.pos) && v.uv == WHITE_UV), "{weights:?}");
    }
}

#[test]
fn lips_never_cross_or_fold() {
    for weights in extreme_weights() {
        let mouth = MouthShape::new(&Controls::new(&weights));
        let edges = [mouth.upper_outer, mouth.upper_inner, mouth.lower_inner, mouth.lower_outer];
        assert!(edges.iter().all(|edge| edge.is_sorted_by_key(|point| point.x)), "{weights:?}");
        assert!((0..edges[0].len()).all(|i| edges.is_sorted_by_key(|edge| edge[i].y)), "{weights:?}");
    }
}

#[test]
fn teeth_stay_between_the_lips() {
    let mut teeth_seen = 0;
    for weights in extreme_weights().take(80) {
        let mouth = MouthShape::new(&Controls::new(&weights));
        let view = Framing::Mouth.view();
        let units_per_pixel = view.size().max_elem() / SIZE_PX as f32;
        let image = rasterise(&mesh(&weights, frame(), Framing::Mouth, 1.0), [SIZE_PX; 2]);
        for (i, _) in image.pixels().iter().enumerate().filter(|&(_, &pixel)| is_tooth(pixel)) {
            let pixel = pos2((i % SIZE_PX) as f32 + 0.5, (i / SIZE_PX) as f32 + 0.5);
            let point = view.center() + (pixel - frame().center()) * units_per_pixel;
            let gap = height_at(&mouth.upper_inner, point.x)..=height_at(&mouth.lower_inner, point.x);
            assert!(gap.contains(&point.y), "{point:?} under {weights:?}");
            teeth_seen += 1;
        }
    }
    assert!(teeth_seen > 1000);
}

#[test]
fn no_room_gives_an_empty_mesh() {
    for rect in [Rect::ZERO, Rect::NOTHING, Rect::EVERYTHING, Rect::NAN] {
        assert!(mesh(&[0.0; 52], rect, Framing::Portrait, 1.0).is_empty(), "{rect:?}");
    }
    assert!(mesh(&[0.0; 52], frame(), Framing::Mouth, 0.0).is_empty());
}

fn turned(left_deg: f32, up_deg: f32, tilt_right_deg: f32) -> ColorImage {
    let posture = Posture { weights: [0.0; 52], head: Turn { left_deg, up_deg, tilt_right_deg } };
    rasterise(&mesh(posture, frame(), Framing::Portrait, 1.0), [SIZE_PX; 2])
}

/// The middle of the pixels above the mouth that match.
fn centre_of(image: &ColorImage, columns: std::ops::Range<usize>, matches: fn(Color32) -> bool) -> Pos2 {
    let places = (0..SIZE_PX * 6 / 10).flat_map(|y| columns.clone().map(move |x| (x, y)));
    let found =
        Vec::from_iter(places.filter(|&place| matches(image[place])).map(|(x, y)| vec2(x as f32, y as f32)));
    (found.iter().fold(vec2(0.0, 0.0), |sum, &place| sum + place) / found.len() as f32).to_pos2()
}

#[test]
fn the_eyes_move_further_than_the_outline_and_the_shoulders_stay() {
    let is_iris = |pixel: Color32| pixel.g() > pixel.r();
    let straight = turned(0.0, 0.0, 0.0);
    let shift = |image: &ColorImage, matches| {
        centre_of(image, 0..SIZE_PX, matches) - centre_of(&straight, 0..SIZE_PX, matches)
    };
    let left = turned(15.0, 0.0, 0.0);
    let left_eye_x = |image| centre_of(image, SIZE_PX / 2..SIZE_PX, is_iris).x;
    assert!(left_eye_x(&left) > left_eye_x(&straight) + 6.0);
    assert!(shift(&left, |pixel| pixel.a() > 0).x.abs() < 3.0);
    assert!(shift(&turned(0.0, 10.0, 0.0), is_iris).y < -4.0);
    let tilted = turned(0.0, 0.0, 10.0);
    let [right_eye, left_eye] = [0..90, 90..SIZE_PX].map(|columns| centre_of(&tilted, columns, is_iris));
    assert!(right_eye.y > left_eye.y + 4.0, "the right eye goes down towards the right shoulder");
    let shoulders = SIZE_PX * (SIZE_PX - 15)..;
    assert!(turned(25.0, -15.0, 15.0).pixels()[shoulders.clone()] == straight.pixels()[shoulders]);
}

#[test]
fn no_angle_folds_the_face_over() {
    let angles = [f32::NAN, f32::INFINITY, -90.0, -20.0, 20.0];
    for (left_deg, up_deg) in angles.into_iter().flat_map(|yaw| angles.map(|pitch| (yaw, pitch))) {
        let turning = Turning::new(Turn { left_deg, up_deg, tilt_right_deg: 0.0 });
        for point in
            (-150..150).step_by(3).flat_map(|x| (-170..170).step_by(5).map(move |y| pos2(x as f32, y as f32)))
        {
            let [across, down] = [vec2(1.0, 0.0), vec2(0.0, 1.0)]
                .map(|step| turning.skull(point + step) - turning.skull(point));
            assert!(across.x * down.y > across.y * down.x, "{point:?} at {left_deg}, {up_deg}");
        }
    }
}
