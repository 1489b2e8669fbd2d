"""Files into a study: read and stored unseen, then kept in one step."""
