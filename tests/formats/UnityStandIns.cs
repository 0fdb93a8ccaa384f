// Classes with the members that the two engines document, and a program that drives MouthpiecePresets.
#pragma warning disable 169, 414, 649
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Mouthpiece;

enum WireViseme : byte { sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh, ou }

struct TryllVisemeChannelWeight { public string Channel; public float Weight; }

class TryllVisemePose { public WireViseme Viseme; public TryllVisemeChannelWeight[] Channels; }

sealed class TryllLipSync
{
    bool _smoothPlaybackClock = true, _compensateOutputLatency = true, _compensateSmoothingLag = true;
    float _clockWindowSeconds = 1.5f, _outputLeadTrimMs = 342, _syncOffsetMs, _attackDecayMs = 50, _intensity = 0.4f;
    float _smoothingPerSecond = 16, _closureSmoothingPerSecond = 60, _maxHoldMs = 400;
    List<TryllVisemePose> _map = new List<TryllVisemePose>();

    public float Intensity { get { return _intensity; } set { _intensity = value; } }

    public static List<TryllVisemePose> BuildDefaultOculusArkitMap()
    {
        var open = new[] { new TryllVisemeChannelWeight { Channel = "jawOpen", Weight = 0.72f } };
        return new List<TryllVisemePose> { new TryllVisemePose { Viseme = WireViseme.aa, Channels = open } };
    }

    public override string ToString() => string.Join(" ",
        _smoothPlaybackClock, _clockWindowSeconds, _outputLeadTrimMs, _compensateOutputLatency, _syncOffsetMs,
        _intensity, _attackDecayMs, _smoothingPerSecond, _closureSmoothingPerSecond, _maxHoldMs,
        _compensateSmoothingLag, _map.Count);
}

class OlderLipSync
{
    float _syncOffsetMs;
    public float Intensity => 1;
}

enum FacialBlendMode { WeightedAdditive, Max, Override }

struct RegionBlendConfig
{
    public float IdleEmotionWeight, IdleLipSyncWeight, IdleCustomWeight;
    public float SpeakingEmotionWeight, SpeakingLipSyncWeight, SpeakingCustomWeight;
    public FacialBlendMode Mode;
    public bool EnableNormalization;
}

// The fields behind its read-only properties are not documented, so these are in every common style.
class ProfileBase
{
    string _mouthPatterns = "", jawPatterns = "", m_BrowPatterns = "", _eyePatterns = "", _cheekPatterns = "";
    protected string JawPatternsNow => jawPatterns;
}

class ConvaiFacialCompositionProfile : ProfileBase
{
    float _speechRampUpDuration = 0.15f, speechRampDownDuration = 0.4f;
    RegionBlendConfig _mouthConfig, m_BrowConfig, eyeConfig, _cheek, _otherConfig;
    string _headMeshPatterns = "", _secondaryMeshPatterns = "", _tertiaryMeshPatterns = "";

    public float SpeechRampUpDuration => _speechRampUpDuration;
    public float SpeechRampDownDuration => speechRampDownDuration;
    public bool EnableGlobalNormalization { get; private set; }
    public RegionBlendConfig MouthConfig => _mouthConfig;
    public RegionBlendConfig BrowConfig => m_BrowConfig;
    public RegionBlendConfig EyeConfig => eyeConfig;
    public RegionBlendConfig CheekConfig => _cheek;
    public RegionBlendConfig JawConfig { get; }
    public RegionBlendConfig OtherConfig => _otherConfig;

    public override string ToString() => string.Join(" ",
        SpeechRampUpDuration, SpeechRampDownDuration, EnableGlobalNormalization,
        BrowConfig.IdleEmotionWeight, BrowConfig.IdleLipSyncWeight, BrowConfig.IdleCustomWeight,
        BrowConfig.SpeakingEmotionWeight, BrowConfig.SpeakingLipSyncWeight, BrowConfig.SpeakingCustomWeight,
        BrowConfig.Mode, BrowConfig.EnableNormalization, JawPatternsNow, _tertiaryMeshPatterns);
}

static class Game
{
    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        string mode = arguments[0], json = File.ReadAllText(arguments[1]);
        var lipSync = mode == "older" ? (object)new OlderLipSync() : new TryllLipSync();
        var profile = new ConvaiFacialCompositionProfile();
        var report = MouthpiecePresets.ApplyToLipSync(json, lipSync);
        report.AddRange(MouthpiecePresets.ApplyToProfile(json, profile));
        if (mode == "round-trip") Console.Write(MouthpiecePresets.Read(lipSync, profile, report));
        if (mode == "shapes")
            Console.Write(MouthpiecePresets.ShapeList(new[] { "Body/Head|jawOpen", "Body/Head|two\nlines", "|OnRoot" }.Select(row => row.Split('|'))));
        if (mode == "bones")
        {
            Console.Write(MouthpiecePresets.BoneRow("Armature/Head", "joint", "Head", new[] { 0, 0, 0, 1f }, new[] { 0, 1.6f, 0 }));
            Console.Write(MouthpiecePresets.BoxRow("Body/Face", new[] { new[] { 0.08f, 1.5f, -0.1f }, new[] { -0.08f, 1.74f, 0.11f } }));
        }
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (mode == "members") Console.Write(lipSync + " | " + profile);
        report.ForEach(Console.Error.WriteLine);
    }
}
