"""The addresses that participants use. None needs an account."""
