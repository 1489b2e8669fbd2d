"""One reader for every upload and command, and the writers for every export."""
