// Plays the conformance line through the binding. tests/conformance.py says what it takes and prints.
// Usage: Play FOLDER FPS FRAMES poses|times

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Mouthpiece;

static class Play
{
    const int Loads = 5;

    static readonly List<string> ShapeKeys = new List<string>();
    static readonly List<string> BoneKeys = new List<string>();
    static readonly List<Rotation> Rotations = new List<Rotation>();

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Func<string, string> read = name => File.ReadAllText(Path.Combine(arguments[0], name));
        var fps = double.Parse(arguments[1]);
        var frames = int.Parse(arguments[2]);
        var printsPoses = arguments[3] == "poses";

        var player = new Player();
        player.SetPreset(read("preset.json"));
        player.Bind(Describe(read("face.txt")), read("head.glb.bindings.json"));
        var line = read("line.mpline");
        var loadMs = Enumerable.Range(0, Loads).Min(load => Seconds(() => player.PlayLine(line))) * 1e3;
        player.Seek(0);

        var pose = "";
        Action<int, float> setShape = (shape, weight) => { if (printsPoses) pose += $", \"{ShapeKeys[shape]}\": [{weight}]"; };
        Action<int> turnBone = bone =>
        {
            var turned = Rotations[bone] = player.TurnBone(bone, Rotations[bone]);
            if (printsPoses) pose += $", \"{BoneKeys[bone]}\": [{turned.X}, {turned.Y}, {turned.Z}, {turned.W}]";
        };
        var framesS = new List<double>();
        foreach (var frame in Enumerable.Range(0, frames))
        {
            pose = "";
            framesS.Add(Seconds(() =>
            {
                player.UpdateExact(frame / fps, frame / fps);
                player.ForEachShape(setShape);
                player.ForEachBone(turnBone);
            }));
            if (printsPoses) Console.WriteLine("{\"frame\": " + frame + pose + "}");
        }
        framesS.Sort();
        if (!printsPoses) Console.WriteLine("{\"load_ms\": " + loadMs + ", \"frame_us\": " + framesS[frames / 2] * 1e6 + "}");
    }

    static double Seconds(Action work)
    {
        var began = Stopwatch.GetTimestamp();
        work();
        return (double)(Stopwatch.GetTimestamp() - began) / Stopwatch.Frequency;
    }

    static Face Describe(string rows)
    {
        var face = new Face(Axes.Gltf);
        foreach (var cells in rows.TrimEnd().Split('\n').Select(row => row.Split(' ')))
        {
            if (cells[0] == "mesh")
            {
                face.AddMesh(string.Join(" ", cells.Skip(1)));
            }
            else if (cells[0] == "shape")
            {
                ShapeKeys.Add(cells[1]);
                face.AddShape(string.Join(" ", cells.Skip(3)), cells[2] == "1");
            }
            else
            {
                var rest = cells.Skip(4).Take(7).Select(float.Parse).ToArray();
                BoneKeys.Add(cells[1]);
                Rotations.Add(new Rotation(rest[0], rest[1], rest[2], rest[3]));
                var name = string.Join(" ", cells.Skip(11));
                face.AddBone(name, int.Parse(cells[2]), (BoneKind)int.Parse(cells[3]), Rotations.Last(), rest[4], rest[5], rest[6]);
            }
        }
        return face;
    }
}
