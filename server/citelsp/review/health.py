"""What `doctor` shows of a project, a manuscript and a model, as named rows. It downloads nothing."""

from collections import Counter
from collections.abc import Iterator

from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.project.bibliography.reading import libraries, references
from citelsp.project.dismissals import accepted, dismissed
from citelsp.project.project import Project
from citelsp.project.settings import SETTINGS_FILE
from citelsp.review.draft import Draft
from citelsp.wording import counted, shown_path

Rows = Iterator[tuple[str, str]]

_TRIAL_SENTENCE = "Transformers were introduced for machine translation."


def project_rows(project: Project) -> Rows:
    settings, path = project.settings, project.folder / SETTINGS_FILE
    yield "project", str(project.folder)
    yield "settings", shown_path(path) if path.is_file() else f"the defaults (no {SETTINGS_FILE})"
    if settings.threshold is None:
        yield "sensitivity", settings.sensitivity
    else:
        yield "threshold", str(settings.threshold)
    if project.problems:
        raise CitelspError("; ".join(project.problems))
    yield "dismissals", f"{len(dismissed(project)):,} dismissed, {len(accepted(project)):,} accepted"


def draft_rows(draft: Draft) -> Rows:
    manuscript, path = draft.manuscript, draft.path
    counts = f"{counted(len(draft.sentences), 'sentence')}, {len(draft.wanted):,} to check"
    ignored = "; editors pass it over, as it matches ignoreFiles" * manuscript.project.ignores(path)
    yield "file", f"{shown_path(path)} ({draft.format.name}, {counts}{ignored})"
    yield "root", f"{shown_path(manuscript.root)} ({counted(len(manuscript.paths), 'file')} in all)"
    yield "style", f"'{draft.style}'"  # as in citelsp.toml, where a leading space counts
    own = references(manuscript)
    if not own and not manuscript.bibliography_paths:
        yield "bibliography", "none found, so no reference is suggested"
    for name, paths, entries in [
        ("bibliography", manuscript.bibliography_paths, own),
        ("library", manuscript.library_paths, libraries(manuscript).references),
    ]:
        sizes = Counter(entry.path for entry in entries)
        for source in filter(None, dict.fromkeys([*paths, *sizes])):
            yield name, f"{shown_path(source)} ({counted(sizes[source], 'reference')})"


def model_rows(choice: ModelChoice) -> Rows:
    from citelsp.predict.base_model import cached_base_model
    from citelsp.predict.devices import resolve_device
    from citelsp.predict.model_file import COMPACT, load_info
    from citelsp.predict.predictor import Predictor

    yield "device", f"{resolve_device(choice.device)} (asked for: {choice.device})"
    yield "method", choice.base_method + ", with heuristics" * choice.uses_heuristics
    if choice.model_path is None:
        yield "model", "taken from the hub as it is; not tried here"
        return
    info = load_info(choice.model_path, choice.base_method)
    yield "model", f"{shown_path(choice.model_path)} (on {counted(info.layers, 'layer')} of {info.base_model})"
    if info.architecture != COMPACT:
        if (files := cached_base_model(info.base_model)) is None:
            yield "base model", "not downloaded yet; the first check does that, and needs the network once"
            return
        yield "base model", str(files.weights.parent)
    Predictor(choice, cache=False).read([_TRIAL_SENTENCE])
    yield "trial", "the model loads and reads a sentence"
