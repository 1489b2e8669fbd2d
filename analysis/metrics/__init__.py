"""Offline measures of recommendation lists, on arrays. docs/offline.md defines each. No Django.

To add one, write its function in `accuracy`, `prediction`, `content` or `exposure`, and give it a
record in `measures`.
"""
