"""Exporting and erasing one person, and anonymising a study."""
