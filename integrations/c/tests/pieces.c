// Hears a voice that arrives in uneven pieces, and prints jawOpen for each sixtieth of a second.
// Usage: pieces VOICE.f32 SAMPLE_RATE SPEED, where the pieces come SPEED times as fast as they are played.

#include "support.h"

#define FPS 60
// What a service sends first.
#define FIRST_PIECE_S 0.5

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    size_t bytes;
    float *voice = (float *)read_file(argv[1], &bytes);
    size_t length = bytes / sizeof *voice;
    double sample_rate = atof(argv[2]);
    MouthpiecePlayer *player;
    GIVES(OK, player_new(&player));
    GIVES(OK, player_begin_turn(player, (uint32_t)sample_rate));

    size_t sent = 0;
    for (int frame = 0; frame * sample_rate / FPS < length; frame++) {
        double now_s = (double)frame / FPS;
        while (sent < length && sent < (FIRST_PIECE_S + now_s * atof(argv[3])) * sample_rate) {
            size_t count = 1 + (sent * 7919 + 1000) % 4001;
            count = count < length - sent ? count : length - sent;
            GIVES(OK, player_add_audio(player, voice + sent, count));
            sent += count;
            if (sent == length) GIVES(OK, player_finish_audio(player));
        }
        float jaw_open;
        GIVES(OK, player_update_exact(player, now_s, now_s));
        GIVES(OK, player_channel(player, "jawOpen", &jaw_open));
        printf("%f\n", jaw_open);
    }
    mouthpiece_player_free(player);
    free(voice);
    return 0;
}
