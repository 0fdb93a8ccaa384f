// Plays the conformance line. tests/conformance.py says what it takes and prints.
// Usage: play FOLDER FPS FRAMES poses|times

#include <time.h>

#include "support.h"

#define MOST 1024
#define LOADS 5

static char shape_keys[MOST][24];
static char bone_keys[MOST][24];
static float rotations[MOST][4];

static char *read_in(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return read_file(path, NULL);
}

static MouthpieceFace *describe(char *rows) {
    MouthpieceFace *face;
    GIVES(OK, face_new(MOUTHPIECE_AXES_GLTF, &face));
    int shapes = 0, bones = 0, is_empty, parent, kind;
    char name[256];
    float rest[7];
    for (char *row = strtok(rows, "\n"); row && shapes < MOST && bones < MOST; row = strtok(NULL, "\n")) {
        if (sscanf(row, "mesh %255[^\n]", name) == 1) {
            GIVES(OK, face_add_mesh(face, name));
        } else if (sscanf(row, "shape %23s %d %255[^\n]", shape_keys[shapes], &is_empty, name) == 3) {
            GIVES(OK, face_add_shape(face, name, is_empty));
            shapes++;
        } else {
            REQUIRE(sscanf(row, "bone %23s %d %d %f %f %f %f %f %f %f %255[^\n]", bone_keys[bones], &parent, &kind, rest,
                           rest + 1, rest + 2, rest + 3, rest + 4, rest + 5, rest + 6, name) == 11);
            GIVES(OK, face_add_bone(face, name, parent, kind, NULL, rest));
            memcpy(rotations[bones++], rest, sizeof *rotations);
        }
    }
    return face;
}

static double cpu_s(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv) {
    REQUIRE(argc == 5);
    double fps = atof(argv[2]);
    int frames = atoi(argv[3]);
    bool prints_poses = strcmp(argv[4], "poses") == 0;
    char *rows = read_in(argv[1], "face.txt");
    char *preset = read_in(argv[1], "preset.json");
    char *bindings = read_in(argv[1], "head.glb.bindings.json");
    char *line = read_in(argv[1], "line.mpline");

    MouthpiecePlayer *player;
    MouthpieceFace *face = describe(rows);
    GIVES(OK, player_new(&player));
    GIVES(OK, player_set_preset(player, preset));
    GIVES(OK, player_bind(player, face, bindings));
    double began_s = cpu_s();
    for (int load = 0; load < LOADS; load++) GIVES(OK, player_play_line(player, line));
    double loaded_s = cpu_s();
    GIVES(OK, player_seek(player, 0));

    for (int frame = 0; frame < frames; frame++) {
        const MouthpieceShapeWeight *shapes;
        const uint32_t *bones;
        size_t shape_count, bone_count;
        GIVES(OK, player_update_exact(player, frame / fps, frame / fps));
        GIVES(OK, player_shapes(player, &shapes, &shape_count));
        GIVES(OK, player_bones(player, &bones, &bone_count));
        for (size_t index = 0; index < bone_count; index++) {
            GIVES(OK, player_turn_bone(player, bones[index], rotations[bones[index]]));
        }
        if (!prints_poses) continue;
        printf("{\"frame\": %d", frame);
        for (size_t index = 0; index < shape_count; index++) {
            printf(", \"%s\": [%f]", shape_keys[shapes[index].shape], shapes[index].weight);
        }
        for (size_t index = 0; index < bone_count; index++) {
            const float *turned = rotations[bones[index]];
            printf(", \"%s\": [%f, %f, %f, %f]", bone_keys[bones[index]], turned[0], turned[1], turned[2], turned[3]);
        }
        puts("}");
    }
    if (!prints_poses) {
        printf("{\"load_ms\": %f, \"frame_us\": %f}\n", (loaded_s - began_s) * 1e3 / LOADS, (cpu_s() - loaded_s) * 1e6 / frames);
    }
    mouthpiece_face_free(face);
    mouthpiece_player_free(player);
    free(rows);
    free(preset);
    free(bindings);
    free(line);
    return 0;
}
