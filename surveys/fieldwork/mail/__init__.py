"""Invitations and reminders by email."""
