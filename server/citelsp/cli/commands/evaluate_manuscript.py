"""`citelsp eval --manuscript`: how the product does on the user's own paper."""

from argparse import Namespace

from citelsp.cli import console
from citelsp.cli.inputs import read_inputs
from citelsp.cli.progress import ProgressLine
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review.judging import model_choice, open_predictor, read_ahead
from citelsp.review.manuscript_evaluation import Share, measure
from citelsp.wording import counted

_MEASURES = {
    "asked_again": "lifted citations asked for again",
    "others_flagged": "other sentences flagged",
    "exact_place": "exact place, of those asked for",
    "key_first": "author's key ranked first",
    "key_among_five": "author's key among five",
}


def evaluate_manuscript(arguments: Namespace) -> int:
    inputs = read_inputs(arguments, arguments.manuscript)
    if not inputs.drafts:
        return Status.FAILED
    choice, *others = {model_choice(draft.settings) for draft in inputs.drafts}
    if others:
        raise CitelspError("these manuscripts' settings choose different models; measure them one at a time")
    with ProgressLine() as progress:
        predictor = open_predictor(choice, progress, cache=not arguments.no_cache)
        read_ahead(predictor, (text for draft in inputs.drafts for text in draft.texts()), progress)
        progress("Lifting citations and asking for them again", None)
        result = measure(inputs.manuscripts, predictor, seed=arguments.seed)
    if predictor.notice:
        console.warning(predictor.notice)

    shares: dict[str, Share] = {name: getattr(result, name) for name in _MEASURES}
    if arguments.format == "json":
        fields = {name: {"value": one.value, "count": one.count, "total": one.total} for name, one in shares.items()}
        print(console.json_text({**fields, "notice": predictor.notice}))
    else:
        if lifted := result.asked_again.total:
            print(f"Lifted the citations out of {counted(lifted, 'sentence')}, in memory.\n")
        else:
            print("There is no citation to lift out: it takes some that are not part of a sentence's grammar.\n")
        for name, share in shares.items():
            figure = "-" if share.value is None else f"{share.value:.0%}"
            print(f"{_MEASURES[name]:<34}{figure:>4}  ({share.count:,} of {share.total:,})")
        if predictor.notice:
            print(console.printable(predictor.notice))
    return Status.FAILED if inputs.errors else Status.DONE
