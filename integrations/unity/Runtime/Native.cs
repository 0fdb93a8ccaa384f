// The C library's calls. mouthpiece.h describes each one.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Mouthpiece
{
    /// <summary>A refused call. It has changed nothing.</summary>
    public class MouthpieceException : Exception
    {
        internal MouthpieceException(string message) : base(message) { }
    }

    /// <summary>A line was made for another take than the sound that it came with.</summary>
    public sealed class OtherTakeException : MouthpieceException
    {
        internal OtherTakeException(string message) : base(message) { }
    }

    static class Native
    {
        const string Library = "mouthpiece";
        const int OtherTake = 6;

        public sealed class PlayerHandle : SafeHandle
        {
            public PlayerHandle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                mouthpiece_player_free(handle);
                return true;
            }
        }

        public sealed class FaceHandle : SafeHandle
        {
            public FaceHandle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                mouthpiece_face_free(handle);
                return true;
            }
        }

        public static void Check(int status)
        {
            if (status == 0) return;
            var message = mouthpiece_last_error();
            var length = 0;
            while (Marshal.ReadByte(message, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(message, bytes, 0, length);
            var cause = Encoding.UTF8.GetString(bytes);
            throw status == OtherTake ? new OtherTakeException(cause) : new MouthpieceException(cause);
        }

        /// <summary>The marshaller's own text would be in the system's code page on Windows.</summary>
        public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        [DllImport(Library)] static extern IntPtr mouthpiece_last_error();
        [DllImport(Library)] public static extern int mouthpiece_viseme_named(byte[] name, out int viseme);

        [DllImport(Library)] public static extern int mouthpiece_face_new(Axes axes, out FaceHandle face);
        [DllImport(Library)] static extern void mouthpiece_face_free(IntPtr face);
        [DllImport(Library)] public static extern int mouthpiece_face_add_mesh(FaceHandle face, byte[] path);
        [DllImport(Library)] public static extern int mouthpiece_face_add_shape(FaceHandle face, byte[] name, [MarshalAs(UnmanagedType.I1)] bool isEmpty);
        [DllImport(Library)] public static extern int mouthpiece_face_add_points(FaceHandle face, Point[] points, UIntPtr count, [MarshalAs(UnmanagedType.I1)] bool isLastMesh);
        [DllImport(Library)] public static extern int mouthpiece_face_add_bone(FaceHandle face, byte[] name, int parent, BoneKind kind, byte[] role, float[] rest);

        [DllImport(Library)] public static extern int mouthpiece_player_new(out PlayerHandle player);
        [DllImport(Library)] static extern void mouthpiece_player_free(IntPtr player);
        [DllImport(Library)] public static extern int mouthpiece_player_set_preset(PlayerHandle player, byte[] nameOrJson);
        [DllImport(Library)] public static extern int mouthpiece_player_bind(PlayerHandle player, FaceHandle face, byte[] bindingsJson);
        [DllImport(Library)] public static extern int mouthpiece_player_can_talk(PlayerHandle player, out byte canTalk);
        [DllImport(Library)] public static extern int mouthpiece_player_set_latency(PlayerHandle player, double leadMs, double outputLatencyMs);
        [DllImport(Library)] public static extern int mouthpiece_player_set_seed(PlayerHandle player, uint seed);
        [DllImport(Library)] public static extern int mouthpiece_player_start_monitor(PlayerHandle player, byte[] name, byte[] address);
        [DllImport(Library)] public static extern int mouthpiece_player_stop_monitor(PlayerHandle player);
        [DllImport(Library)] public static extern int mouthpiece_player_play_line(PlayerHandle player, byte[] json);
        [DllImport(Library)] public static extern int mouthpiece_player_play_line_for_sound(PlayerHandle player, byte[] json, double soundS, [MarshalAs(UnmanagedType.I1)] bool mayBePadded);
        [DllImport(Library)] public static extern int mouthpiece_player_begin_turn(PlayerHandle player, int sampleRate);
        [DllImport(Library)] public static extern int mouthpiece_player_begin_live(PlayerHandle player, int sampleRate);
        [DllImport(Library)] public static extern int mouthpiece_player_add_visemes(PlayerHandle player, TimedViseme[] visemes, UIntPtr count);
        [DllImport(Library)] public static extern int mouthpiece_player_add_audio(PlayerHandle player, float[] samples, UIntPtr count);
        [DllImport(Library)] public static extern int mouthpiece_player_finish_audio(PlayerHandle player);
        [DllImport(Library)] public static extern int mouthpiece_player_end_turn(PlayerHandle player);
        [DllImport(Library)] public static extern int mouthpiece_player_interrupt(PlayerHandle player);
        [DllImport(Library)] public static extern int mouthpiece_player_set_paused(PlayerHandle player, [MarshalAs(UnmanagedType.I1)] bool isPaused);
        [DllImport(Library)] public static extern int mouthpiece_player_seek(PlayerHandle player, double positionS);
        [DllImport(Library)] public static extern int mouthpiece_player_set_emotion(PlayerHandle player, byte[] name, float strength, double fadeS);
        [DllImport(Library)] public static extern int mouthpiece_player_set_channel(PlayerHandle player, byte[] name, float value);
        [DllImport(Library)] public static extern int mouthpiece_player_update(PlayerHandle player, double nowS, double positionS);
        [DllImport(Library)] public static extern int mouthpiece_player_update_exact(PlayerHandle player, double nowS, double audibleS);
        [DllImport(Library)] public static extern int mouthpiece_player_shapes(PlayerHandle player, out IntPtr shapes, out UIntPtr count);
        [DllImport(Library)] public static extern int mouthpiece_player_bones(PlayerHandle player, out IntPtr bones, out UIntPtr count);
        [DllImport(Library)] public static extern int mouthpiece_player_turn_bone(PlayerHandle player, int bone, ref Rotation rotation);
        [DllImport(Library)] public static extern int mouthpiece_player_shift_bone(PlayerHandle player, int bone, ref Point position);
        [DllImport(Library)] public static extern int mouthpiece_player_channel(PlayerHandle player, byte[] name, out float value);
    }
}
