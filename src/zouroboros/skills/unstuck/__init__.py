"""Unstuck: picks the persona that suits a problem or a stalled trace, and says what memory knows of it."""
