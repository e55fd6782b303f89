"""The Makefile's and the manual's own commands."""

import re
import shlex
import sys
import zipfile

import yaml


def test_torch_index_is_asked_for_torch_alone(run, repository, tmp_path):
    """Debian 12's pip refuses the copies of typing_extensions and Jinja2 that PyTorch's indexes hold."""
    name = (repository / "constraints.txt").read_text().split()[-1].replace("==", "-")
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/index.html").write_text(f'<!DOCTYPE html><a href="{name}-py3-none-any.whl">torch</a>')
    with zipfile.ZipFile(tmp_path / f"torch/{name}-py3-none-any.whl", "w") as wheel:
        about = f"Metadata-Version: 2.1\nName: torch\nVersion: {name[6:]}\nRequires-Dist: typing-extensions\n"
        wheel.writestr(f"{name}.dist-info/METADATA", about)
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    plan = run("make", "-nB", ".venv/installed", f"TORCH_INDEX={tmp_path.as_uri()}", cwd=repository)
    _, *arguments = shlex.split(next(line for line in plan.splitlines() if "--index-url" in line))
    unconfigured = {"PIP_CONFIG_FILE": "/dev/null", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    run(sys.executable, *arguments, "--dry-run", "--ignore-installed", cwd=repository, env=unconfigured)


def test_the_ci_page_takes_the_address_and_the_commit_from_the_clone(run, repository, with_server, tmp_path):
    clone, address = tmp_path / "citelsp", "https://example.org/someone/citelsp.git"
    run("git", "init", clone)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run("git", *identity, "commit", "--allow-empty", "-m", "First", cwd=clone)
    run("git", "remote", "add", "origin", address, cwd=clone)
    commit, page = run("git", "rev-parse", "HEAD", cwd=clone).strip(), (repository / "docs/command-line.md").read_text()
    for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        if "rev-parse" in block:
            run("bash", "-ec", block, cwd=tmp_path, env=with_server | {"HOME": str(tmp_path)})
    assert (tmp_path / "citelsp-requirements.txt").read_text() == f"citelsp @ git+{address}@{commit}\n"
    (hook,) = yaml.safe_load((tmp_path / ".pre-commit-config.yaml").read_text())["repos"]
    assert (hook["repo"], hook["rev"]) == (address, commit)
