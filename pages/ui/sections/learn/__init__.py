"""The steps of Learn, and the layout that they share."""
