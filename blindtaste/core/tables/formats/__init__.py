"""One module for each format of file. Each turns a `Source` into a `Grid`."""
