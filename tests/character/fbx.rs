//! Reading FBX: its units and axes, Unity's names, its textures, and all that is refused.

use std::path::{Path, PathBuf};

use base64::Engine;
use image::{ImageFormat, RgbaImage};
use mouthpiece::face::LoadedFace;

use crate::limits::assert_refused_at_once;
use crate::support::*;

/// A text FBX as Maya writes it: a square of 2 m under `Rig/Head`, whose shape raises its lower edge by 1 m.
struct Fbx {
    settings: &'static str,
    objects: String,
    connections: String,
}

impl Fbx {
    fn new() -> Self {
        let objects = r#"
            Model: 1, "Model::Rig", "Null" { }
            Model: 2, "Model::Head", "LimbNode" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,500,0 } }
            Model: 3, "Model::Face", "Mesh" { }
            Geometry: 4, "Geometry::", "Mesh" {
                Vertices: *12 { a: -100,-100,0, 100,-100,0, 100,100,0, -100,100,0 }
                PolygonVertexIndex: *4 { a: 0,1,2,-4 }
            }
            Deformer: 5, "Deformer::blendShape1", "BlendShape" { }
            Deformer: 6, "SubDeformer::blendShape1.jawOpen", "BlendShapeChannel" { FullWeights: *1 { a: 100 } }
            Geometry: 7, "Geometry::jawOpen", "Shape" { Indexes: *2 { a: 1,0 } Vertices: *6 { a: 0,100,0, 0,100,0 } }
        "#;
        let connections = [(1, 0), (2, 1), (3, 2), (4, 3), (5, 4), (6, 5), (7, 6)];
        let fbx = Self { settings: "", objects: objects.into(), connections: String::new() };
        fbx.with("", &connections)
    }

    /// Each connection is a child and its parent.
    fn with(mut self, objects: &str, connections: &[(u32, u32)]) -> Self {
        self.objects += objects;
        for (child, parent) in connections {
            self.connections += &format!("C: \"OO\",{child},{parent}\n");
        }
        self
    }

    fn textured(self, path: &str, embedded: &[u8]) -> Self {
        let content = base64::engine::general_purpose::STANDARD.encode(embedded);
        let objects = format!(
            r#"Material: 20, "Material::Skin", "" {{ ShadingModel: "lambert" }}
            Texture: 21, "Texture::file1", "" {{ RelativeFilename: "{path}" }}
            Video: 22, "Video::file1", "Clip" {{ RelativeFilename: "{path}"
                Content: , "{content}"
            }}"#
        );
        let mut fbx = self.with(&objects, &[(20, 3), (22, 21)]);
        fbx.connections += "C: \"OP\",21,20, \"DiffuseColor\"\n";
        fbx
    }

    fn text(&self) -> String {
        let Self { settings, objects, connections } = self;
        let axes = r#"P: "UpAxis", "int", "Integer", "",1
            P: "FrontAxis", "int", "Integer", "",2
            P: "FrontAxisSign", "int", "Integer", "",1
            P: "UnitScaleFactor", "double", "Number", "",1"#;
        let settings = if settings.is_empty() { axes } else { settings };
        format!(
            r#"; FBX 7.5.0 project file
            FBXHeaderExtension: {{ FBXVersion: 7500 }}
            GlobalSettings: {{ Properties70: {{ {settings}
                P: "UpAxisSign", "int", "Integer", "",1
                P: "CoordAxis", "int", "Integer", "",0
                P: "CoordAxisSign", "int", "Integer", "",1
            }} }}
            Objects: {{ {objects} }}
            Connections: {{ {connections} }}
            "#
        )
    }

    fn save(&self, folder: impl AsRef<Path>) -> PathBuf {
        write(folder, "face.fbx", self.text())
    }

    fn load(&self) -> LoadedFace {
        read(&self.save(tempfile::tempdir().as_ref().unwrap())).unwrap().0
    }
}

fn mesh_paths(loaded_face: &LoadedFace) -> Vec<String> {
    loaded_face.rig().unwrap().meshes.iter().map(|mesh| mesh.path.clone()).collect()
}

