//! [`Player`] as a Godot class. The add-on's node, in GDScript, connects it to a scene.

use godot::prelude::*;
use mouthpiece_host::{Error, Face, Player, TimedViseme, viseme_named};
use mouthpiece_runtime::engine::rig::{Axes, Bone, BoneKind};

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// A call that is refused prints why, and returns false.
#[derive(GodotClass)]
#[class(init)]
struct MouthpiecePlayer {
    player: Player,
    /// The face that is being described, until `bind`.
    face: Face,
}

fn succeeded(result: Result<(), Error>) -> bool {
    if let Err(error) = &result {
        godot_error!("Mouthpiece: {error}");
    }
    result.is_ok()
}

fn number(value: &Variant) -> Option<f64> {
    value.try_to_relaxed().ok()
}

#[godot_api]
impl MouthpiecePlayer {
    #[func]
    fn set_preset(&mut self, name_or_json: String) -> bool {
        succeeded(self.player.set_preset(&name_or_json))
    }

    #[func]
    fn begin_face(&mut self, faces_backwards: bool) {
        self.face = Face::new(if faces_backwards { Axes::VRM_0 } else { Axes::GLTF });
    }

    #[func]
    fn add_mesh(&mut self, path: String) {
        self.face.add_mesh(&path);
    }

    #[func]
    fn add_shape(&mut self, name: String, is_empty: bool) -> bool {
        succeeded(self.face.add_shape(&name, is_empty))
    }

    #[func]
    fn add_points(&mut self, points: PackedVector3Array, is_last_mesh: bool) -> bool {
        let points = Vec::from_iter(points.as_slice().iter().map(Vector3::to_array));
        succeeded(self.face.add_points(&points, is_last_mesh))
    }

    #[func]
    fn add_bone(
        &mut self,
        name: String,
        parent: i32,
        rest: Transform3D,
        is_joint: bool,
        is_mesh: bool,
    ) -> bool {
        let kind = match (is_joint, is_mesh) {
            (true, _) => BoneKind::Joint,
            (false, true) => BoneKind::Mesh,
            (false, false) => BoneKind::Group,
        };
        // A node that is scaled to nothing has no rotation.
        let is_flat = rest.basis.determinant() == 0.0;
        let Quaternion { x, y, z, w } =
            if is_flat { Quaternion::IDENTITY } else { rest.basis.get_quaternion() };
        let bone = Bone::new(name, usize::try_from(parent).ok(), [x, y, z, w]);
        succeeded(self.face.add_bone(Bone { position: rest.origin.to_array(), kind, ..bone }))
    }

    #[func]
    fn bind(&mut self, bindings_json: String) -> bool {
        succeeded(self.player.bind(&std::mem::take(&mut self.face), &bindings_json))
    }

    #[func]
    fn can_talk(&self) -> bool {
        self.player.can_talk()
    }

    #[func]
    fn set_latency(&mut self, lead_ms: f64, output_latency_ms: f64) -> bool {
        succeeded(self.player.set_latency(lead_ms, output_latency_ms))
    }

    #[func]
    fn set_seed(&mut self, seed: u32) {
        self.player.set_seed(seed);
    }

    #[func]
    fn start_monitor(&mut self, name: String, address: String) -> bool {
        succeeded(self.player.start_monitor(&name, &address))
    }

    #[func]
    fn stop_monitor(&mut self) {
        self.player.stop_monitor();
    }

    #[func]
    fn play_line(&mut self, json: String) -> bool {
        succeeded(self.player.play_line(&json))
    }

