// Nulls, wild numbers and calls out of order each give their status, and the player talks on afterwards.
// Usage: misuse line.mpline

#include <math.h>

#include "support.h"

static const float REST[7] = {0, 0, 0, 1, 0, 0, 0};

static void give_nulls(MouthpiecePlayer *player, MouthpieceFace *face) {
    size_t count;
    const MouthpieceShapeWeight *shapes;
    GIVES(NULL, player_new(NULL));
    GIVES(NULL, face_new(MOUTHPIECE_AXES_GLTF, NULL));
    GIVES(NULL, listener_new(16000, NULL));
    GIVES(NULL, player_update(NULL, 0, 0));
    GIVES(NULL, player_bind(player, NULL, NULL));
    GIVES(NULL, player_set_preset(player, NULL));
    GIVES(NULL, player_play_line(player, NULL));
    GIVES(NULL, player_add_audio(player, NULL, 1));
    GIVES(NULL, player_add_visemes(player, NULL, 1));
    GIVES(NULL, player_shapes(player, NULL, &count));
    GIVES(NULL, player_shapes(player, &shapes, NULL));
    GIVES(NULL, player_turn_bone(player, 0, NULL));
    GIVES(NULL, player_shift_bone(player, 0, NULL));
    GIVES(NULL, face_add_points(face, NULL, 1, false));
    GIVES(NULL, face_add_bone(face, "Head", -1, MOUTHPIECE_BONE_JOINT, NULL, NULL));
    REQUIRE(strcmp(mouthpiece_last_error(), "`rest` is null") == 0);
    mouthpiece_player_free(NULL);
    mouthpiece_face_free(NULL);
    mouthpiece_listener_free(NULL);
}

static void call_out_of_order(MouthpiecePlayer *player, MouthpieceFace *face) {
    float samples[160] = {0};
    GIVES(OUT_OF_ORDER, face_add_shape(face, "jawOpen", false));
    GIVES(OUT_OF_ORDER, face_add_points(face, REST, 2, true));
    GIVES(OUT_OF_ORDER, player_add_audio(player, samples, COUNT(samples)));
    GIVES(OUT_OF_ORDER, player_add_visemes(player, NULL, 0));
    GIVES(OUT_OF_ORDER, player_seek(player, 1));
    GIVES(OK, player_end_turn(player));
    GIVES(OK, player_interrupt(player));
    GIVES(OK, player_update(player, 0, 0));

    GIVES(OK, player_begin_turn(player, 16000));
    GIVES(OK, player_add_audio(player, samples, COUNT(samples)));
    GIVES(OK, player_finish_audio(player));
    GIVES(OUT_OF_ORDER, player_add_audio(player, samples, COUNT(samples)));
    GIVES(OK, player_update(player, 0, 0));
    GIVES(OK, player_interrupt(player));
    GIVES(OK, player_add_audio(player, samples, COUNT(samples)));
}

static void give_wild_values(MouthpiecePlayer *player, MouthpieceFace *face) {
    float nans[7] = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    MouthpieceViseme wrong[] = {
        {NAN, 1, 1, ""}, {-1, 1, 1, ""}, {1e9, 1, 1, ""}, {0, 15, 1, ""}, {0, -1, 1, ""}, {0, 1, NAN, ""},
        {0, 1, 1, {'n', 'o', ' ', 'z', 'e', 'r', 'o', '!'}},
    };
    GIVES(INVALID, player_begin_turn(player, 0));
    GIVES(OK, player_begin_turn(player, 16000));
    for (size_t index = 0; index < COUNT(wrong); index++) GIVES(INVALID, player_add_visemes(player, wrong + index, 1));
    GIVES(INVALID, player_add_audio(player, nans, COUNT(nans)));
    GIVES(INVALID, player_add_audio(player, nans, (size_t)-1));
    GIVES(INVALID, player_update(player, NAN, 0));
    GIVES(INVALID, player_update_exact(player, 0, INFINITY));
    GIVES(INVALID, player_seek(player, NAN));
    GIVES(INVALID, player_set_latency(player, NAN, 0));
    GIVES(INVALID, player_set_emotion(player, "happy", NAN, 0));
    GIVES(INVALID, player_set_emotion(player, "hapy", 1, 0));
    REQUIRE(strstr(mouthpiece_last_error(), "`hapy` is not one of"));
    GIVES(INVALID, player_set_channel(player, "jawOpen", NAN));
    GIVES(INVALID, player_set_preset(player, "{\"envelope\": 3"));
    GIVES(INVALID, player_play_line(player, "\xff\xfe"));
    GIVES(INVALID, player_bind(player, face, "{}"));
    GIVES(INVALID, player_turn_bone(player, 0, nans));
    GIVES(INVALID, player_shift_bone(player, 0, nans));
    GIVES(INVALID, face_add_points(face, nans, 2, false));
    GIVES(INVALID, player_start_monitor(player, "", NULL));
    GIVES(INVALID, player_start_monitor(player, "Ann", "not an address"));
    GIVES(INVALID, face_add_bone(face, "Head", 3, MOUTHPIECE_BONE_JOINT, NULL, REST));
    GIVES(INVALID, face_add_bone(face, "Head", -1, 9, NULL, REST));
    GIVES(INVALID, face_add_bone(face, "Head", -1, MOUTHPIECE_BONE_JOINT, NULL, nans));
}

static void talk(MouthpiecePlayer *player, MouthpieceFace *face, const char *line) {
    GIVES(OK, face_add_mesh(face, "Head"));
    GIVES(OK, face_add_shape(face, "jawOpen", false));
    GIVES(OK, player_bind(player, face, NULL));
    GIVES(INVALID, player_play_line_for_sound(player, line, NAN, false));
    GIVES(OTHER_TAKE, player_play_line_for_sound(player, line, 5, false));
    GIVES(OK, player_play_line(player, line));
    float widest = 0;
    for (int frame = 0; frame < 60; frame++) {
        const MouthpieceShapeWeight *shapes;
        size_t count;
        GIVES(OK, player_update(player, frame / 30.0, frame / 30.0));
        GIVES(OK, player_shapes(player, &shapes, &count));
        REQUIRE(count == 1);
        widest = fmaxf(widest, shapes[0].weight);
    }
    REQUIRE(widest > 0.2f);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    char *line = read_file(argv[1], NULL);
    MouthpiecePlayer *player;
    MouthpieceFace *face;
    GIVES(OK, player_new(&player));
    GIVES(OK, face_new(MOUTHPIECE_AXES_GLTF, &face));
    give_nulls(player, face);
    call_out_of_order(player, face);
    give_wild_values(player, face);
    talk(player, face, line);
    mouthpiece_face_free(face);
    mouthpiece_player_free(player);
    free(line);
    return 0;
}