/// In centimetres.
const RAISED: [[i32; 3]; 4] = [[-100, 500, 0], [-100, 600, 0], [100, 500, 0], [100, 600, 0]];

#[test]
fn units_and_axes_become_metres_with_y_up() {
    assert_eq!(morphed(&model(&Fbx::new().load())), RAISED);
    // As 3ds Max has it, here in decimetres: its y leads away from the viewer.
    let settings = r#"P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",10"#;
    let lying = [[-1000, 0, -6000], [-1000, 0, -5000], [1000, 0, -6000], [1000, 0, -5000]];
    assert_eq!(morphed(&model(&Fbx { settings, ..Fbx::new() }.load())), lying);
}

#[test]
fn a_transform_of_the_geometry_alone_moves_its_shapes_too() {
    let mut fbx = Fbx::new();
    let halved =
        r#""Mesh" { Properties70: { P: "GeometricScaling", "Vector3D", "Vector", "",0.5,0.5,0.5 } }"#;
    fbx.objects = fbx.objects.replace(r#""Mesh" { }"#, halved);
    assert_eq!(morphed(&model(&fbx.load())), [[-50, 500, 0], [-50, 550, 0], [50, 500, 0], [50, 550, 0]]);
}

fn skinned_to(bone: u32) -> Fbx {
    // Only the lower edge has weights, and it was bound 1 m further left than it is now.
    let skin = r#"Deformer: 10, "Deformer::", "Skin" { }
        Deformer: 11, "SubDeformer::", "Cluster" {
            Indexes: *2 { a: 0,1 } Weights: *2 { a: 1,1 }
            Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 100,0,0,1 }
            TransformLink: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, -100,500,0,1 }
        }"#;
    Fbx::new().with(skin, &[(10, 4), (11, 10), (bone, 11)])
}

#[test]
fn a_skin_places_its_points_and_leaves_those_without_weights_on_the_node() {
    let placed = [[-100, 600, 0], [0, 500, 0], [100, 600, 0], [200, 500, 0]];
    assert_eq!(morphed(&model(&skinned_to(2).load())), placed);
}

