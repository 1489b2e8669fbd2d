"""Translating messages where Django is not loaded."""
