// Plays a line on a face of three shapes, and draws the jaw as a bar. A game would set its morph targets instead.
// Usage: talk line.mpline

#include <stdio.h>
#include <stdlib.h>

#include "mouthpiece.h"

#define FPS 30
#define SECONDS 10

static const char *const SHAPES[] = {"jawOpen", "mouthPucker", "eyeBlinkLeft"};
enum { SHAPE_COUNT = sizeof SHAPES / sizeof *SHAPES };

static void check(MouthpieceStatus status) {
    if (status != MOUTHPIECE_STATUS_OK) {
        fprintf(stderr, "%s\n", mouthpiece_last_error());
        exit(1);
    }
}

static char *read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = length < 0 ? NULL : calloc((size_t)length + 1, 1);
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, (size_t)length, file) != (size_t)length) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return text;
}

int main(int argc, char **argv) {
    MouthpieceFace *face;
    check(mouthpiece_face_new(MOUTHPIECE_AXES_GLTF, &face));
    check(mouthpiece_face_add_mesh(face, "Head"));
    for (int shape = 0; shape < SHAPE_COUNT; shape++) check(mouthpiece_face_add_shape(face, SHAPES[shape], false));

    MouthpiecePlayer *player;
    check(mouthpiece_player_new(&player));
    check(mouthpiece_player_set_preset(player, "natural"));
    check(mouthpiece_player_bind(player, face, NULL));
    mouthpiece_face_free(face);

    char *line = read_text(argc > 1 ? argv[1] : "line.mpline");
    check(mouthpiece_player_play_line(player, line));
    free(line);

    float weights[SHAPE_COUNT] = {0};
    for (int frame = 0; frame < FPS * SECONDS; frame++) {
        // A game gives its own clock, and the position that its audio engine reports.
        double now_s = (double)frame / FPS;
        check(mouthpiece_player_update(player, now_s, now_s));

        const MouthpieceShapeWeight *driven;
        size_t count;
        check(mouthpiece_player_shapes(player, &driven, &count));
        for (size_t index = 0; index < count; index++) weights[driven[index].shape] = driven[index].weight;
        printf("%4.2f s %.*s\n", now_s, (int)(40 * weights[0]), "########################################");
    }
    mouthpiece_player_free(player);
    return 0;
}
