"""Arrays to pictures, for pages and notebooks alike."""
