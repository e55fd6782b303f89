"""Messages, positions and URIs, as they go to and from the editor."""
