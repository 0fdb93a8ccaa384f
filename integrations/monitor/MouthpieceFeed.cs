// Sends one character's lip sync to the Mouthpiece monitor. It needs only the .NET base library, so
// it drops into Unity or Godot .NET as it is. Call it from one thread. It never blocks or throws
// when nobody listens. See docs/monitor.md.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;

public sealed class MouthpieceFeed : IDisposable
{
    // A longer batch is split, to stay within the 9 KB that macOS allows a datagram.
    const int MaxEventsPerPacket = 500;

    /// <summary>How far the reported position runs ahead of the mixer.</summary>
    public float LeadMs;
    /// <summary>The delay from the mixer to the speaker, as the engine reports it.</summary>
    public float LatencyMs;
    /// <summary>The shipped preset that is nearest to what the game plays. The documented engines play reference.</summary>
    public string Preset = "reference";
    /// <summary>Seconds that never run backwards, and are not scaled or paused with the game.</summary>
    public Func<double> Now = () => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

    readonly string agent;
    readonly Socket socket;
    readonly EndPoint monitor;
    readonly MemoryStream packet = new MemoryStream();
    readonly MemoryStream arguments = new MemoryStream();
    readonly StringBuilder tags = new StringBuilder();
    int turn;
    int sequence;

    public MouthpieceFeed(string agent, int port = 9470, string address = "127.0.0.1")
    {
        this.agent = agent;
        monitor = new IPEndPoint(IPAddress.Parse(address), port);
        socket = new Socket(monitor.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { Blocking = false };
    }

    /// <summary>New audio is announced. Sample offsets and positions count from here.</summary>
    public void BeginTurn(int sampleRate)
    {
        turn++;
        Begin();
        Add(sampleRate);
        Send("turn");
        Begin();
        Add(LeadMs);
        Add(LatencyMs);
        Send("clock");
        Begin();
        Add(Preset);
        Send("preset");
    }

    /// <summary>One sentence's events. Names are sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh, ou.</summary>
    public void Visemes(IList<int> sampleOffsets, IList<string> names, IList<float> weights)
    {
        for (int first = 0; first < sampleOffsets.Count; first += MaxEventsPerPacket)
        {
            Begin();
            for (int i = first; i < Math.Min(sampleOffsets.Count, first + MaxEventsPerPacket); i++)
            {
                Add(sampleOffsets[i]);
                Add(names[i]);
                Add(weights[i]);
            }
            Send("visemes");
        }
    }

    /// <summary>Every frame while a turn plays: the engine's own position, uncorrected.</summary>
    public void Position(int samplesPlayed)
    {
        Begin();
        Add(samplesPlayed);
        Send("position");
    }

    /// <summary>The turn finished, or was cancelled.</summary>
    public void EndTurn()
    {
        Begin();
        Send("end");
    }

    /// <summary>Optional, every frame, also between turns: the ARKit weights on the face, from 0 to 1.</summary>
    public void Weights(IList<string> channels, IList<float> values)
    {
        Begin();
        AddPairs(channels, values);
        Send("weights");
    }

    /// <summary>Optional: what the "emotion" or "custom" layer holds.</summary>
    public void Layer(string layer, IList<string> channels, IList<float> values)
    {
        Begin();
        Add(layer);
        AddPairs(channels, values);
        Send("layer");
    }

    /// <summary>Optional. Without it, a paused game looks like a stall.</summary>
    public void Pause(bool paused)
    {
        Begin();
        Add(paused ? 1 : 0);
        Send("pause");
    }

    public void Dispose()
    {
        socket.Close();
    }

    void Begin()
    {
        arguments.SetLength(0);
        tags.Length = 0;
        tags.Append(',');
        Add(agent);
        tags.Append('d');
        WriteNumber(BitConverter.GetBytes(Now()));
        Add(turn);
        Add(sequence++);
    }

    void Add(int value)
    {
        tags.Append('i');
        WriteNumber(BitConverter.GetBytes(value));
    }

    void Add(float value)
    {
        tags.Append('f');
        WriteNumber(BitConverter.GetBytes(value));
    }

    void Add(string value)
    {
        tags.Append('s');
        WriteString(arguments, value);
    }

    void AddPairs(IList<string> channels, IList<float> values)
    {
        for (int i = 0; i < channels.Count; i++)
        {
            Add(channels[i]);
            Add(values[i]);
        }
    }

    // OSC numbers are big-endian.
    void WriteNumber(byte[] bytes)
    {
        if (BitConverter.IsLittleEndian) Array.Reverse(bytes);
        arguments.Write(bytes, 0, bytes.Length);
    }

    // OSC strings end with one to four zeros, on a multiple of four bytes.
    static void WriteString(Stream stream, string text)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        stream.Write(bytes, 0, bytes.Length);
        do stream.WriteByte(0); while (stream.Length % 4 != 0);
    }

    void Send(string kind)
    {
        packet.SetLength(0);
        WriteString(packet, "/mouthpiece/" + kind);
        WriteString(packet, tags.ToString());
        arguments.WriteTo(packet);
        try
        {
            socket.SendTo(packet.GetBuffer(), (int)packet.Length, SocketFlags.None, monitor);
        }
        catch (SocketException)
        {
            // The monitor counts the gap in the sequence; the game must not care.
        }
    }
}
