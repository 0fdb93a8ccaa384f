//! The player's calls, each a thin wrapper of the same call of [`Player`].

use std::ffi::c_char;

use mouthpiece_host::{Player, ShapeWeight};

use crate::arguments::{exclusive, free, list, optional_text, place, shared, text};
use crate::face::MouthpieceFace;
use crate::status::{Failure, MouthpieceStatus, guarded};
use crate::viseme::MouthpieceViseme;

/// Plays lines, viseme events or bare audio on one character's face.
pub struct MouthpiecePlayer(pub(crate) Player);

/// The weight of one shape.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MouthpieceShapeWeight {
    /// Counted from 0 over all the face's meshes.
    pub shape: u32,
    /// From 0 to 1, or from -1 where a signed channel moves it.
    pub weight: f32,
}

// The player's own list is handed out as it is.
const _: () = assert!(size_of::<MouthpieceShapeWeight>() == size_of::<ShapeWeight>());

unsafe fn with(
    player: *mut MouthpiecePlayer,
    call: impl FnOnce(&mut Player) -> Result<(), Failure>,
) -> MouthpieceStatus {
    guarded(|| call(&mut unsafe { exclusive(player, "player") }?.0))
}

/// It starts with the `natural` preset and no face.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_new(player: *mut *mut MouthpiecePlayer) -> MouthpieceStatus {
    guarded(|| unsafe {
        place(player, "player")?.write(Box::into_raw(Box::new(MouthpiecePlayer(Player::default()))));
        Ok(())
    })
}

/// Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_free(player: *mut MouthpiecePlayer) {
    unsafe { free(player) }
}

/// Takes the name of a shipped preset, such as "cartoon", or the text of a preset file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_preset(
    player: *mut MouthpiecePlayer,
    name_or_json: *const c_char,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.set_preset(text(name_or_json, "name_or_json")?)?)) }
}

/// `bindings_json` is the text of the file that the studio saves beside a face. With null, names decide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_bind(
    player: *mut MouthpiecePlayer,
    face: *const MouthpieceFace,
    bindings_json: *const c_char,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            Ok(player.bind(&shared(face, "face")?.0, optional_text(bindings_json, "bindings_json")?)?)
        })
    }
}

/// Whether the face that was bound has anything that speech can move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_can_talk(
    player: *mut MouthpiecePlayer,
    can_talk: *mut bool,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            place(can_talk, "can_talk")?.write(player.can_talk());
            Ok(())
        })
    }
}

/// How far the position given to mouthpiece_player_update runs ahead of the mixer, and the mixer of the speaker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_latency(
    player: *mut MouthpiecePlayer,
    lead_ms: f64,
    output_latency_ms: f64,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.set_latency(lead_ms, output_latency_ms)?)) }
}

/// Characters with different seeds blink and glance at different times between lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_seed(
    player: *mut MouthpiecePlayer,
    seed: u32,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            player.set_seed(seed);
            Ok(())
        })
    }
}

/// Feeds the monitor under a name. `address` is such as "192.168.0.7" or "127.0.0.1:9470"; null is this computer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_start_monitor(
    player: *mut MouthpiecePlayer,
    name: *const c_char,
    address: *const c_char,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            Ok(player.start_monitor(text(name, "name")?, optional_text(address, "address")?)?)
        })
    }
}

/// Stops feeding the monitor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_stop_monitor(player: *mut MouthpiecePlayer) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            player.stop_monitor();
            Ok(())
        })
    }
}

/// Begins a turn with the text of an exported .mpline file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_play_line(
    player: *mut MouthpiecePlayer,
    json: *const c_char,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.play_line(text(json, "json")?)?)) }
}

/// As mouthpiece_player_play_line, but it refuses a line that was made for another take than a sound of this
/// length. `may_be_padded` is for a sound that may have been an MP3 or AAC file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_play_line_for_sound(
    player: *mut MouthpiecePlayer,
    json: *const c_char,
    sound_s: f64,
    may_be_padded: bool,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| Ok(player.play_line_for_sound(text(json, "json")?, sound_s, may_be_padded)?))
    }
}

/// Begins a turn whose visemes or audio will be added before they are played.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_begin_turn(
    player: *mut MouthpiecePlayer,
    sample_rate: u32,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.begin_turn(sample_rate)?)) }
}

/// Begins a turn whose audio is added as it is spoken, as from a microphone. Positions are not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_begin_live(
    player: *mut MouthpiecePlayer,
    sample_rate: u32,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.begin_live(sample_rate)?)) }
}

/// Adds a batch in any order. Like audio, a batch that comes after its turn has ended is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_add_visemes(
    player: *mut MouthpiecePlayer,
    visemes: *const MouthpieceViseme,
    count: usize,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let visemes = list(visemes, count, "visemes")?.iter().map(MouthpieceViseme::read);
            Ok(player.add_visemes(&visemes.collect::<Result<Vec<_>, _>>()?)?)
        })
    }
}

