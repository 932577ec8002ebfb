"""Stage 1: paths, folders, uploads and archives become one list of files."""
