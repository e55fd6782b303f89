"""The layout of `Reading.summary`: the few numbers that the context stage needs from the head, as float32."""

CANDIDATES = 4  # the best places, best first
GIST_WIDTH = 32
IMPOSSIBLE = -20.0  # in BEST and EACH, for the spare candidates of a sentence with fewer words

LOGIT = 0  # that the sentence cites, where half of all sentences do
WORDS = slice(1, 1 + CANDIDATES)
BEST = slice(WORDS.stop, WORDS.stop + CANDIDATES)  # each candidate's log-probability of being the one place
EACH = slice(BEST.stop, BEST.stop + CANDIDATES)  # its logit of being one of the places
GIST = slice(EACH.stop, EACH.stop + GIST_WIDTH)
WIDTH = GIST.stop
SIZE = 4 * WIDTH  # bytes; after them comes a byte for each word, which is `Prediction.word_chances`
