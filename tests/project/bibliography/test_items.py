import pytest

from citelsp.project.bibliography.items import from_item


@pytest.mark.parametrize(
    "text",
    [
        "Ana Ruiz, Bo Li, and Carl Weber. Slow rivers carry fine silt. In Proc. Hydrology, pages 1999–2004, 2015.",
        "A. Ruiz, B. Li, and C. J. Weber, “Slow rivers carry fine silt,” Water, vol. 3, 2015.",
        "Ruiz, A., Li, B., & Weber, C. J. (2015). Slow rivers carry fine silt. Water, 3(2), 1-9.",
        "Ruiz, A., Li, B., Weber, C.J.: Slow rivers carry fine silt. In: Hydrology (2015)",
        "Ana Ruiz, Bo Li, and Carl Weber. 2015. Slow rivers carry fine silt. Water.",
        "Ruiz A, Li B, Weber CJ. Slow rivers carry fine silt. Water. 2015;3:1-9.",
        "A. Ruiz, B. Li, C. Weber, Slow rivers carry fine silt, in: Hydrology, 2015.",
        "Ruiz, A.; Li, B.; and Weber, C. 2015. Slow rivers carry fine silt. arXiv:1501.00001.",
        "Ruiz, A., Li, B., and Weber, C. Slow rivers carry fine silt. Water, 2015.",
    ],
)
def test_common_styles(text):
    reference = from_item("k", text)
    assert (reference.authors, reference.year) == (("Ruiz", "Li", "Weber"), "2015")
    assert reference.title == "Slow rivers carry fine silt"


def test_et_al():
    assert from_item("k", "A. Ruiz et al., “Slow rivers,” 2015.").authors == ("Ruiz", "others")


def test_an_item_of_no_known_shape_keeps_its_words():
    assert from_item("k", "The silt survey web site").title == "The silt survey web site"
    assert from_item("k", "").title == ""
