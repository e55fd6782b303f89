"""The six methods of Buscaldi et al. 2024."""