/// Adds what a MouthpieceListener gave, even if that is nothing, with the length of all that it has heard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_add_heard(
    player: *mut MouthpiecePlayer,
    visemes: *const MouthpieceViseme,
    count: usize,
    heard_s: f64,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let visemes = list(visemes, count, "visemes")?.iter().map(MouthpieceViseme::read);
            Ok(player.add_heard(&visemes.collect::<Result<Vec<_>, _>>()?, heard_s)?)
        })
    }
}

/// Adds the turn's next mono samples, from -1 to 1, to be heard. The game plays them itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_add_audio(
    player: *mut MouthpiecePlayer,
    samples: *const f32,
    count: usize,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.add_audio(list(samples, count, "samples")?)?)) }
}

/// No more audio will be added, so its last sounds need not wait for what follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_finish_audio(player: *mut MouthpiecePlayer) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.finish_audio()?)) }
}

/// The last sample has been played. The mouth finishes what the latency still holds, and comes to rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_end_turn(player: *mut MouthpiecePlayer) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            player.end_turn();
            Ok(())
        })
    }
}

/// The sound was cut off. The mouth comes to rest now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_interrupt(player: *mut MouthpiecePlayer) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            player.interrupt();
            Ok(())
        })
    }
}

/// While paused the mouth holds its shape. Without this, a position that stands still for 250 ms closes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_paused(
    player: *mut MouthpiecePlayer,
    is_paused: bool,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            player.set_paused(is_paused);
            Ok(())
        })
    }
}

/// Jumps at once to a position, also while paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_seek(
    player: *mut MouthpiecePlayer,
    position_s: f64,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.seek(position_s)?)) }
}

/// Fades to a built-in expression or one of the preset's own, at a strength from 0 to 1. "neutral" is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_emotion(
    player: *mut MouthpiecePlayer,
    name: *const c_char,
    strength: f32,
    fade_s: f64,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.set_emotion(text(name, "name")?, strength, fade_s)?)) }
}

/// Adds a value that the game animates to the custom layer, until the next call for that channel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_set_channel(
    player: *mut MouthpiecePlayer,
    name: *const c_char,
    value: f32,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.set_channel(text(name, "name")?, value)?)) }
}

/// Call it every frame, also between turns. `now_s` is a steady clock, and `position_s` is how much of the
/// turn's sound the audio engine says it has played. That is smoothed, and the latency is taken off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_update(
    player: *mut MouthpiecePlayer,
    now_s: f64,
    position_s: f64,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.update(now_s, position_s)?)) }
}

/// As mouthpiece_player_update, for a game that knows exactly what is audible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_update_exact(
    player: *mut MouthpiecePlayer,
    now_s: f64,
    audible_s: f64,
) -> MouthpieceStatus {
    unsafe { with(player, |player| Ok(player.update_exact(now_s, audible_s)?)) }
}

/// The shapes to set after an update. The list lasts until the next update or bind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_shapes(
    player: *mut MouthpiecePlayer,
    shapes: *mut *const MouthpieceShapeWeight,
    count: *mut usize,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let count = place(count, "count")?;
            place(shapes, "shapes")?.write(player.shapes().as_ptr().cast());
            count.write(player.shapes().len());
            Ok(())
        })
    }
}

/// The bones to pass through mouthpiece_player_turn_bone. The list lasts until the next update or bind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_bones(
    player: *mut MouthpiecePlayer,
    bones: *mut *const u32,
    count: *mut usize,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let count = place(count, "count")?;
            place(bones, "bones")?.write(player.bones().as_ptr());
            count.write(player.bones().len());
            Ok(())
        })
    }
}

/// Turns a bone's local rotation in place: 4 numbers, x, y, z, w. Give it as the scene has it now. The face's
/// turn goes on top of any body animation, and does not pile up where there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_turn_bone(
    player: *mut MouthpiecePlayer,
    bone: u32,
    rotation: *mut f32,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let rotation = exclusive(rotation.cast::<[f32; 4]>(), "rotation")?;
            *rotation = player.turn_bone(bone as usize, *rotation)?;
            Ok(())
        })
    }
}

/// The same for its local position: x, y, z. That changes only on a model with no head or neck bone, which turns
/// whole about its neck.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_shift_bone(
    player: *mut MouthpiecePlayer,
    bone: u32,
    position: *mut f32,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            let position = exclusive(position.cast::<[f32; 3]>(), "position")?;
            *position = player.shift_bone(bone as usize, *position)?;
            Ok(())
        })
    }
}

/// A channel's value at the last update, such as "jawOpen", or "headYaw" in degrees. An unknown one is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_channel(
    player: *mut MouthpiecePlayer,
    name: *const c_char,
    value: *mut f32,
) -> MouthpieceStatus {
    unsafe {
        with(player, |player| {
            place(value, "value")?.write(player.channel(text(name, "name")?));
            Ok(())
        })
    }
}
