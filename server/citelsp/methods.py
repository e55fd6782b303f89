"""The names of the methods, which the settings check and `predict` runs. `-h` adds Buscaldi et al.'s heuristics."""

METHODS = ("default", "gm-s2orc", "gm-s2orc-h", "gm-arxiv", "gm-arxiv-h", "ner-s2orc", "ner-s2orc-h")
