// A game on a stepped clock that uses every call of the sender. Its second sentence is 300 ms late,
// its playback stalls for 400 ms, and it pauses once, which is no fault.
using System.Threading;

static class Game
{
    static void Main(string[] arguments)
    {
        const int Rate = 22050;
        double now = 1000;
        using (var feed = new MouthpieceFeed("Zoë", int.Parse(arguments[0])) { LeadMs = 100, LatencyMs = 20 })
        {
            feed.Now = () => now;
            feed.BeginTurn(Rate);
            feed.Visemes(new[] { 0, Rate }, new[] { "aa", "sil" }, new[] { 1f, 1f });
            feed.Layer("emotion", new[] { "mouthSmileLeft" }, new[] { 0.5f });
            double played = 0;
            for (int frame = 0; frame < 500; frame++, now += 0.01)
            {
                if (frame == 400 || frame == 460) feed.Pause(frame == 400);
                feed.Position((int)((played + 0.12) * Rate));
                if (frame == 230) feed.Visemes(new[] { 2 * Rate, 4 * Rate }, new[] { "ou", "sil" }, new[] { 0.8f, 1f });
                feed.Weights(new[] { "jawOpen" }, new[] { 0f });
                if (!(frame >= 300 && frame < 340) && !(frame >= 400 && frame < 460)) played += 0.01;
                Thread.Sleep(1);
            }
            feed.EndTurn();
        }
    }
}
