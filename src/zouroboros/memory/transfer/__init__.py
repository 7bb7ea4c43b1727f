"""Facts and whole memories, in and out of files."""
