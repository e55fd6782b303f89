"""The default method: the first layers of GPT-2, a look-ahead head, and a last stage that weighs the document."""
