"""Prints the table of docs/hosts.md. Run `integrations/check` first, which builds the packages."""

import installed
from conformance import FPS, LINE_S, PLAYERS, line_folder
from running import rows

TAKE_REPEATS = 40


def main() -> None:
    print("| Host | Line: load | A frame | Take: load | A frame |\n|---|---|---|---|---|")
    for host, play in PLAYERS.items():
        cells = []
        for repeats in [1, TAKE_REPEATS]:
            (times,) = rows(play(line_folder(repeats=repeats), 60, 60 * LINE_S * repeats, "times"))
            cells += [f"{times['load_ms']:.2f} ms", f"{times['frame_us']:.0f} µs"]
        print(f"| {host} | {' | '.join(cells)} |")
    for repeats in [1, TAKE_REPEATS]:
        (times,) = rows(installed.blender("play", line_folder(repeats=repeats), FPS, 0, "times"))
        print(f"Blender, {LINE_S * repeats} s: {times}")
    runs = rows(installed.browser("listenerCost"))
    for delay_s in [0, 0.5]:
        # The first run also pays for compiling the wasm.
        share = min(each["share"] for each in runs if each["delay"] == delay_s)
        print(f"The listener in Chromium, with a delay of {delay_s} s: {share:.1%} of a core; the target is 5%")


if __name__ == "__main__":
    main()
