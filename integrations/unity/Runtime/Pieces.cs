using System.Collections.Concurrent;
using System.Threading;

namespace Mouthpiece
{
    /// <summary>Carries a turn's audio from the game's thread to the audio thread, and counts what has been mixed.</summary>
    sealed class Pieces
    {
        public bool IsComplete;

        readonly ConcurrentQueue<float[]> waiting = new ConcurrentQueue<float[]>();
        readonly double sampleRate;
        readonly double step;
        long samplesAdded;
        long samplesMixed;

        // The audio thread's own.
        float[] piece = new float[0];
        int offset;
        double phase = 1;
        float before, after;

        public Pieces(int sampleRate, int outputRate)
        {
            this.sampleRate = sampleRate;
            step = this.sampleRate / outputRate;
        }

        /// <summary>It stands still while a piece is awaited.</summary>
        public double MixedS => Interlocked.Read(ref samplesMixed) / sampleRate;

        public bool HasEnded => IsComplete && Interlocked.Read(ref samplesMixed) == samplesAdded;

        public void Add(float[] samples)
        {
            if (samples.Length == 0) return;
            samplesAdded += samples.Length;
            waiting.Enqueue((float[])samples.Clone());
        }

        /// <summary>Multiplies a buffer of the mixer's by the next samples, or by silence.</summary>
        public void MixInto(float[] buffer, int channels)
        {
            var taken = 0;
            for (var frame = 0; frame < buffer.Length; frame += channels)
            {
                for (; phase >= 1; phase--)
                {
                    before = after;
                    after = 0;
                    if (!HasSample()) continue;
                    after = piece[offset++];
                    taken++;
                }
                var sample = before + (after - before) * (float)phase;
                phase += step;
                for (var channel = 0; channel < channels; channel++) buffer[frame + channel] *= sample;
            }
            Interlocked.Add(ref samplesMixed, taken);
        }

        bool HasSample()
        {
            if (offset < piece.Length) return true;
            if (!waiting.TryDequeue(out var next)) return false;
            piece = next;
            offset = 0;
            return true;
        }
    }
}
