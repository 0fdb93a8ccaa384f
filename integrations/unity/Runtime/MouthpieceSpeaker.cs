using System;
using System.Linq;
using UnityEngine;

namespace Mouthpiece
{
    /// <summary>Makes a head speak through the AudioSource beside it.</summary>
    [RequireComponent(typeof(AudioSource))]
    public sealed class MouthpieceSpeaker : MonoBehaviour
    {
        [Tooltip("The root of the character's model, if that is not this object.")]
        public Transform head;
        [Tooltip("A preset that the studio saved. Without one, the character plays natural.")]
        public TextAsset preset;
        [Tooltip("The .bindings.json file that the studio saved beside the model, if there is one.")]
        public TextAsset bindings;
        [Tooltip("A delay that Unity does not know of, such as a Bluetooth headset's. It moves the face later.")]
        public float extraLatencyMs;
        [Tooltip("Feeds Mouthpiece's monitor, under this object's name.")]
        public bool monitor;

        /// <summary>The turn's sound has ended. An interruption or a new turn does not raise it.</summary>
        public event Action Finished;

        /// <summary>For emotions, viseme events and channels.</summary>
        public Player Player { get; private set; }

        static uint speakersMade;
        AudioSource source;
        AudioClip carrier;
        Head bound;
        volatile Pieces pieces;
        volatile bool playsCarrier;
        bool hears, isSpeaking, isMonitored;

        /// <summary>Plays a clip with its exported line. Without one, or with one for another take, the clip is heard.</summary>
        public void Speak(AudioClip clip, TextAsset line = null)
        {
            Interrupt();
            if (line != null) PlayLine(line, clip);
            else Hear(clip);
            Play(clip);
        }

        /// <summary>Begins a turn whose audio will come through Push. Turn hearing off if its visemes will come too.</summary>
        public void BeginTurn(int sampleRate, bool hears = true)
        {
            Interrupt();
            Player.BeginTurn(sampleRate);
            this.hears = hears;
            pieces = new Pieces(sampleRate, AudioSettings.outputSampleRate);
            Play(carrier);
        }

        /// <summary>Plays the turn's next mono samples. Those that come after an interruption are dropped.</summary>
        public void Push(float[] samples)
        {
            if (pieces != null && hears) Player.AddAudio(samples);
            pieces?.Add(samples);
        }

        /// <summary>No more pieces will come.</summary>
        public void FinishAudio()
        {
            if (pieces == null) return;
            pieces.IsComplete = true;
            Player.FinishAudio();
        }

        /// <summary>Stops the sound. The mouth comes to rest.</summary>
        public void Interrupt()
        {
            Player.Interrupt();
            Stop();
        }

        void Awake()
        {
            source = GetComponent<AudioSource>();
            // Pieces are multiplied into a clip of ones, so that they keep the source's volume and place.
            carrier = AudioClip.Create("Mouthpiece", 4096, 1, AudioSettings.outputSampleRate, false);
            carrier.SetData(Enumerable.Repeat(1f, 4096).ToArray(), 0);
            Player = new Player();
            Player.SetSeed(++speakersMade);
            if (preset != null) Player.SetPreset(preset.text);
            bound = new Head(head != null ? head : transform, Player, bindings != null ? bindings.text : null);
        }

        void LateUpdate()
        {
            if (monitor && !isMonitored) Player.StartMonitor(name);
            if (!monitor && isMonitored) Player.StopMonitor();
            isMonitored = monitor;

            Player.SetPaused(AudioListener.pause);
            // A paused source is not playing either, but keeps its place.
            var hasStopped = !source.isPlaying && source.timeSamples == 0 && !AudioListener.pause;
            if (isSpeaking && (hasStopped || pieces?.HasEnded == true))
            {
                Player.EndTurn();
                Stop();
                Finished?.Invoke();
            }
            AudioSettings.GetDSPBufferSize(out var frames, out var buffers);
            Player.SetLatency(extraLatencyMs, 1000.0 * frames * buffers / AudioSettings.outputSampleRate);
            Player.Update(Time.realtimeSinceStartupAsDouble, isSpeaking ? PositionS() : 0);
            bound?.Apply();
        }

        void OnAudioFilterRead(float[] buffer, int channels)
        {
            var playing = pieces;
            if (playing != null) playing.MixInto(buffer, channels);
            else if (playsCarrier) Array.Clear(buffer, 0, buffer.Length);
        }

        void OnDisable() => Interrupt();

        void OnDestroy()
        {
            Player.Dispose();
            Destroy(carrier);
        }

        double PositionS() => pieces?.MixedS ?? (double)source.timeSamples / source.clip.frequency;

        void PlayLine(TextAsset line, AudioClip clip)
        {
            try
            {
                Player.PlayLine(line.text, (double)clip.samples / clip.frequency);
            }
            catch (OtherTakeException refusal)
            {
                Debug.LogWarning($"Mouthpiece: {line.name} is not for {clip.name}: {refusal.Message}.", this);
                // An old line is better than a mouth that stays shut.
                if (clip.loadType == AudioClipLoadType.DecompressOnLoad && clip.loadState == AudioDataLoadState.Loaded) Hear(clip);
                else Player.PlayLine(line.text);
            }
        }

        void Hear(AudioClip clip)
        {
            var samples = new float[clip.samples * clip.channels];
            if (!clip.GetData(samples, 0)) throw new ArgumentException($"To hear {clip.name}, set it to Decompress On Load.");
            var mono = new float[clip.samples];
            var channels = clip.channels;
            for (var index = 0; index < samples.Length; index++) mono[index / channels] += samples[index] / channels;
            Player.BeginTurn(clip.frequency);
            Player.AddAudio(mono);
            Player.FinishAudio();
        }

        void Play(AudioClip clip)
        {
            source.clip = clip;
            playsCarrier = clip == carrier;
            source.loop = playsCarrier;
            source.Play();
            isSpeaking = true;
        }

        void Stop()
        {
            if (isSpeaking) source.Stop();
            pieces = null;
            isSpeaking = false;
        }
    }
}
