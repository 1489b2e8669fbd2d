"""Imported data in the database, and what differs between the two databases."""
