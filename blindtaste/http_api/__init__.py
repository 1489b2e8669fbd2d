"""The HTTP API. Its views only call what the admin calls; `urls` puts them together."""
