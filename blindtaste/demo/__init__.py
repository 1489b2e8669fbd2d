"""What the `demo` command shows: studies of public-domain books, with simulated readers."""
