from citelsp.predict.results import Prediction


class CapitalsPredictor:
    """Wants a citation after each word in capitals; failing that, after the last word, but unsurely."""

    notice = None

    def __init__(self, need=None):
        self.need = need

    def predict(self, sentences, wanted):
        return [self._predict(sentences[index].text.split()) for index in wanted]

    def flags(self, prediction, threshold, sensitivity):
        usual = {"low": 0.95, "medium": 0.5, "high": 0.1}[sensitivity]
        return prediction.confidence >= (usual if threshold is None else threshold)

    def _predict(self, words):
        names = [index for index, word in enumerate(words) if word.isupper()]
        best, *also = names or [len(words) - 1]
        return Prediction(best, 0.9 if names else 0.2, bool(names), tuple(also), self.need)