    /// Returns why the line was refused, without printing it, or else nothing.
    #[func]
    fn play_line_for_sound(&mut self, json: String, sound_s: f64, may_be_padded: bool) -> String {
        let result = self.player.play_line_for_sound(&json, sound_s, may_be_padded);
        result.err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[func]
    fn begin_turn(&mut self, sample_rate: u32) -> bool {
        succeeded(self.player.begin_turn(sample_rate))
    }

    #[func]
    fn begin_live(&mut self, sample_rate: u32) -> bool {
        succeeded(self.player.begin_live(sample_rate))
    }

    /// Each is a list of its start in seconds, its name and, if that is not 1, its weight.
    #[func]
    fn add_visemes(&mut self, visemes: AnyArray) -> bool {
        let read = |item: Variant| {
            let wrong =
                || Error::invalid("a viseme", "write it as [seconds, name] or [seconds, name, weight]");
            let parts: AnyArray = item.try_to().map_err(|_| wrong())?;
            let weight = parts.get(2).map_or(Some(1.0), |weight| number(&weight));
            Ok(TimedViseme {
                start_s: parts.get(0).as_ref().and_then(number).ok_or_else(wrong)?,
                viseme: viseme_named(&parts.get(1).ok_or_else(wrong)?.to_string())?,
                weight: weight.ok_or_else(wrong)? as f32,
                phone: "",
            })
        };
        let batch: Result<Vec<_>, Error> = visemes.iter_shared().map(read).collect();
        succeeded(batch.and_then(|batch| self.player.add_visemes(&batch)))
    }

    /// Godot's audio comes as pairs of left and right.
    #[func]
    fn add_audio(&mut self, frames: PackedVector2Array) -> bool {
        let mono = Vec::from_iter(frames.as_slice().iter().map(|frame| (frame.x + frame.y) / 2.0));
        succeeded(self.player.add_audio(&mono))
    }

    /// From 16-bit mono PCM, which GDScript would be slow to convert.
    #[func]
    fn frames_of_pcm(pcm: PackedByteArray) -> PackedVector2Array {
        let samples = pcm.as_slice().as_chunks().0.iter();
        samples.map(|&bytes| Vector2::splat(f32::from(i16::from_le_bytes(bytes)) / 32768.0)).collect()
    }

    #[func]
    fn finish_audio(&mut self) -> bool {
        succeeded(self.player.finish_audio())
    }

    #[func]
    fn end_turn(&mut self) {
        self.player.end_turn();
    }

    #[func]
    fn interrupt(&mut self) {
        self.player.interrupt();
    }

    #[func]
    fn set_paused(&mut self, is_paused: bool) {
        self.player.set_paused(is_paused);
    }

    #[func]
    fn seek(&mut self, position_s: f64) -> bool {
        succeeded(self.player.seek(position_s))
    }

    #[func]
    fn set_emotion(&mut self, name: String, strength: f32, fade_s: f64) -> bool {
        succeeded(self.player.set_emotion(&name, strength, fade_s))
    }

    #[func]
    fn set_channel(&mut self, name: String, value: f32) -> bool {
        succeeded(self.player.set_channel(&name, value))
    }

    #[func]
    fn update(&mut self, now_s: f64, position_s: f64) -> bool {
        succeeded(self.player.update(now_s, position_s))
    }

    #[func]
    fn update_exact(&mut self, now_s: f64, audible_s: f64) -> bool {
        succeeded(self.player.update_exact(now_s, audible_s))
    }

    /// Each is a shape's number and its weight.
    #[func]
    fn get_shapes(&self) -> PackedVector2Array {
        self.player.shapes().iter().map(|each| Vector2::new(each.shape as f32, each.weight)).collect()
    }

    #[func]
    fn get_bones(&self) -> PackedInt32Array {
        self.player.bones().iter().map(|&bone| bone as i32).collect()
    }

    #[func]
    fn turn_bone(&mut self, bone: u32, rotation: Quaternion) -> Quaternion {
        let Quaternion { x, y, z, w } = rotation;
        let turned = self.player.turn_bone(bone as usize, [x, y, z, w]);
        turned.map_or(rotation, |[x, y, z, w]| Quaternion { x, y, z, w })
    }

    #[func]
    fn shift_bone(&mut self, bone: u32, position: Vector3) -> Vector3 {
        self.player.shift_bone(bone as usize, position.to_array()).map_or(position, Vector3::from_array)
    }

    #[func]
    fn get_channel(&self, name: String) -> f32 {
        self.player.channel(&name)
    }

    /// The moment of the turn that the face shows; -1 before there is one.
    #[func]
    fn get_position(&self) -> f64 {
        self.player.position_s().unwrap_or(-1.0)
    }
}
