"""The rules know no format, so a third one shows whether they ask it the right questions."""

import pytest

from tests.review.rules.papers import Paper, entry

BIB = entry("reed", "Reed, A and Moss, B and Fern, C", 2001, doi="10.1000/x") + entry("peat", "Peat, A", 2002)
BIB += entry("twin", "Reed, A", 2003, "Sedges of the north") + entry("copy", "Reed, A", 2003, "Sedges of the north")


@pytest.mark.parametrize(
    ("code", "before", "after"),
    [
        ("citation-unfinished", "Reeds filter water (ref), we think.", "Reeds filter water @, we think."),
        ("citation-unfinished", "Reeds filter water @citeme, we think.", "Reeds filter water @, we think."),
        ("citation-unfinished", "Reeds filter it, we say, // TODO cite\nwell.", "Reeds filter it, we say @,\nwell."),
        ("citation-undefined", "Reeds filter water @Reed. See @map.\n\n= Map <map>", None),
        ("citation-undefined", "Reeds filter water #cite(<Reed>).", None),
        ("citation-typed", "So (Reed et al. 2001, p. 3). So @peat.", "So @reed[p. 3]. So @peat."),
        ("citation-typed", "Peat (2002) agrees @reed.", '#cite(<peat>, form: "prose") agrees @reed.'),
        ("citation-typed", "So (Peat 2002)-like. So @reed.", "So #cite(<peat>)-like. So @reed."),
        ("citation-typed", "So (https://doi.org/10.1000/x). So @peat.", "So @reed. So @peat."),
        ("citation-typed", 'So #link("https://doi.org/10.1000/x") is. So @peat.', "So @reed is. So @peat."),
        ("citation-mismatch", "Reed et al. @peat agree.", "Reed et al. @reed agree."),
        ("reference-duplicate", "So @twin and @twin. So @copy.", "So @twin and @twin. So @twin."),
    ],
)
def test_each_rule_finds_and_fixes(tmp_path, code, before, after):
    draft = Paper(tmp_path, code, before, BIB, "a.typ")
    fix = next(fix for fix in draft.fixes if fix.key is None)
    assert draft.after(fix) == (after or before.replace("@Reed", "@reed").replace("<Reed>", "<reed>"))


def test_a_block_quotation(tmp_path):
    body = "She wrote this:\n#quote(block: true)[Reeds bend, oaks break.]"
    assert Paper(tmp_path, "quotation-unsourced", body, BIB, "a.typ").underlined == ["Reeds bend, oaks break."]
