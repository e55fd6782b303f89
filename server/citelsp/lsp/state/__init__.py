"""What the editor has open and has set, and what is on disk. Only the event loop changes it."""
