"""Offline measures of recommendation lists, on arrays. docs/offline.md defines each. No Django."""
