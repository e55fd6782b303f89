"""Models whose every figure a test knows. They sit in the real Predictor, which decides what is flagged."""

from citelsp.predict.predictor import Predictor
from citelsp.predict.results import Prediction, Reading


class FakeModel:
    device, tokens_computed, notice = "cpu", 0, None
    thresholds = (("low", 0.8), ("medium", 0.5), ("high", 0.25))

    def load(self, progress):
        return self

    def read(self, texts, typing=False):
        return [Reading(*self.judge(text.split())[:3]) for text in texts]

    def predict(self, sentences, wanted, read, background):
        return [self.judge(sentences[index].text.split()) for index in wanted]

    def threshold_for(self, sensitivity):
        return dict(self.thresholds)[sensitivity]

    def predictor(self, *arguments, **named):
        predictor = Predictor(*arguments, **named | {"cache": False})
        predictor._model = self
        return predictor


class KeywordModel(FakeModel):
    """Wants a citation after each keyword."""

    confidences = (("moss", 0.9), ("lichen", 0.6), ("fern", 0.3))

    def judge(self, words):
        places = [(at, sure) for name, sure in self.confidences for at, word in enumerate(words) if name in word]
        (word, confidence), *more = places or [(len(words) - 1, 0.05)]
        return Prediction(word, confidence, confidence > 0.2, tuple(at for at, _ in more))


class CapitalsModel(FakeModel):
    """Wants a citation after each word in capitals; failing that, after the last word, but unsurely."""

    thresholds = (("low", 0.95), ("medium", 0.5), ("high", 0.1))

    def __init__(self, need=None):
        self.need = need

    def judge(self, words):
        names = [index for index, word in enumerate(words) if word.isupper()]
        best, *also = names or [len(words) - 1]
        return Prediction(best, 0.9 if names else 0.2, bool(names), tuple(also), self.need)
