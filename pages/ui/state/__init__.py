"""What a visitor has chosen and sent, and what the server remembers."""
