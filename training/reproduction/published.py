"""The figures of Buscaldi et al. 2024 (CC BY 4.0), in percent."""

from typing import NamedTuple


class Published(NamedTuple):
    """Precision, recall and F1."""

    coarse: tuple[float, float, float]
    fine: tuple[float, float, float]


# Tables 3 and 4
METHODS = {
    "Scientist 1": Published((100, 60.8, 75.6), (64.2, 39.1, 48.6)),
    "Scientist 2": Published((100, 44.9, 62.0), (67.7, 30.4, 42.0)),
    "Scientist 3": Published((76.2, 88.4, 81.8), (57.5, 66.6, 61.7)),
    "ner-s2orc": Published((95.0, 27.5, 42.6), (54.5, 17.3, 26.3)),
    "ner-s2orc-h": Published((90.9, 43.4, 58.8), (51.5, 24.6, 33.3)),
    "gm-arxiv": Published((81.8, 65.2, 72.5), (36.3, 28.9, 32.3)),
    "gm-arxiv-h": Published((87.2, 69.5, 77.4), (50.9, 40.5, 45.1)),
    "gm-s2orc": Published((78.2, 78.2, 78.2), (44.9, 44.9, 44.9)),
    "gm-s2orc-h": Published((80.2, 82.6, 81.4), (49.2, 50.7, 50.0)),
}
# Tables 5 and 6
W_GEN = {
    1: Published((92.0, 33.3, 48.9), (52.0, 18.8, 27.6)),
    3: Published((80.3, 59.4, 68.3), (49.0, 36.3, 41.6)),
    5: METHODS["gm-s2orc-h"],
    7: Published((73.2, 91.3, 81.2), (40.5, 50.7, 45.1)),
    9: Published((68.6, 98.5, 80.9), (39.3, 56.5, 46.4)),
}
# Tables 7 and 8, by megabytes
SIZES = {
    5: Published((73.9, 73.9, 73.9), (37.6, 37.6, 37.6)),
    11: Published((75.7, 72.4, 74.0), (45.4, 43.4, 44.4)),
    21: Published((71.6, 76.8, 74.1), (43.2, 46.3, 44.7)),
    43: METHODS["gm-s2orc-h"],
}
# Section 6.4: sentences, and gm-s2orc-h's coarse and fine recall
INTENTS = {"Background": (52, 80.7, 48.0), "Uses": (13, 84.6, 69.2)}
# Table 9: p-values, coarse and fine
CONSISTENCY = {"gm-s2orc-h": (0.51, 0.58), "gm-arxiv-h": (0.002, 0.02), "ner-s2orc-h": (0.0001, 0.05)}
