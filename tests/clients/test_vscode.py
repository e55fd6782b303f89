"""The packaged extension in code-server and Chromium, with the real server and model.

The steps are in clients/vscode/test, since playwright-core is a Node.js library.
"""

import json
import os
import shutil
import sys
import sysconfig
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture(scope="module")
def extension(repository):
    return repository / "clients/vscode"


@pytest.fixture(scope="module")
def node_test(tool, run, extension):
    tool("esbuild")
    run(tool("node"), "build.mjs", "tests", cwd=extension)
    return lambda name, env: run(
        tool("node"), "--test-reporter=spec", f"dist/test/{name}.test.js", cwd=extension, env=env
    )


@pytest.fixture(scope="module")
def isolated(tool):
    """Give code-server a home of its own, its own Node.js, and no marketplace to call."""

    def environment(base, home):
        return {
            **{name: value for name, value in base.items() if not name.startswith("VSCODE_")},
            "PATH": f"{Path(tool('code-server')).parent}{os.pathsep}{base['PATH']}",
            "XDG_CONFIG_HOME": str(home),
            "XDG_DATA_HOME": str(home),
            "EXTENSIONS_GALLERY": "{}",
            "VSCODE_CLI": "1",  # or it takes PATH from a login shell
        }

    return environment


@pytest.fixture(scope="module")
def installed_extensions(tool, run, extension, isolated, tmp_path_factory):
    tool("vsce")
    folder = tmp_path_factory.mktemp("vsix")
    vsix, extensions = folder / "citelsp.vsix", folder / "extensions"
    run(tool("node"), "build.mjs", "vsix", vsix, cwd=extension)
    run(
        tool("code-server"),
        "--extensions-dir",
        extensions,
        "--install-extension",
        vsix,
        env=isolated(os.environ, folder),
    )
    return extensions


@pytest.fixture
def home(tmp_path):
    # With a space, as on every Mac.
    return tmp_path / "Application Support"


@pytest.fixture
def browse(tool, node_test, installed_extensions, isolated, home):
    def browse(name, workspace, env, **given):
        given |= {"HOME": home, "WORKSPACE": workspace, "EXTENSIONS": installed_extensions}
        given |= {"CODE_SERVER": tool("code-server"), "CHROMIUM": tool("chromium")}
        node_test(name, isolated(env, home) | {f"TEST_{key}": str(value) for key, value in given.items()})

    return browse


@pytest.fixture
def without_server():
    folders = (folder for folder in os.get_exec_path() if not shutil.which("citelsp", path=folder))
    return {**os.environ, "PATH": os.pathsep.join(folders)}


@pytest.fixture
def torch_index(tmp_path):
    """A local index whose tiny "torch" lends this environment's libraries, all but citelsp, to the new one."""
    lent = tmp_path / "lent"
    lent.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "citelsp" not in entry.name and not entry.name.startswith("torch-"):
            (lent / entry.name).symlink_to(entry)
    name = f"torch-{version('torch')}"
    project = tmp_path / "index/torch"
    project.mkdir(parents=True)
    with zipfile.ZipFile(project / f"{name}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("lent.pth", f"{lent}\n")
        wheel.writestr(
            f"{name}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version('torch')}\n"
        )
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{name}.dist-info/RECORD", "")
    (project / "index.html").write_text(f'<!DOCTYPE html><a href="{name}-py3-none-any.whl">torch</a>')
    return project.parent.as_uri()


def test_finding_programs_and_choosing_builds_on_every_platform(node_test, with_server):
    node_test("units", with_server)


def test_fix_dismiss_restart_and_every_command(browse, paper, with_server):
    browse("writing", paper, with_server)


def test_a_fix_in_typst_and_in_a_notebook(browse, paper, with_server):
    browse("formats", paper, with_server)


def test_the_user_settings_name_the_server_and_the_proxy(browse, paper, without_server):
    browse("set-up", paper, without_server, SERVER=Path(sys.executable).with_name("citelsp"))


def test_a_work_is_searched_for_or_pasted_and_then_cited(browse, paper, with_server, running_services):
    running_services.reset()
    browse("literature", paper, with_server | running_services.environment)
    assert not any("/api/users" in request.target for request in running_services.requests)


def test_an_untrusted_workspace_chooses_neither_program_nor_model(browse, paper, with_server):
    browse("trust", paper, with_server)


def test_first_run_installs_the_carried_wheel(browse, paper, torch_index, home, tmp_path, without_server):
    # With this checkout on PYTHONPATH, the wheel would go untried.
    env = {name: value for name, value in without_server.items() if not name.startswith(("PIP_", "PYTHONPATH"))}
    # pip's usual index is empty, so asking it for torch or for citelsp would fail.
    env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": (tmp_path / "empty").as_uri()}
    browse("first-run", paper, env, TORCH_INDEX=torch_index, PYTHON=sys.executable)
    (origin,) = home.glob("**/env/lib/*/site-packages/citelsp-*.dist-info/direct_url.json")
    assert "/dist/server/citelsp-" in json.loads(origin.read_text())["url"]


def test_screenshot_of_the_example(browse, repository, with_server, tmp_path):
    example = shutil.copytree(repository / "examples", tmp_path / "paper")
    (manuscript,) = example.glob("*.tex")
    browse("screenshot", example, with_server, MANUSCRIPT=manuscript.name, SCREENSHOT=tmp_path / "screenshot.png")
    with Image.open(tmp_path / "screenshot.png") as picture:
        if destination := os.environ.get("CITELSP_SCREENSHOT"):
            picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(destination, optimize=True)
