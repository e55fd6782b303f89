"""The plugin in headless Neovim, with the real server and model. The steps are in neovim/scenarios.lua."""

import re
import shutil
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).with_name("neovim") / "scenarios.lua"


@pytest.fixture
def neovim(tool, run, repository, paper, with_server, tmp_path):
    plugin = repository / "clients/neovim"
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}

    def play(scenario, init=f'vim.opt.rtp:append([[{plugin}]])\nvim.lsp.enable("citelsp")', **variables):
        (tmp_path / "init.lua").write_text(init)
        command = [tool("nvim"), "--headless", "-n", "-u", tmp_path / "init.lua", "-l", SCENARIOS, scenario]
        assert "scenario passed" in run(*command, cwd=paper, env={**with_server, **homes, **variables})

    return play


def test_a_fix_is_applied_and_a_dismissal_outlasts_a_restart(neovim):
    neovim("fix_and_dismiss")
    neovim("still_dismissed")


def test_project_into_quickfix_list_every_file_type_and_health(neovim):
    neovim("whole_project")


def test_a_work_is_searched_for_or_pasted_and_then_cited(neovim, running_services):
    neovim("literature", **running_services.environment)


def test_beside_a_latex_server(neovim):
    neovim("beside_a_latex_server")


def test_health_and_command_say_what_to_do_without_a_server(neovim, tmp_path):
    neovim("without_server", PATH=str(tmp_path))


@pytest.mark.parametrize("manager", ["vim.pack", "packadd", "lazy.nvim"])
def test_the_documented_installations_find_the_subfolder(manager, neovim, run, repository, tmp_path):
    clone = tmp_path / "data/nvim/site/pack/tools/opt/citelsp" if manager == "packadd" else tmp_path / "citelsp"
    shutil.copytree(repository / "clients/neovim", clone / "clients/neovim")
    blocks = re.findall(r"```lua\n(.*?)```", (repository / "docs/editors.md").read_text(), re.DOTALL)
    (init,) = (block.replace("~/citelsp", str(clone)) for block in blocks if manager in block.split("\n")[0])
    if manager == "vim.pack":
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Plugin"]):
            run("git", *step, cwd=clone)
        init = f"vim.fn.confirm = function() return 1 end\n{init}"
    elif manager == "lazy.nvim":
        # lazy.nvim is in no package registry. All that the instructions ask of it is this call.
        init = f"local spec = (function()\n{init}\nend)()\nspec.config({{ dir = [[{clone}]] }})"
    neovim("installed", init)


def test_help_tags_are_current(tool, run, repository, tmp_path):
    """They are committed, as plugin managers make tags only for a doc folder at the top."""
    doc = repository / "clients/neovim/doc"
    shutil.copy(doc / "citelsp.txt", tmp_path)
    run(tool("nvim"), "--clean", "--headless", "-c", "helptags .", "-c", "quit", cwd=tmp_path)
    assert (tmp_path / "tags").read_text() == (doc / "tags").read_text()
