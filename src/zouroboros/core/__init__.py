"""Types, settings, documents and errors that every layer shares."""
