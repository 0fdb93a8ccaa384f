"""The Unity package's C#, under .NET and Mono."""

import re
import unittest

import installed
from running import INTEGRATIONS, LINE, run, voice_file


class Unity(unittest.TestCase):
    def test_the_binding_refuses_and_the_component_speaks(self) -> None:
        for runtime in ["dotnet", "mono"]:
            with self.subTest(runtime):
                program = installed.csharp_program(runtime, INTEGRATIONS / "unity/tests/Speaking.cs")
                run(*program, LINE, voice_file("f32le", 24_000))

    def test_the_example_talks(self) -> None:
        example = installed.unpacked("unity") / "org.mouthpiece.lipsync/Example~"
        bars = run(*installed.csharp_program("mono", example / "Talk.cs"), folder=example).splitlines()
        self.assertGreater(max(bar.count("#") for bar in bars), 10)

    def test_each_call_of_the_binding_has_as_many_parameters_as_in_the_header(self) -> None:
        def calls(text: str) -> dict[str, int]:
            declared = re.findall(r"(mouthpiece_\w+)\(([^;]*)\);", re.sub(r"//.*", "", text))
            return {name: parameters.count(",") for name, parameters in declared if parameters != "handle"}

        header = calls((INTEGRATIONS / "c/include/mouthpiece.h").read_text())
        binding = calls((INTEGRATIONS / "unity/Runtime/Native.cs").read_text())
        self.assertGreater(len(binding), 30)
        self.assertEqual(binding, {name: header[name] for name in binding})
