"""The cased corpora as papers: sentences made by the product's own `prose`, and reference lists."""
