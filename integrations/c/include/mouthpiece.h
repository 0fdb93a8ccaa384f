// Mouthpiece: lip sync and facial acting for a game. MIT OR Apache-2.0.
// cbindgen writes this file from the library's source; docs/c.md is the manual.
//
// Text is UTF-8 and ends with a zero. No pointer that you give is kept after the call.
// A call that fails changes nothing, and mouthpiece_last_error says why. No call unwinds or aborts on bad input.
// Any thread may use a handle, but only one at a time. Handles share nothing, and no threads are started.

#ifndef MOUTHPIECE_H
#define MOUTHPIECE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// It looks along +z with +y up and its left hand at +x, as in glTF, Godot and three.js.
#define MOUTHPIECE_AXES_GLTF 0

// It looks along -z with +y up and its left hand at -x.
#define MOUTHPIECE_AXES_VRM_0 1

// It looks along +z with +y up and its left hand at -x.
#define MOUTHPIECE_AXES_UNITY 2

// It looks along -y with +z up and its left hand at +x.
#define MOUTHPIECE_AXES_BLENDER 3

// It looks along +y with +z up and its left hand at +x, as Unreal's skeletal meshes do.
#define MOUTHPIECE_AXES_UNREAL 4

// A part of a skeleton.
#define MOUTHPIECE_BONE_JOINT 0

// A node that only holds others.
#define MOUTHPIECE_BONE_GROUP 1

// A node that holds a mesh.
#define MOUTHPIECE_BONE_MESH 2

// How a call went.
typedef enum MouthpieceStatus {
  MOUTHPIECE_STATUS_OK = 0,
  // A pointer that is needed was null.
  MOUTHPIECE_STATUS_NULL = 1,
  // A number, a name or a file's text is wrong.
  MOUTHPIECE_STATUS_INVALID = 2,
  // Another call must come first.
  MOUTHPIECE_STATUS_OUT_OF_ORDER = 3,
  // This build has no listener.
  MOUTHPIECE_STATUS_UNSUPPORTED = 4,
  // A fault in Mouthpiece. Free the handle, and please report the message.
  MOUTHPIECE_STATUS_INTERNAL = 5,
  // The line was made for another take than the sound.
  MOUTHPIECE_STATUS_OTHER_TAKE = 6,
} MouthpieceStatus;

// A character's shapes and bones. Each kind is counted from 0, in the order in which it is added.
typedef struct MouthpieceFace MouthpieceFace;

// Finds the visemes of audio, for a game that hears on another thread than its player's.
typedef struct MouthpieceListener MouthpieceListener;

// Plays lines, viseme events or bare audio on one character's face.
typedef struct MouthpiecePlayer MouthpiecePlayer;

// The weight of one shape.
typedef struct MouthpieceShapeWeight {
  // Counted from 0 over all the face's meshes.
  uint32_t shape;
  // From 0 to 1, or from -1 where a signed channel moves it.
  float weight;
} MouthpieceShapeWeight;

// A mouth shape that lasts until the next one.
typedef struct MouthpieceViseme {
  // From the start of the turn's audio.
  double start_s;
  // From 0 to 14, in Oculus order: sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh, ou.
  int32_t viseme;
  // How strongly it is made, from 0 to 1.
  float weight;
  // Its sound in ARPAbet, such as "AW", which refines the motion. It may be empty.
  char phone[8];
} MouthpieceViseme;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// `axes` is a MOUTHPIECE_AXES constant, for the space of the topmost bones.
enum MouthpieceStatus mouthpiece_face_new(int32_t axes, struct MouthpieceFace **face);

// A player keeps its own copy of a face that it was bound to. Null is allowed.
void mouthpiece_face_free(struct MouthpieceFace *face);

// The shapes that follow are this mesh's. `path` is its name, after any ancestors' names and slashes.
enum MouthpieceStatus mouthpiece_face_add_mesh(struct MouthpieceFace *face, const char *path);

// `is_empty` is for a shape that is known to move no vertex, as converters add.
enum MouthpieceStatus mouthpiece_face_add_shape(struct MouthpieceFace *face, const char *name, bool is_empty);

// Adds a mesh's vertices at rest, or the corners of a box around them: `count` times x, y, z, in the space of the
// topmost bones. A model that has no head or neck bone needs them to turn. `is_last_mesh` says that they belong to
// the mesh that was added last, and not to one without shapes.
enum MouthpieceStatus mouthpiece_face_add_points(struct MouthpieceFace *face,
                                                 const float *points,
                                                 size_t count,
                                                 bool is_last_mesh);

