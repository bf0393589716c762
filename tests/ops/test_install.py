"""The wheel, and the scripts that set a fresh machine up."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
PLAY = """
import sys, app.paths
sys.path.append(sys.argv[1])
from tests.client import play
from tests.servers import Server
assert "installed" in app.paths.STATIC.parts
with Server("sqlite:///euchre.db") as server:
    ann = server.game_with_bots(rules={"deals": 1})
    for path in ("/", f"/t/{ann.code}", "/static/any/manifest.json"):
        server.http.get(path).raise_for_status()
    print(play([ann])["status"])
"""


def test_the_wheel_is_one_package_and_plays_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    assert {path.name.split("-")[0] for path in tmp_path.glob("installed/*")} == {
        "app",
        "euchre_server",
    }
    command = [sys.executable, "-c", PLAY, ROOT]
    assert subprocess.check_output(command, cwd=tmp_path / "installed").strip() == b"finished"


def test_with_no_recent_python_serve_says_so_in_one_line(tmp_path):
    (tmp_path / "scripts").mkdir()
    for script in ("serve", "install"):
        shutil.copy(ROOT / "scripts" / script, tmp_path / "scripts")
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    env = os.environ | {"PATH": str(tmp_path)}
    result = subprocess.run([tmp_path / "scripts/serve"], env=env, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "Python 3.11 or newer is needed" in line
