import pytest

from citelsp.prose.names import name_before, names_in, spelling_of


@pytest.mark.parametrize(
    ("text", "lists"),
    [
        ("PyTorch, NumPy and SciPy run on Linux.", [["PyTorch", "NumPy", "SciPy"], ["Linux"]]),
        ("We use the Adam optimiser, or the Penn Treebank.", [["Adam", "Penn Treebank"]]),
        ("Hidden units of Long Short-Term Memory (LSTM) help.", [["Long Short-Term Memory"], ["LSTM"]]),
        ("Figure 1 and Table 1 show what Author found for X-axis values.", []),
        ("We plot with matplotlib and Bokeh.", [["matplotlib", "Bokeh"]]),
        ("Matplotlib draws it.", [["Matplotlib"]]),
    ],
)
def test_names_and_their_lists(text, lists):
    found = names_in(text, frozenset({"matplotlib"}))
    series = dict.fromkeys(name.series for name in found)
    assert [[name.text for name in found if name.series == number] for number in series] == lists


def test_a_citation_of_a_name_may_follow_its_kind_or_version():
    text = "We use the Adam optimiser in Python 3.11 today."
    assert [(found := name_before(text, word)) and found.text for word in (2, 3, 4, 7, 8)] == [
        *(None, "Adam", "Adam", "Python", None)
    ]


def test_spellings_of_one_name_are_equal():
    assert len(set(map(spelling_of, ["ImageNet", "Imagenet", "Image-Net", "ImageNet's"]))) == 1
    assert spelling_of("GANs") == spelling_of("GAN") != spelling_of("GAN2")
