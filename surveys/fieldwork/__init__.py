"""Running an opened study: inviting, following, excluding and paying people."""