#[test]
fn paths_and_names_are_those_of_unitys_importer() {
    let lone_root = Fbx::new().load();
    assert_eq!(mesh_paths(&lone_root), ["Head/Face"]);
    assert_eq!(lone_root.rig().unwrap().shapes[0].name, "blendShape1.jawOpen");
    let with_a_sibling = Fbx::new().with(r#"Model: 8, "Model::Prop", "Null" { }"#, &[(8, 0)]);
    assert_eq!(mesh_paths(&with_a_sibling.load()), ["Rig/Head/Face"]);
    assert_eq!(mesh_paths(&skinned_to(1).load()), ["Rig/Head/Face"]);
}

#[test]
fn nodes_that_share_a_name_are_numbered_as_unity_does() {
    let mut fbx = Fbx::new().with(r#"Model: 8, "Model::Head", "Null" { }"#, &[(8, 0)]);
    fbx.objects = fbx.objects.replace("Model::Face", "Model::Head");
    assert_eq!(mesh_paths(&fbx.load()), ["Rig/Head 1/Head 2"]);

    let folder = tempfile::tempdir().unwrap();
    let settings = "ModelImporter:
  humanDescription:
    skeleton:
    - name: Head
      parentName: Rig
    - name: Head 1
      parentName: Head
    - name: Head 2
      parentName: face(Clone)
";
    write(&folder, "face.fbx.meta", settings);
    assert_eq!(mesh_paths(&read(&fbx.save(&folder)).unwrap().0), ["Rig/Head/Head 1"]);
}

#[test]
fn a_hidden_mesh_or_a_lower_level_of_detail_is_played_but_not_drawn() {
    let hidden =
        r#"Model: 8, "Model::Other", "Mesh" { Properties70: { P: "Visibility", "Visibility", "", "A",0 } }"#;
    for other in [hidden, r#"Model: 8, "Model::Face_LOD1", "Mesh" { }"#] {
        let mut fbx = Fbx::new().with(other, &[(8, 2), (4, 8)]);
        fbx.objects = fbx.objects.replace("Model::Face\"", "Model::Face_LOD0\"");
        let loaded_face = fbx.load();
        assert_eq!(morphed(&model(&loaded_face)), RAISED);
        let shapes = &loaded_face.rig().unwrap().shapes;
        assert!(shapes.len() == 2 && shapes.iter().all(|shape| !shape.is_empty));
    }
}

#[test]
fn textures_are_found_inside_it_below_it_and_in_a_textures_folder_beside_it() {
    let green = RgbaImage::from_pixel(2, 2, [0, 200, 0, 255].into());
    for format in [ImageFormat::Png, ImageFormat::Tga, ImageFormat::Tiff] {
        let embedded = Fbx::new().textured("skin.img", &encoded(&green, format));
        assert_eq!(model(&embedded.load()).textures, std::slice::from_ref(&green));
    }
    let fbx = Fbx::new().textured(r"..\..\work\maps\Skin.psd", &[]);
    for (place, is_found) in [
        ("Export/skin.tga", true),
        ("Export/face.fbm/SKIN.TGA", true),
        ("Textures/skin.tga", true),
        ("Private/skin.tga", false),
        ("skin.tga", false),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder, place, encoded(&green, ImageFormat::Tga));
        let (loaded_face, warnings) = read(&fbx.save(folder.path().join("Export"))).unwrap();
        assert_eq!(model(&loaded_face).textures.contains(&green), is_found, "{place}");
        assert_eq!(
            warnings.iter().any(|note| note.contains("`Skin.psd` is not shown")),
            !is_found,
            "{place}"
        );
    }

    // Of two with one name, it takes the one whose folder is named too.
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "anna/skin.png", png(2, 2, [200, 0, 0, 255]));
    write(&folder, "bob/skin.png", encoded(&green, ImageFormat::Png));
    let (loaded_face, _) = read(&Fbx::new().textured("bob/skin.png", &[]).save(&folder)).unwrap();
    assert_eq!(model(&loaded_face).textures, [green]);
}

/// Writes a file of a Unity project, and the `.meta` file that gives its id.
fn asset(project: impl AsRef<Path>, path: &str, id: u32, content: impl AsRef<[u8]>) {
    write(&project, path, content);
    write(&project, &format!("{path}.meta"), format!("fileFormatVersion: 2\r\nguid: {id:032x}\r\n"));
}

/// `settings` are the lines of its `.meta` file under `ModelImporter`.
fn imported(project: impl AsRef<Path>, settings: &str) -> PathBuf {
    let folder = project.as_ref().join("Assets/Anna/Models");
    write(&folder, "face.fbx.meta", format!("fileFormatVersion: 2\nModelImporter:\n{settings}"));
    Fbx::new().textured("old.png", &png(2, 2, [200, 0, 0, 255])).save(folder)
}

/// The material that the model's exported glTF has, and its textures.
fn look_of(face: &Path) -> (serde_json::Value, Vec<RgbaImage>) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("line.gltf");
    run("export {} --face {} -o {}", &[&track(&folder, "sil aa sil"), face, &out]).ok();
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(&out).unwrap()).unwrap();
    (json["materials"][0].clone(), model(&read(&out).unwrap().0).textures.clone())
}

