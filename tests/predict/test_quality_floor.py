"""A floor under the shipped model, on sentences written for this test. No model is trained or chosen on them."""

from pathlib import Path

from citelsp.predict.predictor import Predictor
from citelsp.prose.paragraph import lone_sentence
from citelsp.scoring.gold import read_gold


def test_the_shipped_model_finds_most_citations_at_their_place_and_spares_the_rest():
    predictor, found, placed, false_flags = Predictor(cache=False), 0, 0, 0
    for text, places in read_gold(Path(__file__).with_name("quality_floor.txt")):  # 20 cite, and 20 do not
        (prediction,) = predictor.predict([lone_sentence(text)], [0])
        if predictor.flags(prediction, None, "high"):
            found += bool(places)
            placed += prediction.word in places
            false_flags += not places
    assert found >= 14
    assert placed >= 12
    assert false_flags <= 1
