// The binding's refusals, and the component among the stand-ins.
// Usage: Speaking line.mpline VOICE.f32, where the voice is the line's, at 24 kHz.

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Mouthpiece;
using UnityEngine;

static class Speaking
{
    const int SampleRate = 24000;
    const double FrameS = 0.01;

    static MouthpieceSpeaker speaker;
    static AudioSource source;
    static SkinnedMeshRenderer renderer;
    static Transform headBone;
    static float loudest;
    static int finishes;

    static void Main(string[] arguments)
    {
        var bytes = File.ReadAllBytes(arguments[1]);
        var voice = new float[bytes.Length / sizeof(float)];
        Buffer.BlockCopy(bytes, 0, voice, 0, bytes.Length);
        var clip = new AudioClip { Data = voice, channels = 1, frequency = SampleRate };
        CheckRefusals();
        MakeCharacter(hasBones: true);

        var line = new TextAsset { text = File.ReadAllText(arguments[0]) };
        speaker.Speak(clip, line);
        Require(WidestJaw(10) > 25 && finishes == 1, "a line is spoken and finishes");
        speaker.Speak(clip);
        Require(WidestJaw(10) > 25 && finishes == 2, "a bare clip is heard");

        speaker.BeginTurn(SampleRate);
        speaker.Push(voice.Take(SampleRate).ToArray());
        loudest = 0;
        Require(WidestJaw(1.6) > 25 && Math.Abs(loudest - voice.Take(SampleRate).Max()) < 0.05, "a piece is heard and played");
        loudest = 0;
        Require(WidestJaw(0.5) < 10 && loudest == 0, "the mouth and the sound wait for the next piece");
        speaker.Push(voice.Skip(SampleRate).ToArray());
        speaker.FinishAudio();
        Require(WidestJaw(10) > 25 && finishes == 3, "the rest is spoken and finishes");

        speaker.BeginTurn(SampleRate, hears: false);
        speaker.Push(voice);
        speaker.Player.AddVisemes(new TimedViseme(0.1, "AA"), new TimedViseme(0.3, "aa", 0.9f));
        Require(WidestJaw(0.4) > 25, "viseme events are spoken");
        speaker.Interrupt();
        speaker.Push(voice);
        WidestJaw(0.25);
        Require(WidestJaw(1) < 10 && finishes == 3, "an interruption closes the mouth");

        Require(Debug.Warnings.Count == 0, "nothing has been warned of");
        speaker.Speak(new AudioClip { Data = new float[3 * SampleRate], channels = 1, frequency = SampleRate }, line);
        Require(WidestJaw(4) < 10 && Debug.Warnings.Single().Contains("3.00 s"), "a line for another take is not played");

        speaker.Player.SetEmotion("happy");
        WidestJaw(1);
        Require(renderer.Weights[1] > 30, "an emotion shows");
        speaker.Player.SetChannel("headYaw", 30);
        WidestJaw(0.1);
        Require(headBone.localRotation.y < -0.1, "the humanoid's head turns to its left, whatever its name");
        Send("OnDestroy");

        MakeCharacter(hasBones: false);
        speaker.Player.SetChannel("headRoll", 20);
        WidestJaw(1);
        var whole = renderer.transform;
        Require(Math.Abs(whole.localRotation.z) > 0.1 && Math.Abs(whole.localPosition.x) > 0.2, "a boneless head rolls about its neck");
        Send("OnDestroy");
    }

    static void CheckRefusals()
    {
        var player = new Player();
        Require(Refusal(() => player.SetEmotion("fröhlich")).Contains("`fröhlich` is not one of"), "text goes both ways");
        Require(Refusal(() => player.AddAudio(new float[1])) == "no turn has begun", "a call out of order");
        Require(Refusal(() => player.PlayLine(null)) == "`json` is null", "null");
        Require(Refusal(() => player.Update(double.NaN, 0)).Contains("NaN"), "NaN");
        player.ForEachShape((shape, weight) => Require(false, "there are no shapes before a face"));
        player.Dispose();
        Require(Refusal(() => player.Update(0, 0)) == nameof(ObjectDisposedException), "a call after Dispose");
    }

    static void MakeCharacter(bool hasBones)
    {
        var root = new Transform("Innkeeper", null);
        headBone = hasBones ? new Transform("Bone.004", new Transform("Hips", root)) : null;
        var mesh = new Mesh { Shapes = new[] { "blendShape1.jawOpen", "blendShape1.mouthSmileLeft" } };
        mesh.bounds = new Bounds { min = new Vector3(-0.2f, 1, -0.2f), max = new Vector3(0.2f, 1.4f, 0.2f) };
        var bones = hasBones ? new[] { headBone } : new Transform[0];
        renderer = new Transform("Body", root).Add(new SkinnedMeshRenderer { sharedMesh = mesh, bones = bones });
        if (hasBones) root.Add(new Animator { HeadBone = headBone });
        source = root.Add(new AudioSource());
        speaker = root.Add(new MouthpieceSpeaker());
        speaker.Finished += () => finishes++;
        Send("Awake");
    }

    /// <summary>Runs the game for a while.</summary>
    static float WidestJaw(double seconds)
    {
        var widest = 0f;
        for (var frame = 0; frame < seconds / FrameS; frame++)
        {
            Time.realtimeSinceStartupAsDouble += FrameS;
            if (source.isPlaying) Mix();
            Send("LateUpdate");
            widest = Math.Max(widest, renderer.Weights[0]);
        }
        return widest;
    }

    static void Mix()
    {
        var buffer = Enumerable.Repeat(source.clip.Data[source.timeSamples], 2 * 480).ToArray();
        Send("OnAudioFilterRead", buffer, 2);
        loudest = Math.Max(loudest, buffer.Max());
        source.timeSamples += (int)(FrameS * source.clip.frequency);
        if (source.loop) source.timeSamples %= source.clip.samples;
        else if (source.timeSamples >= source.clip.samples) source.Stop();
    }

    static void Send(string message, params object[] values) =>
        typeof(MouthpieceSpeaker).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(speaker, values);

    static string Refusal(Action call)
    {
        try { call(); }
        catch (MouthpieceException refusal) { return refusal.Message; }
        catch (ObjectDisposedException) { return nameof(ObjectDisposedException); }
        return "";
    }

    static void Require(bool holds, string claim)
    {
        if (!holds) throw new Exception("Failed: " + claim);
    }
}
