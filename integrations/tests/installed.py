"""Each package, installed away from the repository as a user would install it, and the way to run it."""

import json
import shutil
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess

from running import HEADLESS, HOST, INTEGRATIONS, PACKAGES, STUDIO, Word, finish, new_folder, run

C_FLAGS = ["-std=c11", "-O1", "-Wall", "-Wextra", "-pedantic", "-Werror"]
CSPROJ = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net10.0</TargetFramework><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
    <!-- The newest C# that Unity 2021 takes. -->
    <LangVersion>9</LangVersion><TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <InvariantGlobalization>true</InvariantGlobalization>
  </PropertyGroup>
</Project>"""


def package(host: str) -> Path:
    return max(PACKAGES.glob(f"mouthpiece-{host}-*"), key=lambda path: path.stat().st_mtime)


@cache
def unpacked(host: str) -> Path:
    folder = new_folder(host)
    shutil.unpack_archive(package(host), folder)
    return folder


@cache
def c_program(source: Path) -> Path:
    library = unpacked("c")
    program = library / source.stem
    linking = [f"-L{library}/lib", f"-Wl,-rpath,{library}/lib", "-lmouthpiece", "-lm"]
    run("cc", *C_FLAGS, f"-I{library}/include", source, "-o", program, *linking)
    return program


@cache
def csharp_program(runtime: str, main: Path) -> list[Word]:
    """The command that runs the package's runtime code with a main class, under `mono` or `dotnet`."""
    unity = unpacked("unity") / "org.mouthpiece.lipsync"
    folder = new_folder(runtime)
    sources = [*unity.glob("Runtime/*.cs"), INTEGRATIONS / "unity/tests/UnityStandIns.cs", main]
    for file in [*sources, *unity.glob("Plugins/*/*")]:
        shutil.copy(file, folder)
    if runtime == "mono":
        run("mcs", "-warnaserror", "-optimize", f"-out:{folder}/program.exe", *sources)
        return ["mono", folder / "program.exe"]
    (folder / "program.csproj").write_text(CSPROJ)
    (folder / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
    run(HOST, "dotnet", "build", "--disable-build-servers", "--configuration=Release", "--output=out", folder=folder)
    shutil.copy(folder / "libmouthpiece.so", folder / "out")
    return [HOST, "dotnet", folder / "out/program.dll"]


def new_godot_project() -> Path:
    project = new_folder("godot")
    shutil.unpack_archive(package("godot"), project)
    shutil.copytree(INTEGRATIONS / "godot/tests", project / "tests")
    # Without this, the first import of any extension aborts at its exit.
    (project / ".godot").mkdir()
    (project / ".godot/extension_list.cfg").write_text("res://addons/mouthpiece/mouthpiece.gdextension\n")
    return project


@cache
def godot_project() -> Path:
    project = new_godot_project()
    run_godot(project, [], "--headless", "--import")
    return project


def own_settings() -> dict[str, Path]:
    """Variables that keep a program away from the user's settings."""
    return dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"], new_folder("home"))


def finish_godot(project: Path, wrapper: list[Word], *arguments: Word) -> CompletedProcess[str]:
    """Godot goes on after an error in a script, so this looks for one."""
    result = finish(*wrapper, HOST, "godot", "--path", project, *arguments, folder=project, **own_settings())
    assert "SCRIPT ERROR" not in result.stderr, result.stderr[:3000]
    return result


def run_godot(project: Path, wrapper: list[Word], *arguments: Word) -> str:
    """The add-on must have nothing to complain of."""
    result = finish_godot(project, wrapper, *arguments)
    assert "Mouthpiece" not in result.stderr, result.stderr[:3000]
    return result.stdout


def godot(script: str, *arguments: Word) -> str:
    return run_godot(godot_project(), [], "--headless", "--script", f"tests/{script}.gd", "--", *arguments)


def godot_scene(*arguments: Word, is_drawn: bool = False, wrapper: tuple[Word, ...] = ()) -> str:
    """Runs tests/talk.gd with a private sound server."""
    display = ["--resolution", "640x400", "--max-fps", "20"] if is_drawn else ["--display-driver", "headless"]
    options = ["--audio-driver", "PulseAudio", *display, "--script", "tests/talk.gd"]
    return run_godot(godot_project(), [HEADLESS, *wrapper], *options, "--", *arguments)


@cache
def web_site() -> Path:
    site = new_folder("web")
    shutil.copytree(INTEGRATIONS / "web/tests", site, dirs_exist_ok=True)
    tools = json.loads((INTEGRATIONS / "web/package.json").read_text())["devDependencies"]
    del tools["binaryen"]
    dependencies = tools | {"mouthpiece": f"file:{package('web')}"}
    (site / "package.json").write_text(json.dumps({"type": "module", "dependencies": dependencies}))
    run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", folder=site)
    return site


def served(path: Path) -> str:
    """The address at which the page finds a file or a folder."""
    link = web_site() / f"{path.parent.name}-{path.name}"
    if not link.exists():
        link.symlink_to(path)
    return f"/{link.name}"


def browser(job: str, *arguments: Word) -> str:
    return run("node", "browser.js", job, *arguments, folder=web_site())


def blender(job: str, *arguments: Word, wrapper: tuple[Word, ...] = ()) -> str:
    """Runs a job of in_blender.py, with the extension newly installed."""
    command: list[Word] = [HOST, "blender", INTEGRATIONS / "blender/tests/in_blender.py", package("blender"), STUDIO]
    resources = new_folder("blender")
    folders = own_settings() | {"BLENDER_USER_RESOURCES": resources}
    return run(*wrapper, *command, job, *arguments, folder=resources, **folders)
