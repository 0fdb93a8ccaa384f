// Seeded calls in any order, with usual and wild arguments. None may fault, every weight stays in its range,
// and an interruption closes the mouth after whatever came before.
// Usage: random_calls line.mpline FIRST_SEED SEED_COUNT

#include <math.h>

#include "support.h"

#define CALLS 300

static uint64_t state;

static uint32_t below(size_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 33) % limit);
}

#define ONE_OF(array) (array)[below(COUNT(array))]

static double number(double usual_limit) {
    static const double WILD[] = {0, -1, 1e-310, 14399.9, 14400, 1e9, -1e9, 1e11, 3e38, 1e308, NAN, INFINITY, -INFINITY};
    return below(12) ? usual_limit * below(1001) / 1000 : ONE_OF(WILD);
}

static const char *name(void) {
    static const char *const NAMES[] = {
        "jawOpen", "mouthClose", "viseme_aa", "aa",  "blink",   "headYaw", "Head",    "Neck",      "LeftEye", "RightEye",
        "jaw",     "happy",      "neutral",   "a/b", "natural", "cartoon", "mumble",  "reference", "{}",      "",
        "\xff",    "あ",         NULL,        "{\"version\": 2, \"bones\": {\"jaw\": \"Head\"}}",
    };
    return ONE_OF(NAMES);
}

static uint32_t sample_rate(void) {
    static const uint32_t RATES[] = {0, 7999, 8000, 16000, 22050, 48000, 192000, UINT32_MAX};
    return ONE_OF(RATES);
}

static size_t make_samples(float *samples, size_t room) {
    size_t count = below(room);
    float level = (float)number(1);
    for (size_t index = 0; index < count; index++) samples[index] = level * ((float)below(201) / 100 - 1);
    return count;
}

static MouthpieceStatus describe(MouthpieceFace *face) {
    float rest[7];
    for (size_t index = 0; index < COUNT(rest); index++) rest[index] = (float)number(1);
    MouthpieceShapeWeight bind = {below(4), (float)number(1)};
    int32_t overrides[3] = {(int32_t)below(4), (int32_t)below(3), (int32_t)below(3)};
    switch (below(6)) {
    case 0: return mouthpiece_face_add_mesh(face, name());
    case 1: return mouthpiece_face_add_expression(face, name(), &bind, below(2), below(2), overrides);
    case 2:
    case 3: return mouthpiece_face_add_bone(face, name(), (int32_t)below(4) - 1, (int32_t)below(4), name(), rest);
    default: return mouthpiece_face_add_shape(face, name(), below(8) == 0);
    }
}

static MouthpieceStatus add_visemes(MouthpiecePlayer *player) {
    MouthpieceViseme visemes[4];
    for (size_t index = 0; index < COUNT(visemes); index++) {
        visemes[index] = (MouthpieceViseme){number(3), (int32_t)below(16), (float)number(1), "AW"};
    }
    return below(2) ? mouthpiece_player_add_visemes(player, visemes, below(5))
                    : mouthpiece_player_add_heard(player, visemes, below(5), number(3));
}

static MouthpieceStatus play_damaged(MouthpiecePlayer *player, const char *line) {
    size_t length = strlen(line);
    char *copy = memcpy(malloc(length + 1), line, length + 1);
    for (uint32_t count = below(3); count > 0; count--) copy[below(length)] = "09e-.\0\"]"[below(8)];
    MouthpieceStatus status = mouthpiece_player_play_line(player, copy);
    free(copy);
    return status;
}

static MouthpieceStatus call(MouthpiecePlayer *player, MouthpieceFace *face, MouthpieceListener *listener,
                             const char *line, double now_s) {
    float samples[2000];
    float rotation[4] = {(float)number(1), 0, 0, 1};
    const MouthpieceViseme *heard;
    size_t count;
    switch (below(30)) {
    case 0: return mouthpiece_player_set_preset(player, name());
    case 1: return mouthpiece_player_bind(player, face, below(2) ? NULL : name());
    case 2: return mouthpiece_player_set_latency(player, number(300), number(300));
    case 3: return mouthpiece_player_set_seed(player, below(UINT32_MAX));
    case 4: return play_damaged(player, line);
    case 5: return mouthpiece_player_begin_turn(player, sample_rate());
    case 6: return mouthpiece_player_begin_live(player, sample_rate());
    case 7:
    case 8: return add_visemes(player);
    case 9:
    case 10: return mouthpiece_player_add_audio(player, samples, make_samples(samples, COUNT(samples)));
    case 11: return mouthpiece_player_finish_audio(player);
    case 12: return below(2) ? mouthpiece_player_end_turn(player) : mouthpiece_player_interrupt(player);
    case 13: return mouthpiece_player_set_paused(player, below(2));
    case 14: return mouthpiece_player_seek(player, number(3));
    case 15: return mouthpiece_player_set_emotion(player, name(), (float)number(1), number(1));
    case 16: return mouthpiece_player_set_channel(player, name(), (float)number(1));
    case 17: return mouthpiece_player_turn_bone(player, below(4), rotation);
    case 18: return mouthpiece_listener_hear(listener, samples, make_samples(samples, 900), number(2) - 1, &heard, &count);
    case 19: return mouthpiece_player_update(player, number(9), number(3));
    case 20: return mouthpiece_player_update_exact(player, number(9), number(3));
    case 21:
    case 22:
    case 23: return describe(face);
    default: return mouthpiece_player_update(player, now_s, fmod(now_s, 2));
    }
}

static void require_a_sane_face(MouthpiecePlayer *player) {
    const MouthpieceShapeWeight *shapes;
    const uint32_t *bones;
    size_t count;
    GIVES(OK, player_shapes(player, &shapes, &count));
    for (size_t index = 0; index < count; index++) REQUIRE(fabsf(shapes[index].weight) <= 1);
    GIVES(OK, player_bones(player, &bones, &count));
    for (size_t index = 0; index < count; index++) {
        float rotation[4] = {0, 0, 0, 1};
        GIVES(OK, player_turn_bone(player, bones[index], rotation));
        REQUIRE(isfinite(rotation[0] + rotation[1] + rotation[2] + rotation[3]));
    }
}

static void require_that_the_mouth_closes(MouthpiecePlayer *player) {
    float jaw_open;
    GIVES(OK, player_set_emotion(player, "neutral", 0, 0));
    GIVES(OK, player_set_channel(player, "jawOpen", 0));
    GIVES(OK, player_interrupt(player));
    for (int frame = 0; frame < 45; frame++) GIVES(OK, player_update(player, 20 + frame / 30.0, 0));
    GIVES(OK, player_channel(player, "jawOpen", &jaw_open));
    REQUIRE(jaw_open < 0.1f);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    char *line = read_file(argv[1], NULL);
    for (int seed = atoi(argv[2]); seed < atoi(argv[2]) + atoi(argv[3]); seed++) {
        printf("seed %d\n", seed);
        state = (uint64_t)seed;
        MouthpiecePlayer *player;
        MouthpieceFace *face;
        MouthpieceListener *listener;
        GIVES(OK, player_new(&player));
        GIVES(OK, face_new((int32_t)below(5), &face));
        GIVES(OK, listener_new(16000, &listener));
        for (int index = 0; index < CALLS; index++) {
            REQUIRE(call(player, face, listener, line, index / 30.0) != MOUTHPIECE_STATUS_INTERNAL);
            require_a_sane_face(player);
        }
        require_that_the_mouth_closes(player);
        mouthpiece_listener_free(listener);
        mouthpiece_face_free(face);
        mouthpiece_player_free(player);
    }
    free(line);
    return 0;
}