#[test]
fn in_a_unity_project_it_has_the_materials_that_were_put_in_the_place_of_its_own() {
    let project = tempfile::tempdir().unwrap();
    let settings = "  externalObjects:
  - first:
      type: UnityEngine:Material
      name: 'Skin'
    second: {fileID: 2100000, guid: 00000000000000000000000000000001, type: 2}
  materials:
    materialLocation: 1
  meshes:
    preserveHierarchy: 1
";
    let material = "Material:
  m_Shader: {fileID: 46, guid: 0000000000000000f000000000000000, type: 0}
  m_ValidKeywords:
  - _ALPHATEST_ON
  m_InvalidKeywords:
  - _EMISSION
  m_SavedProperties:
    m_TexEnvs:
    - _BumpMap:
        m_Texture: {fileID: 0}
    - _MainTex:
        m_Texture: {fileID: 2800000, guid: 00000000000000000000000000000002,
          type: 3}
        m_Scale: {x: 2, y: 1}
        m_Offset: {x: 0, y: 0}
    m_Floats:
    - _Cutoff: 0.25
    - _Glossiness: 0.75
    m_Colors:
    - _Color: {r: 1, g: 0.5, b: 1, a: 1}
    - _EmissionColor: {r: 1, g: 1, b: 1, a: 1}
";
    let green = RgbaImage::from_pixel(2, 2, [0, 200, 0, 255].into());
    asset(&project, "Assets/Looks/Tanned.mat", 1, material);
    let face = imported(&project, settings);
    let (loaded_face, warnings) = read(&face).unwrap();
    assert!(warnings.iter().any(|note| note.contains("the _MainTex of `Tanned.mat` is not shown")));
    assert_eq!(mesh_paths(&loaded_face), ["Rig/Head/Face"]);

    asset(&project, "Assets/Art/new.tga", 2, encoded(&green, ImageFormat::Tga));
    let (json, textures) = look_of(&face);
    let surface = &json["pbrMetallicRoughness"];
    assert_eq!(textures, [green]);
    assert!(json["alphaMode"] == "MASK" && json["alphaCutoff"] == 0.25 && json["emissiveFactor"].is_null());
    assert_eq!(surface["roughnessFactor"], 0.25);
    assert!((surface["baseColorFactor"][1].as_f64().unwrap() - 0.214).abs() < 0.001);
    assert_eq!(surface["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"][0], 2.0);
}

#[test]
fn an_old_unity_project_gives_materials_by_name_and_blending_by_their_shader() {
    let project = tempfile::tempdir().unwrap();
    let material = "Material:
  m_Shader: {fileID: 4800000, guid: 00000000000000000000000000000003, type: 3}
  m_SavedProperties:
    m_TexEnvs: {}
    m_Colors:
      data:
        first:
          name: _Color
        second: {r: 0, g: 0, b: 1, a: .5}
";
    let shader = "SubShader {\n  Blend SrcAlpha OneMinusSrcAlpha\n  // Cull Off\n  CGPROGRAM\n  ENDCG\n}";
    asset(&project, "Assets/Shaders/Sheer.shader", 3, shader);
    // Another character's is out of reach, and so the file's own material stays.
    asset(&project, "Assets/Bob/Materials/old.mat", 4, material);
    let face = imported(&project, "  materials:\n    materialName: 0\n");
    assert_eq!(look_of(&face).1.len(), 1);

    asset(&project, "Assets/Anna/Materials/old.mat", 5, material);
    let (json, textures) = look_of(&face);
    assert_eq!(json["pbrMetallicRoughness"]["baseColorFactor"], serde_json::json!([0.0, 0.0, 1.0, 0.5]));
    assert!(json["alphaMode"] == "BLEND" && json["doubleSided"] == false && textures.is_empty());
}

#[test]
fn it_exports_as_a_glb_of_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let face = skinned_to(2).textured("skin.png", &png(2, 2, [0, 200, 0, 255])).save(&folder);
    let out = folder.path().join("line.glb");
    run("export {} --face {} -o {}", &[&track(&folder, "sil aa aa sil"), &face, &out]).ok();
    let [before, after] = [face, out].map(|path| model(&read(&path).unwrap().0));
    assert_eq!(morphed(&after), morphed(&before));
    assert_eq!(after.textures, before.textures);
}

