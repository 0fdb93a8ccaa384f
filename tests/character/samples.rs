//! Other people's faces and tile sets, from the folder that `MOUTHPIECE_SHARED` names.

use std::path::PathBuf;

use crate::support::inspect;

/// How many angles the bones of each add.
const HEAD: usize = 3;
const EYES: usize = 6;

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn every_sample_binds_what_it_has() {
    let samples = PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap()).join("samples");
    for (name, format, bound) in [
        ("faces/duck_3_targets.glb", "glTF", 3 + HEAD),
        ("faces/facecap.glb", "glTF", 52 + HEAD + EYES),
        ("faces/rpm_brunette-t.glb", "glTF", 52 + 15 + HEAD + EYES),
        ("faces/vrm0_cool_loops.vrm", "VRM 0.x", 15 + HEAD),
        ("faces/vrm0_godette.vrm", "VRM 0.x", 5 + 2 + HEAD),
        ("faces/vrm1_isBinary_overrides.vrm", "VRM 1.0", HEAD),
        ("faces/vrm1_no_expressions.vrm", "VRM 1.0", HEAD),
        ("fbx/three_mouths.fbx", "FBX", 2 + HEAD + EYES + 8),
        ("fbx/vrchat.fbx", "FBX", 15 + HEAD),
        ("../faults/characters/jaw-bone-only.gltf", "glTF", 1 + HEAD),
        ("../faults/characters/shapes-autodesk.txt", "shape list", 12),
        ("../faults/characters/shapes-b-m.txt", "shape list", 9),
        ("../faults/characters/shapes-daz.txt", "shape list", 3),
        ("../faults/characters/shapes-mth.txt", "shape list", 5),
        ("../faults/characters/shapes-salsa.txt", "shape list", 1),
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
