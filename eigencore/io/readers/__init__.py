"""Stage 2: each file is read by the reader of its format."""
