// The C# binding with no engine: it plays a line on a face of one shape, and draws the jaw as a bar.
// Usage: Talk line.mpline

using System;
using System.IO;
using Mouthpiece;

static class Talk
{
    const int Fps = 30;
    const int Seconds = 10;

    static void Main(string[] arguments)
    {
        using (var player = new Player())
        using (var face = new Face(Axes.Unity))
        {
            face.AddMesh("Head");
            face.AddShape("jawOpen");
            player.Bind(face);
            player.PlayLine(File.ReadAllText(arguments.Length > 0 ? arguments[0] : "line.mpline"));
            for (var frame = 0; frame < Fps * Seconds; frame++)
            {
                // A game gives its own clock, and the position that its audio engine reports.
                var nowS = (double)frame / Fps;
                player.Update(nowS, nowS);
                player.ForEachShape((shape, weight) => Console.WriteLine($"{nowS:0.00} s {new string('#', (int)(40 * weight))}"));
            }
        }
    }
}
