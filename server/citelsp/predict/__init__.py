"""Sentences become places where a citation belongs. torch is imported only when a model is loaded."""