#[test]
fn broken_and_oversized_files_are_refused_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let open = |content: &[u8]| read(&write(&folder, "face.fbx", content));
    let whole = Fbx::new().text();
    assert_refused(open(b""), "empty");
    assert_refused(open(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x10"), "truncated");
    assert_refused(open(&png(2, 2, [0; 4])), "not an FBX file");
    assert_refused(open(whole.replace("C: \"OO\",4,3", "").as_bytes()), "no triangles");
    assert_refused(open(whole.replace("-100,-100,0", "1e300,0,0").as_bytes()), "a vertex of `Face`");
    assert_refused(open(Fbx::new().textured("a.png", &png(16_385, 1, [0; 4])).text().as_bytes()), "16,384");

    let mut deep = Fbx::new();
    for id in 100..700 {
        deep = deep.with(&format!("Model: {id}, \"Model::Link\", \"Null\" {{ }}\n"), &[(id, id + 1)]);
    }
    assert_refused(open(deep.text().as_bytes()), "nested more than 500 deep");
}

/// With a second texture that says where the first is clear.
fn cut_out(texture: &RgbaImage, cutout: &RgbaImage, folder: &Path) -> PathBuf {
    write(folder, "lash.png", encoded(texture, ImageFormat::Png));
    write(folder, "cutout.png", encoded(cutout, ImageFormat::Png));
    let second = r#"Texture: 23, "Texture::file2", "" { RelativeFilename: "cutout.png" }"#;
    let mut fbx = Fbx::new().textured("lash.png", &[]).with(second, &[]);
    fbx.connections += "C: \"OP\",23,20, \"TransparentColor\"\n";
    fbx.save(folder)
}

#[test]
fn a_cutout_of_any_size_is_stretched_over_its_texture() {
    let folder = tempfile::tempdir().unwrap();
    let lower_half =
        |height| RgbaImage::from_fn(1, height, |_, y| [0, 255 * u8::from(2 * y >= height), 0, 255].into());
    for cutout_height in [2, 4, 64] {
        let face = cut_out(&RgbaImage::new(3, 4), &lower_half(cutout_height), folder.path());
        let model = model(&read(&face).unwrap().0);
        let alphas = [0, 1, 2, 3].map(|y| model.textures[0][(1, y)][3]);
        assert_eq!(alphas, if cutout_height == 2 { [0, 64, 191, 255] } else { [0, 0, 255, 255] });
    }
    // Stretching one way and then the other would pass through a square of 16,384 pixels a side.
    let face = cut_out(&RgbaImage::new(1, 16_384), &RgbaImage::new(16_384, 1), folder.path());
    crate::limits::inspect_with_little_memory(&face).ok();
}

#[test]
fn a_mesh_with_too_many_shapes_for_its_size_is_refused_before_they_are_converted() {
    let mut fbx = Fbx::new();
    let points = format!("Vertices: *300012 {{ a: {}", "0,".repeat(300_000));
    fbx.objects = fbx.objects.replace("Vertices: *12 { a: ", &points);
    for id in 100..4100 {
        fbx = fbx
            .with(&format!("Deformer: {id}, \"SubDeformer::s\", \"BlendShapeChannel\" {{ }}\n"), &[(id, 5)]);
    }
    assert_refused_at_once(&fbx.save(tempfile::tempdir().as_ref().unwrap()), "512 MB");
}

#[test]
fn damage_anywhere_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    let whole = skinned_to(2).textured("skin.png", &png(2, 2, [0; 4])).text().into_bytes();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut read_count = 0;
    for _ in 0..600 {
        let mut bytes = whole.clone();
        for _ in 0..2 {
            let at = rng.usize(..whole.len());
            bytes[at] = if bytes[at].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { rng.u8(b' '..=b'z') };
        }
        read_count += usize::from(read(&write(&folder, "damaged.fbx", bytes)).is_ok());
    }
    assert!((1..600).contains(&read_count));
}

#[test]
fn a_head_with_no_bone_turns_in_a_unity_clip_in_metres() {
    let folder = tempfile::tempdir().unwrap();
    let mut fbx = Fbx::new();
    fbx.objects = fbx.objects.replace("Model::Head", "Model::Bust").replace("0,500,0", "300,500,0");
    let clip = crate::exports::export_turned(&fbx.save(&folder), "line.anim");
    // The face is flat, so its neck is an eighth of the way down.
    let neck = glam::Vec3::new(0.0, 0.75, -0.025);
    crate::exports::assert_clip_turns_about(&clip, "Bust", neck, neck + glam::Vec3::new(-3.0, 5.0, 0.0));
}
