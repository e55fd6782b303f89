"""Datasets, training and the reproduction of the paper."""
