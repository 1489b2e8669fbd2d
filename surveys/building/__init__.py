"""From a draft to an opened study."""
