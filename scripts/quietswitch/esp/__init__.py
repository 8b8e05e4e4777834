"""The host's side of the ESP store."""