// Adds a bone after its parent; a topmost bone's is -1. `kind` is a MOUTHPIECE_BONE constant.
// `role` is "neck", "head", "leftEye", "rightEye", "jaw", "leftLid" or "rightLid". With any other, or null,
// its name decides. `rest` is 7 numbers in its parent's space: rotation x, y, z, w, and position.
enum MouthpieceStatus mouthpiece_face_add_bone(struct MouthpieceFace *face,
                                               const char *name,
                                               int32_t parent,
                                               int32_t kind,
                                               const char *role,
                                               const float *rest);

// Adds a VRM expression by its VRM 1.0 name, after its shapes. `overrides` is 3 numbers that say what it does to
// the vowels, the blinks and the gaze: 0 for nothing, 1 to block them, 2 to blend.
enum MouthpieceStatus mouthpiece_face_add_expression(struct MouthpieceFace *face,
                                                     const char *name,
                                                     const struct MouthpieceShapeWeight *shapes,
                                                     size_t count,
                                                     bool is_binary,
                                                     const int32_t *overrides);

// The sample rate goes from 8,000 to 192,000.
enum MouthpieceStatus mouthpiece_listener_new(uint32_t sample_rate, struct MouthpieceListener **listener);

// Null is allowed.
void mouthpiece_listener_free(struct MouthpieceListener *listener);

// Hears the next mono samples, and gives the new visemes for mouthpiece_player_add_heard. They last until the
// next call. `played_s` is how much of the audio has been played, or negative for a voice that is speaking now.
enum MouthpieceStatus mouthpiece_listener_hear(struct MouthpieceListener *listener,
                                               const float *samples,
                                               size_t sample_count,
                                               double played_s,
                                               const struct MouthpieceViseme **visemes,
                                               size_t *viseme_count);

// It starts with the `natural` preset and no face.
enum MouthpieceStatus mouthpiece_player_new(struct MouthpiecePlayer **player);

// Null is allowed.
void mouthpiece_player_free(struct MouthpiecePlayer *player);

// Takes the name of a shipped preset, such as "cartoon", or the text of a preset file.
enum MouthpieceStatus mouthpiece_player_set_preset(struct MouthpiecePlayer *player, const char *name_or_json);

// `bindings_json` is the text of the file that the studio saves beside a face. With null, names decide.
enum MouthpieceStatus mouthpiece_player_bind(struct MouthpiecePlayer *player,
                                             const struct MouthpieceFace *face,
                                             const char *bindings_json);

// Whether the face that was bound has anything that speech can move.
enum MouthpieceStatus mouthpiece_player_can_talk(struct MouthpiecePlayer *player, bool *can_talk);

// How far the position given to mouthpiece_player_update runs ahead of the mixer, and the mixer of the speaker.
enum MouthpieceStatus mouthpiece_player_set_latency(struct MouthpiecePlayer *player,
                                                    double lead_ms,
                                                    double output_latency_ms);

// Characters with different seeds blink and glance at different times between lines.
enum MouthpieceStatus mouthpiece_player_set_seed(struct MouthpiecePlayer *player, uint32_t seed);

// Feeds the monitor under a name. `address` is such as "192.168.0.7" or "127.0.0.1:9470"; null is this computer.
enum MouthpieceStatus mouthpiece_player_start_monitor(struct MouthpiecePlayer *player,
                                                      const char *name,
                                                      const char *address);

// Stops feeding the monitor.
enum MouthpieceStatus mouthpiece_player_stop_monitor(struct MouthpiecePlayer *player);

// Begins a turn with the text of an exported .mpline file.
enum MouthpieceStatus mouthpiece_player_play_line(struct MouthpiecePlayer *player, const char *json);

// As mouthpiece_player_play_line, but it refuses a line that was made for another take than a sound of this
// length. `may_be_padded` is for a sound that may have been an MP3 or AAC file.
enum MouthpieceStatus mouthpiece_player_play_line_for_sound(struct MouthpiecePlayer *player,
                                                            const char *json,
                                                            double sound_s,
                                                            bool may_be_padded);

// Begins a turn whose visemes or audio will be added before they are played.
enum MouthpieceStatus mouthpiece_player_begin_turn(struct MouthpiecePlayer *player, uint32_t sample_rate);

