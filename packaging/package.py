"""Makes this platform's downloads in `target/packages`.

On Linux they are an archive and a .deb, on Windows a zip, and on macOS a zipped .app.
`scripts/package` installs the tools that it needs, and runs it.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from licences import third_party_licences

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
BINARIES = TARGET / "release"
STAGE = TARGET / "packaging"
PACKAGES = TARGET / "packages"
DESKTOP_ENTRY = ROOT / "assets/desktop/mouthpiece.desktop"
COMPLETIONS = {
    "bash": "/usr/share/bash-completion/completions/mouthpiece",
    "zsh": "/usr/share/zsh/vendor-completions/_mouthpiece",
    "fish": "/usr/share/fish/vendor_completions.d/mouthpiece.fish",
}


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def gather_papers(folder: Path) -> None:
    """The manual, the monitor's senders and the licences, laid out as in the repository so that their links hold."""
    shutil.copytree(ROOT / "docs", folder / "docs")
    senders = "integrations/monitor"
    shutil.copytree(ROOT / senders, folder / senders, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "training").mkdir()
    for name in ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "training/README.md"]:
        shutil.copy(ROOT / name, folder / name)
    (folder / "LICENSES-THIRD-PARTY.txt").write_text(third_party_licences(ROOT / "Cargo.toml"), encoding="utf-8")


def run_packager(package_format: str, version: str, papers: Path) -> None:
    config = read_toml(ROOT / "packaging/Packager.toml")
    config |= {"version": version, "binaries-dir": str(BINARIES), "out-dir": str(STAGE), "formats": [package_format]}
    if package_format == "app":
        config["resources"] = [{"src": str(papers), "target": "."}]
    else:
        files = {
            str(papers): "/usr/share/doc/mouthpiece",
            str(DESKTOP_ENTRY): "/usr/share/applications/mouthpiece.desktop",
        }
        for shell, place in COMPLETIONS.items():
            script = STAGE / f"mouthpiece.{shell}"
            script.write_bytes(subprocess.check_output([BINARIES / "mouthpiece", "completions", shell]))
            files[str(script)] = place
        config["deb"]["files"] = files
    subprocess.run(["cargo", "packager", "--config", json.dumps(config)], cwd=ROOT, check=True)


def archive(folder: Path, archive_format: str, files: list[Path]) -> None:
    for file in files:
        shutil.copy(file, folder)
    shutil.make_archive(str(PACKAGES / folder.name), archive_format, folder.parent, folder.name)


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--package", "mouthpiece"], cwd=ROOT, check=True)
    version = read_toml(ROOT / "Cargo.toml")["workspace"]["package"]["version"]
    system = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
    folder = STAGE / f"mouthpiece-{version}-{system}-{platform.machine().lower()}"
    if STAGE.exists():
        shutil.rmtree(STAGE)
    PACKAGES.mkdir(exist_ok=True)
    gather_papers(folder)

    if system == "linux":
        run_packager("deb", version, folder)
        for deb in STAGE.glob("*.deb"):
            shutil.copy(deb, PACKAGES)
        programs = [BINARIES / "mouthpiece", BINARIES / "mouthpiece-rhubarb"]
        archive(folder, "gztar", [*programs, DESKTOP_ENTRY, DESKTOP_ENTRY.with_suffix(".png")])
    elif system == "windows":
        names = ["mouthpiece-studio.exe", "mouthpiece.exe", "mouthpiece-rhubarb.exe"]
        archive(folder, "zip", [BINARIES / name for name in names])
    else:
        run_packager("app", version, folder)
        # Unlike other zip programs, ditto keeps all that a bundle needs.
        zipped = PACKAGES / f"{folder.name}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", STAGE / "Mouthpiece.app", zipped], check=True)
    for package in sorted(PACKAGES.iterdir()):
        print(package)


if __name__ == "__main__":
    main()
