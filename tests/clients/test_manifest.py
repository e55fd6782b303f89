"""The extension's package.json keeps in step with the server."""

import json
from importlib.metadata import version

import pytest

from citelsp.project.settings import METHODS, SETTING_FIELDS, Settings, read_layer, read_settings_file
from citelsp.prose.skipping import DEFAULT_SKIP_SECTIONS


@pytest.fixture(scope="module")
def manifest(repository):
    return json.loads((repository / "clients/vscode/package.json").read_text())


@pytest.fixture(scope="module")
def settings(manifest):
    groups = manifest["contributes"]["configuration"]
    return {name.removeprefix("citelsp."): schema for group in groups for name, schema in group["properties"].items()}


def test_it_has_the_servers_version(manifest):
    assert manifest["version"] == version("citelsp")


def test_it_has_the_servers_settings_and_defaults(settings):
    expected = {name: getattr(Settings(), field) for name, field in SETTING_FIELDS.items()}
    expected["skipSections"] = DEFAULT_SKIP_SECTIONS
    # VS Code has a text box only for a setting that is always a string, so "" stands for none.
    shown = {name: None if schema["default"] == "" else schema["default"] for name, schema in settings.items()}
    assert {name: value for name, value in shown.items() if "." not in name} == json.loads(json.dumps(expected))


def test_the_server_accepts_every_choice_and_limit(settings):
    assert settings["method"]["enum"] == list(METHODS)
    for name in SETTING_FIELDS:
        schema = settings[name]
        for value in schema.get("enum", []):
            assert not read_layer({name: value}, "test").problems
        for limit, outwards in (("minimum", -1), ("maximum", 1)):
            if limit in schema:
                assert not read_layer({name: schema[limit]}, "test").problems
                assert read_layer({name: schema[limit] + outwards}, "test").problems


def test_every_language_that_it_brings_wakes_it(manifest):
    wanted = {f"onLanguage:{language['id']}" for language in manifest["contributes"]["languages"]}
    assert wanted <= set(manifest["activationEvents"])


def test_every_setting_is_described(settings):
    assert [name for name, schema in settings.items() if not schema.get("markdownDescription")] == []


def test_a_workspace_needs_trust_for_what_citelsp_toml_does_and_for_programs(manifest, settings, tmp_path):
    toml = "model = 'm'\nmethod = 'gm-arxiv'\nlibraries = ['l']\nroot = 'r'\nheuristics = true\ndevice = 'cpu'"
    trusted, untrusted = (
        {field for field, _ in read_settings_file(toml, tmp_path / "citelsp.toml", trusted=trust).values}
        for trust in (True, False)
    )
    sensitive = {name for name, field in SETTING_FIELDS.items() if field in trusted - untrusted}
    sensitive |= {name for name in settings if "." in name}
    restricted = manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert {f"citelsp.{name}" for name in sensitive} == set(restricted)
