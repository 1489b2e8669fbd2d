"""Files as toolkits save them, read into checked tables. No Django."""
