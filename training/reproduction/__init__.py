"""Reproduce Buscaldi et al. 2024: its data sets, fine-tuning and tables."""
