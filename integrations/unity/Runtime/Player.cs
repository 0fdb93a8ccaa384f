using System;
using System.Runtime.InteropServices;
using static Mouthpiece.Native;

namespace Mouthpiece
{
    /// <summary>A mouth shape that lasts until the next one.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct TimedViseme
    {
        readonly double startS;
        readonly int viseme;
        readonly float weight;
        readonly long phone;

        /// <summary>The viseme is sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh or ou, in any letter case.</summary>
        public TimedViseme(double startS, string viseme, float weight = 1)
        {
            Check(mouthpiece_viseme_named(Utf8(viseme), out this.viseme));
            this.startS = startS;
            this.weight = weight;
            phone = 0;
        }
    }

    /// <summary>
    /// Plays lines, viseme events or bare audio on one character's face. It needs no engine. One thread may use it
    /// at a time, and a refused call throws a <see cref="MouthpieceException"/>.
    /// </summary>
    public sealed class Player : IDisposable
    {
        readonly PlayerHandle handle;
        // The last list of shapes: a number and a weight for each, read once as each type.
        int[] numbers = new int[0];
        float[] weights = new float[0];

        /// <summary>It starts with the natural preset and no face.</summary>
        public Player() => Check(mouthpiece_player_new(out handle));

        public void Dispose() => handle.Dispose();

        /// <summary>A shipped preset's name, or the text of a preset file.</summary>
        public void SetPreset(string nameOrJson) => Check(mouthpiece_player_set_preset(handle, Utf8(nameOrJson)));

        /// <summary>The bindings are the file that the studio saves beside a face. Returns whether speech can move anything.</summary>
        public bool Bind(Face face, string bindingsJson = null)
        {
            Check(mouthpiece_player_bind(handle, face.Handle, Utf8(bindingsJson)));
            Check(mouthpiece_player_can_talk(handle, out var canTalk));
            return canTalk != 0;
        }

        /// <summary>How far the position given to Update runs ahead of the mixer, and the mixer of the speaker.</summary>
        public void SetLatency(double leadMs, double outputLatencyMs) => Check(mouthpiece_player_set_latency(handle, leadMs, outputLatencyMs));

        /// <summary>Characters with different seeds blink and glance at different times between lines.</summary>
        public void SetSeed(uint seed) => Check(mouthpiece_player_set_seed(handle, seed));

        /// <summary>Feeds the monitor under a name. Without an address, it is on this computer.</summary>
        public void StartMonitor(string name, string address = null) => Check(mouthpiece_player_start_monitor(handle, Utf8(name), Utf8(address)));

        public void StopMonitor() => Check(mouthpiece_player_stop_monitor(handle));

        /// <summary>Begins a turn with the text of an exported .mpline file.</summary>
        public void PlayLine(string json) => Check(mouthpiece_player_play_line(handle, Utf8(json)));

        /// <summary>As PlayLine, but a line for another take than a sound of this length throws an <see cref="OtherTakeException"/>.</summary>
        public void PlayLine(string json, double soundS) => Check(mouthpiece_player_play_line_for_sound(handle, Utf8(json), soundS, true));

        /// <summary>Begins a turn whose visemes or audio will be added before they are played.</summary>
        public void BeginTurn(int sampleRate) => Check(mouthpiece_player_begin_turn(handle, sampleRate));

        /// <summary>Begins a turn whose audio is added as it is spoken, as from a microphone. Positions are not used.</summary>
        public void BeginLive(int sampleRate) => Check(mouthpiece_player_begin_live(handle, sampleRate));

        public void AddVisemes(params TimedViseme[] visemes) => Check(mouthpiece_player_add_visemes(handle, visemes, (UIntPtr)visemes.Length));

        /// <summary>Adds the turn's next mono samples, from -1 to 1, to be heard. It does not play them.</summary>
        public void AddAudio(float[] samples) => Check(mouthpiece_player_add_audio(handle, samples, (UIntPtr)samples.Length));

        /// <summary>No more audio will be added.</summary>
        public void FinishAudio() => Check(mouthpiece_player_finish_audio(handle));

        /// <summary>The last sample has been played.</summary>
        public void EndTurn() => Check(mouthpiece_player_end_turn(handle));

        /// <summary>The sound was cut off. The mouth comes to rest now.</summary>
        public void Interrupt() => Check(mouthpiece_player_interrupt(handle));

        /// <summary>While paused the mouth holds its shape. Without this, a position that stands still closes it.</summary>
        public void SetPaused(bool isPaused) => Check(mouthpiece_player_set_paused(handle, isPaused));

        public void Seek(double positionS) => Check(mouthpiece_player_seek(handle, positionS));

        /// <summary>Fades to a built-in expression or one of the preset's own. "neutral" is none.</summary>
        public void SetEmotion(string name, float strength = 1, double fadeS = 0.3) => Check(mouthpiece_player_set_emotion(handle, Utf8(name), strength, fadeS));

        /// <summary>Adds a value that the game animates to the custom layer, until the next call for that channel.</summary>
        public void SetChannel(string name, float value) => Check(mouthpiece_player_set_channel(handle, Utf8(name), value));

        /// <summary>Every frame, also between turns, with a steady clock and the position that the audio engine reports.</summary>
        public void Update(double nowS, double positionS) => Check(mouthpiece_player_update(handle, nowS, positionS));

        /// <summary>As Update, with exactly what is audible.</summary>
        public void UpdateExact(double nowS, double audibleS) => Check(mouthpiece_player_update_exact(handle, nowS, audibleS));

        /// <summary>Visits the number and the weight of each shape to set after an update.</summary>
        public void ForEachShape(Action<int, float> visit)
        {
            Check(mouthpiece_player_shapes(handle, out var shapes, out var count));
            var length = 2 * (int)count;
            if (length > numbers.Length)
            {
                numbers = new int[length];
                weights = new float[length];
            }
            Marshal.Copy(shapes, numbers, 0, length);
            Marshal.Copy(shapes, weights, 0, length);
            for (var at = 0; at < length; at += 2) visit(numbers[at], weights[at + 1]);
        }

        /// <summary>Visits the number of each bone to pass through TurnBone and ShiftBone after an update.</summary>
        public void ForEachBone(Action<int> visit)
        {
            // The list is asked for again each time, since a visit may update or bind.
            for (var index = 0; ; index++)
            {
                Check(mouthpiece_player_bones(handle, out var bones, out var count));
                if (index >= (int)count) return;
                visit(Marshal.ReadInt32(bones, sizeof(int) * index));
            }
        }

        /// <summary>Takes a bone's local rotation as the scene has it now, and gives the one to set.</summary>
        public Rotation TurnBone(int bone, Rotation rotation)
        {
            Check(mouthpiece_player_turn_bone(handle, bone, ref rotation));
            return rotation;
        }

        /// <summary>The same for its local position. That changes only on a model with no head or neck bone, which turns whole.</summary>
        public Point ShiftBone(int bone, Point position)
        {
            Check(mouthpiece_player_shift_bone(handle, bone, ref position));
            return position;
        }

        /// <summary>A channel's value at the last update, such as jawOpen, or headYaw in degrees.</summary>
        public float Channel(string name)
        {
            Check(mouthpiece_player_channel(handle, Utf8(name), out var value));
            return value;
        }
    }
}
