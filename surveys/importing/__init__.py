"""Files into a study: staged (read and stored unseen), shown, then kept in one step."""
