"""Background work: what can be run, the table of what is due, and the broker that carries ids."""
