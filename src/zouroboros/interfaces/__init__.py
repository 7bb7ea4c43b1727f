"""Parse, call, render. The only layer that prints."""
