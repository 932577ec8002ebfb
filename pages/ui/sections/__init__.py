"""The longer parts of single pages, each named after its page."""
