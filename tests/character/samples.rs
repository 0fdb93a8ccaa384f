//! Other people's faces and tile sets, from the folder that `MOUTHPIECE_SHARED` names.

use std::path::PathBuf;

use crate::support::inspect;

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn every_sample_binds_what_it_has() {
    let samples = PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap()).join("samples");
    for (name, format, bound) in [
        ("faces/duck_3_targets.glb", "glTF", 3),
        ("faces/facecap.glb", "glTF", 52),
        ("faces/rpm_brunette-t.glb", "glTF", 52 + 15),
        ("faces/vrm0_cool_loops.vrm", "VRM 0.x", 15),
        ("faces/vrm0_godette.vrm", "VRM 0.x", 5 + 2),
        ("faces/vrm1_isBinary_overrides.vrm", "VRM 1.0", 0),
        ("faces/vrm1_no_expressions.vrm", "VRM 1.0", 0),
        ("tiles/azure22", "Azure ids", 15),
        ("tiles/rhubarb_lisa", "Rhubarb", 15),
        ("tiles/rhubarb_spine", "Rhubarb", 15),
    ] {
        let facts = inspect(&samples.join(name));
        assert_eq!(
            (facts["format"].as_str(), facts["bound"].as_array().map(Vec::len)),
            (Some(format), Some(bound)),
            "{name}"
        );
    }
}
