"""Reads the transcripts of coding agents into rows that are the same for every host."""
