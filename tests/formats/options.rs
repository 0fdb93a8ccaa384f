//! What each format says that it uses is what changes its output.

use mouthpiece::engine::{Expression, LayerSource, Preset};
use mouthpiece::formats::{EXPORTERS, ExportOption};

use crate::support::*;

#[test]
fn a_format_uses_exactly_the_options_that_it_lists() {
    let line = || Line::of("0\tsil\n0.13\tPP\n0.21\taa\n0.47\tE\n0.52\toh\n0.83\tsil\n");
    type Change = fn(&mut Line);
    let changes: [(ExportOption, Change); 10] = [
        (ExportOption::FrameRate, |line| line.fps = Some(10.0)),
        (ExportOption::StartFrame, |line| line.options.start_frame = 101),
        (ExportOption::Tolerance, |line| line.options.tolerance = 0.2),
        (ExportOption::MeshPath, |line| line.options.mesh_path = "Body/Head".into()),
        (ExportOption::FullWeight, |line| line.options.full_weight = 1.0),
        (ExportOption::Stepping, |line| line.loaded_face.choice.frames_per_drawing = 3),
        (ExportOption::Stepping, |line| line.loaded_face.choice.min_hold_frames = 4),
        (ExportOption::Preset, |line| line.preset = Preset::shipped("reference").unwrap()),
        (ExportOption::Emotion, |line| {
            line.inputs.emotion.source = LayerSource::Expression(Expression::Happy)
        }),
        (ExportOption::Custom, |line| line.inputs.custom.source = LayerSource::Expression(Expression::Happy)),
    ];
    let need_a_face = ["gltf", "glb", "tiles", "eye-tiles"];
    for exporter in EXPORTERS.iter().filter(|exporter| !need_a_face.contains(&exporter.name)) {
        for (option, change) in changes {
            let mut changed = line();
            change(&mut changed);
            let acts = changed.export(exporter.name) != line().export(exporter.name);
            assert_eq!(acts, exporter.uses(option), "{option:?} in {}", exporter.name);
        }
        let mut explicit = line();
        explicit.fps = Some(exporter.usual_fps(&explicit.loaded_face));
        assert_eq!(explicit.export(exporter.name), line().export(exporter.name));
    }
}