// Begins a turn whose audio is added as it is spoken, as from a microphone. Positions are not used.
enum MouthpieceStatus mouthpiece_player_begin_live(struct MouthpiecePlayer *player, uint32_t sample_rate);

// Adds a batch in any order. Like audio, a batch that comes after its turn has ended is dropped.
enum MouthpieceStatus mouthpiece_player_add_visemes(struct MouthpiecePlayer *player,
                                                    const struct MouthpieceViseme *visemes,
                                                    size_t count);

// Adds what a MouthpieceListener gave, even if that is nothing, with the length of all that it has heard.
enum MouthpieceStatus mouthpiece_player_add_heard(struct MouthpiecePlayer *player,
                                                  const struct MouthpieceViseme *visemes,
                                                  size_t count,
                                                  double heard_s);

// Adds the turn's next mono samples, from -1 to 1, to be heard. The game plays them itself.
enum MouthpieceStatus mouthpiece_player_add_audio(struct MouthpiecePlayer *player, const float *samples, size_t count);

// No more audio will be added, so its last sounds need not wait for what follows.
enum MouthpieceStatus mouthpiece_player_finish_audio(struct MouthpiecePlayer *player);

// The last sample has been played. The mouth finishes what the latency still holds, and comes to rest.
enum MouthpieceStatus mouthpiece_player_end_turn(struct MouthpiecePlayer *player);

// The sound was cut off. The mouth comes to rest now.
enum MouthpieceStatus mouthpiece_player_interrupt(struct MouthpiecePlayer *player);

// While paused the mouth holds its shape. Without this, a position that stands still for 250 ms closes it.
enum MouthpieceStatus mouthpiece_player_set_paused(struct MouthpiecePlayer *player, bool is_paused);

// Jumps at once to a position, also while paused.
enum MouthpieceStatus mouthpiece_player_seek(struct MouthpiecePlayer *player, double position_s);

// Fades to a built-in expression or one of the preset's own, at a strength from 0 to 1. "neutral" is none.
enum MouthpieceStatus mouthpiece_player_set_emotion(struct MouthpiecePlayer *player,
                                                    const char *name,
                                                    float strength,
                                                    double fade_s);

// Adds a value that the game animates to the custom layer, until the next call for that channel.
enum MouthpieceStatus mouthpiece_player_set_channel(struct MouthpiecePlayer *player, const char *name, float value);

// Call it every frame, also between turns. `now_s` is a steady clock, and `position_s` is how much of the
// turn's sound the audio engine says it has played. That is smoothed, and the latency is taken off.
enum MouthpieceStatus mouthpiece_player_update(struct MouthpiecePlayer *player, double now_s, double position_s);

// As mouthpiece_player_update, for a game that knows exactly what is audible.
enum MouthpieceStatus mouthpiece_player_update_exact(struct MouthpiecePlayer *player, double now_s, double audible_s);

// The shapes to set after an update. The list lasts until the next update or bind.
enum MouthpieceStatus mouthpiece_player_shapes(struct MouthpiecePlayer *player,
                                               const struct MouthpieceShapeWeight **shapes,
                                               size_t *count);

// The bones to pass through mouthpiece_player_turn_bone. The list lasts until the next update or bind.
enum MouthpieceStatus mouthpiece_player_bones(struct MouthpiecePlayer *player, const uint32_t **bones, size_t *count);

// Turns a bone's local rotation in place: 4 numbers, x, y, z, w. Give it as the scene has it now. The face's
// turn goes on top of any body animation, and does not pile up where there is none.
enum MouthpieceStatus mouthpiece_player_turn_bone(struct MouthpiecePlayer *player, uint32_t bone, float *rotation);

// The same for its local position: x, y, z. That changes only on a model with no head or neck bone, which turns
// whole about its neck.
enum MouthpieceStatus mouthpiece_player_shift_bone(struct MouthpiecePlayer *player, uint32_t bone, float *position);

// A channel's value at the last update, such as "jawOpen", or "headYaw" in degrees. An unknown one is 0.
enum MouthpieceStatus mouthpiece_player_channel(struct MouthpiecePlayer *player, const char *name, float *value);

// Why this thread's last failed call failed. It is never null, and lasts until the thread's next failure.
const char *mouthpiece_last_error(void);

// The number of a viseme's name, in any letter case.
enum MouthpieceStatus mouthpiece_viseme_named(const char *name, int32_t *viseme);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOUTHPIECE_H */
