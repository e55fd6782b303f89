"""The language server: findings to and from the protocol."""
